"""The rows and columns that an algorithm runs on, and where they came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.data import sphere
from clusterreel.data.descriptors import Descriptor
from clusterreel.data.forms import Form, Photo
from clusterreel.data.given_labels import GivenLabels
from clusterreel.data.preparation import Preparation
from clusterreel.data.settings import Metric
from clusterreel.data.wording import counted, listed
from clusterreel.words import Wording

STANDARD_INPUT = "-"
PIPED = "standard input"  # the name of data that came from there


@dataclass(frozen=True)
class Needs:
    """What an algorithm asks of the reader."""

    one_column: bool = False
    weights: Any = None  # a column's name, or one number for each input row
    labels: tuple[Any, ...] = ()  # of clusterings made elsewhere, each given in the same way


@dataclass(frozen=True, eq=False)
class Dataset:
    """A finite table of n used rows. Arrays have n rows unless a comment says otherwise.

    Under the metric "precomputed", the values are the (n, n) distances between the rows.
    """

    values: Floats  # (n, d) float64 in the data's own units, C order, never written to
    columns: tuple[str, ...]
    name: str = ""  # a file's base name or a built-in set's name; empty for an array
    built_in: bool = False
    sha256: str = ""  # of the file's bytes; empty when there is no file
    k: int | None = None  # the number of clusters that a built-in set was made with
    preparation: Preparation = field(default_factory=Preparation)
    used: Bools | None = None  # one for each input row; None when no row was skipped
    weights: Floats | None = None
    weights_column: str | None = None  # as it was asked for; None when they came as an array
    truth: Ints | None = None  # class codes from 0, and -1 where a row has no class
    truth_names: tuple[str, ...] = ()
    id_column: str | None = None
    ids: Sequence[str] | None = None  # one for each input row, exactly as typed
    library: str = ""  # "pandas" or "polars", if the rows are those of such a frame
    index: Any = None  # a pandas frame's
    names: Sequence[str] | None = None  # likewise; unlike ids, the user has asked to show them
    descriptors: tuple[Descriptor, ...] = ()
    given: tuple[GivenLabels, ...] = ()
    foreign_points: Floats | None = None  # the rows as another program prepared them
    form: Form | None = None
    notes: tuple[Wording, ...] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)  # data options not at their default

    def __repr__(self) -> str:
        lines = [f"Dataset of {counted(self.n, 'row')} in {listed(self.columns)}"]
        return "\n  note: ".join([*lines, *map(str, self.notes)])

    @property
    def n(self) -> int:
        return len(self.values)

    @property
    def skipped(self) -> int:
        return 0 if self.used is None else len(self.used) - self.n

    @property
    def rows(self) -> Ints:
        """The position of each used row in the input."""
        return np.arange(self.n) if self.used is None else np.flatnonzero(self.used)

    @property
    def metric(self) -> Metric:
        return self.preparation.metric

    @property
    def is_matrix(self) -> bool:
        return self.metric == "precomputed"

    @property
    def scaled(self) -> bool:
        return self.preparation.scale != "none"

    @cached_property
    def points(self) -> Floats:
        """What is clustered: the prepared values, as unit vectors for cosine and haversine."""
        if (points := self.foreign_points) is not None:
            return sphere.directions(points) if self.metric == "cosine" else points
        return self.to_points(self.values)

    def to_points(self, values: Floats) -> Floats:
        return self.preparation.to_points(values)

    def unbroken(self, values: Floats) -> Floats:
        """These rows, with any longitudes run on past 180 where the data crosses the date line."""
        if self.metric != "haversine":
            return values
        values, column = values.copy(), 1 - self.preparation.latitude
        values[:, column] = sphere.east_of(self.seam, values[:, column])
        return values

    @cached_property
    def seam(self) -> float:
        """For places: the longitude at which a map of them is best cut open."""
        return sphere.seam(self.values[:, 1 - self.preparation.latitude])

    def subset(self, rows: Ints) -> Dataset:
        """Some of the used rows, which may repeat, under the same preparation and metric."""
        return replace(
            self,
            values=self.values[np.ix_(rows, rows)] if self.is_matrix else self.values[rows],
            columns=tuple(self.columns[row] for row in rows) if self.is_matrix else self.columns,
            weights=None if self.weights is None else self.weights[rows],
            truth=None if self.truth is None else self.truth[rows],
            used=None,
            ids=None,
            index=None,
            names=None,
            descriptors=(),
            given=tuple(labels.of_rows(rows) for labels in self.given),
            foreign_points=None if self.foreign_points is None else self.foreign_points[rows],
            form=None if isinstance(self.form, Photo) else self.form,
            id_column=None,
            notes=(),
        )
