"""The options of spectral clustering."""

from dataclasses import dataclass
from typing import Literal

from clusterreel.algorithms.core.parameters import (
    ClusterCount,
    k_option,
    k_range_option,
    seed_option,
)
from clusterreel.options import Options, option


@dataclass(frozen=True)
class SpectralOptions(Options):
    k: ClusterCount = k_option("number of clusters, or 'auto' to choose by the eigengap")
    k_range: tuple[int, int] = k_range_option()
    neighbors: int | None = option(
        None, "nearest neighbours of each point (default: the best of 15 to 120)", minimum=1
    )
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
