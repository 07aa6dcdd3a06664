"""The neighbours that the graph is built from."""

import numpy as np

from clusterreel.algorithms.numerics.costs import Rule
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.algorithms.numerics.neighbors import index_of, nearest
from clusterreel.algorithms.numerics.spanning import spanning_tree
from clusterreel.arrays import Bools, Floats, Ints


def nearest_neighbors(space: Space, count: int) -> tuple[Ints, Floats]:
    """The indices of each point's nearest others, nearest first, and the distances to them."""
    n = len(space)
    others, squares = np.empty((n, count), np.int64), np.empty((n, count))
    if count:
        index = index_of(space)
        squares[index.order], others[index.order] = nearest(
            index, index.order, count, rule=Rule(groups=np.arange(n))
        )
    return others, np.sqrt(squares)


def nearest_outside(space: Space, inside: Bools) -> tuple[Ints, Floats]:
    """For each point inside, the nearest one outside, and the distance to it."""
    index = index_of(space, np.flatnonzero(~inside))
    squares, others = nearest(index, np.flatnonzero(inside), 1)
    return others[:, 0], np.sqrt(squares[:, 0])


def shortest_links(space: Space, parts: Ints) -> tuple[Ints, Ints]:
    """The ends of the shortest links that join all the parts, shortest first."""
    ends = spanning_tree(index_of(space), parts=parts).ends
    return ends[:, 0], ends[:, 1]
