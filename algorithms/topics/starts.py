"""Why the start matters: k-means from many random starts, and from as many by k-means++."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from clusterreel.algorithms.core.algorithm import Flagship
from clusterreel.algorithms.core.parameters import (
    ClusterCount,
    count_distinct,
    k_option,
    seed_option,
)
from clusterreel.algorithms.core.topic import Study, Topic, in_brief
from clusterreel.algorithms.kmeans import KMeans
from clusterreel.arrays import Floats
from clusterreel.data.dataset import Dataset
from clusterreel.options import option
from clusterreel.watch import counted

RANDOM, SPREAD = "random", "kmeans++"
AS_GOOD = 1.01  # times the lowest cost
_RACERS = 6


@dataclass(frozen=True)
class Starts(Topic):
    """Why the start matters: a race to different ends, a stuck run, and k-means++."""

    flagship: ClassVar[Flagship] = Flagship("clumps")

    k: ClusterCount = k_option("number of clusters (default: the best silhouette)")
    restarts: int = option(30, "starts of each kind", minimum=2, maximum=100)
    seed: int = seed_option()

    def study(self, data: Dataset) -> Study:
        k = self.k
        if k == "auto":
            k = KMeans(k=k, k_range=(count_distinct(data.points, 2), 9), seed=self.seed).fit(data).k

        def start(init: str, number: int) -> KMeans:
            return KMeans(k=k, init=init, restarts=1, seed=self.seed + number)

        numbers = range(self.restarts)
        costs = {
            init: np.array([start(init, i).fit(data).objective for i in counted(numbers)])
            for init in (RANDOM, SPREAD)
        }
        typical = int(np.argsort(costs[SPREAD], kind="stable")[self.restarts // 2])
        kind = SPREAD if costs[SPREAD].min() < costs[RANDOM].min() * (1 - 1e-9) else RANDOM
        lowest = kind, int(costs[kind].argmin())
        shown = [*((RANDOM, i) for i in _racers(costs[RANDOM])), (SPREAD, typical), lowest]
        runs = {name_of(*which): in_brief(start(*which), data) for which in dict.fromkeys(shown)}
        listed = {init: each.tolist() for init, each in costs.items()}
        return self.gathered(runs, name_of(*lowest), data, costs=listed)


def name_of(init: str, number: int) -> str:
    return f"{init}_{number + 1}"


def _racers(costs: Floats) -> list[int]:
    """The best, and others from even steps down the ranking, so that they are a fair sample."""
    ranks = np.linspace(0, len(costs) - 1, min(_RACERS, len(costs))).round().astype(int)
    return sorted(np.argsort(costs, kind="stable")[ranks].tolist())
