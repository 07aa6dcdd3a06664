"""The answer of a run, as Python sees it and as result.json holds it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from clusterreel.algorithms.core.baseline import Baseline
from clusterreel.algorithms.core.centers import in_own_units
from clusterreel.algorithms.core.drift import Drift
from clusterreel.algorithms.core.json_text import plain, to_json
from clusterreel.algorithms.core.names import COLORS, MOST_TO_SPREAD, cluster_name, spread_colors
from clusterreel.algorithms.core.prediction import Fitted, Rule
from clusterreel.algorithms.core.step import Outcome
from clusterreel.algorithms.numerics.labels import (
    cluster_means,
    cluster_sizes,
    cluster_spreads,
    renumbered,
)
from clusterreel.algorithms.selection.disclosure import Statistic, may_show
from clusterreel.algorithms.selection.sampling import sample
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.data.settings import READING, DataSettings
from clusterreel.errors import InputError, OptionError
from clusterreel.words import Wording
lazy from clusterreel.algorithms.core.frames import frame_of
lazy from clusterreel.algorithms.selection.agreement import adjusted_rand_index
lazy from clusterreel.algorithms.selection.confusion import Confusion
lazy from clusterreel.algorithms.selection.portraits import Portraits
lazy from clusterreel.algorithms.selection.profiles import Profiles
lazy from clusterreel.algorithms.selection.silhouette import Silhouette, silhouette

_SPREAD_CELLS = 400_000


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The fields of result.json. An algorithm's own keys, such as `breaks`, are attributes too."""

    algorithm: str
    data: Dataset
    clusters: Ints  # (n,) the label of each used row
    numbering: Ints  # the final number of each cluster id in the steps; -1 if it ended empty
    sizes: Ints
    centers: Floats | None  # in the data's own units
    objective: float | None
    iterations: int
    converged: bool
    backend: str
    phrases: tuple[Wording, ...]  # the notes, not yet put into words
    details: Mapping[str, Any]
    labellings: tuple[tuple[str, NDArray[Any]], ...] = ()  # others like `labels`, by name
    rule: Rule | None = None  # labels new rows
    per_cluster: tuple[str, ...] = ()  # the keys of `details` that have an entry for each cluster
    baseline: Baseline | None = None
    drift: Drift | None = None  # None on a history's first night too
    given_names: tuple[str, ...] = ()
    given_colors: tuple[int, ...] = ()

    @classmethod
    def of(cls, algorithm: str, data: Dataset, outcome: Outcome) -> Result:
        """Number the clusters by rising centre, so that like data gets like numbers."""
        centers = outcome.centers
        slots = 0 if centers is None else len(centers)
        sizes = cluster_sizes(np.asarray(outcome.labels), slots)
        filled = np.flatnonzero(sizes)

        def mean_of(columns: Floats) -> Floats:
            return cluster_means(columns, outcome.labels)[filled]

        places = mean_of(data.points) if centers is None else centers[filled]
        own = places if data.is_matrix or outcome.names else in_own_units(places, data, mean_of)
        ranks = np.lexsort((places if data.preparation.keeps_columns else own).T[::-1])
        ranks = np.arange(len(filled)) if outcome.names else ranks
        order = filled[ranks]
        numbering = np.full(len(sizes) + 1, -1, dtype=np.int32)  # the last entry serves label -1
        numbering[order] = np.arange(len(order))
        per_cluster = {name: np.asarray(v)[order] for name, v in outcome.per_cluster.items()}
        return cls(
            algorithm=algorithm,
            data=data,
            clusters=renumbered(np.asarray(outcome.labels), numbering),
            numbering=numbering[:-1],
            sizes=sizes[order],
            centers=None if centers is None or data.is_matrix else own[ranks],
            objective=outcome.objective,
            iterations=outcome.iterations,
            converged=outcome.converged,
            backend=outcome.backend,
            phrases=data.notes + outcome.notes,
            details={**outcome.details, **per_cluster},
            labellings=tuple((n, by_input_row(np.asarray(x), data)) for n, x in outcome.labellings),
            per_cluster=tuple(per_cluster),
            given_names=outcome.names and tuple(outcome.names[i] for i in order),
        )

    def rearranged(self, order: Ints) -> Self:
        """With these clusters, in this order. The rows of any other become noise."""
        if np.array_equal(order, np.arange(self.k)):
            return self
        places = np.full(self.k + 1, -1, dtype=np.int32)
        places[order] = np.arange(len(order))
        return replace(
            self,
            clusters=renumbered(self.clusters, places),
            numbering=places[self.numbering],
            sizes=self.sizes[order],
            centers=None if self.centers is None else self.centers[order],
            details={**self.details, **{key: self.details[key][order] for key in self.per_cluster}},
            given_names=self.given_names and tuple(self.given_names[i] for i in order),
        )

    def __getattr__(self, name: str) -> Any:
        if name not in (details := vars(self).get("details", {})):
            raise AttributeError(f"this result has no field {name!r}")
        return details[name]

    @property
    def k(self) -> int:
        return len(self.sizes)

    @property
    def n(self) -> int:
        return self.data.n

    @property
    def columns(self) -> list[str]:
        return list(self.data.columns)

    @property
    def metric(self) -> str:
        return self.data.metric

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(map(str, self.phrases))

    @property
    def public_phrases(self) -> tuple[Wording, ...]:
        """The notes for a page that may be published, which quote no cell."""
        return tuple(n if isinstance(n, str) else n.without_cells() for n in self.phrases)

    @property
    def noise(self) -> int:
        return self.n - int(self.sizes.sum())

    @property
    def is_private(self) -> bool:
        return False

    @property
    def numbers(self) -> Ints:
        """Each cluster's label. After a baseline these may have gaps, while `clusters` has none."""
        return self.drift.numbers if self.drift else np.arange(self.k)

    @property
    def names(self) -> tuple[str, ...]:
        return self.given_names or tuple(map(cluster_name, range(self.k)))

    @cached_property
    def colors(self) -> tuple[int, ...]:
        """Each cluster's place in a theme's palette."""
        return self.given_colors or self.colors_among(COLORS)

    def colors_among(self, count: int) -> tuple[int, ...]:
        if count < self.k <= MOST_TO_SPREAD:
            return spread_colors(cluster_means(self.data.points, self.clusters), count)
        return tuple(cluster % count for cluster in range(self.k))

    @cached_property
    def labels(self) -> NDArray[Any]:
        """One for each input row: its cluster's number, -1 for noise, and None if skipped."""
        return by_input_row(self._numbered, self.data)

    @property
    def _numbered(self) -> Ints:
        return np.append(self.numbers, -1)[self.clusters] if self.drift else self.clusters

    @cached_property
    def silhouettes(self) -> Silhouette | None:
        """Each scored point's silhouette, or None with fewer than two clusters."""
        return silhouette(self.data.points, self.clusters, self.data.metric)

    @property
    def silhouette(self) -> float | None:
        return None if self.silhouettes is None else self.silhouettes.mean

    @cached_property
    def ari(self) -> float | None:
        """The adjusted Rand index against the known classes, over the rows that have one."""
        if self.data.truth is None or not (known := self.data.truth >= 0).any():
            return None
        return adjusted_rand_index(self.data.truth[known], self.clusters[known])

    @cached_property
    def confusion(self) -> Confusion | None:
        """The count of each known class in each cluster, if any row has a class."""
        if self.data.truth is None or self.ari is None:
            return None
        return Confusion.of(self.data.truth, self.clusters, self.k)

    @cached_property
    def column_profiles(self) -> Profiles | None:
        """Each cluster's spread in each column, in the data's own units, if it has both."""
        if not self.k or self.data.is_matrix:
            return None
        return Profiles.of(self.data.unbroken(self.data.values), self.clusters, self.sizes)

    @cached_property
    def centers_or_means(self) -> Floats:
        """(k, d) in the data's own units, for an algorithm that has no centres too."""
        data = self.data
        if self.centers is not None:
            return self.centers
        mean_of = partial(cluster_means, labels=self.clusters)
        if data.metric == "haversine":
            return in_own_units(mean_of(data.points), data, mean_of)
        return mean_of(data.values)

    @cached_property
    def portraits(self) -> Portraits:
        return Portraits(self.data, self.clusters, self.sizes)

    @property
    def spread_rows(self) -> int:
        """How many rows `spreads` is taken from."""
        return min(self.n, _SPREAD_CELLS // len(self.data.columns) + 1000)

    @cached_property
    def spreads(self) -> Floats | None:
        """(k, d) each cluster's standard deviations in the data's own units, from a sample."""
        if self.data.is_matrix:
            return None
        rows = sample(self.n, self.spread_rows)
        return cluster_spreads(
            self.data.unbroken(self.data.values[rows]), self.clusters[rows], self.k
        )

    def description(self, cluster: int) -> Wording:
        return self.portraits.description(cluster)

    @property
    def profiles(self) -> list[dict[str, Any]]:
        """Each cluster's name, size and description."""
        return [
            {"name": name, "size": size, "description": str(self.description(i))}
            for i, (name, size) in enumerate(zip(self.names, self.sizes.tolist(), strict=True))
        ]

    @property
    def fitted(self) -> Fitted:
        content = {name: getattr(self, name) for name in ("k", "columns", "centers", "labels")}
        content["numbers"] = self.numbers.tolist()
        return Fitted({**content, **self.details}, self.data.preparation, lambda: self.data)

    def predict(self, data: Any, **options: Any) -> NDArray[Any]:
        """Label new rows as `labels` does, with no refit. Options say how to read a file."""
        if self.rule is None:
            raise InputError("A comparison has several answers. Use the result of one of its runs.")
        for name in options.keys() - {*READING}:
            raise OptionError(name, f"is not an option here. They are {', '.join(READING)}.")
        settings = DataSettings.of({"missing": self.data.settings.get("missing", ())} | options)
        return self.fitted.predict(self.rule, self.fitted.new_rows(data, settings))

    def history(self) -> dict[str, Any]:
        """The keys of result.json that tie it to the night before."""
        content: dict[str, Any] = {}
        if self.drift or COLORS < self.k <= MOST_TO_SPREAD:
            content |= {"numbers": self.numbers, "colors": self.colors}
        if self.baseline is not None:
            content["drift"] = self.drift and self.drift.to_dict()
        return content

    def _places(self) -> dict[str, Any]:
        """Where the clusters lie, for a later night to find them by."""
        if self.spreads is None:
            return {}
        tables = {"spreads": (self.spreads, Statistic.SPREAD)}
        if self.centers is None:
            tables["means"] = self.centers_or_means, Statistic.MEAN
        return {
            key: [
                row if may_show(statistic, size, self.data) else None
                for row, size in zip(table, self.sizes, strict=True)
            ]
            for key, (table, statistic) in tables.items()
        }

    def to_dict(self) -> dict[str, Any]:
        """The content of result.json."""
        scored, profiles = self.silhouettes, self.profiles
        sample = len(scored.rows) if scored is not None and scored.sampled else None
        keys = ("algorithm", "k", "n", "columns", "objective", "iterations", "converged")
        more = ("backend", "metric", "sizes", "noise", "centers", "silhouette", "ari")
        content = {name: getattr(self, name) for name in keys + more}
        content |= {"silhouette_sample": sample, "skipped": self.data.skipped, **self.details}
        content |= {"profiles": profiles, "preparation": self.data.preparation.to_dict()}
        content |= self._places() | self.history()
        if self.public_phrases != self.phrases:
            content["public_notes"] = list(map(str, self.public_phrases))
        return {**plain(content), "notes": list(self.notes), "labels": self.labels.tolist()}

    def to_json(self) -> str:
        return to_json(self.to_dict())

    def to_frame(self, names: Sequence[str] = ()) -> Any:
        """A row for each input row: `cluster`, `cluster_name` and `silhouette`.

        It is a pandas frame, with the index of the one that was clustered. For polars data, or
        without pandas, it is a polars frame. `names` are the clusters'.
        """
        scores = np.full(self.n, np.nan)
        if (scored := self.silhouettes) is not None:
            scores[scored.rows] = scored.values
        labellings = {"cluster": self._numbered, **dict(self.labellings)}
        called = [*names, *self.names[len(names) :]]
        named = np.array([*called, None], dtype=object)[self.clusters]
        return frame_of(self.data, labellings, named, scores)

    def __repr__(self) -> str:
        ending = "converged" if self.converged else "stopped without converging"
        sizes = ", ".join(f"{size:,}" for size in self.sizes[:12]) + ", ..." * (self.k > 12)
        lines = [
            f"{self.algorithm}: k = {self.k}, n = {self.n:,}, {ending} at iteration "
            f"{self.iterations:,} ({self.backend})",
            f"  sizes: {sizes or 'none'}" + (f"; noise: {self.noise:,}" if self.noise else ""),
        ]
        if self.objective is not None:
            lines.append(f"  objective: {self.objective:,.8g}")
        return "\n".join(lines + [f"  note: {note}" for note in self.notes])


def by_input_row(clusters: Ints, data: Dataset) -> NDArray[Any]:
    """Labels of the used rows, with None put in for each skipped row."""
    if data.used is None:
        return clusters
    labels = np.full(len(data.used), None, dtype=object)
    labels[data.used] = clusters
    return labels
