"""What the linkage changes: hierarchical clustering under each, cut into the same k."""

from dataclasses import dataclass
from typing import ClassVar

from clusterreel.algorithms.core.algorithm import Flagship
from clusterreel.algorithms.core.parameters import ClusterCount, count_distinct, k_option
from clusterreel.algorithms.core.run import record
from clusterreel.algorithms.core.topic import Study, Topic
from clusterreel.algorithms.hierarchical import Hierarchical
from clusterreel.algorithms.hierarchical.building import MAX_PAIRED, usual_linkage
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.data.dataset import Dataset
from clusterreel.data.settings import METRICS
from clusterreel.errors import InputError


@dataclass(frozen=True)
class Linkage(Topic):
    """How far apart are two clusters: four ways to measure, their trees, and chaining."""

    metrics = METRICS
    flagship: ClassVar[Flagship] = Flagship("dumbbell")

    k: ClusterCount = k_option("number of clusters (default: the widest gap in Ward's tree)")

    def study(self, data: Dataset) -> Study:
        if data.n > MAX_PAIRED:
            raise InputError(
                f"Complete and average linkage need every pairwise distance, so this topic takes "
                f"{MAX_PAIRED:,} points at most, not {data.n:,}."
            )
        lead = usual_linkage(Space.of(data))
        first = record(Hierarchical(k=self.k, k_range=(count_distinct(data.points, 2), 9)), data)
        # Ward's is left out where it cannot be honoured.
        runs = {
            kind: first
            if kind == lead
            else record(Hierarchical(first.result.k, linkage=kind), data)
            for kind in ("single", "complete", "average", "ward")
            if kind != "ward" or kind == lead
        }
        return self.gathered(runs, lead, data)
