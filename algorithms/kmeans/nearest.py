"""The CPU's assignment kernel: skip by bounds, screen in float32, settle doubts in float64.

The first two stages only ever prove which centre the third would pick, so the labels are those of
plain float64 Lloyd's on every CPU.
"""

import math

import numpy as np

from clusterreel.algorithms.kmeans.tally import blocks, enter
from clusterreel.algorithms.numerics.lanes import (
    DOUBLES,
    SINGLES,
    if_less,
    load,
    multiply_add,
    prefetch,
    splat,
    store,
    transpose,
)
from clusterreel.arrays import Floats, Ints
from clusterreel.jit import inline, kernel
from clusterreel.threads import in_threads

TILE = 128  # points screened together
PITCH = TILE + 16  # a tile's rows are padded, because a power of two would clash in the cache
AT_ONCE = 4  # centres screened together
FAR = 1e30  # a float32 score past this is not trusted
TINY = 1e-150  # a distance whose square is close to underflow
MARGIN = 1e-9  # far more than the relative error of any float64 distance


@kernel
def reassign(
    points: Floats,
    labels: Ints,
    leeway: Floats,
    drift: Floats,
    centers: Floats,
    by_column: Floats,
    origin: Floats,
    scale: float,
    weights: Floats,
    tiles: Floats,
    queue: Ints,
    tile: Floats,
    found: Floats,
    squares: Floats,
    changes: Floats,
) -> int:
    """Give each point its nearest centre, enter the switches in `changes`, and count them.

    A point cannot switch until its cluster's `drift` reaches its `leeway`. `weights` holds the
    centres as `_screen` takes them, and `tiles` is empty or comes from `all_tiles`. `queue`,
    `tile`, `found` and `squares` are scratch space.
    """
    n = len(points)
    switches = row = 0
    while row < n:
        waiting, first, end = 0, row, min(row + TILE, n) if len(tiles) else n
        while row < end and waiting < TILE:
            queue[waiting] = row
            waiting += not leeway[np.uintp(row)] > drift[np.uint32(labels[np.uintp(row)] + 1)]
            row += 1
        if len(tiles) and 3 * waiting > TILE:  # it costs less to screen them all than to gather
            waiting = end - first
            for i in range(waiting):
                queue[i] = first + i
            _screen(tiles[first // TILE], waiting, weights, found)
        else:
            _load_tile(points, queue, waiting, origin, scale, tile)
            _screen(tile, waiting, weights, found)
        for i in range(waiting):
            point, label, room = queue[i], int(found[0, i]), found[1, i] / scale
            if not room > TINY:
                label, room = _nearest(points, point, by_column, squares)
            leeway[point] = room + drift[label + 1]
            if label != labels[point]:
                if labels[point] >= 0:
                    enter(points, point, centers, labels[point], -1.0, changes)
                enter(points, point, centers, label, 1.0, changes)
                labels[point] = label
                switches += 1
    return switches


def all_tiles(points: Floats, origin: Floats, scale: float) -> Floats:
    """Every run of rows as `_screen` takes it, for data in which the bounds skip few points."""
    tiles = np.zeros((-(-len(points) // TILE), points.shape[1], PITCH), np.float32)
    _fill_tiles(points, np.zeros(TILE, np.uint32), origin, scale, tiles)
    return tiles


@kernel
def _fill_tiles(points: Floats, queue: Ints, origin: Floats, scale: float, tiles: Floats) -> None:
    for index in range(len(tiles)):
        count = min(TILE, len(points) - index * TILE)
        for i in range(count):
            queue[i] = index * TILE + i
        _load_tile(points, queue, count, origin, scale, tiles[index])


@inline
def _load_tile(
    points: Floats, queue: Ints, count: int, origin: Floats, scale: float, tile: Floats
) -> None:
    """Turn the queued rows into float32 columns, eight at a time where there are that many."""
    columns = points.shape[1]
    whole = columns - columns % DOUBLES
    for first in range(0, count if whole else 0, DOUBLES):
        for column in range(0, whole, DOUBLES):
            for i in range(first + 2 * DOUBLES, min(first + 3 * DOUBLES, count)):
                prefetch(points, queue[i] * columns + column)
            middle = load(origin, column)
            transpose(points, queue, first, column, middle, splat(scale), tile)
    for column in range(whole, columns):
        for i in range(count):
            tile[np.uintp(column), i] = (
                points[queue[i], np.uintp(column)] - origin[column]
            ) * scale


@kernel
def _screen(tile: Floats, count: int, weights: Floats, found: Floats) -> None:
    """Write each point's likely centre, and a lower bound on how much further the next one is.

    A row of `weights` is -2c and then |c|^2, so a score is the squared distance less |x|^2.
    """
    columns = len(tile)
    for first in range(0, count, SINGLES):
        label = norm = splat(np.float32(0))
        best = second = splat(np.float32(FAR))
        for column in range(columns):
            x = load(tile, column * PITCH + first)
            norm = multiply_add(x, x, norm)
        for group in range(len(weights) // AT_ONCE):
            j = group * AT_ONCE
            a, b = splat(weights[j, columns]), splat(weights[j + 1, columns])
            c, d = splat(weights[j + 2, columns]), splat(weights[j + 3, columns])
            for column in range(columns):
                x = load(tile, column * PITCH + first)
                a = multiply_add(x, splat(weights[j, column]), a)
                b = multiply_add(x, splat(weights[j + 1, column]), b)
                c = multiply_add(x, splat(weights[j + 2, column]), c)
                d = multiply_add(x, splat(weights[j + 3, column]), d)
            for score in (a, b, c, d):
                second = if_less(score, best, best, if_less(score, second, score, second))
                label = if_less(score, best, splat(np.float32(j)), label)
                best = if_less(score, best, score, best)
                j += 1
        store(found, first, label)
        store(found, TILE + first, best)
        store(found, 2 * TILE + first, second)
        store(found, 3 * TILE + first, norm)
    # Rounding moves a squared distance D by under (d + 4) 2^-24 (|x| + |c|)^2, and |c| is at most
    # |x| + sqrt(D). The spare 4 covers the arithmetic below, and 1 / FAR covers underflow.
    error = np.float32((columns + 8) * 2.0**-23)
    for i in range(count):
        norm = found[3, i]
        doubt = np.float32(4) * error * norm + np.float32(1 / FAR)
        upper = (found[1, i] + norm + doubt) / (np.float32(1) - error)
        lower = (found[2, i] + norm - doubt) / (np.float32(1) + error)
        found[1, i] = math.sqrt(lower) - math.sqrt(upper) if norm < FAR else np.float32(0)


def nearest_centers(points: Floats, centers: Floats) -> Ints:
    """Each point's nearest centre, by float64 alone."""
    labels, by_column = np.empty(len(points), dtype=np.int32), centers.T.copy()
    in_threads(
        lambda rows: _label_all(points[rows], by_column, np.empty(len(centers)), labels[rows]),
        blocks(points, len(centers)),
    )
    return labels


@kernel
def _label_all(points: Floats, by_column: Floats, squares: Floats, labels: Ints) -> None:
    for row in range(len(points)):
        labels[row] = _nearest(points, row, by_column, squares)[0]


@inline
def _nearest(points: Floats, row: int, by_column: Floats, squares: Floats) -> tuple[int, float]:
    """The nearest centre (the first, in a tie), and at least how much further the next one is."""
    columns, k = by_column.shape
    for j in range(k):
        squares[j] = 0.0
    for column in range(columns):
        value = points[row, column]
        for j in range(k):
            gap = value - by_column[column, j]
            squares[j] += gap * gap
    label, best, second = 0, math.inf, 1e308
    for j in range(k):
        if squares[j] < best:
            label, best, second = j, squares[j], min(best, second)
        elif squares[j] < second:
            second = squares[j]
    return label, math.sqrt(second) * (1 - MARGIN) - math.sqrt(best) * (1 + MARGIN)
