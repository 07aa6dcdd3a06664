"""k-means by Lloyd's algorithm, on the CPU or as a compute shader."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.centers import given_points
from clusterreel.algorithms.core.drive import result_of
from clusterreel.algorithms.core.metrics import require_metric
from clusterreel.algorithms.core.prediction import nearest_center
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.step import Steps
from clusterreel.algorithms.kmeans.options import KMeansOptions
from clusterreel.algorithms.selection.gap import Gap
from clusterreel.arrays import Floats
from clusterreel.data.dataset import Dataset
from clusterreel.data.forms import Photo
lazy from clusterreel.algorithms.kmeans.lloyd import finish
lazy from clusterreel.algorithms.kmeans.null import gap_of
lazy from clusterreel.algorithms.kmeans.solver import solve


@dataclass(frozen=True)
class KMeans(KMeansOptions, Algorithm):
    """k-means: assign each point to its nearest centre, move each centre to its mean, repeat.

    Lloyd (1982). A round on (n, d) points costs O(nkd) at most. A point that is equally near two
    centres goes to the one seeded first. The steps are those of one run: "seed", then "assign",
    "reseed" and "move", ending on an "assign". Under cosine and haversine it is spherical: points
    and centres are unit vectors, and the inertia sums their squared chords.
    """

    flagship: ClassVar[Flagship] = Flagship("blobs", {"init": "random", "seed": 38})
    metrics: ClassVar[tuple[str, ...]] = ("euclidean", "cosine", "haversine")
    lesson: ClassVar[Any] = "kmeans"
    labelling_rule = staticmethod(nearest_center)

    def resolved(self, data: Dataset) -> Self:
        if isinstance(self.init, str):
            return super().resolved(data)
        return replace(self, k=len(self.init))

    def null_test(self, result: Result) -> Gap | None:
        return gap_of(result, self.k_range)

    def steps(self, points: Floats) -> Steps:
        return self.start(Dataset(points, ("",) * points.shape[1]))

    def start(self, data: Dataset) -> Steps:
        return self._solve(data, watched=True)

    def fit(self, data: Any, **options: Any) -> Result:
        if self.backend == "cpu":
            return super().fit(data, **options)
        # Fetching every round's labels, only to drop them, would take longer than the rounds.
        algorithm, dataset = self._with_data(data, options)
        require_metric(algorithm, dataset)
        outcome = finish(algorithm._solve(dataset, watched=False))
        assert outcome is not None
        return result_of(algorithm, dataset, outcome)

    def _solve(self, data: Dataset, watched: bool) -> Steps:
        given = None if isinstance(self.init, str) else given_points(self.init, data)
        return solve(self, data.points, data.metric, given, watched, isinstance(data.form, Photo))
