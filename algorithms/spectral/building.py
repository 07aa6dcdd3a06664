"""From points to a graph that is fit to cut: equal rows merged, strays tied on, parts joined."""

from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.numerics.distances import Space
from clusterreel.algorithms.numerics.rounding import FEWEST_LEVELS, rounding_step
from clusterreel.algorithms.spectral import kernels
from clusterreel.algorithms.spectral.graph import Graph, components
from clusterreel.algorithms.spectral.neighbors import nearest_outside, shortest_links
from clusterreel.arrays import Floats, Ints
from clusterreel.errors import OptionError

FAINTEST = 1e-10  # a lighter edge is left out: rounding would swamp its eigenvalue
FIRM = 0.03  # an edge is firm with this share of the heaviest weight at either of its ends
SMALL = 0.2  # a group with less than this share of an average cluster's rows is small
LEAKY = 0.25  # and it is a stray if more than this share of its neighbours lie outside it
TRAPPED = 1.5  # neighbours that end within this many steps of a rounded column barely cross one
MAX_PARTS = 20_000


@dataclass(frozen=True, eq=False)
class Built:
    """A graph on these points, and what it took to make it fit to cut."""

    graph: Graph
    points: Space
    neighbors: int
    edges: int  # between neighbours
    strays: int
    components: int  # before any were joined

    @classmethod
    def of(cls, plain: Graph, points: Space, nearest: Ints, k: int) -> Built:
        tied, edges = tie_strays(plain, points, nearest, k), len(plain.weights)
        strays = len(tied.weights) - edges
        return cls(tied, points, nearest.shape[1], edges, strays, tied.part_count).joined(k)

    def joined(self, k: int) -> Built:
        return replace(self, graph=join_parts(self.graph, self.points, k))


def distinct_rows(space: Space) -> tuple[Space, Ints]:
    """`distinct_points` under any metric. The graph needs chords only in proportion."""
    if not space.is_matrix:
        points, nodes = distinct_points(space.values)
        return Space(points, space.metric), nodes
    matrix, nodes = space.values, np.arange(len(space))
    if np.count_nonzero(matrix) < len(space) * (len(space) - 1):
        _, firsts, nodes = np.unique(matrix, axis=0, return_index=True, return_inverse=True)
        matrix = matrix[np.ix_(firsts, firsts)]
    return Space(np.ldexp(matrix, -np.frexp(matrix.max())[1]), space.metric), nodes


def distinct_points(points: Floats) -> tuple[Floats, Ints]:
    """The distinct rows, sorted so that the input's order cannot matter, and each row's place.

    They are scaled by a power of two, which keeps every digit and stops squares overflowing.
    """
    order = np.argsort(points[:, 0])
    fresh = np.ones(len(points), dtype=bool)
    if (points[order[1:], 0] == points[order[:-1], 0]).any():
        order = np.lexsort(points.T[::-1])
        fresh[1:] = (points[order[1:]] != points[order[:-1]]).any(axis=1)
    nodes = np.empty(len(points), np.int64)
    nodes[order] = np.cumsum(fresh) - 1
    distinct = points[order[fresh]]
    distinct[:, distinct.min(axis=0) == distinct.max(axis=0)] = 0  # must not set the scale
    return np.ldexp(distinct, -np.frexp(np.abs(distinct).max())[1]), nodes


def pooled_points(points: Floats, lengths: Floats, k: int) -> tuple[Floats, Ints] | None:
    """Like `distinct_points` on a grid of half a rounded column's step, if that traps neighbours.

    Such points lie in stripes with next to no weight between them, so the cheapest cut would fall
    between any two. With no more stripes than k, those may be the clusters, and they stand.
    """
    step = rounding_step(points, max(FEWEST_LEVELS, k + 1))
    if not step:
        return None
    first, last = np.median(lengths[:, [0, -1]], axis=0)
    if first >= step / 2 or last >= TRAPPED * step:
        return None
    return distinct_points(np.round((points - points[0]) / (step / 2)))


def neighbor_graph(
    nearest: Ints, lengths: Floats, copies: Ints, sharpness: float, normalized: bool
) -> Graph:
    """Join i and j when either is among the other's nearest, by exp(-sharpness d² / (s_i s_j))."""
    neighbors, reach = nearest.shape[1], lengths.max(axis=1, initial=1e-160)
    weights = np.empty_like(lengths)
    kernels.weigh(nearest, lengths, reach, sharpness, weights)
    kept = np.flatnonzero(weights >= FAINTEST)
    heads, tails, weights = kept // neighbors, nearest.ravel()[kept], weights.ravel()[kept]
    if copies.max() > 1:
        weights *= np.sqrt(copies[heads] * copies[tails])
    return Graph(heads, tails, weights, copies, normalized)


def tie_strays(graph: Graph, points: Space, nearest: Ints, k: int) -> Graph:
    """Give each outlier, and each loose clump of them, a firm edge to the nearest other point.

    Left alone, they are the cheapest thing to cut off, and real clusters would be merged to make
    room for them. A clump is tied to one point only, so that it cannot become a bridge.
    """
    _, heaviest = graph.strongest()
    firm = graph.weights >= FIRM * np.maximum(heaviest[graph.heads], heaviest[graph.tails])
    clumps = components(graph.n, graph.heads[firm], graph.tails[firm])
    sizes, neighbors = np.bincount(clumps, graph.copies), nearest.shape[1]
    small = np.flatnonzero((sizes < SMALL * sizes.sum() / k)[clumps])
    # A row's nearest neighbours would be its own copies, if they had not been merged.
    outside = (clumps[nearest[small]] != clumps[small, None]).sum(axis=1) + 1 - graph.copies[small]
    leaks = np.bincount(clumps[small], np.maximum(outside, 0) * graph.copies[small], len(sizes))
    is_stray = (leaks > LEAKY * neighbors * sizes)[clumps]
    if not 0 < is_stray.sum() <= graph.n - k:
        return graph
    strays = np.flatnonzero(is_stray)
    anchors, gaps = nearest_outside(points, is_stray)
    order = np.lexsort((gaps, clumps[strays]))
    closest = order[np.searchsorted(clumps[strays][order], clumps[strays])]
    weights = np.maximum(heaviest[strays], _typical(heaviest))
    return graph.linked(strays, anchors[closest], weights)


def join_parts(graph: Graph, points: Space, k: int) -> Graph:
    """Link components until k are left: small ones to their nearest, then the closest pairs."""
    surplus = graph.part_count - k
    if surplus <= 0:
        return graph
    if graph.part_count > MAX_PARTS:
        problem = (
            f"the graph falls into {graph.part_count:,} pieces, and the limit is {MAX_PARTS:,}"
        )
        raise OptionError("neighbors", f"is too low: {problem}. Raise it.")
    heads, tails = shortest_links(points, graph.parts)
    owners, sizes = np.arange(graph.part_count), np.bincount(graph.parts, graph.copies)
    chosen: list[int] = []
    for limit in (SMALL * sizes.sum() / k, np.inf):
        for link, ends in enumerate(graph.parts[np.column_stack([heads, tails])]):
            a, b = owners[ends]
            if len(chosen) < surplus and a != b and min(sizes[a], sizes[b]) < limit:
                owners[owners == b] = a
                sizes[a] += sizes[b]
                chosen.append(link)
    weights = np.full(surplus, _typical(graph.strongest()[1]))
    return graph.linked(heads[chosen], tails[chosen], weights)


def _typical(heaviest: Floats) -> float:
    """The weight of an added edge: that of the middle point's heaviest."""
    return float(np.sort(heaviest)[len(heaviest) // 2]) or 1.0
