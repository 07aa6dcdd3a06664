"""Neighbours in few columns, by a k-d tree. No neighbourhood is listed, so memory is linear."""

from collections.abc import Callable, Iterator

import numpy as np

from clusterreel.algorithms.numerics.bits import trailing_zeros
from clusterreel.algorithms.numerics.costs import NOBODY, PLAIN, Rule, cost, precedes, replace_worst
from clusterreel.algorithms.numerics.tree import (
    MIXED,
    STACK,
    Tree,
    begin,
    build_tree,
    mark,
    next_leaf,
    remove,
    within,
)
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.jit import inline, lean_kernel
from clusterreel.watch import counted

_WORST_WORK = 2**31  # coordinates that one call would read if the tree ruled nothing out


class NarrowIndex:
    def __init__(self, points: Floats, among: Ints) -> None:
        self.points, self.tree = points, build_tree(points, among)
        self.order = self.tree.order

    def among(self, rows: Ints) -> NarrowIndex:
        return NarrowIndex(self.points, rows)

    def parts(self, rows: Ints, most: int) -> Iterator[slice]:
        size = min(most, queries_at_once(self.tree), max(512, len(rows) // 8))
        return (slice(first, first + size) for first in range(0, len(rows), size))

    def searcher(self, rule: Rule) -> Callable[[Ints, Floats, Ints], None]:
        tree = self.tree
        if len(rule.weights) or len(rule.groups):
            mark(tree, rule.weights, rule.groups)
        return lambda rows, costs, found: _search(
            tree, self.points, rule, rows, costs, found, *scratch(tree)
        )

    def spread(self, reach: float, order: Ints, parents: Ints, hops: Ints) -> None:
        tree, count = self.tree, len(order)
        free = np.zeros(len(self.points), dtype=np.bool_)
        free[self.order] = True
        joined, seed, size = 0, 0, queries_at_once(tree)
        for first in counted(range(0, count, size)):
            turns = first, min(first + size, count), joined, seed
            joined, seed = _spread(
                tree, self.points, PLAIN, reach, *scratch(tree), free, order, parents, hops, *turns
            )


def queries_at_once(tree: Tree) -> int:
    """Few enough that Ctrl-C is heard soon."""
    return max(64, _WORST_WORK // tree.blocks.size)


def scratch(tree: Tree) -> tuple[Floats, Floats]:
    return np.empty((STACK, 2)), np.empty(tree.rows.shape[1])


@inline
def _under(value: float) -> float:
    """The next lower float, or a negative one for zero."""
    return value * (1 - 2.0**-53) if value > 1e-300 else value - 1e-300


@lean_kernel
def search_one(
    tree: Tree,
    points: Floats,
    rule: Rule,
    row: int,
    costs: Floats,
    found: Ints,
    query: int,
    stack: Floats,
    squares: Floats,
) -> None:
    """Improve one query's heap."""
    kind, weights, groups, earliest, any_will_do, _ = rule
    weight = weights[row] if len(weights) else 0.0
    group = groups[row] if len(groups) else MIXED
    reach = costs[query, 0] if earliest else _under(costs[query, 0])
    top = begin(stack)
    while top and not (any_will_do and found[query, 0] != NOBODY):
        node, top = next_leaf(tree, points, row, kind, weight, group, reach, stack, top, squares)
        bits = within(squares, reach) if node else 0
        while bits:
            slot, bits = trailing_zeros(bits), bits & (bits - 1)
            if squares[slot] > reach:
                continue
            other = tree.rows[tree.leaf[node], slot]
            if len(groups) and groups[other] == group:
                continue
            value = cost(kind, squares[slot], weight, weights[other] if len(weights) else 0.0)
            if value <= reach and precedes(value, other, costs[query, 0], found[query, 0]):
                replace_worst(costs, found, query, value, other)
                reach = costs[query, 0] if earliest else _under(costs[query, 0])


@lean_kernel
def _search(
    tree: Tree,
    points: Floats,
    rule: Rule,
    rows: Ints,
    costs: Floats,
    found: Ints,
    stack: Floats,
    squares: Floats,
) -> None:
    for i in range(len(rows)):
        if rule.for_group and i and rule.groups[rows[i]] == rule.groups[rows[i - 1]]:
            costs[i, 0] = min(costs[i, 0], costs[i - 1, 0])
        search_one(tree, points, rule, rows[i], costs, found, i, stack, squares)


@lean_kernel
def _spread(
    tree: Tree,
    points: Floats,
    kind: int,
    reach: float,
    stack: Floats,
    squares: Floats,
    free: Bools,
    order: Ints,
    parents: Ints,
    hops: Ints,
    first: int,
    last: int,
    joined: int,
    seed: int,
) -> tuple[int, int]:
    """A point leaves the tree when it is reached, so no walk meets it a second time."""
    for turn in range(first, last):
        if turn == joined:
            while not free[seed]:
                seed += 1
            order[joined], parents[joined], hops[joined], free[seed] = seed, seed, 0, False
            joined += 1
        top = begin(stack)
        row = order[turn]
        while top:
            node, top = next_leaf(tree, points, row, kind, 0.0, MIXED, reach, stack, top, squares)
            for slot in range(len(squares) if node else 0):
                if squares[slot] <= reach:
                    remove(tree, node, slot)
                    other = tree.rows[tree.leaf[node], slot]
                    if free[other]:
                        order[joined], parents[joined] = other, row
                        hops[joined], free[other] = hops[turn] + 1, False
                        joined += 1
    return joined, seed
