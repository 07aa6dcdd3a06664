"""Filling the cost and start tables, one row at a time.

Column i of a row stands for the first i values. The tables hold cuts: the number of values
before the last cluster, which is one less than the position at which it starts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.ckmeans import kernels
from clusterreel.arrays import Floats, Ints
from clusterreel.threads import in_threads

LONG_ROW = 20_000  # past this many cells, a row is shared among threads
SHARED_LEVELS = 3  # a long row's first midpoints cut it into 2**SHARED_LEVELS independent spans
STACK_DEPTH = 64


class Span(NamedTuple):
    """The cells first..last of a row, whose cuts are known to lie in low..high."""

    first: int
    last: int
    low: int
    high: int

    @property
    def cells(self) -> int:
        return self.last - self.first + 1

    @property
    def middle(self) -> int:
        return (self.first + self.last) // 2

    def halves(self, cut: int) -> tuple[Span, Span]:
        """What is left once the middle cell has found its cut: best cuts never fall along a row."""
        before = self._replace(last=self.middle - 1, high=cut)
        return before, self._replace(first=self.middle + 1, low=cut)


@dataclass(frozen=True, eq=False)
class Row:
    clusters: int
    span: Span  # the cells that were filled; the rest of each array means nothing
    costs: Floats
    cuts: Ints
    evaluations: int


def rows(values: Floats, weights: Floats, windows: Sequence[tuple[int, int]]) -> Iterator[Row]:
    """The first row, then one more for each window: the first and last cell to fill."""
    row = first_row(values, weights)
    yield row
    for first, last in windows:
        low, high = row.span.first, row.span.last
        span = Span(max(first, low + 1), last, low, min(high, last - 1))
        row = next_row(values, weights, row.costs, row.clusters + 1, span)
        yield row


def whole_table(size: int, count: int) -> list[tuple[int, int]]:
    """The windows of a table with `count` rows. The last row needs only its last cell."""
    return [(clusters if clusters < count else size, size) for clusters in range(2, count + 1)]


def first_row(values: Floats, weights: Floats) -> Row:
    size = len(values)
    runs = np.zeros((3, size + 1))
    kernels.grow(values, weights, values[0], 0, 1, 0, size, runs, 1)
    return Row(1, Span(1, size, 0, 0), runs[0], np.zeros(size + 1, np.int32), size)


def next_row(values: Floats, weights: Floats, above: Floats, clusters: int, span: Span) -> Row:
    costs, cuts = np.zeros(len(above)), np.zeros(len(above), np.int32)
    fill = partial(_fill, values, weights, above, costs, cuts)
    parts, evaluations = [span], 0
    for _ in range(SHARED_LEVELS if span.cells > LONG_ROW else 0):
        middles = [part._replace(first=part.middle, last=part.middle) for part in parts]
        evaluations += sum(in_threads(fill, middles))
        parts = [half for part in parts for half in part.halves(int(cuts[part.middle]))]
    evaluations += sum(in_threads(fill, parts))
    return Row(clusters, span, costs, cuts, evaluations)


def backtrack(cuts: list[Ints]) -> list[int]:
    """The k + 1 edges of the best clusters, from the cuts of rows 1 to k."""
    edges = [len(cuts[0]) - 1]
    for row in reversed(cuts):
        edges.append(int(row[edges[-1]]))
    return edges[::-1]


def naive_evaluations(size: int, clusters: int, last_row: bool) -> int:
    """The candidates in a row if each cell tried every start."""
    cells = size - clusters + 1
    return cells if clusters == 1 or last_row else cells * (cells + 1) // 2


def retrace(span: Span, cuts: Ints) -> tuple[Ints, Ints, Ints]:
    """The cells of a short row in the order filled, and the lowest and highest cut each tried.

    This follows the search's own halving over the cuts that it wrote, so the fill logs nothing.
    """
    cells = np.arange(span.first, span.last + 1)
    first, last, low, high = (np.full(len(cells), bound) for bound in span)
    rank = np.zeros_like(cells)
    while ((middle := (first + last) // 2) != cells).any():
        before, after, cut = cells < middle, cells > middle, cuts[middle]
        rank += before + after * (middle - first + 1)
        last, high = np.where(before, middle - 1, last), np.where(before, cut, high)
        first, low = np.where(after, middle + 1, first), np.where(after, cut, low)
    order = np.argsort(rank)
    return cells[order], low[order], np.minimum(high, cells - 1)[order]


def _fill(
    values: Floats, weights: Floats, above: Floats, costs: Floats, cuts: Ints, span: Span
) -> int:
    stack = np.zeros((STACK_DEPTH, len(span) + 1), np.int64)
    stack[0, :-1] = span
    candidates = min(span.high, span.last - 1) - span.low + 1
    left, right = np.empty((3, candidates)), np.empty((3, span.cells))
    return kernels.fill(
        values, weights, above, costs, cuts, stack, left, right, np.empty(candidates)
    )
