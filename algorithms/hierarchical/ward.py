"""Ward's merges in few columns and linear memory: a chain of nearest neighbours among the means."""

import numpy as np

from clusterreel.algorithms.numerics.costs import NOBODY, WARD, Rule, cost
from clusterreel.algorithms.numerics.narrow import queries_at_once, scratch, search_one
from clusterreel.algorithms.numerics.tree import Tree, build_tree, mark, move, remove, reweigh
from clusterreel.arrays import Bools, Floats, Ints, read_only
from clusterreel.jit import kernel
from clusterreel.watch import checkpoint

_REBUILT_AT = 0.6  # of a tree's clusters; above a half, so that some are always yet to merge


def ward_merges(points: Floats) -> tuple[Ints, Floats]:
    """A row of each of the two clusters in every merge, and its squared height, in no order."""
    n = len(points)
    means = points - np.median(points, axis=0)  # so that a large offset costs the means no digits
    rule = Rule(WARD, np.ones(n), np.arange(n), earliest=False)
    ends, squares, formed = np.empty((n - 1, 2), np.int64), np.empty(n - 1), np.zeros(n)
    chain, chained, places = np.empty(n, np.int64), np.zeros(n, np.bool_), np.empty(n, np.int64)
    order: Ints = np.arange(n)
    done = length = 0
    while done < n - 1:
        tree = build_tree(read_only(means), order[rule.weights[order] > 0])
        mark(tree, rule.weights, rule.groups)
        order, nodes = tree.order, np.flatnonzero((tree.leaf >= 0) & (tree.held > 0))
        places[order], nodes = np.arange(len(order)), nodes[np.argsort(tree.leaf[nodes])]
        layout = order.copy(), places, nodes
        goal, start = n - max(1, int(_REBUILT_AT * len(order))), 0
        while done < goal:
            checkpoint()
            progress = done, length, start, goal, queries_at_once(tree)
            done, length, start = _chain(
                tree, means, read_only(means), rule, *layout, chain, chained, formed,
                ends, squares, *scratch(tree), *progress,
            )  # fmt: skip
    return ends, squares


@kernel
def _chain(
    tree: Tree,
    means: Floats,
    same_means: Floats,  # read-only, which is what the search is compiled for
    rule: Rule,
    unmerged: Ints,  # the tree's order, with NOBODY for each that has merged since it was built
    places: Ints,
    nodes: Ints,
    chain: Ints,
    chained: Bools,
    formed: Floats,
    ends: Ints,
    squares: Floats,
    stack: Floats,
    line: Floats,
    done: int,
    length: int,
    start: int,
    goal: int,
    queries: int,
) -> tuple[int, int, int]:
    """Follow nearest neighbours until two are each other's, and merge those. A row is a cluster."""
    sizes, width = rule.weights, len(line)
    best, found = np.zeros((1, 1)), np.zeros((1, 1), np.int64)
    for _ in range(queries):
        if not length:
            # Starting from merged clusters would grow giants, whose searches are wide.
            while unmerged[start] == NOBODY:
                start += 1
            chain[0], chained[unmerged[start]], length = unmerged[start], True, 1
        a, b, square = chain[length - 1], chain[max(length - 2, 0)], 0.0
        for c in range(means.shape[1]):
            square += (means[b, c] - means[a, c]) * (means[b, c] - means[a, c])
        square = cost(rule.kind, square, sizes[a], sizes[b]) if length > 1 else np.inf
        best[0, 0], found[0, 0] = square, NOBODY
        search_one(tree, same_means, rule, a, best, found, len(best) - 1, stack, line)
        # Only rounding can lead back into the chain, and that is a tie.
        if found[0, 0] != NOBODY and not chained[found[0, 0]]:
            chain[length], chained[found[0, 0]] = found[0, 0], True
            length += 1
            continue
        length, chained[a], chained[b] = length - 2, False, False
        if sizes[a] > sizes[b]:
            a, b = b, a
        for c in range(means.shape[1]):
            means[b, c] += (means[a, c] - means[b, c]) * (sizes[a] / (sizes[a] + sizes[b]))
        sizes[a], sizes[b] = 0.0, sizes[a] + sizes[b]
        remove(tree, nodes[places[a] // width], places[a] % width)
        move(tree, nodes[places[b] // width], places[b] % width, means[b])
        for row in (a, b):
            reweigh(tree, nodes[places[row] // width], sizes)
            unmerged[places[row]] = NOBODY
        formed[b] = squares[done] = max(square, formed[a], formed[b])
        ends[done, 0], ends[done, 1] = a, b
        done += 1
        if done == goal:
            break
    return done, length, start
