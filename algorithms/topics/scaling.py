"""Why scale the columns: k-means on the numbers as they stand, and on even spreads."""

from dataclasses import dataclass, replace
from typing import ClassVar

from clusterreel.algorithms.core.algorithm import Flagship
from clusterreel.algorithms.core.parameters import (
    ClusterCount,
    count_distinct,
    k_option,
    seed_option,
)
from clusterreel.algorithms.core.run import record
from clusterreel.algorithms.core.topic import Study, Topic
from clusterreel.algorithms.kmeans import KMeans
from clusterreel.data.dataset import Dataset
from clusterreel.data.settings import Scale
from clusterreel.errors import OptionError
lazy from clusterreel.algorithms.selection.pairing import Pairing
lazy from clusterreel.data.fitting import fitted


@dataclass(frozen=True)
class Scaling(Topic):
    """Why scale the columns: k-means before and after, and the rows that change sides."""

    flagship: ClassVar[Flagship] = Flagship("customers", {"noun": "customer,customers"})

    k: ClusterCount = k_option("number of clusters (default: the best silhouette, once scaled)")
    seed: int = seed_option()

    def study(self, data: Dataset) -> Study:
        if data.preparation.components:
            raise OptionError("pca", "would mix the columns whose scales this topic is about.")
        scaled = _rescaled(data, data.preparation.scale if data.scaled else "standard")
        k_range = count_distinct(scaled.points, 2), 9
        after = record(KMeans(k=self.k, k_range=k_range, seed=self.seed), scaled)
        before = record(KMeans(k=after.result.k, seed=self.seed), _rescaled(data, "none"))
        moved = Pairing.of(before.result.clusters, after.result.clusters).moved
        runs = {"as_measured": before, "scaled": after}
        return self.gathered(runs, "scaled", data, changed=len(moved))


def _rescaled(data: Dataset, scale: Scale) -> Dataset:
    begun = replace(data.preparation, scale=scale, middles=(), spreads=())
    # The film is all about what this note warns of.
    notes = (note for note in data.notes if getattr(note, "key", "") != "data.note.swamping")
    return replace(data, preparation=fitted(begun, data.values, data.columns), notes=tuple(notes))
