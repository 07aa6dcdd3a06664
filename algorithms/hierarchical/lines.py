"""Merges from lines of distances, by a chain of nearest neighbours.

A cluster's line holds its distance to every other. Writing each merge into all lines would miss the
cache n times, so a line catches up on the merges only when it is read. A narrow point's line is not
even measured until then, and its memory is used again once the point has merged.
"""

import math
from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.numerics.costs import NOBODY
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.jit import inline, kernel
from clusterreel.watch import checkpoint

COMPLETE, AVERAGE, WARD = range(3)
_WORK = 2**26  # distances that one call scans, which is few enough for Ctrl-C
_RUN = 256  # distances whose least is found together


class Merges(NamedTuple):
    ends: Ints  # (n - 1, 2) the row that goes, and the one that then stands for both
    heights: Floats
    sizes: Floats  # (n - 1, 2) of the two clusters


class Lines(NamedTuple):
    pool: Floats  # (n, n); pages that are never written take no memory
    slots: Ints  # each cluster's line in the pool, or NOBODY
    spare: Ints  # a stack of unused lines; the last entry is its top
    seen: Ints  # the merges that each cluster's line knows of
    sizes: Floats
    columns: Floats  # (d, n) the points, for lines that are not yet measured


def merges_of_matrix(matrix: Floats, linkage: int) -> tuple[Ints, Floats]:
    """Uses up the matrix. For Ward's linkage it and the heights are squared."""
    return _merges(matrix, np.arange(len(matrix)), np.empty((0, len(matrix))), linkage)


def merges_of_points(points: Floats, linkage: int) -> tuple[Ints, Floats]:
    n = len(points)
    return _merges(np.empty((n, n)), np.full(n, NOBODY), points.T.copy(), linkage)


def _merges(pool: Floats, slots: Ints, columns: Floats, linkage: int) -> tuple[Ints, Floats]:
    n = len(pool)
    spare = np.append(np.arange(n)[::-1], n if len(columns) else 0)
    lines = Lines(pool, slots, spare, np.zeros(n, np.int64), np.ones(n), columns)
    merges = Merges(np.empty((n - 1, 2), np.int64), np.empty(n - 1), np.empty((n - 1, 2)))
    chain, chained, formed = np.zeros(n, np.int64), np.zeros(n, np.bool_), np.zeros(n)
    done = length = 0
    while done < n - 1:
        checkpoint()
        done, length = _chain(lines, merges, linkage, chain, chained, formed, done, length)
    return merges.ends, merges.heights


@inline
def _joined(linkage: int, x: float, y: float, a: float, b: float, c: float, height: float) -> float:
    """Lance and Williams: from clusters of sizes a and b, at x and y, to one of size c."""
    if linkage == COMPLETE:
        return max(x, y)
    if linkage == AVERAGE:
        return x * (a / (a + b)) + y * (b / (a + b))
    return max(((a + c) * x + (b + c) * y - c * height) * (1 / (a + b + c)), 0.0)


@kernel
def _line(lines: Lines, merges: Merges, linkage: int, row: int, done: int) -> Floats:
    """A cluster's line, up to date. It is infinite for itself and for clusters that are gone."""
    pool, slots, spare, seen, sizes, columns = lines
    ends, heights, parts = merges
    if slots[row] == NOBODY:
        spare[-1] -= 1
        slots[row] = spare[spare[-1]]
        _measure(columns, row, pool[slots[row]])
    line: Floats = pool[slots[row]]
    line[row], size = np.inf, sizes[row]
    for merge in range(np.uint64(seen[row]), np.uint64(done)):
        a, b = np.uint64(ends[merge, 0]), np.uint64(ends[merge, 1])
        x, y = line[a], line[b]
        line[b] = _joined(linkage, x, y, parts[merge, 0], parts[merge, 1], size, heights[merge])
        line[a] = np.inf
    seen[row] = done
    return line


@inline
def _measure(columns: Floats, row: int, line: Floats) -> None:
    line[:] = 0.0
    for c in range(len(columns)):
        column, x = columns[c], columns[c, row]
        for other in range(len(line)):
            line[other] += (column[other] - x) * (column[other] - x)
    for other in range(len(line)):
        line[other] = math.sqrt(line[other])


@inline
def _least(line: Floats) -> int:
    """The first place of the least. Distances rank as their bits do, which compare in bulk."""
    bits, place = line.view(np.int64), 0
    least = bits[0]
    for first in range(0, len(bits), _RUN):
        run, low = bits[first : first + _RUN], least
        for i in range(len(run)):
            low = min(low, run[i])
        if low < least:
            least, place = low, first
    while bits[place] != least:
        place += 1
    return place


@kernel
def _chain(
    lines: Lines,
    merges: Merges,
    linkage: int,
    chain: Ints,
    chained: Bools,
    formed: Floats,
    done: int,
    length: int,
) -> tuple[int, int]:
    """Follow nearest neighbours until two are each other's, and merge those. A row is a cluster."""
    _, slots, spare, seen, sizes, _ = lines
    for _ in range(_WORK // len(chain)):
        if not length:  # going on from the last merge keeps few lines in use
            chained[chain[0]], length = True, 1
        a, b = chain[length - 1], chain[max(length - 2, 0)]
        ours = _line(lines, merges, linkage, a, done)
        nearest = _least(ours)
        # Only rounding can lead back into the chain, and that is a tie.
        if ours[nearest] < ours[b] and not chained[nearest]:
            chain[length], chained[nearest] = nearest, True
            length += 1
            continue
        theirs, height = _line(lines, merges, linkage, b, done), max(ours[b], formed[a], formed[b])
        first, second = sizes[a], sizes[b]
        for c in range(len(ours)):
            theirs[c] = _joined(linkage, ours[c], theirs[c], first, second, sizes[c], height)
        merges.ends[done, 0], merges.ends[done, 1], merges.heights[done] = a, b, height
        merges.sizes[done, 0], merges.sizes[done, 1] = first, second
        spare[spare[-1]] = slots[a]
        spare[-1] += 1
        length, chained[a], chained[b] = length - 2, False, False
        done += 1
        sizes[b], formed[b], seen[b] = first + second, height, done
        if done == len(chain) - 1:
            break
    return done, length
