"""A result that is safe to publish: no row, no name, and no statistic of fewer than five rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from clusterreel.algorithms.core.json_text import plain
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.numerics.labels import cluster_spreads
from clusterreel.algorithms.selection.disclosure import FEWEST_PRIVATE, rounded
from clusterreel.arrays import Floats
from clusterreel.data.dataset import Dataset
from clusterreel.data.preparation import Preparation
from clusterreel.errors import OptionError
from clusterreel.words import Phrase

# All that result.json may hold. A key that is added to other results stays out of this one.
_KEYS = (
    *("algorithm", "k", "n", "columns", "objective", "iterations", "converged", "backend"),
    *("metric", "sizes", "noise", "centers", "silhouette", "ari", "spreads", "profiles"),
)


@dataclass(frozen=True, eq=False, repr=False)
class PrivateResult(Result):
    """Its `centers` are rounded, and are means for an algorithm that has none."""

    scores: Mapping[str, float | None] = field(default_factory=dict)

    @classmethod
    def withholding(cls, result: Result) -> Self:
        """Clusters of fewer than five rows count as noise."""
        if result.data.is_matrix:
            problem = "cannot take a table of distances, whose columns are its rows' names."
            raise OptionError("private", problem)
        if result.n < FEWEST_PRIVATE:
            raise OptionError("private", f"needs {FEWEST_PRIVATE} rows or more, not {result.n}.")
        if result.baseline is not None:
            problem = "needs the baseline to be given with it, and not to record() before it."
            raise OptionError("private", problem)
        large = result.rearranged(np.flatnonzero(result.sizes >= FEWEST_PRIVATE))
        large = replace(large, data=replace(large.data, names=None, descriptors=()))
        # Of every row: a sample could hold fewer than five of a small cluster.
        spreads = cluster_spreads(large.data.unbroken(large.data.values), large.clusters, large.k)
        centers, spreads = rounded(large.centers_or_means, spreads)
        descriptions = np.array([str(large.description(i)) for i in range(large.k)], object)
        if large.k == 1 and large.noise < FEWEST_PRIVATE:  # it would be a comparison with those few
            descriptions[0] = ""
        notes = [Phrase("private.note", fewest=FEWEST_PRIVATE)]
        notes += [Phrase("private.small", fewest=FEWEST_PRIVATE)] * (large.k < result.k)
        own = {"spreads": spreads, "descriptions": descriptions}
        large = replace(large, centers=centers, phrases=tuple(notes), labellings=(), rule=None)
        # A given clustering is named by its cells.
        large = replace(large, details=own, per_cluster=tuple(own), given_names=())
        scores = {"silhouette": result.silhouette, "ari": result.ari}
        values = {item.name: getattr(large, item.name) for item in fields(large)}
        return cls(**values, scores=scores)

    def sealed(self) -> Self:
        """With each row replaced by its cluster's centre, so that no later step can show one."""
        data, prepared, clusters = self.data, self.data.preparation, np.sort(self.clusters)
        centers = self.centers_or_means if self.k else np.zeros((1, len(data.columns)))
        stand_in = Dataset(
            centers[np.maximum(clusters, 0)],
            data.columns,
            data.name,
            data.built_in,
            data.sha256,
            preparation=Preparation(
                scale=prepared.scale, metric=data.metric, latitude=prepared.latitude
            ),
            used=None if data.used is None else np.sort(data.used),
            settings=data.settings,
        )
        drift = self.drift and replace(self.drift, earlier=clusters[:0])
        return replace(self, data=stand_in, clusters=clusters, drift=drift)

    @property
    def is_private(self) -> bool:
        return True

    @cached_property
    def silhouettes(self) -> None:
        return None

    @property
    def silhouette(self) -> float | None:
        return self.scores["silhouette"]

    @cached_property
    def ari(self) -> float | None:
        return self.scores["ari"]

    @cached_property
    def spreads(self) -> Floats:
        return np.asarray(self.details["spreads"])

    def description(self, cluster: int) -> str:
        return str(self.details["descriptions"][cluster])

    def to_dict(self) -> dict[str, Any]:
        content = {name: getattr(self, name) for name in _KEYS}
        content |= {"skipped": self.data.skipped} | self.history()
        return {"private": True, **plain(content), "notes": list(self.notes)}
