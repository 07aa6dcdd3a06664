"""Gaussian mixtures, fitted by expectation–maximisation."""

from dataclasses import dataclass, replace
from typing import Self

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.step import Steps
from clusterreel.algorithms.gmm.options import MixtureOptions
from clusterreel.algorithms.selection.gap import Gap
from clusterreel.arrays import Floats
from clusterreel.data.dataset import Dataset
lazy from clusterreel.algorithms.gmm.mixture import Mixture
lazy from clusterreel.algorithms.gmm.solver import solve
lazy from clusterreel.algorithms.kmeans.null import gap_of


@dataclass(frozen=True)
class GaussianMixture(MixtureOptions, Algorithm):
    """Gaussian mixture: fit overlapping ellipsoids by EM, and give each point a share in each.

    Dempster, Laird and Rubin (1977). A round on (n, d) points costs O(nkd²), and memory is
    O(nd + kd²). A point's label is its likeliest component. The steps are those of one run:
    "start", then "expect" and "maximize" in turn, and "label".
    """

    name = "gmm"
    flagship = Flagship("stretched", {"init": "random", "seed": 3})
    lesson = "gmm"
    k_score = "bic"  # the silhouette would mislead: it favours round clusters

    @property
    def measures_distance(self) -> bool:
        return self.covariance == "spherical"

    def resolved(self, data: Dataset) -> Self:
        if isinstance(self.init, str):
            return super().resolved(data)
        return replace(self, k=len(self.init))

    def null_test(self, result: Result) -> Gap | None:
        return gap_of(result, self.k_range)

    def steps(self, points: Floats) -> Steps:
        return self.start(Dataset(points, ("",) * points.shape[1]))

    def start(self, data: Dataset) -> Steps:
        return solve(self.resolved(data), data)

    @staticmethod
    def memberships(result: Result) -> Floats:
        """(n, k): the probability that each used row belongs to each cluster."""
        assert result.centers is not None
        data, means = result.data, result.centers
        rows = data.values
        if not data.preparation.only_rescales:
            rows, means = data.points, data.to_points(means)
        return Mixture.restored(result.weights, means, result.covariances).memberships(rows)
