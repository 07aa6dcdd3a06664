"""Labelling new rows from a finished run, with its preparation and no refit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusterreel.algorithms.numerics.distances import Space
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.data.preparation import Preparation
from clusterreel.data.settings import DataSettings
from clusterreel.errors import InputError
lazy from clusterreel.algorithms.numerics import neighbors
lazy from clusterreel.data.new_rows import NewRows

# From a run and (m, d) prepared points to their labels.
type Rule = Callable[[Fitted, Floats], Ints]


@dataclass(frozen=True, eq=False)
class Fitted:
    """A finished run, in memory or in a folder."""

    content: Mapping[str, Any]  # the keys of result.json
    preparation: Preparation
    read_data: Callable[[], Dataset]  # called only by a rule that needs the fitted rows

    @cached_property
    def data(self) -> Dataset:
        return self.read_data()

    @cached_property
    def labels(self) -> Ints:
        """Of the used rows."""
        return np.asarray(self.content["labels"])[self.data.rows].astype(np.int64)

    @property
    def numbers(self) -> Ints:
        """Each cluster's label, in the order of `sizes`."""
        return np.asarray(self.content.get("numbers") or range(self.content["k"]), dtype=np.int64)

    def array(self, key: str) -> Floats:
        return np.asarray(self.content[key], dtype=np.float64)

    def new_rows(self, source: Any, settings: DataSettings) -> NewRows:
        if self.preparation.is_foreign:
            raise InputError("Only the pipeline can prepare new rows. Use its own predict.")
        has_centers = self.content["centers"] is not None and self.content["k"]
        typical = self.array("centers") if has_centers else self.data.values
        return NewRows.read(source, self.content["columns"], typical, settings)

    def predict(self, rule: Rule, rows: NewRows) -> NDArray[Any]:
        """A label for each row: -1 for noise, and None if it has no point, as with a gap."""
        with np.errstate(invalid="ignore"):
            points = self.preparation.to_points(rows.values)
        if (used := np.isfinite(points).all(axis=1) & rows.is_row).all():
            return rule(self, points)
        labels = np.full(len(points), None, dtype=object)
        if used.any():
            labels[used] = rule(self, points[used])
        return labels

    def nearest_rows(self, points: Floats, among: Ints | None = None) -> tuple[Ints, Floats]:
        """For each point, the nearest of these fitted rows and the squared chord to it."""
        among = np.arange(self.data.n) if among is None else among
        if self.data.is_matrix:  # the new rows are distances to the fitted ones
            rows = among[points[:, among].argmin(axis=1)]
            return rows, points[np.arange(len(points)), rows] ** 2
        found, squares = _nearest(self.data.points[among], points)
        return among[found], squares


def nearest_center(fitted: Fitted, points: Floats) -> Ints:
    centers = fitted.preparation.to_points(fitted.array("centers"))
    return fitted.numbers[_nearest(centers, points)[0]]


def nearest_row(fitted: Fitted, points: Floats) -> Ints:
    """For an algorithm with no model of its own. It gives a fitted row the label that it has."""
    return fitted.labels[fitted.nearest_rows(points)[0]]


def _nearest(known: Floats, points: Floats) -> tuple[Ints, Floats]:
    index = neighbors.index_of(Space(np.vstack([known, points])), np.arange(len(known)))
    squares, found = neighbors.nearest(index, len(known) + np.arange(len(points)), 1)
    return found[:, 0], squares[:, 0]
