"""Spectral clustering: cut a neighbour graph where its Laplacian's eigenvectors change."""

from dataclasses import dataclass

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.step import Steps
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.algorithms.spectral.options import SpectralOptions
from clusterreel.arrays import Floats
from clusterreel.data.dataset import Dataset
from clusterreel.data.settings import METRICS
lazy from clusterreel.algorithms.spectral.method import cluster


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

    def steps(self, points: Floats) -> Steps:
        return cluster(self, Space(points))

    def start(self, data: Dataset) -> Steps:
        return cluster(self, Space.of(data))
