"""k-means by Lloyd's algorithm, on the CPU or as a compute shader."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np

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
from clusterreel.arrays import Floats
from clusterreel.data import load
from clusterreel.data.dataset import Dataset
from clusterreel.errors import OptionError, suggestion
from clusterreel.limits import MAX_K
from clusterreel.options import option
lazy from clusterreel.algorithms.kmeans.lloyd import finish
lazy from clusterreel.algorithms.kmeans.solver import solve

_INITS = ("kmeans++", "random", "worst")

Init = str | tuple[tuple[float, ...], ...]


def _parse_init(value: Any) -> Init:
    """A name, or centres as "x,y;x,y" or as an array. A flat array is centres on a line."""
    is_text = isinstance(value, str)
    if is_text and value in _INITS:
        return str(value)
    try:
        rows = [row.split(",") for row in value.strip("; ").split(";")] if is_text else value
        centers = np.array(rows, dtype=np.float64)
    except ValueError, TypeError, OverflowError:
        centers = np.empty(0)
    if centers.ndim not in (1, 2) or not centers.size or not np.isfinite(centers).all():
        raise ValueError(
            f'must be {", ".join(_INITS)}, or finite centres of equal length such as "1,2;3,4", '
            f"not {value!r:.80}.{suggestion(value, _INITS) if is_text else ''}"
        )
    if len(centers) > MAX_K:
        raise ValueError(f"must have at most {MAX_K:,} centres, not {len(centers):,}.")
    return tuple(map(tuple, centers.reshape(len(centers), -1).tolist()))


@dataclass(frozen=True)
class KMeans(Algorithm):
    """k-means: assign each point to its nearest centre, move each centre to its mean, repeat.

    Lloyd (1982). A round on (n, d) points costs O(nkd) at most. A point that is equally near two
    centres goes to the one seeded first. The steps are those of one run: "seed", then "assign",
    "reseed" and "move", ending on an "assign".
    """

    flagship: ClassVar[Flagship] = Flagship("blobs", {"init": "random", "seed": 5})
    lesson: ClassVar[Any] = "kmeans"

    k: ClusterCount = k_option("number of clusters, or 'auto' for the best mean silhouette")
    k_range: tuple[int, int] = k_range_option()
    init: Init = option(
        "kmeans++",
        "the start: kmeans++, random, worst (of many random ones), or centres in the data's units",
        metavar="NAME|X,Y;X,Y",
        parse=_parse_init,
    )
    restarts: int | None = option(
        None,
        "starts to try (default: 10 or more for kmeans++ and worst, otherwise 1)",
        minimum=1,
        maximum=10_000,
    )
    max_iter: int = option(1000, "most moves of the centres in a run", minimum=1)
    seed: int = seed_option()
    backend: Literal["cpu", "gpu"] = option("cpu", "where points are assigned and summed")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.init, str):
            check_given_start(len(self.init), "centres", self.k, self.restarts)

    def resolved(self, data: Dataset) -> Self:
        if isinstance(self.init, str):
            return super().resolved(data)
        return replace(self, k=len(self.init))

    def steps(self, points: Floats) -> Steps:
        return self._solve(points, self._given(points), watched=True)

    def start(self, data: Dataset) -> Steps:
        if data.standardized and (given := self._given(data.points)) is not None:
            return replace(self, init=_parse_init(data.to_points(given))).steps(data.points)
        return self.steps(data.points)

    def fit(self, data: Any, **options: Any) -> Result:
        if self.backend == "cpu":
            return super().fit(data, **options)
        # Fetching every round's labels, only to drop them, would take longer than the rounds.
        dataset = load(data, self.needs(), **options)
        given = self._given(dataset.points)
        start = None if given is None else dataset.to_points(given)
        outcome = finish(self.resolved(dataset)._solve(dataset.points, start, watched=False))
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
