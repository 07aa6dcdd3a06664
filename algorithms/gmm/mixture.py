"""A mixture of Gaussians, and the two steps of EM on it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clusterreel.algorithms.gmm import kernels, simple
from clusterreel.algorithms.gmm.kernels import BLOCK
from clusterreel.arrays import Floats, Ints
from clusterreel.threads import in_threads

EMPTY = 1e-9  # points' worth of membership under which a component has none
_PART_BLOCKS, _PART_COLUMNS = 64, 2048  # the most blocks in a part, and blocks times columns
_MOMENT_BUDGET = 2**24  # numbers held by all the parts of one sweep


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats  # (k,)
    means: Floats  # (k, d)
    residuals: Floats  # (k, d) each column's variance given the earlier ones
    # The covariances and their whiteners: (k, d, d), or one for all, or none along the axes.
    matrices: Floats
    whiteners: Floats

    @classmethod
    def of(cls, weights: Floats, means: Floats, spreads: Floats, floors: Floats) -> Mixture:
        """From (k, d) variances, or lower triangles of covariances, widened to the floors."""
        means, d = np.array(means, order="C"), means.shape[1]
        if spreads.ndim == 2:
            none = np.empty((0, d, d))
            return cls(weights, means, np.array(np.maximum(spreads, floors), order="C"), none, none)
        matrices = np.array(spreads, order="C")
        residuals, whiteners = np.empty((len(matrices), d)), np.zeros(matrices.shape)
        kernels.factor(matrices, floors, residuals, whiteners)
        return cls(weights, means, np.resize(residuals, means.shape), matrices, whiteners)

    @classmethod
    def restored(cls, weights: Floats, means: Floats, covariances: Floats) -> Mixture:
        """A mixture from a step or a result, which is already above its floors."""
        variances = np.diagonal(covariances, axis1=1, axis2=2)
        is_upright = np.count_nonzero(covariances) == variances.size
        floors = 1e-13 * variances.min(axis=0)
        return cls.of(weights, means, variances if is_upright else covariances, floors)

    @property
    def is_upright(self) -> bool:
        return not len(self.matrices)

    @property
    def covariances(self) -> Floats:
        return self.covariances_in(np.ones(self.means.shape[1]))

    def covariances_in(self, units: Floats) -> Floats:
        """(k, d, d), with each column measured in its unit."""
        k, d = self.means.shape
        if not self.is_upright:
            return np.resize(self.matrices * units * units[:, None], (k, d, d))
        covariances = np.zeros((k, d, d))
        covariances[:, range(d), range(d)] = self.residuals * units * units
        return covariances

    def peaks(self) -> Floats:
        """The log of each component's weighted density at its mean."""
        rows = zip(self.weights.tolist(), (2 * math.pi * self.residuals).tolist(), strict=True)
        return np.array([math.log(w) - math.fsum(map(math.log, row)) / 2 for w, row in rows])

    def whitened(self, points: Floats) -> Floats:
        """The points in coordinates where the first component is round."""
        if self.is_upright:
            return np.asarray(points / np.sqrt(self.residuals[0]))
        columns = np.ascontiguousarray(points.T)
        return np.column_stack([(row[:, None] * columns).sum(axis=0) for row in self.whiteners[0]])

    def memberships(self, points: Floats) -> Floats:
        """(n, k): the probability that each component drew each point."""
        blocks, peaks = in_blocks(points), self.peaks()
        shares = np.empty((len(blocks), len(peaks), BLOCK))
        work, labels = _work(points.shape[1]), np.empty(BLOCK, dtype=np.int64)
        for block, share in zip(blocks, shares, strict=True):
            if self.is_upright:
                simple.score_upright(block, self.means, self.residuals, peaks, share)
            else:
                kernels.score(block, self.means, self.whiteners, peaks, work, share)
            kernels.normalise(share, BLOCK, work, labels)
        return shares.transpose(0, 2, 1).reshape(-1, len(peaks))[: len(points)]


@dataclass(frozen=True, eq=False)
class Expectation:
    log_likelihood: float
    labels: Ints
    moments: Floats  # see `kernels.accumulate` and `simple.accumulate_upright`


class Sample:
    """Points laid out for the kernels, with the limits on the components fitted to them."""

    def __init__(self, points: Floats, floors: Floats, covariance: str) -> None:
        self.points, self.floors, self.covariance = points, floors, covariance
        self.n: int = points.shape[0]
        self.d: int = points.shape[1]
        self.blocks = in_blocks(points)
        self.is_upright = covariance in ("diagonal", "spherical")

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
        shape = self._moments_shape(k)
        most_parts = min(64, max(1, _MOMENT_BUDGET // math.prod(shape)))
        size = max(min(_PART_BLOCKS, _PART_COLUMNS // self.d), -(-count // most_parts))
        moments = np.zeros((-(-count // size), *shape))
        sweep, model = self._sweep(mixture)

        def work(index: int) -> float:
            part = slice(index * size, (index + 1) * size)
            scratch = _work(self.d), np.empty((k, BLOCK))
            points = self.blocks[part], self.n - part.start * BLOCK
            return sweep(*points, *model, peaks, *scratch, labels[part], moments[index])

        total = math.fsum(in_threads(work, range(len(moments))))
        return Expectation(total, labels.reshape(-1)[: self.n], moments.sum(axis=0))

    def maximise(self, moments: Floats, means: Floats) -> Mixture:
        """The most likely mixture for moments about `means`. An empty component stays put."""
        d = self.d
        masses = np.maximum(moments[:, 0 if self.is_upright else d, d], EMPTY)
        if self.is_upright:
            shifts = moments[:, 0, :d] / masses[:, None]
            spreads = moments[:, 1, :d] / masses[:, None] - shifts * shifts
        else:
            shifts = moments[:, d, :d] / masses[:, None]
            spreads = moments[:, :d, :d] / masses[:, None, None]
            spreads -= shifts[:, None] * shifts[:, :, None]
        return self.mixture(masses / masses.sum(), means + shifts, spreads)

    def mixture(self, weights: Floats, means: Floats, spreads: Floats) -> Mixture:
        """The nearest mixture of the chosen kind. Along the axes, `spreads` are (k, d)."""
        if self.covariance == "tied":
            spreads = (weights[:, None, None] * spreads).sum(axis=0, keepdims=True)
        elif self.covariance == "spherical":
            spreads = np.broadcast_to(spreads.mean(axis=1, keepdims=True), spreads.shape)
        return Mixture.of(weights, means, spreads, self.floors)

    def of_groups(self, labels: Ints, means: Floats) -> Mixture:
        """One Gaussian for each group of points, whose centres are near `means`."""
        k = len(means)
        moments, work = np.zeros(self._moments_shape(k)), _work(self.d)
        members = in_blocks((labels[:, None] == np.arange(k)).astype(np.float64))
        accumulate = simple.accumulate_upright if self.is_upright else kernels.accumulate
        for block, shares in zip(self.blocks, members, strict=True):
            accumulate(block, means, shares, work, moments)
        return self.maximise(moments, means)

    def _moments_shape(self, k: int) -> tuple[int, int, int]:
        return k, 2 if self.is_upright else self.d + 1, self.d + 1

    def _sweep(self, mixture: Mixture) -> tuple[Callable[..., float], tuple[Floats, ...]]:
        """The kernel for this kind of mixture, and the mixture as it takes it."""
        means = mixture.means
        if self.is_upright:
            return simple.sweep_upright, (means, mixture.residuals)
        if self.covariance == "tied":
            round_ones = mixture.whitened(means), np.ones(means.shape)
            return simple.sweep_tied, (means, mixture.whiteners[0], *round_ones)
        return kernels.sweep, (means, mixture.whiteners)


def in_blocks(rows: Floats) -> Floats:
    """(blocks, columns, BLOCK), padded with zeros."""
    whole, rest = divmod(len(rows), BLOCK)
    blocks = np.zeros((whole + (rest > 0), rows.shape[1], BLOCK))
    blocks[:whole] = rows[: whole * BLOCK].reshape(whole, BLOCK, rows.shape[1]).transpose(0, 2, 1)
    blocks[whole:, :, :rest] = rows[whole * BLOCK :].T
    return blocks


def _work(d: int) -> Floats:
    return np.empty((d + 3, BLOCK))
