"""The three questions that DBSCAN asks of a tree. Every `reach` is a squared distance."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.dbscan.tree import STACK, Tree, begin, next_leaf
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.jit import kernel
from clusterreel.threads import in_threads

_PARTS = 16
_SMALLEST_PART = 512


class Growth(NamedTuple):
    """What a breadth-first search did, point by point in the order that they joined."""

    order: Ints
    parents: Ints  # the point that reached it; a seed is its own parent
    hops: Ints  # from its seed


def crowded(tree: Tree, points: Floats, enough: int, reach: float) -> Bools:
    """Whether each of the tree's points has `enough` points within reach, itself included."""
    order, found = tree.order, np.empty(len(points), dtype=np.bool_)
    _in_parts(
        lambda part: _crowded(tree, points, order[part], enough, reach, *_scratch(tree), found),
        len(order),
    )
    return found


def kth_nearest(tree: Tree, queries: Floats, k: int, reach: float) -> tuple[Floats, Ints]:
    """The squared distance to each query's k-th nearest point, and that point.

    The point is -1 with fewer than k in reach. For k = 1, the earliest wins a tie.
    """
    squares, rows = np.empty(len(queries)), np.empty(len(queries), dtype=np.int64)

    def work(part: slice) -> None:
        heap = np.empty(k), np.empty(k, dtype=np.int64)
        _kth_nearest(tree, queries[part], reach, *_scratch(tree), *heap, squares[part], rows[part])

    _in_parts(work, len(queries))
    return squares, np.where(rows < tree.rows.size, rows, -1)


def grow(tree: Tree, points: Floats, reach: float) -> Growth:
    """Spread from the first free point until nothing is in reach, and again. Empties the tree."""
    order, parents, hops = np.empty((3, len(points)), dtype=np.int64)
    free = np.ones(len(points), dtype=np.bool_)
    _grow(tree, points, reach, *_scratch(tree), free, order, parents, hops)
    return Growth(order, parents, hops)


def _scratch(tree: Tree) -> tuple[Ints, Floats]:
    return np.empty(STACK, dtype=np.int64), np.empty(tree.rows.shape[1])


def _in_parts(work: Callable[[slice], None], count: int) -> None:
    size = max(_SMALLEST_PART, -(-count // _PARTS))
    in_threads(work, (slice(start, start + size) for start in range(0, count, size)))


@kernel
def _crowded(
    tree: Tree,
    points: Floats,
    rows: Ints,
    enough: int,
    reach: float,
    stack: Ints,
    squares: Floats,
    found: Bools,
) -> None:
    for i in range(len(rows)):
        top, count = begin(stack), 0
        while top and count < enough:
            node, top = next_leaf(tree, points, rows[i], reach, stack, top, squares)
            for slot in range(len(squares) if node else 0):
                count += squares[slot] <= reach
        found[rows[i]] = count >= enough


@kernel
def _kth_nearest(
    tree: Tree,
    queries: Floats,
    reach: float,
    stack: Ints,
    squares: Floats,
    heap: Floats,
    heap_rows: Ints,
    kth_squares: Floats,
    kth_rows: Ints,
) -> None:
    rows, leaf = tree.rows, tree.leaf
    for i in range(len(queries)):
        for place in range(len(heap)):
            heap[place], heap_rows[place] = reach, rows.size
        top = begin(stack)
        while top:
            node, top = next_leaf(tree, queries, i, heap[0], stack, top, squares)
            for slot in range(len(squares) if node else 0):
                if squares[slot] <= heap[0]:
                    _offer(heap, heap_rows, squares[slot], rows[leaf[node], slot])
        kth_squares[i], kth_rows[i] = heap[0], heap_rows[0]


@kernel
def _offer(heap: Floats, rows: Ints, square: float, row: int) -> None:
    """Let a point that is no farther replace the farthest, which a max-heap keeps first."""
    if square == heap[0] and row > rows[0]:
        return
    place, child = 0, 1
    while child < len(heap):
        if child + 1 < len(heap) and heap[child + 1] > heap[child]:
            child += 1
        if heap[child] <= square:
            break
        heap[place], rows[place] = heap[child], rows[child]
        place, child = child, 2 * child + 1
    heap[place], rows[place] = square, row


@kernel
def _grow(
    tree: Tree,
    points: Floats,
    reach: float,
    stack: Ints,
    squares: Floats,
    free: Bools,
    order: Ints,
    parents: Ints,
    hops: Ints,
) -> None:
    """A point leaves the tree when it is reached, so no search meets it a second time."""
    blocks, rows, _, leaf, held = tree
    joined = seed = 0
    for turn in range(len(points)):
        if turn == joined:
            while not free[seed]:
                seed += 1
            order[joined], parents[joined], hops[joined], free[seed] = seed, seed, 0, False
            joined += 1
        top = begin(stack)
        while top:
            node, top = next_leaf(tree, points, order[turn], reach, stack, top, squares)
            taken = 0
            for slot in range(len(squares) if node else 0):
                if squares[slot] <= reach:
                    row = rows[leaf[node], slot]
                    blocks[leaf[node], 0, slot] = np.nan
                    taken += 1
                    if free[row]:
                        order[joined], parents[joined] = row, order[turn]
                        hops[joined], free[row] = hops[turn] + 1, False
                        joined += 1
            while node and taken:
                held[node] -= taken
                node //= 2
