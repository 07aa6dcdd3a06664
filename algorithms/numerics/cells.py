"""Compact groups of wide rows, and kernels that search one.

Single-precision matrix products only rule pairs out, with a margin for their rounding. The rest are
measured exactly and ties go to the earlier row, so no answer depends on BLAS or on the grouping.
"""

import math
from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.numerics.costs import NOBODY, Rule, cost, precedes, replace_worst
from clusterreel.algorithms.numerics.pairs import square_between
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.jit import inline, lean_kernel

CELL_ROWS = 768
_SAMPLE = 96  # rows that decide a split
_RUN = 32  # bounds that are dismissed together


class Cell(NamedTuple):
    """Rows of a distance matrix have no coordinates, so their cell has no columns."""

    rows: Ints
    center: Floats
    radius: float
    offsets: Floats  # (rows, d) float32: from the centre, in radii
    squares: Floats  # (rows,) squared distance from the centre


class Screen(NamedTuple):
    """Some queries held against one cell."""

    values: Floats  # all points, or the distance matrix
    rows: Ints  # the queries
    cell: Cell
    spans: Floats  # from each query to the centre
    kept: Ints  # places in `rows` of those that may reach into the cell
    cosines: Floats  # (kept, cell rows) their directions times the cell's offsets
    low: Floats  # scratch space for a line of bounds
    sums: Floats  # and for a set of lanes


def compact_groups(points: Floats, rows: Ints) -> list[Ints]:
    if len(rows) <= CELL_ROWS:
        return [rows]
    side = _bisect(points, rows)
    return compact_groups(points, rows[side]) + compact_groups(points, rows[~side])


def _bisect(points: Floats, rows: Ints) -> Bools:
    """Split by a few rounds of 2-means on a sample, which tend to keep clusters whole."""
    sample = points[rows[:: len(rows) // _SAMPLE]]
    sample -= (middle := sample.mean(axis=0))
    normal, level = sample[np.einsum("ij,ij->i", sample, sample).argmax()], 0.0
    for _ in range(4):
        if 0 < (side := sample @ normal > level).sum() < len(side):
            a, b = sample[side].mean(axis=0), sample[~side].mean(axis=0)
            normal, level = a - b, (a @ a - b @ b) / 2
    pieces = np.array_split(rows, len(rows) // _SAMPLE)
    along = np.concatenate([points[piece] @ normal for piece in pieces]) - middle @ normal
    side = along > level
    if not len(rows) / 16 < side.sum() < len(rows) * 15 / 16:
        side = np.argsort(np.argsort(along)) < len(rows) // 2
    return np.asarray(side)


def cell_of(points: Floats, rows: Ints) -> Cell:
    offsets = points[rows]
    offsets -= (center := offsets.mean(axis=0))
    squares = np.einsum("ij,ij->i", offsets, offsets)
    radius = math.sqrt(squares.max())
    offsets *= 1 / (radius or 1)
    return Cell(rows, center, radius, offsets.astype(np.float32), squares)


@lean_kernel
def aim(
    points: Floats,
    rows: Ints,
    cell: Cell,
    reaches: Floats,
    sums: Floats,
    spans: Floats,
    aims: Floats,
    kept: Ints,
) -> int:
    """Keep the queries that may reach into the cell, with their directions from its centre."""
    count, center = 0, cell.center
    for i in range(len(rows)):
        if reaches[i] < 0:
            continue
        span = spans[i] = math.sqrt(square_between(points, rows[i], center, 0, sums))
        if span * (1 - 1e-9) > cell.radius + math.sqrt(reaches[i]):
            continue
        scale, point, line = 1 / span if span else 0.0, points[rows[i]], aims[count]
        for c in range(len(center)):
            line[c] = (point[c] - center[c]) * scale
        kept[count] = i
        count += 1
    return count


@inline
def _bound(values: Floats, row: int, cell: Cell, span: float, cosines: Floats, low: Floats) -> None:
    """Fill `low` with lower bounds on a row's squared distances, which for a matrix are exact."""
    if not len(cell.center):
        for c in range(len(low)):
            low[c] = values[row, cell.rows[c]] * values[row, cell.rows[c]]
        return
    margin, factor = 1 - (len(cell.center) + 8) * 2.0**-22, 2 * span * cell.radius
    own, squares = margin * span * span - 1e-30 * factor, cell.squares
    for c in range(len(low)):
        low[c] = own + margin * squares[c] - factor * cosines[c]


@inline
def _hopeful(low: Floats, first: int, reach: float) -> range:
    """The places in a run of bounds, or none if all are out of reach."""
    run, hopeful = low[first : first + _RUN], False
    for c in range(len(run)):
        hopeful |= run[c] <= reach
    return range(first, first + len(run) * hopeful)


@lean_kernel
def search_cell(screen: Screen, rule: Rule, costs: Floats, found: Ints) -> None:
    """Improve the heaps of the kept queries."""
    values, rows, cell, spans, kept, cosines, low, sums = screen
    kind, weights, groups, _, any_will_do, _ = rule
    for place, i in enumerate(kept):
        row = rows[i]
        _bound(values, row, cell, spans[i], cosines[place], low)
        for first in range(0, len(low), _RUN):
            if any_will_do and found[i, 0] != NOBODY:
                break
            for c in _hopeful(low, first, costs[i, 0]):
                other, square = cell.rows[c], max(low[c], 0.0)
                if square > costs[i, 0] or (len(groups) and groups[other] == groups[row]):
                    continue
                own, theirs = (weights[row], weights[other]) if len(weights) else (0.0, 0.0)
                if not precedes(cost(kind, square, own, theirs), other, costs[i, 0], found[i, 0]):
                    continue
                if len(cell.center):
                    square = square_between(values, row, values, other, sums)
                value = cost(kind, square, own, theirs)
                if precedes(value, other, costs[i, 0], found[i, 0]):
                    replace_worst(costs, found, i, value, other)


@lean_kernel
def claim_in_cell(screen: Screen, reach: float, parents: Ints) -> None:
    """Give each row of the cell that has no parent the first of the kept queries to reach it."""
    values, rows, cell, spans, kept, cosines, low, sums = screen
    for place, i in enumerate(kept):
        _bound(values, rows[i], cell, spans[i], cosines[place], low)
        for first in range(0, len(low), _RUN):
            for c in _hopeful(low, first, reach):
                other = cell.rows[c]
                if low[c] > reach or parents[other] != NOBODY:
                    continue
                is_exact = not len(cell.center)
                if is_exact or square_between(values, rows[i], values, other, sums) <= reach:
                    parents[other] = rows[i]
