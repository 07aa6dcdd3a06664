"""Who is in each cluster: what sets it apart, a typical member, and what other columns say."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.selection.courses import courses
from clusterreel.algorithms.selection.disclosure import Statistic, may_show
from clusterreel.algorithms.selection.traits import Trait, traits
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.data.descriptors import Descriptor
from clusterreel.data.forms import Curves, Glyphs
from clusterreel.data.measures import Measure, measures
from clusterreel.words import Phrase

_BLOCK_CELLS = 2**20


class Commonest(NamedTuple):
    """The category that the most members have, and how many do."""

    column: str
    category: str
    members: int


class Median(NamedTuple):
    column: str
    value: float


@dataclass(frozen=True, eq=False)
class Portraits:
    """Shared by result.json, the film, the figures and the report. Each part is made on demand."""

    data: Dataset
    clusters: Ints
    sizes: Ints

    def is_private(self, cluster: int) -> bool:
        """A cluster of one is a row of the table, which is shown only if the rows have names."""
        return not may_show(Statistic.MEAN, self.sizes[cluster], self.data)

    @cached_property
    def measures(self) -> list[Measure]:
        """The clustered columns, as a sentence names them."""
        return measures(self.data.columns)

    @cached_property
    def traits(self) -> list[tuple[Trait, ...]]:
        """For each cluster, with the clearest first."""
        if self.data.is_matrix or isinstance(self.data.form, Curves | Glyphs):
            return [()] * len(self.sizes)
        found = traits(self.data.unbroken(self.data.values), self.clusters, self.sizes)
        return [() if self.is_private(cluster) else own for cluster, own in enumerate(found)]

    @cached_property
    def means(self) -> Floats:
        """(k, d) in the data's own units."""
        bins, k = np.add(self.clusters, 1, dtype=np.intp), len(self.sizes)
        sums = [np.bincount(bins, column, k + 1)[1:] for column in self.data.values.T]
        return np.asarray(np.column_stack(sums) / self.sizes[:, None])

    @cached_property
    def courses(self) -> list[tuple[Phrase, ...]]:
        """In place of traits, where the rows are curves."""
        if not (isinstance(form := self.data.form, Curves) and len(self.sizes)):
            return [()] * len(self.sizes)
        found = courses(form, self.data.values, self.clusters, self.sizes, self.means)
        return [() if self.is_private(cluster) else own for cluster, own in enumerate(found)]

    def description(self, cluster: int) -> Phrase:
        if course := self.courses[cluster]:
            return Phrase("meaning.traits", traits=course)
        if own := self.traits[cluster]:
            named = (trait_phrase(trait, self.measures[trait.column].label) for trait in own)
            return Phrase("meaning.traits", traits=tuple(named))
        return Phrase(f"meaning.plain.{self.plainness(cluster)}")

    def plainness(self, cluster: int) -> str:
        """Why a cluster has no traits: a key of [meaning.plain]."""
        if self.sizes[cluster] == self.data.n:
            return "whole"
        if isinstance(self.data.form, Curves | Glyphs) and not self.is_private(cluster):
            return "curves" if isinstance(self.data.form, Curves) else "glyphs"
        return "single" if self.is_private(cluster) else "matrix" if self.data.is_matrix else "none"

    def members(self, cluster: int) -> Ints:
        return np.flatnonzero(self.clusters == cluster)

    def typical(self, cluster: int) -> int:
        """The member nearest to the cluster's mean or, in a table of distances, its medoid."""
        rows, points = self.members(cluster), self.data.points
        if self.data.is_matrix:
            return int(rows[points[np.ix_(rows, rows)].sum(axis=1).argmin()])
        return int(rows[self._squares_from_mean(rows).argmin()])

    def most_typical(self, cluster: int, count: int) -> Ints:
        rows = self.members(cluster)
        return rows[np.argsort(self._squares_from_mean(rows), kind="stable")[:count]]

    def _squares_from_mean(self, rows: Ints) -> Floats:
        points = self.data.points
        blocks = np.array_split(
            rows, min(len(rows) * points.shape[1] // _BLOCK_CELLS + 1, len(rows))
        )
        origin = points[rows[0]]  # so that a large offset costs no digits
        mean = origin + sum((points[block] - origin).sum(axis=0) for block in blocks) / len(rows)
        return np.concatenate([((points[block] - mean) ** 2).sum(axis=1) for block in blocks])

    def accounts(self, cluster: int) -> list[Commonest | Median]:
        """What each describing column says of the cluster, unless it has only gaps there."""
        if self.is_private(cluster) or not self.data.descriptors:
            return []
        rows = self.data.rows[self.members(cluster)]
        return list(filter(None, (_account(each, rows) for each in self.data.descriptors)))

    def known_class(self, cluster: int) -> Commonest | None:
        """The commonest known class. One that a lone member has could be that row's own name."""
        if self.data.truth is None:
            return None
        found = _commonest("", self.data.truth[self.members(cluster)], self.data.truth_names)
        return found if found and found.members > 1 else None


def trait_phrase(trait: Trait, label: object) -> Phrase:
    return Phrase(f"meaning.trait.{trait.level}", column=label)


def _account(descriptor: Descriptor, rows: Ints) -> Commonest | Median | None:
    if descriptor.codes is not None:
        return _commonest(descriptor.column, descriptor.codes[rows], descriptor.categories)
    numbers: Floats = np.asarray(descriptor.numbers)[rows]
    numbers = numbers[~np.isnan(numbers)]
    return Median(descriptor.column, float(np.median(numbers))) if len(numbers) else None


def _commonest(column: str, codes: Ints, names: tuple[str, ...]) -> Commonest | None:
    counts = np.bincount(codes[codes >= 0])
    return Commonest(column, names[counts.argmax()], int(counts.max())) if len(counts) else None
