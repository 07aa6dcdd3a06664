"""A mixture of Gaussians, and the two steps of EM on it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clusterreel.algorithms.gmm import kernels
from clusterreel.algorithms.gmm.kernels import BLOCK
from clusterreel.arrays import Floats, Ints
from clusterreel.threads import in_threads

EMPTY = 1e-9  # points' worth of membership under which a component has none
_PART_BLOCKS = 64
_MOMENT_BUDGET = 2**24  # numbers held by all the parts of one sweep


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats  # (k,)
    means: Floats  # (k, d)
    covariances: Floats  # (k, d, d)
    residuals: Floats  # (k, d) each column's variance given the earlier ones
    whiteners: Floats  # (k, d, d)

    @classmethod
    def of(cls, weights: Floats, means: Floats, covariances: Floats, floors: Floats) -> Mixture:
        """Widen any covariance that is under the floors. Only its lower triangle is read."""
        covariances = np.array(covariances, order="C")
        residuals, whiteners = np.empty(means.shape), np.zeros(covariances.shape)
        kernels.factor(covariances, floors, residuals, whiteners)
        return cls(weights, np.array(means, order="C"), covariances, residuals, whiteners)

    @classmethod
    def restored(cls, weights: Floats, means: Floats, covariances: Floats) -> Mixture:
        """A mixture from a step or a result, which is already above its floors."""
        floors = 1e-13 * np.diagonal(covariances, axis1=1, axis2=2).min(axis=0)
        return cls.of(weights, means, covariances, floors)

    def peaks(self) -> Floats:
        """The log of each component's weighted density at its mean."""
        rows = zip(self.weights.tolist(), (2 * math.pi * self.residuals).tolist(), strict=True)
        return np.array([math.log(w) - math.fsum(map(math.log, row)) / 2 for w, row in rows])

    def whitened(self, points: Floats) -> Floats:
        """The points in coordinates where the first component is round."""
        columns = np.ascontiguousarray(points.T)
        return np.column_stack([(row[:, None] * columns).sum(axis=0) for row in self.whiteners[0]])

    def memberships(self, points: Floats) -> Floats:
        """(n, k): the probability that each component drew each point."""
        blocks, peaks = in_blocks(points), self.peaks()
        shares = np.empty((len(blocks), len(peaks), BLOCK))
        work, labels = _work(points.shape[1]), np.empty(BLOCK, dtype=np.int64)
        for block, share in zip(blocks, shares, strict=True):
            kernels.score(block, self.means, self.whiteners, peaks, work, share)
            kernels.normalise(share, BLOCK, work, labels)
        return shares.transpose(0, 2, 1).reshape(-1, len(peaks))[: len(points)]


@dataclass(frozen=True, eq=False)
class Expectation:
    log_likelihood: float
    labels: Ints
    moments: Floats  # see `kernels.accumulate`


class Sample:
    """Points laid out for the kernels, with the limits on the components fitted to them."""

    def __init__(self, points: Floats, floors: Floats, covariance: str) -> None:
        self.points, self.floors, self.covariance = points, floors, covariance
        self.n: int = points.shape[0]
        self.d: int = points.shape[1]
        self.blocks = in_blocks(points)

    @property
    def enough(self) -> int:
        """The points that a component needs for its shape to be more than chance."""
        return {"full": 2 * self.d + 2, "tied": 0}.get(self.covariance, 4)

    @cached_property
    def whole(self) -> Mixture:
        """The single Gaussian that fits best."""
        return self.of_groups(np.zeros(self.n, dtype=np.int64), np.zeros((1, self.d)))

    def expect(self, mixture: Mixture) -> Expectation:
        k, peaks, count = len(mixture.weights), mixture.peaks(), len(self.blocks)
        labels = np.empty((count, BLOCK), dtype=np.int64)
        most_parts = min(64, max(1, _MOMENT_BUDGET // mixture.covariances.size))
        size = max(_PART_BLOCKS, -(-count // most_parts))
        moments = np.zeros((-(-count // size), k, self.d + 1, self.d + 1))

        def work(index: int) -> float:
            part = slice(index * size, (index + 1) * size)
            model = mixture.means, mixture.whiteners, peaks
            scratch = _work(self.d), np.empty((k, BLOCK))
            left = self.n - part.start * BLOCK
            return kernels.sweep(
                self.blocks[part], left, *model, *scratch, labels[part], moments[index]
            )

        total = math.fsum(in_threads(work, range(len(moments))))
        return Expectation(total, labels.reshape(-1)[: self.n], moments.sum(axis=0))

    def maximise(self, moments: Floats, means: Floats) -> Mixture:
        """The most likely mixture for moments about `means`. An empty component stays put."""
        d = self.d
        masses = np.maximum(moments[:, d, d], EMPTY)
        shifts = moments[:, d, :d] / masses[:, None]
        spreads = moments[:, :d, :d] / masses[:, None, None] - shifts[:, None] * shifts[:, :, None]
        return self.mixture(masses / masses.sum(), means + shifts, spreads)

    def mixture(self, weights: Floats, means: Floats, spreads: Floats) -> Mixture:
        """The mixture whose covariances are of the chosen kind and nearest to `spreads`."""
        if self.covariance == "tied":
            spreads = np.broadcast_to((weights[:, None, None] * spreads).sum(0), spreads.shape)
        elif self.covariance == "diagonal":
            spreads = spreads * np.eye(self.d)
        elif self.covariance == "spherical":
            spreads = np.trace(spreads, axis1=1, axis2=2)[:, None, None] / self.d * np.eye(self.d)
        return Mixture.of(weights, means, spreads, self.floors)

    def of_groups(self, labels: Ints, means: Floats) -> Mixture:
        """One Gaussian for each group of points, whose centres are near `means`."""
        k = len(means)
        moments, work = np.zeros((k, self.d + 1, self.d + 1)), _work(self.d)
        members = in_blocks((labels[:, None] == np.arange(k)).astype(np.float64))
        for block, shares in zip(self.blocks, members, strict=True):
            kernels.accumulate(block, means, shares, work, moments)
        return self.maximise(moments, means)


def in_blocks(rows: Floats) -> Floats:
    """(blocks, columns, BLOCK), padded with zeros."""
    whole, rest = divmod(len(rows), BLOCK)
    blocks = np.zeros((whole + (rest > 0), rows.shape[1], BLOCK))
    blocks[:whole] = rows[: whole * BLOCK].reshape(whole, BLOCK, rows.shape[1]).transpose(0, 2, 1)
    blocks[whole:, :, :rest] = rows[whole * BLOCK :].T
    return blocks


def _work(d: int) -> Floats:
    return np.empty((d + 3, BLOCK))
