"""The rows and columns that an algorithm runs on, and where they came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.data.wording import counted, listed
from clusterreel.words import Wording

STANDARD_INPUT = "-"
PIPED = "standard input"  # the name of data that came from there


@dataclass(frozen=True)
class Needs:
    """What an algorithm asks of the reader."""

    one_column: bool = False
    weights: Any = None  # a column's name, or one number for each input row


@dataclass(frozen=True, eq=False)
class Dataset:
    """A finite table of n used rows. Arrays have n rows unless a comment says otherwise."""

    values: Floats  # (n, d) float64 in the data's own units, C order, never written to
    columns: tuple[str, ...]
    name: str = ""  # a file's base name or a built-in set's name; empty for an array
    built_in: bool = False
    sha256: str = ""  # of the file's bytes; empty when there is no file
    k: int | None = None  # the number of clusters that a built-in set was made with
    standardized: bool = False
    used: Bools | None = None  # one for each input row; None when no row was skipped
    weights: Floats | None = None
    weights_column: str | None = None  # as it was asked for; None when they came as an array
    truth: Ints | None = None  # class codes from 0, and -1 where a row has no class
    truth_names: tuple[str, ...] = ()
    id_column: str | None = None
    ids: Sequence[str] | None = None  # one for each input row, exactly as typed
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

    @cached_property
    def points(self) -> Floats:
        """The values after scaling: the space in which distances are measured."""
        return self.to_points(self.values)

    def to_points(self, values: Floats) -> Floats:
        if not self.standardized:
            return values
        mean, deviation = self._scaling
        return (values - mean) / deviation

    def to_values(self, points: Floats) -> Floats:
        if not self.standardized:
            return points
        mean, deviation = self._scaling
        return points * deviation + mean

    @cached_property
    def _scaling(self) -> tuple[Floats, Floats]:
        # Measured from the first row, so that a constant column's deviation is exactly zero.
        shifted = self.values - self.values[0]
        deviation = shifted.std(axis=0)
        return self.values[0] + shifted.mean(axis=0), np.where(deviation > 0, deviation, 1.0)
