"""The CPU back end: it looks only at points that might switch, and sums only those that do."""

import math
from typing import Any

import numpy as np

from clusterreel.algorithms.kmeans.nearest import (
    AT_ONCE,
    MARGIN,
    PITCH,
    TILE,
    TINY,
    all_tiles,
    reassign,
)
from clusterreel.algorithms.kmeans.tally import Tally, blocks, total
from clusterreel.arrays import Floats, Ints
from clusterreel.data.sphere import directions
from clusterreel.threads import in_threads

# Running sums are measured afresh once cancellation could have cost them four digits.
_CANCELLATION = 1e-4
# Data this wide, up to this size, is kept as float32 tiles too, since most rounds read all of it.
_TILED_COLUMNS, _TILED_CELLS = 64, 2**26


class CpuBackend:
    """A `Backend` with the bounds of Hamerly (2010), folded into one number for each point."""

    def __init__(self, points: Floats, metric: str = "euclidean") -> None:
        self.points, self.on_sphere = points, metric != "euclidean"
        self._origin, spread = middle_and_spread(points)
        self._scale = math.ldexp(1.0, -math.frexp(spread)[1])
        self._labels = np.empty(len(points), dtype=np.int32)
        self._leeway = np.empty(len(points))
        self._blocks: list[slice] = []

    def begin(self, centers: Floats) -> None:
        k, d = centers.shape
        self._labels.fill(-1)
        self._drift = np.zeros(k + 1)  # entry j + 1 serves cluster j
        self._drift[0] = np.inf
        self._assigned_to = centers
        self._tally = Tally(centers, np.zeros((k, d + 2)))
        self._peaks: Floats = np.zeros(k)
        if (parts := blocks(self.points, k)) != self._blocks:
            self._blocks, self._tiles = parts, in_threads(self._tiled, parts)

    @property
    def centers(self) -> Floats:
        return self._tally.centers

    @property
    def counts(self) -> Floats:
        return self._tally.counts

    @property
    def inertia(self) -> float:
        return self._tally.inertia

    def labels(self) -> Ints:
        return self._labels

    def assign(self) -> int:
        centers = self.centers
        k, d = centers.shape
        self._add_drift()
        by_column, weights = centers.T.copy(), self._weights()
        shared = (self._drift, centers, by_column, self._origin, self._scale, weights)

        def part(index: int) -> tuple[int, Floats]:
            rows = self._blocks[index]
            points, labels, leeway = self.points[rows], self._labels[rows], self._leeway[rows]
            tile, found = np.zeros((d, PITCH), np.float32), np.empty((4, TILE), np.float32)
            queue, changes = np.zeros(TILE, np.uint32), np.zeros((k, d + 2))
            scratch = (self._tiles[index], queue, tile, found, np.empty(k))
            return reassign(points, labels, leeway, *shared, *scratch, changes), changes

        switches, changes = zip(*in_threads(part, range(len(self._blocks))), strict=True)
        if not self._keep(Tally(centers, total([self._tally.table, *changes]))):
            self._measure(centers)
        return int(sum(switches))

    def move(self) -> None:
        means = self._means(self._tally)
        if not self._keep(self._tally.about(means)):
            # The means are as doubtful as the sums, so they are refined first.
            self._measure(self._means(Tally.measure(self.points, self._labels, means)))

    def reseed(self, row: int, centers: Floats, cluster: int) -> None:
        self._labels[row], self._leeway[row] = cluster, -np.inf
        self._measure(centers)

    def first_pass(self) -> dict[str, Any]:
        return {}

    def _means(self, tally: Tally) -> Floats:
        """On a sphere, the best centre lies in the mean's direction (Dhillon and Modha, 2001)."""
        if not self.on_sphere:
            return tally.means()
        ahead = directions(tally.means())
        return np.where(np.isnan(ahead), tally.centers, ahead)  # points that cancel have no mean

    def _tiled(self, rows: slice) -> Floats:
        columns = self.points.shape[1]
        if columns < _TILED_COLUMNS or self.points.size > _TILED_CELLS:
            return np.empty((0, columns, PITCH), np.float32)
        return all_tiles(self.points[rows], self._origin, self._scale)

    def _add_drift(self) -> None:
        """A point's lead shrinks by at most its own centre's shift plus the largest other."""
        shifts = np.sqrt(np.square(self.centers - self._assigned_to).sum(axis=1))
        fastest = shifts.argmax()
        largest, shifts[fastest] = shifts[fastest], 0.0
        losses = shifts + largest
        losses[fastest] += shifts.max()
        self._drift[1:] = (self._drift[1:] + losses) * (1 + MARGIN) + TINY
        self._assigned_to = self.centers

    def _weights(self) -> Floats:
        k, d = self.centers.shape
        scaled = (self.centers - self._origin) * self._scale
        weights = np.full((k + -k % AT_ONCE, d + 1), np.inf, dtype=np.float32)
        weights[:k, :d], weights[:k, d] = -2 * scaled, np.square(scaled).sum(axis=1)
        weights[k:, :d] = 0.0
        return weights

    def _keep(self, tally: Tally) -> bool:
        """Take running sums, and say whether they can be trusted."""
        self._tally, self._peaks = tally, np.maximum(self._peaks, tally.withinss)
        return bool((tally.withinss >= _CANCELLATION * self._peaks).all())

    def _measure(self, centers: Floats) -> None:
        self._tally = Tally.measure(self.points, self._labels, centers)
        self._peaks = self._tally.withinss


def middle_and_spread(points: Floats) -> tuple[Floats, float]:
    """A typical point and a typical distance from it, which set where float32 is most precise."""
    sample = points[:: len(points) // 256 + 1]
    middle = np.sort(sample, axis=0)[len(sample) // 2]
    reaches = np.sort(np.abs(sample - middle).max(axis=1))
    return middle, max(float(reaches[len(sample) // 2] or reaches[-1] or 1.0), 1e-300)
