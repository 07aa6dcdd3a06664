"""An approximate inverse of the Laplacian in linear time, by aggregation multigrid."""

import numpy as np

from clusterreel.algorithms.spectral import kernels
from clusterreel.algorithms.spectral.graph import Graph, components
from clusterreel.arrays import Floats

COARSEST = 256  # so few nodes are solved with a dense inverse
SHIFT = 1e-10  # of the largest eigenvalue; added to them all, so that the inverse exists
BOOST = 1.4  # a correction that is flat on each group falls short, so it is scaled up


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
            self.groups = components(graph.n, np.arange(graph.n), graph.strongest()[0])
            self.coarse = Multigrid(graph.contracted(self.groups), self._summed(shifts))

    def solve(self, target: Floats) -> Floats:
        if self.graph.n <= COARSEST:
            return self.inverse @ target
        values = np.zeros(self.graph.n)
        if self.coarse is not None:
            kernels.relax(*self.graph.rows, self.ease, target, values, True)
            left = self._summed(target - self.graph.laplacian(values))
            values += (BOOST * self.coarse.solve(left)).take(self.groups)
            kernels.relax(*self.graph.rows, self.ease, target, values, False)
        return values

    def _summed(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.groups, values), np.float64)
