"""Spectral clustering: cut a neighbour graph where its Laplacian's eigenvectors change."""

from dataclasses import dataclass
from typing import Literal

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.parameters import (
    ClusterCount,
    k_option,
    k_range_option,
    seed_option,
)
from clusterreel.algorithms.core.step import Steps
from clusterreel.arrays import Floats
from clusterreel.options import option
lazy from clusterreel.algorithms.spectral.method import cluster


@dataclass(frozen=True)
class Spectral(Algorithm):
    """Cut a neighbour graph at its weakest links, to find clusters of any shape.

    The graph is self-tuning (Zelnik-Manor and Perona, 2004). Two clusters come from the best
    threshold on the Fiedler vector (Shi and Malik, 2000), and more from k-means on the first k
    eigenvectors (Ng, Jordan and Weiss, 2001). Memory is O(n (neighbors + k)).
    """

    k: ClusterCount = k_option("number of clusters, or 'auto' to choose by the eigengap")
    k_range: tuple[int, int] = k_range_option()
    neighbors: int = option(15, "nearest neighbours that each point is joined to", minimum=1)
    sharpness: float = option(
        8.0, "how fast an edge's weight falls with its length", minimum=0, maximum=20
    )
    laplacian: Literal["unnormalized", "symmetric", "random-walk"] = option(
        "symmetric", "the graph Laplacian"
    )
    solver: Literal["auto", "power", "eigen"] = option(
        "auto", "power iteration, a fast eigensolver, or 'auto' for power only where it is quick"
    )
    seed: int = seed_option()
    max_iter: int | None = option(
        None,
        "most steps of the solver (default: up to 200,000 for power, 1,000 for eigen)",
        minimum=1,
    )

    lesson = "spectral"
    flagship = Flagship("moons", {"neighbors": 8, "sharpness": 1.0, "laplacian": "unnormalized"})

    def steps(self, points: Floats) -> Steps:
        return cluster(self, points)
