"""The one exact neighbour search. Every `reach` and every cost is a squared chord."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import numpy as np

from clusterreel.algorithms.numerics.costs import NOBODY, Rule
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.algorithms.numerics.narrow import NarrowIndex
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.threads import in_threads, single_threaded_blas
lazy from clusterreel.algorithms.numerics.wide import WideIndex

TREE_COLUMNS = 20  # in more columns, a tree visits most of its leaves
_HEAP_CELLS = 2**17  # neighbours that one piece of work holds
_BY_DISTANCE = Rule()

type Index = NarrowIndex | WideIndex


class Growth(NamedTuple):
    """What a breadth-first search did, row by row in the order that they joined."""

    order: Ints
    parents: Ints  # the row that reached it; a seed is its own parent
    hops: Ints  # from its seed


def is_narrow(space: Space) -> bool:
    return not space.is_matrix and space.values.shape[1] <= TREE_COLUMNS


def index_of(space: Space, among: Ints | None = None) -> Index:
    """An index of all rows, or of some. Queries are quickest in the index's `order`."""
    among = np.arange(len(space)) if among is None else among
    if is_narrow(space):
        return NarrowIndex(space.values, among)
    with single_threaded_blas():
        return WideIndex.of(space, among)


def nearest(
    index: Index,
    rows: Ints,
    count: int,
    reach: Floats | float = np.inf,
    rule: Rule = _BY_DISTANCE,
) -> tuple[Floats, Ints]:
    """The costs of each row's `count` nearest, nearest first, and those rows or NOBODY."""
    costs, found = np.empty((len(rows), count)), np.empty((len(rows), count), dtype=np.int64)

    def keep(part: Any, heap_costs: Floats, heap_rows: Ints) -> None:
        if count > 1:
            ranks = np.lexsort((heap_rows.view(np.uint64), heap_costs))
            heap_costs = np.take_along_axis(heap_costs, ranks, axis=1)
            heap_rows = np.take_along_axis(heap_rows, ranks, axis=1)
        costs[part], found[part] = heap_costs, heap_rows

    _search(index, rows, count, reach, rule, keep)
    return costs, found


def kth_squares(index: Index, rows: Ints, k: int) -> Floats:
    """The squared chord from each row to its k-th nearest, counting itself."""
    squares = np.empty(len(rows))

    def keep(part: Any, heap_costs: Floats, _: Ints) -> None:
        squares[part] = heap_costs[:, 0]

    _search(index, rows, k, np.inf, Rule(earliest=False), keep)
    return squares


def crowded(index: Index, rows: Ints, enough: int, reach: float) -> Bools:
    """Whether each row has `enough` within reach, counting itself."""
    is_crowded = np.zeros(len(rows), dtype=np.bool_)

    def keep(part: Any, _: Floats, heap_rows: Ints) -> None:
        is_crowded[part] = heap_rows[:, 0] != NOBODY

    if enough <= len(index.order):
        _search(index, rows, enough, reach, Rule(any_will_do=True), keep)
    return is_crowded


def grow(index: Index, reach: float) -> Growth:
    """Spread from the first free row until nothing is in reach, and again. Uses up the index."""
    growth = Growth(*np.empty((3, len(index.order)), dtype=np.int64))
    with _own_threads(index):
        index.spread(reach, *growth)
    return growth


def _search(
    index: Index,
    rows: Ints,
    count: int,
    reach: Floats | float,
    rule: Rule,
    keep: Callable[[Any, Floats, Ints], None],
) -> None:
    search, reaches = index.searcher(rule), np.broadcast_to(np.float64(reach), len(rows))

    def work(part: Any) -> None:
        costs = np.repeat(reaches[part, None], count, axis=1)
        found = np.full(costs.shape, NOBODY)
        search(rows[part], costs, found)
        keep(part, costs, found)

    with _own_threads(index):
        in_threads(work, index.parts(rows, max(1, _HEAP_CELLS // count)))


def _own_threads(index: Index) -> AbstractContextManager[Any]:
    """The pieces already fill the cores, so BLAS must start no threads."""
    return nullcontext() if isinstance(index, NarrowIndex) else single_threaded_blas()
