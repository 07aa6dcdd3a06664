"""Exact squared distances between wide rows, summed in a fixed order."""

import numpy as np

from clusterreel.algorithms.numerics.lanes import DOUBLES, add, load, splat, squared_gap, store
from clusterreel.arrays import Floats
from clusterreel.jit import inline, lean_kernel
from clusterreel.threads import in_threads

_PANEL = 64  # rows that stay in the cache while all the earlier ones pass by
_AT_ONCE = 4


@inline
def square_between(points: Floats, one: int, others: Floats, other: int, sums: Floats) -> float:
    """`others` may be a single point. `sums` is scratch space for one set of lanes."""
    columns = points.shape[1]
    whole, lanes = columns - columns % DOUBLES, splat(0.0)
    for c in range(0, whole, DOUBLES):
        a, b = load(points, one * columns + c), load(others, other * columns + c)
        lanes = add(lanes, squared_gap(a, b))
    store(sums, 0, lanes)
    total = 0.0
    for lane in range(DOUBLES):
        total += sums[lane]
    for c in range(whole, columns):
        gap = points[one, c] - others.flat[other * columns + c]
        total += gap * gap
    return total


def all_squares(points: Floats) -> Floats:
    """The (n, n) squared distances."""
    n, columns = points.shape
    squares = np.empty((n, n))

    def fill(first: int) -> None:
        rows = points.take(np.arange(first, first + _PANEL), axis=0, mode="clip")
        panel = rows.reshape(-1, DOUBLES, columns).transpose(0, 2, 1).copy()
        _fill(points, panel, first, np.empty((_AT_ONCE, _PANEL)), squares)

    in_threads(fill, range(0, n, _PANEL))
    return squares


@lean_kernel
def _fill(points: Floats, panel: Floats, first: int, tile: Floats, squares: Floats) -> None:
    """Measure from the panel's rows to themselves and to all rows before them."""
    columns, end = points.shape[1], min(first + _PANEL, len(points))
    for i in range(0, end, _AT_ONCE):
        j, k, m = min(i + 1, end - 1), min(i + 2, end - 1), min(i + 3, end - 1)
        for group in range(len(panel)):
            a = b = c = d = splat(0.0)
            for column in range(columns):
                x = load(panel, (group * columns + column) * DOUBLES)
                a = add(a, squared_gap(x, splat(points[i, column])))
                b = add(b, squared_gap(x, splat(points[j, column])))
                c = add(c, squared_gap(x, splat(points[k, column])))
                d = add(d, squared_gap(x, splat(points[m, column])))
            for line, sums in enumerate((a, b, c, d)):
                store(tile, line * _PANEL + group * DOUBLES, sums)
        for row in range(i, m + 1):
            for other in range(first, end):
                squares[row, other] = squares[other, row] = tile[row - i, other - first]
