"""A sparse weighted graph and its Laplacian."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clusterreel.algorithms.spectral import kernels
from clusterreel.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Graph:
    """Undirected edges, each listed once. Edges between the same two nodes add up.

    Every Laplacian is handled as L v = λ M v, where L = D - A and M holds each node's mass: 1
    for the unnormalised one, and the degree for the other two. The symmetric Laplacian has the
    same eigenvalues as the random-walk one, and the eigenvectors √D v.
    """

    heads: Ints
    tails: Ints
    weights: Floats
    copies: Ints  # the rows of the data that each node stands for
    normalized: bool

    @property
    def n(self) -> int:
        return len(self.copies)

    @cached_property
    def rows(self) -> tuple[Ints, Ints, Floats]:
        """Where each node's edges start, their far ends, and their weights."""
        return _rows(self.n, self.heads, self.tails, self.weights)

    @cached_property
    def degrees(self) -> Floats:
        at_heads = np.bincount(self.heads, self.weights, self.n)
        return np.add(at_heads, np.bincount(self.tails, self.weights, self.n), dtype=np.float64)

    @cached_property
    def mass(self) -> Floats:
        if not self.normalized:
            return self.copies.astype(np.float64)
        mass = self.degrees + (self.copies - 1)  # equal rows are each other's neighbours
        return np.where(mass > 0, mass, 1.0)

    @cached_property
    def ceiling(self) -> float:
        """No eigenvalue is larger than this."""
        return 2 * float((self.degrees / self.mass).max()) or 1.0

    @cached_property
    def parts(self) -> Ints:
        """The connected component of each node."""
        return components(self.n, self.heads, self.tails)

    @property
    def part_count(self) -> int:
        return int(self.parts.max()) + 1

    def laplacian(self, values: Floats) -> Floats:
        out = np.empty(self.n)
        kernels.laplacian(*self.rows, values, out)
        return out

    def strongest(self) -> tuple[Ints, Floats]:
        """The far end and the weight of each node's heaviest edge; itself and 0 without one."""
        partners, weights = np.arange(self.n), np.zeros(self.n)
        kernels.strongest(self.heads, self.tails, self.weights, partners, weights)
        return partners, weights

    def cut(self, labels: Ints) -> tuple[int, float]:
        """The number and the weight of the edges between clusters."""
        return kernels.crossing(self.heads, self.tails, self.weights, labels.astype(np.int32))

    def linked(self, heads: Ints, tails: Ints, weights: Floats) -> Graph:
        """This graph with more edges, at the end of its list."""
        return replace(
            self,
            heads=np.concatenate([self.heads, heads]),
            tails=np.concatenate([self.tails, tails]),
            weights=np.concatenate([self.weights, weights]),
        )

    def contracted(self, groups: Ints) -> Graph:
        """The graph with one node for each group."""
        heads, tails = groups.take(self.heads), groups.take(self.tails)
        outer = np.flatnonzero(heads != tails)
        copies = np.bincount(groups, self.copies).astype(np.int64)
        starts, ends, weights = _rows(len(copies), heads[outer], tails[outer], self.weights[outer])
        heads = np.repeat(np.arange(len(copies)), np.diff(starts))
        once = np.flatnonzero(heads < ends)
        return Graph(
            heads[once], ends[once].astype(np.int64), weights[once], copies, self.normalized
        )


def _rows(n: int, heads: Ints, tails: Ints, weights: Floats) -> tuple[Ints, Ints, Floats]:
    counts = np.bincount(heads, minlength=n) + np.bincount(tails, minlength=n)
    # Unsigned indices spare the kernels a test for negative ones.
    starts = np.concatenate([[0], np.cumsum(counts)]).astype(np.uint32)
    ends, listed = np.empty(starts[-1], np.uint32), np.empty(starts[-1])
    kernels.list_by_row(heads, tails, weights, starts.copy(), ends, listed)
    kernels.merge_parallel(starts, ends, listed, np.full(n, -1))
    return starts, ends[: starts[-1]], listed[: starts[-1]]


def components(n: int, heads: Ints, tails: Ints) -> Ints:
    """Number the groups that these edges connect, from 0, in the order of their first nodes."""
    roots = np.arange(n)
    kernels.unite(heads, tails, roots)
    numbers: Ints = np.cumsum(roots == np.arange(n)) - 1
    return numbers[roots]
