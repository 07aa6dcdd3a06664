"""Soft memberships in a form small enough to keep for many rounds of a million points."""

from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.gmm.mixture import Mixture
from clusterreel.arrays import Floats, Ints
from clusterreel.render.parts.recolor import narrowed

_LEVELS = 24  # finer than the eye can tell on a small dot
_CHUNK_CELLS = 2**20


@dataclass(frozen=True, eq=False)
class Blends:
    """Points with nearly the same shares have one row between them."""

    shares: Floats  # (m, k)
    pick: Ints  # (n,)

    @classmethod
    def of(cls, mixture: Mixture, points: Floats) -> Blends:
        k = len(mixture.weights)
        stirrers = np.random.default_rng(0).integers(2**62, size=k)
        step, hashes = max(_CHUNK_CELLS // k, 1), []
        for start in range(0, len(points), step):
            levels = (mixture.memberships(points[start : start + step]) * _LEVELS + 0.5).astype(int)
            hashes.append(levels @ stirrers)
        _, firsts, pick = np.unique(np.concatenate(hashes), return_index=True, return_inverse=True)
        return cls(mixture.memberships(points[firsts]).astype(np.float32), narrowed(pick))

    @classmethod
    def hard(cls, labels: Ints, k: int) -> Blends:
        return cls(np.eye(k, dtype=np.float32), narrowed(labels))

    def colors(self, palette: Floats) -> Floats:
        """Each row's mix of the components' colours."""
        mixed = np.zeros((len(self.shares), 4))
        for share, color in zip(self.shares.T, palette, strict=True):
            mixed += share[:, None] * color
        return mixed


def paired(before: Blends, after: Blends) -> tuple[Ints, Ints, Ints]:
    """The pairs of rows that occur, as two columns, and each point's pair."""
    codes = before.pick.astype(np.int64) * len(after.shares) + after.pick
    pairs, pick = np.unique(codes, return_inverse=True)
    return pairs // len(after.shares), pairs % len(after.shares), pick.astype(np.int32)
