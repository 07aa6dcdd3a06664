"""What Lloyd's algorithm needs to know of each cluster, measured in float64."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.jit import inline, kernel
from clusterreel.threads import in_threads

_BLOCK_WORK = 2**19
_MOST_BLOCKS = 32


@dataclass(frozen=True, eq=False)
class Tally:
    """Sums over each cluster, taken from its centre so that a large offset costs no digits."""

    centers: Floats
    table: Floats  # (k, d + 2): the sum of x - centre, the sum of its squares, the count

    @classmethod
    def measure(cls, points: Floats, labels: Ints, centers: Floats) -> Tally:
        def part(rows: slice) -> Floats:
            table = np.zeros((len(centers), points.shape[1] + 2))
            _enter_all(points[rows], labels[rows], centers, table)
            return table

        return cls(centers, total(in_threads(part, blocks(points, len(centers)))))

    @property
    def residuals(self) -> Floats:
        return self.table[:, :-2]

    @property
    def withinss(self) -> Floats:
        return self.table[:, -2]

    @property
    def counts(self) -> Floats:
        return self.table[:, -1]

    @property
    def inertia(self) -> float:
        return float(self.withinss.sum())

    def means(self) -> Floats:
        return self.centers + self.residuals / self.counts[:, None]

    def about(self, centers: Floats) -> Tally:
        """The same clusters from other centres, without a pass over the points."""
        moved = Tally(centers, self.table.copy())
        shifts = centers - self.centers
        moved.residuals[:] -= self.counts[:, None] * shifts
        moved.withinss[:] -= (shifts * (self.residuals + moved.residuals)).sum(axis=1)
        return moved


def blocks(points: Floats, k: int) -> list[slice]:
    """Runs of rows for threads. They depend on the shape alone, so sums keep their order."""
    n, d = points.shape
    count = max(1, min(n * (d + 2) * (1 + k // 32) // _BLOCK_WORK, n // (4 * k), _MOST_BLOCKS))
    return [slice(*ends) for ends in pairwise(n * i // count for i in range(count + 1))]


def total(tables: list[Floats]) -> Floats:
    return sum(tables[1:], tables[0])


def own_distances(points: Floats, labels: Ints, centers: Floats) -> Floats:
    """The squared distance from each point to the centre of its cluster."""
    squares = np.empty(len(points))
    in_threads(
        lambda rows: _own_distances(points[rows], labels[rows], centers, squares[rows]),
        blocks(points, 1),
    )
    return squares


@inline
def squared_distance(points: Floats, row: int, centers: Floats, cluster: int) -> float:
    square = 0.0
    for column in range(points.shape[1]):
        gap = points[row, column] - centers[cluster, column]
        square += gap * gap
    return square


@inline
def enter(
    points: Floats, row: int, centers: Floats, cluster: int, sign: float, table: Floats
) -> None:
    """Add a point to a cluster's row of the table, or with a sign of -1 take it away."""
    columns = points.shape[1]
    square = 0.0
    for column in range(columns):
        gap = points[row, column] - centers[cluster, column]
        table[cluster, column] += sign * gap
        square += gap * gap
    table[cluster, columns] += sign * square
    table[cluster, columns + 1] += sign


@kernel
def _enter_all(points: Floats, labels: Ints, centers: Floats, table: Floats) -> None:
    for row in range(len(points)):
        enter(points, row, centers, labels[row], 1.0, table)


@kernel
def _own_distances(points: Floats, labels: Ints, centers: Floats, squares: Floats) -> None:
    for row in range(len(points)):
        squares[row] = squared_distance(points, row, centers, labels[row])
