"""An approximate inverse of the Laplacian in linear time, by aggregation multigrid."""

import numpy as np

from clusterreel.algorithms.spectral import kernels
from clusterreel.algorithms.spectral.graph import Graph, components
from clusterreel.arrays import Floats

COARSEST = 256  # so few nodes are solved with a dense inverse
SHIFT = 1e-10  # of the largest eigenvalue; added to them all, so that the inverse exists
BOOST = 1.3  # a correction that is flat on each group falls short, so it is scaled up


class Multigrid:
    """Smooth on the graph, then correct on a smaller one whose nodes are tight groups."""

    def __init__(self, graph: Graph, shifts: Floats | None = None) -> None:
        self.graph, self.coarse = graph, None
        shifts = SHIFT * graph.ceiling * graph.mass if shifts is None else shifts
        self.ease = 1 / (graph.degrees + shifts)
        if graph.n <= COARSEST:
            matrix = np.diag(graph.degrees + shifts)
            np.subtract.at(matrix, (graph.heads, graph.tails), graph.weights)
            np.subtract.at(matrix, (graph.tails, graph.heads), graph.weights)
            self.inverse = np.linalg.inv(matrix)
        elif len(graph.weights):
            leaders = np.full(graph.n, -1)
            kernels.pair_up(graph.strongest()[0], leaders)
            self.groups = components(graph.n, np.arange(graph.n), leaders)
            self.coarse = Multigrid(graph.contracted(self.groups), self._summed(shifts))

    def solve(self, target: Floats, depth: int = 0) -> Floats:
        """Roughly solve L v = target."""
        if self.graph.n <= COARSEST:
            return self.inverse @ target
        values = np.zeros(self.graph.n)
        if self.coarse is not None:
            kernels.relax(*self.graph.rows, self.ease, target, values, True)
            left = self._summed(target - self.graph.laplacian(values))
            correct = self.coarse.solve_twice if depth % 2 else self.coarse.solve
            values += (BOOST * correct(left, depth + 1)).take(self.groups)
            kernels.relax(*self.graph.rows, self.ease, target, values, False)
        return values

    def solve_twice(self, target: Floats, depth: int) -> Floats:
        """Two conjugate steps (Notay's K-cycle), or errors would pile up along thin chains."""
        first = self.solve(target, depth)
        image = self.graph.laplacian(first)
        if self.graph.n <= COARSEST or (energy := first @ image) <= 0:
            return first
        length = first @ target / energy
        left = target - length * image
        second = self.solve(left, depth)
        second -= second @ image / energy * first
        both: Floats = length * first
        if (energy := second @ self.graph.laplacian(second)) > 0:
            both += second @ left / energy * second
        return both

    def _summed(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.groups, values), np.float64)
