"""A k-d tree, and the walk through it that every search of narrow data shares."""

from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.numerics.costs import cost
from clusterreel.algorithms.numerics.lanes import DOUBLES, add, load, splat, squared_gap, store
from clusterreel.arrays import Floats, Ints
from clusterreel.jit import inline, lean_kernel
from clusterreel.threads import in_threads

STACK = 64  # a walk holds one node for each level of the tree
MIXED = -1
_SPLIT_CELLS = 2**18  # coordinates that make a piece of work


class Tree(NamedTuple):
    """Node 1 is the root, and node i has children 2i and 2i + 1."""

    blocks: Floats  # (leaves, d, width) coordinates; NaN first in a slot that holds no point
    rows: Ints  # (leaves, width) the point in each slot
    boxes: Floats  # (nodes, 2, d) the low and high corners
    leaf: Ints  # (nodes,) the node's block, or -1 above the leaves
    held: Ints  # (nodes,) the points under the node
    least: Floats  # (nodes,) the least weight under the node
    group: Ints  # (nodes,) the group of all points under the node, or MIXED

    @property
    def order(self) -> Ints:
        """The points from leaf to leaf, so that near ones come together."""
        return self.rows[self.rows >= 0]


def build_tree(points: Floats, among: Ints) -> Tree:
    n, d = len(among), points.shape[1]
    # Boxes prune less as columns are added, and scanning a wide leaf is then the cheaper work.
    # A leaf's slots must fit the bits of `within`.
    width = 32 if d <= 3 else 64
    leaves = -(-n // width)
    levels = (leaves - 1).bit_length() + 1
    rows, keys, nodes = np.full(leaves * width, -1), np.empty(n), 1 << levels
    rows[:n] = among
    boxes, leaf = np.empty((nodes, 2, d)), np.full(nodes, -1)
    starts, held = np.zeros((2, nodes), dtype=np.int64)
    held[1] = n

    def split(part: range) -> None:
        _split(points, rows, keys, width, boxes, leaf, starts, held, part.start, part.stop)

    for level in range(levels):
        every, size = range(1 << level, 2 << level), max(1, (_SPLIT_CELLS << level) // (n * d))
        in_threads(split, (every[first : first + size] for first in range(0, len(every), size)))
    slots = points.take(rows, axis=0)
    slots[n:] = np.nan
    blocks = np.ascontiguousarray(slots.reshape(leaves, width, d).transpose(0, 2, 1))
    least, group = np.zeros(nodes), np.full(nodes, MIXED)
    return Tree(blocks, rows.reshape(leaves, width), boxes, leaf, held, least, group)


@lean_kernel
def _split(
    points: Floats,
    rows: Ints,
    keys: Floats,
    width: int,
    boxes: Floats,
    leaf: Ints,
    starts: Ints,
    held: Ints,
    first: int,
    last: int,
) -> None:
    """Halve each node across its longest side, at a whole number of leaves."""
    for node in range(first, last):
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


@lean_kernel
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


@lean_kernel
def mark(tree: Tree, weights: Floats, groups: Ints) -> None:
    """Fill in `least` and `group`, each if its array is not empty."""
    _, rows, _, leaf, held, least, group = tree
    for node in range(len(held) - 1, 0, -1):
        if leaf[node] < 0:
            least[node] = min(least[2 * node], least[2 * node + 1])
            group[node] = group[2 * node] if group[2 * node] == group[2 * node + 1] else MIXED
            continue
        for slot in range(held[node]):
            row = rows[leaf[node], slot]
            if len(weights):
                least[node] = min(least[node], weights[row]) if slot else weights[row]
            if len(groups):
                group[node] = MIXED if slot and group[node] != groups[row] else groups[row]


@inline
def _gap(boxes: Floats, node: int, c: int, x: float) -> float:
    place = np.uint64(node)
    gap = x - min(max(x, boxes[place, 0, c]), boxes[place, 1, c])
    return float(gap * gap)


@inline
def _bound(tree: Tree, node: int, square: float, kind: int, weight: float, group: int) -> float:
    """The least cost under a node whose box is `square` away, or NaN if nothing there counts."""
    place = np.uint64(node)
    is_void = (tree.held[place] == 0) | ((group != MIXED) & (tree.group[place] == group))
    return np.nan if is_void else cost(kind, square, weight, tree.least[place])


@inline
def begin(stack: Floats) -> int:
    """Put the root on the stack, and give its top."""
    stack[0, 0], stack[0, 1] = 1.0, 0.0
    return 1


@inline
def within(squares: Floats, reach: float) -> int:
    """A bit for each slot in reach. Testing them together spares a branch for each."""
    bits = 0
    for slot in range(len(squares)):
        bits |= int(squares[slot] <= reach) << slot
    return bits


@inline
def next_leaf(
    tree: Tree,
    points: Floats,
    row: int,
    kind: int,
    weight: float,
    group: int,
    reach: float,
    stack: Floats,
    top: int,
    squares: Floats,
) -> tuple[int, int]:
    """Go on to the next leaf that may hold a cost of `reach` or less, nearer branches first.

    The stack holds nodes and their bounds. Fills `squares` with the squared distance to each
    slot. Returns the node, or 0 at the end, and the new top of the stack.
    """
    found = 0
    while top > 0 and not found:
        top -= 1
        node, near = int(stack[top, 0]), stack[top, 1]
        while near <= reach and tree.leaf[np.uint64(node)] < 0:
            node, other, near, far = 2 * node, 2 * node + 1, 0.0, 0.0
            # Summed as a point's distance is, so rounding never takes a box above its inside.
            for c in range(points.shape[1]):
                x = points[np.uint64(row), c]
                near, far = near + _gap(tree.boxes, node, c, x), far + _gap(tree.boxes, other, c, x)
            near = _bound(tree, node, near, kind, weight, group)
            far = _bound(tree, other, far, kind, weight, group)
            if (far < near) | (near != near):
                node, other, near, far = other, node, far, near
            stack[np.uint64(top), 0], stack[np.uint64(top), 1] = other, far
            top += far <= reach
        if near <= reach:
            found = node
    if found:
        columns, width = points.shape[1], len(squares)
        for slot in range(0, width, DOUBLES):
            first, sums = tree.leaf[found] * columns * width + slot, splat(0.0)
            for c in range(columns):
                line = load(tree.blocks, first + c * width)
                sums = add(sums, squared_gap(line, splat(points[np.uint64(row), c])))
            store(squares, slot, sums)
    return found, top


@lean_kernel
def remove(tree: Tree, node: int, slot: int) -> None:
    """Take a point out of a leaf, so that no walk meets it again."""
    tree.blocks[tree.leaf[node], 0, slot] = np.nan
    while node:
        tree.held[node] -= 1
        node //= 2


@lean_kernel
def move(tree: Tree, node: int, slot: int, point: Floats) -> None:
    """Give a point new coordinates, and widen the boxes above it."""
    for c in range(len(point)):
        tree.blocks[tree.leaf[node], c, slot] = point[c]
        above = node
        while above and not tree.boxes[above, 0, c] <= point[c] <= tree.boxes[above, 1, c]:
            tree.boxes[above, 0, c] = min(tree.boxes[above, 0, c], point[c])
            tree.boxes[above, 1, c] = max(tree.boxes[above, 1, c], point[c])
            above //= 2


@lean_kernel
def reweigh(tree: Tree, node: int, weights: Floats) -> None:
    """Bring `least` up to date above a leaf, in which a removed point weighs nothing."""
    least = np.inf
    for row in tree.rows[tree.leaf[node]]:
        if row >= 0 and weights[row] > 0:
            least = min(least, weights[row])
    while node and tree.least[node] != least:
        tree.least[node] = least
        least = min(least, tree.least[node ^ 1])
        node //= 2
