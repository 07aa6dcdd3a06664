"""Optimal k-means in one dimension."""

from dataclasses import dataclass
from typing import Any

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.parameters import ClusterCount, k_option, k_range_option
from clusterreel.algorithms.core.prediction import nearest_center
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.step import Steps
from clusterreel.algorithms.selection.gap import Gap
from clusterreel.algorithms.selection.sweep import Sweep
from clusterreel.arrays import Floats
from clusterreel.data import load
from clusterreel.data.dataset import Dataset, Needs
from clusterreel.options import option
lazy from clusterreel.algorithms.ckmeans.solver import solve
lazy from clusterreel.algorithms.ckmeans.sweep import around, tried
lazy from clusterreel.algorithms.kmeans.null import gap_of


@dataclass(frozen=True)
class Ckmeans(Algorithm):
    """The exact best k-means clustering of one column, by dynamic programming.

    For n rows with m distinct values it takes O(n log n + k m log m) time and O(n + k m) memory.
    The result also has `breaks`, `lower`, `upper`, `withinss`, `cost_by_k` and, with
    `k="auto"`, `bic`. See Wang and Song, "Ckmeans.1d.dp: Optimal k-means clustering in one
    dimension by dynamic programming", The R Journal 3(2), 2011.
    """

    flagship = Flagship("skewed")
    orders_clusters = True
    lesson = "ckmeans"
    k_score = "bic"
    labelling_rule = staticmethod(nearest_center)

    k: ClusterCount = k_option("number of clusters, or 'auto' to choose by BIC")
    k_range: tuple[int, int] = k_range_option()
    weights: Any = option(None, "column that says how much each row counts", metavar="COLUMN")

    def needs(self) -> Needs:
        return Needs(one_column=True, weights=self.weights)

    def null_test(self, result: Result) -> Gap | None:
        return gap_of(result, self.k_range)

    def steps(self, points: Floats) -> Steps:
        return self.start(load(points, self.needs()))

    def start(self, data: Dataset) -> Steps:
        return solve(data, self.resolved(data).k, self.k_range)

    def own_sweep(self, result: Result) -> Sweep | None:
        return tried(result) or around(result, lambda data, ks: Ckmeans("auto", ks).fit(data))
