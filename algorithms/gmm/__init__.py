"""Gaussian mixtures, fitted by expectation–maximisation."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.prediction import Fitted
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.step import Steps
from clusterreel.algorithms.gmm.options import MixtureOptions
from clusterreel.algorithms.selection.gap import Gap
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
lazy from clusterreel.algorithms.gmm.mixture import Mixture
lazy from clusterreel.algorithms.gmm.solver import solve
lazy from clusterreel.algorithms.kmeans.null import gap_of


def _memberships(fitted: Fitted, points: Floats) -> Floats:
    preparation, means = fitted.preparation, fitted.array("centers")
    if preparation.only_rescales:  # the covariances are then in the data's own units
        points = preparation.unscaled(points)
    else:
        means = preparation.to_points(means)
    mixture = Mixture.restored(fitted.array("weights"), means, fitted.array("covariances"))
    return mixture.memberships(points)


def _likeliest(fitted: Fitted, points: Floats) -> Ints:
    return np.take(fitted.numbers, _memberships(fitted, points).argmax(axis=1))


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
    labelling_rule = staticmethod(_likeliest)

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
        return _memberships(result.fitted, result.data.points)
