"""Gaussian mixtures, fitted by expectation–maximisation."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.parameters import (
    ClusterCount,
    check_given_start,
    k_option,
    k_range_option,
    seed_option,
)
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.step import Steps
from clusterreel.algorithms.kmeans import Init, KMeans
from clusterreel.arrays import Floats
from clusterreel.data.dataset import Dataset
from clusterreel.errors import OptionError
from clusterreel.options import option
lazy from clusterreel.algorithms.gmm.mixture import Mixture
lazy from clusterreel.algorithms.gmm.solver import solve

_INITS = ("kmeans", "kmeans++", "random")


def _parse_init(value: Any) -> Init:
    """A name, or means written as k-means takes its centres."""
    if isinstance(value, str) and value in _INITS:
        return value
    try:
        if not isinstance(means := KMeans(init=value).init, str):
            return means
    except OptionError:
        pass
    raise ValueError(
        f'must be {", ".join(_INITS)}, or finite means such as "1,2;3,4", not {value!r:.80}.'
    )


@dataclass(frozen=True)
class GaussianMixture(Algorithm):
    """Gaussian mixture: fit overlapping ellipsoids by EM, and give each point a share in each.

    Dempster, Laird and Rubin (1977). A round on (n, d) points costs O(nkd²), and memory is
    O(nd + kd²). A point's label is its likeliest component. The steps are those of one run:
    "start", then "expect" and "maximize" in turn, and "label".
    """

    k: ClusterCount = k_option("number of components, or 'auto' for the best BIC")
    k_range: tuple[int, int] = k_range_option()
    covariance: Literal["full", "tied", "diagonal", "spherical"] = option(
        "full", "the components' shapes: any, all alike, along the axes, or round"
    )
    init: Init = option(
        "kmeans",
        "the start: kmeans (its clusters), kmeans++, random, or means in the data's units",
        metavar="NAME|X,Y;X,Y",
        parse=_parse_init,
    )
    restarts: int | None = option(
        None, "starts to try (default: 10, or 1 for a random start)", minimum=1, maximum=10_000
    )
    max_iter: int = option(500, "most rounds of EM", minimum=1)
    tol: float = option(1e-5, "stop when a round gains less log-likelihood a point", minimum=0)
    seed: int = seed_option()

    name = "gmm"
    flagship = Flagship("stretched", {"init": "random", "seed": 3})
    lesson = "gmm"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.init, str):
            check_given_start(len(self.init), "means", self.k, self.restarts)

    def resolved(self, data: Dataset) -> Self:
        if isinstance(self.init, str):
            return super().resolved(data)
        return replace(self, k=len(self.init))

    def steps(self, points: Floats) -> Steps:
        return self.start(Dataset(points, ("",) * points.shape[1]))

    def start(self, data: Dataset) -> Steps:
        return solve(self.resolved(data), data)

    @staticmethod
    def memberships(result: Result) -> Floats:
        """(n, k): the probability that each used row belongs to each cluster."""
        assert result.centers is not None
        mixture = Mixture.restored(result.weights, result.centers, result.covariances)
        return mixture.memberships(result.data.values)
