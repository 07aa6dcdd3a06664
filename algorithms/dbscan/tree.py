"""A k-d tree that never lists neighbourhoods, so memory is linear whatever the radius."""

from typing import NamedTuple

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.jit import inline, kernel

STACK = 64  # a search holds one node for each level of the tree


class Tree(NamedTuple):
    """Node 1 is the root, and node i has children 2i and 2i + 1."""

    blocks: Floats  # (leaves, d, width) coordinates; NaN first in a slot that holds no point
    rows: Ints  # (leaves, width) the point in each slot
    boxes: Floats  # (nodes, 2, d) the low and high corners
    leaf: Ints  # (nodes,) the node's block, or -1 above the leaves
    held: Ints  # (nodes,) the points under the node

    @property
    def order(self) -> Ints:
        """The points from leaf to leaf, so that near ones come together."""
        return self.rows[self.rows >= 0]


def build_tree(points: Floats) -> Tree:
    n, d = points.shape
    # Boxes prune less as columns are added, and scanning a wide leaf is then the cheaper work.
    width = 32 if d <= 4 else 64 if d <= 12 else 128
    leaves = -(-n // width)
    nodes = 2 << (leaves - 1).bit_length()
    rows = np.full(leaves * width, -1)
    rows[:n] = np.arange(n)
    boxes, leaf = np.empty((nodes, 2, d)), np.full(nodes, -1)
    starts, held = np.zeros((2, nodes), dtype=np.int64)
    held[1] = n
    _split(points, rows, np.empty(n), width, boxes, leaf, starts, held)
    slots = points.take(rows, axis=0)
    slots[n:] = np.nan
    blocks = np.ascontiguousarray(slots.reshape(leaves, width, d).transpose(0, 2, 1))
    return Tree(blocks, rows.reshape(leaves, width), boxes, leaf, held)


@kernel
def _split(
    points: Floats,
    rows: Ints,
    keys: Floats,
    width: int,
    boxes: Floats,
    leaf: Ints,
    starts: Ints,
    held: Ints,
) -> None:
    """Halve each node across its longest side, at a whole number of leaves."""
    for node in range(1, len(held)):
        start, end = starts[node], starts[node] + held[node]
        axis, longest = 0, -1.0
        for c in range(points.shape[1]):
            low, high = np.inf, -np.inf
            for i in range(start, end):
                low, high = min(low, points[rows[i], c]), max(high, points[rows[i], c])
            boxes[node, 0, c], boxes[node, 1, c] = low, high
            if high - low > longest:
                axis, longest = c, high - low
        if held[node] <= width:
            leaf[node] = start // width
            continue
        middle = start + (held[node] + width - 1) // width // 2 * width
        for i in range(start, end):
            keys[i] = points[rows[i], axis]
        _select(keys, rows, start, end - 1, middle)
        starts[2 * node], held[2 * node] = start, middle - start
        starts[2 * node + 1], held[2 * node + 1] = middle, end - middle


@kernel
def _select(keys: Floats, rows: Ints, first: int, last: int, middle: int) -> None:
    """Hoare's selection. Pivots hop about, so that no natural order of the rows is slow."""
    hop = 1
    while first < last:
        hop = hop * 48271 % 2147483647
        pivot, i, j = keys[first + hop % (last - first + 1)], first, last
        while i <= j:
            while keys[i] < pivot:
                i += 1
            while keys[j] > pivot:
                j -= 1
            if i <= j:
                keys[i], keys[j], rows[i], rows[j] = keys[j], keys[i], rows[j], rows[i]
                i, j = i + 1, j - 1
        if j < middle:
            first = i
        if middle < i:
            last = j


@inline
def _gap(boxes: Floats, node: int, points: Floats, row: int) -> float:
    """The squared distance to a node's box. Rounding never takes it above a point's inside."""
    total = 0.0
    for c in range(points.shape[1]):
        x = points[row, c]
        gap = x - min(max(x, boxes[node, 0, c]), boxes[node, 1, c])
        total += gap * gap
    return total


@inline
def begin(stack: Ints) -> int:
    """Put the root on the stack, and give its top."""
    stack[0] = 1
    return int(stack[0])  # a literal 1 would make numba compile `next_leaf` a second time


@kernel
def next_leaf(
    tree: Tree, points: Floats, row: int, reach: float, stack: Ints, top: int, squares: Floats
) -> tuple[int, int]:
    """Go on to the next leaf within `reach` (squared) of a point, nearer branches first.

    Fills `squares` with the squared distance to each slot. Returns the node, or 0 at the end,
    and the new top of the stack.
    """
    blocks, _, boxes, leaf, held = tree
    while top > 0:
        top -= 1
        node = stack[top]
        gap = _gap(boxes, node, points, row) if held[node] else np.nan
        while gap <= reach and leaf[node] < 0:
            node, other = 2 * node, 2 * node + 1
            gap, far = _gap(boxes, node, points, row), _gap(boxes, other, points, row)
            if held[node] == 0 or (held[other] and far < gap):
                node, other, gap, far = other, node, far, gap
            if far <= reach:
                stack[top] = other
                top += 1
        if gap <= reach:
            block = np.uint64(leaf[node])
            for slot in range(len(squares)):
                squares[slot] = 0.0
            for c in range(points.shape[1]):
                x = points[row, c]
                for slot in range(len(squares)):
                    step = blocks[block, c, slot] - x
                    squares[slot] += step * step
            return node, top
    return 0, 0
