"""The one minimum spanning tree, and the tree of merges that sorted edges make."""

from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.numerics.costs import FLOORED, NOBODY, Rule
from clusterreel.algorithms.numerics.neighbors import Index, nearest
from clusterreel.arrays import Floats, Ints
from clusterreel.jit import inline, kernel

_LISTED = 3  # neighbours found at the start, which answer most of the first rounds


class Edges(NamedTuple):
    ends: Ints  # (n - 1, 2) rows
    lengths: Floats  # (n - 1,) chords, rising


def spanning_tree(index: Index, floors: Floats | None = None, parts: Ints | None = None) -> Edges:
    """Borůvka's method on an index of all rows: each group takes its shortest edge, in rounds.

    No edge is shorter than the squared `floors` of its ends. A row's floor is raised to whatever
    is learnt about its way out of its group, which spares most rows most searches. With `parts`,
    numbered from 0, the tree joins those.
    """
    order = index.order
    n = len(order)
    floors = np.zeros(n) if floors is None else floors.copy()
    groups, partners = np.empty(n, dtype=np.int64), np.full(n, NOBODY)
    groups[order] = np.arange(n) if parts is None else parts[order]
    count = int(groups.max()) + 1
    ends, squares = np.empty((count - 1, 2), dtype=np.int64), np.empty(count - 1)
    rule = Rule(FLOORED, floors, groups, earliest=False, for_group=True)
    listed = nearest(index, order, _LISTED, rule=rule._replace(for_group=False))
    while count > 1:
        # The largest group has the most rows to ask, and the others will come to it.
        resting, best = int(np.bincount(groups).argmax()), np.full(count, np.inf)
        _renew(order, groups, *listed, partners, floors)
        rows = _askers(order, groups, partners, floors, resting, best)
        costs, found = nearest(index, rows, 1, best[groups[rows]], rule)
        floors[rows], partners[rows] = np.maximum(floors[rows], costs[:, 0]), found[:, 0]
        count = _join(order, groups, partners, floors, resting, count, ends, squares)
    rising = np.argsort(squares, kind="stable")
    return Edges(ends[rising], np.sqrt(squares[rising]))


def merge_tree(ends: Ints, heights: Floats) -> Floats:
    """Joining the ends' clusters in turn, as scipy's (n - 1, 4) linkage matrix."""
    tree = np.empty((len(ends), 4))
    tree[:, 2] = heights
    _number(ends, np.arange(2 * len(ends) + 1), tree)
    return tree


@inline
def root_of(above: Ints, node: int) -> int:
    """The root of a node's set in a union-find forest, halving the path on the way."""
    while above[node] != node:
        above[node] = above[above[node]]
        node = above[node]
    return node


@kernel
def _number(ends: Ints, above: Ints, tree: Floats) -> None:
    n = len(ends) + 1
    for merge in range(len(ends)):
        a, b = root_of(above, ends[merge, 0]), root_of(above, ends[merge, 1])
        above[a] = above[b] = n + merge
        tree[merge, 0], tree[merge, 1] = min(a, b), max(a, b)
        tree[merge, 3] = (tree[a - n, 3] if a >= n else 1.0) + (tree[b - n, 3] if b >= n else 1.0)


@kernel
def _renew(
    order: Ints, groups: Ints, costs: Floats, found: Ints, partners: Ints, floors: Floats
) -> None:
    """A row whose partner has joined its group takes its next listed neighbour, if one is left."""
    for i, row in enumerate(order):
        if partners[row] != NOBODY and groups[partners[row]] != groups[row]:
            continue
        partners[row] = NOBODY
        for rank in range(found.shape[1]):
            other = found[i, rank]
            if other == NOBODY:
                break
            floors[row] = max(floors[row], costs[i, rank])
            if groups[other] != groups[row]:
                partners[row] = other
                break


@kernel
def _askers(
    order: Ints, groups: Ints, partners: Ints, floors: Floats, resting: int, best: Floats
) -> Ints:
    """The rows that may beat their group's `best` known edge, group by group."""
    for row in range(len(groups)):
        if partners[row] != NOBODY:
            best[groups[row]] = min(best[groups[row]], floors[row])
    best[resting] = 0.0
    starts = np.zeros(len(best) + 1, np.int64)
    for row in range(len(groups)):
        starts[groups[row] + 1] += floors[row] < best[groups[row]]
    for group in range(len(best)):
        starts[group + 1] += starts[group]
    rows = np.zeros(starts[-1], np.int64)
    for row in order:
        if floors[row] < best[groups[row]]:
            rows[starts[groups[row]]] = row
            starts[groups[row]] += 1
    return rows


@kernel
def _join(
    order: Ints,
    groups: Ints,
    partners: Ints,
    floors: Floats,
    resting: int,
    count: int,
    ends: Ints,
    squares: Floats,
) -> int:
    """Add each group's shortest edge, number the groups anew, and count them.

    Only equal edges can close a cycle, so it does not matter which of them is left out.
    """
    chosen, above = np.zeros(count, np.int64), np.zeros(count, np.int64)
    for group in range(count):
        chosen[group], above[group] = NOBODY, group
    for row in range(len(groups)):
        rival = chosen[groups[row]]
        if partners[row] != NOBODY and (rival == NOBODY or floors[row] < floors[rival]):
            chosen[groups[row]] = row
    edge = len(squares) + 1 - count
    for group in range(count):
        row, chosen[group] = chosen[group], NOBODY
        if group == resting:
            continue
        a, b = root_of(above, group), root_of(above, groups[partners[row]])
        if a != b:
            above[a] = b
            ends[edge, 0], ends[edge, 1], squares[edge] = row, partners[row], floors[row]
            edge += 1
    count = 0
    for row in order:
        root = root_of(above, groups[row])
        if chosen[root] == NOBODY:
            chosen[root] = count
            count += 1
        groups[row] = chosen[root]
    return count
