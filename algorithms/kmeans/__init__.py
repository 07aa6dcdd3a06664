"""k-means by Lloyd's algorithm, on the CPU or as a compute shader."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.step import Steps
from clusterreel.algorithms.kmeans.options import KMeansOptions, parse_init
from clusterreel.arrays import Floats
from clusterreel.data.dataset import Dataset
from clusterreel.errors import OptionError
lazy from clusterreel.algorithms.kmeans.lloyd import finish
lazy from clusterreel.algorithms.kmeans.solver import solve


@dataclass(frozen=True)
class KMeans(KMeansOptions, Algorithm):
    """k-means: assign each point to its nearest centre, move each centre to its mean, repeat.

    Lloyd (1982). A round on (n, d) points costs O(nkd) at most. A point that is equally near two
    centres goes to the one seeded first. The steps are those of one run: "seed", then "assign",
    "reseed" and "move", ending on an "assign".
    """

    flagship: ClassVar[Flagship] = Flagship("blobs", {"init": "random", "seed": 5})
    lesson: ClassVar[Any] = "kmeans"

    def resolved(self, data: Dataset) -> Self:
        if isinstance(self.init, str):
            return super().resolved(data)
        return replace(self, k=len(self.init))

    def steps(self, points: Floats) -> Steps:
        return self._solve(points, self._given(points), watched=True)

    def start(self, data: Dataset) -> Steps:
        if data.standardized and (given := self._given(data.points)) is not None:
            return replace(self, init=parse_init(data.to_points(given))).steps(data.points)
        return self.steps(data.points)

    def fit(self, data: Any, **options: Any) -> Result:
        if self.backend == "cpu":
            return super().fit(data, **options)
        # Fetching every round's labels, only to drop them, would take longer than the rounds.
        algorithm, dataset = self._with_data(data, options)
        given = self._given(dataset.points)
        start = None if given is None else dataset.to_points(given)
        outcome = finish(algorithm._solve(dataset.points, start, watched=False))
        assert outcome is not None
        return Result.of(self.name, dataset, outcome)

    def _given(self, points: Floats) -> Floats | None:
        if isinstance(self.init, str):
            return None
        given, columns = np.array(self.init), points.shape[1]
        if given.shape[1] != columns:
            raise OptionError(
                "init",
                f"needs one number for each column ({columns}) in a centre, not {given.shape[1]}. "
                "Put commas between the numbers and semicolons between the centres.",
            )
        return given

    def _solve(self, points: Floats, given: Floats | None, watched: bool) -> Steps:
        return solve(self, points, given, watched)
