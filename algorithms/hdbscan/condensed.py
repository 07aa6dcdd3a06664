"""The condensed tree: what is left of the merges when groups under a least size do not count."""

from typing import NamedTuple

import numpy as np

from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.jit import kernel


class Condensed(NamedTuple):
    """Branch 0 is all the data, and a parent comes before its two children.

    Edges drop longest first. An edge is named by its place among the rising lengths.
    """

    parents: Ints  # (branches,) -1 for the root
    born: Ints  # (branches,) the edge whose drop began it; n - 1 for the root
    sizes: Ints  # (branches,) points at its birth
    stabilities: Floats  # (branches,) over its points, the sum of 1 / length at leaving less birth
    homes: Ints  # (n,) the last branch that holds each point
    falls: Ints  # (n,) the edge whose drop takes the point out of that branch

    def labels(self, edges: int) -> Ints:
        """Each point's branch while only this many edges are left, or -1 if it has fallen out."""
        return np.where(self.falls < edges, self._lifted(self.born < edges)[self.homes], -1)

    def lasting(self) -> Bools:
        """The branches of most total stability of which none holds another, the root aside."""
        below, wins = [0.0] * len(self.parents), np.zeros(len(self.parents), dtype=np.bool_)
        parents, stabilities = self.parents.tolist(), self.stabilities.tolist()
        for branch in range(len(parents) - 1, 0, -1):
            # A branch that ends where it began exists only by the order of equal edges.
            wins[branch] = stabilities[branch] >= below[branch] and stabilities[branch] > 0
            below[parents[branch]] += max(stabilities[branch], below[branch])
        wins &= self.owners(wins)[self.parents.clip(0)] < 0
        return wins

    def owners(self, chosen: Bools) -> Ints:
        """For each branch, the nearest chosen one that is it or holds it, or -1."""
        owners = self._lifted(~chosen)
        return np.where(chosen[owners], owners, -1)

    def _lifted(self, passed: Bools) -> Ints:
        """Each branch, or its first ancestor that is not `passed`, or the root."""
        above = np.where(passed, self.parents.clip(0), np.arange(len(passed)))
        while not np.array_equal(higher := above[above], above):
            above = higher
        return above


def condense(tree: Floats, least: int) -> Condensed:
    """From a linkage matrix, with `least` of 2 or more."""
    n = len(tree) + 1
    parents, born, sizes = np.empty((3, 2 * (n // least) + 1), dtype=np.int64)
    stabilities, (homes, falls) = np.zeros(len(parents)), np.full((2, 2 * n - 1), -1)
    parents[0], born[0], sizes[0], homes[-1] = -1, n - 1, n, 0
    count = _condense(tree, least, parents, born, sizes, stabilities, homes, falls)
    branches = parents[:count], born[:count], sizes[:count], stabilities[:count]
    return Condensed(*branches, homes[:n], falls[:n])


@kernel
def _condense(
    tree: Floats,
    least: int,
    parents: Ints,
    born: Ints,
    sizes: Ints,
    stabilities: Floats,
    homes: Ints,
    falls: Ints,
) -> int:
    n, count = len(tree) + 1, 1
    for edge in range(n - 2, -1, -1):
        home, a, b = homes[n + edge], int(tree[edge, 0]), int(tree[edge, 1])
        homes[a] = homes[b] = home
        falls[a] = falls[b] = falls[n + edge]
        if falls[n + edge] >= 0:
            continue
        first = int(tree[a - n, 3]) if a >= n else 1
        second = int(tree[edge, 3]) - first
        splits = min(first, second) >= least and tree[edge, 2] > 0  # equal points stay together
        lifetime = 1 / tree[edge, 2] - (1 / tree[born[home], 2] if home else 0.0)
        for child, size in ((a, first), (b, second)):
            if splits:
                parents[count], born[count], sizes[count], homes[child] = home, edge, size, count
                count += 1
            elif size < least:
                falls[child] = edge
            if splits or size < least:
                stabilities[home] += size * lifetime
    return count
