"""Points as 64-bit whole numbers, which a shader can sum exactly and in any order."""

import math

import numpy as np

from clusterreel.algorithms.kmeans.cpu import middle_and_spread
from clusterreel.algorithms.kmeans.tally import blocks
from clusterreel.arrays import Floats, Ints
from clusterreel.jit import kernel
from clusterreel.threads import in_threads

GROUP = 256  # points to a workgroup, as in lloyd.wgsl
_BITS = 61


class FixedPoint:
    """A point is `origin` plus whole multiples of each column's unit."""

    def __init__(self, points: Floats) -> None:
        self.origin, spread = middle_and_spread(points)

        def survey(rows: slice) -> Floats:
            reach_and_squares = np.zeros((2, points.shape[1]))
            _survey(points[rows], self.origin, *reach_and_squares)
            return reach_and_squares

        surveys = np.array(in_threads(survey, blocks(points, 1)))
        reach = np.maximum(surveys[:, 0].max(axis=0), 1e-280)
        exponents = np.frexp(reach)[1]
        self.units = np.ldexp(1.0, exponents - _BITS)
        self.scale = math.ldexp(1.0, -int(exponents.max()))  # brings every point within -1 to 1
        self.squares = float(surveys[:, 1].sum())  # of all distances from the origin
        self.is_coarse = bool(self.units.max() > 1e-12 * spread)  # because of a far outlier

    def encode(self, points: Floats, tiles: Ints) -> None:
        """Fill `tiles`, of shape (workgroups, d, GROUP), so that neighbours read side by side."""
        _encode(points, self.origin, 1 / self.units, tiles)


def from_words(words: Ints) -> Floats:
    """Signed 96-bit numbers, each three 32-bit words with the lowest first."""
    low, middle, high = np.moveaxis(words, -1, 0)
    values: Floats = (high.astype(np.int64) << 32 | middle) * 2.0**32 + low
    return values


@kernel
def _survey(points: Floats, origin: Floats, reach: Floats, squares: Floats) -> None:
    for first in range(0, len(points), GROUP):
        tile = points[first : first + GROUP]
        for column in range(points.shape[1]):
            furthest, square = reach[column], 0.0
            for row in range(len(tile)):
                gap = tile[row, column] - origin[column]
                furthest, square = max(furthest, abs(gap)), square + gap * gap
            reach[column] = furthest
            squares[column] += square


@kernel
def _encode(points: Floats, origin: Floats, steps: Floats, tiles: Ints) -> None:
    for group in range(len(tiles)):
        tile = points[group * GROUP : (group + 1) * GROUP]
        for column in range(points.shape[1]):
            middle, step = origin[column], steps[column]
            for row in range(len(tile)):
                tiles[group, column, row] = np.int64((tile[row, column] - middle) * step)
