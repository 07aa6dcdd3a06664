"""Spectral clustering: cut a neighbour graph where its Laplacian's eigenvectors change."""

from dataclasses import dataclass

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.step import Steps
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.algorithms.selection.gap import Gap
from clusterreel.algorithms.spectral.options import SpectralOptions
from clusterreel.arrays import Floats
from clusterreel.data.dataset import Dataset
from clusterreel.data.settings import METRICS
from clusterreel.words import Phrase
lazy from clusterreel.algorithms.kmeans.null import gap_of
lazy from clusterreel.algorithms.spectral.method import cluster
lazy from clusterreel.algorithms.spectral.splitting import has_gap


@dataclass(frozen=True)
class Spectral(SpectralOptions, Algorithm):
    """Cut a neighbour graph at its weakest links, to find clusters of any shape.

    The graph is self-tuning (Zelnik-Manor and Perona, 2004). Two clusters come from the best
    threshold on the Fiedler vector (Shi and Malik, 2000), and more from k-means on the first k
    eigenvectors (Ng, Jordan and Weiss, 2001). Memory is O(n (neighbors + k)).
    """

    metrics = METRICS
    lesson = "spectral"
    flagship = Flagship("moons", {"neighbors": 8, "sharpness": 1.0, "laplacian": "unnormalized"})

    def own_verdict(self, result: Result) -> Phrase | None:
        if (k := result.k) >= len(result.eigenvalues):
            return None
        jumps = k > 1 and has_gap(result.eigenvalues, k)
        return Phrase("verdict.jump" if jumps else "verdict.no_jump", k=k)

    def null_test(self, result: Result) -> Gap | None:
        return gap_of(result, self.k_range)

    def steps(self, points: Floats) -> Steps:
        return cluster(self, Space(points))

    def start(self, data: Dataset) -> Steps:
        return cluster(self, Space.of(data))
