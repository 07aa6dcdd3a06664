"""The distances between rows, whether they are measured from points or given as a matrix."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from clusterreel.arrays import Floats, Ints, read_only
from clusterreel.data.dataset import Dataset
from clusterreel.watch import counted
lazy from clusterreel.algorithms.numerics.pairs import all_squares

_EPSILON = 2.0**-52
_MOST_SLACK = 1e-4  # of a radius: a value too large to resolve this does not widen it


@dataclass(frozen=True, eq=False)
class Space:
    """Rows under a metric.

    `values` are (n, d) points for "euclidean", unit vectors for "cosine" and "haversine", and the
    (n, n) distances for "precomputed". Searches work in chords: straight lines between the points,
    or the matrix's entries. A chord rises with the metric, so both rank pairs alike.
    """

    values: Floats
    metric: str = "euclidean"

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", read_only(self.values))

    @classmethod
    def of(cls, data: Dataset) -> Self:
        return cls(data.points, data.metric)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def is_matrix(self) -> bool:
        return self.metric == "precomputed"

    def of_rows(self, rows: Ints) -> Space:
        values = self.values[np.ix_(rows, rows)] if self.is_matrix else self.values[rows]
        return Space(values, self.metric)

    def squares_from(self, row: int) -> Floats:
        """The squared chord from one row to each."""
        if self.is_matrix:
            return np.asarray(self.values[row] ** 2)
        squares = np.zeros(len(self))
        for column in self.values.T:
            squares += (column - column[row]) ** 2
        return squares

    def distances(self, chords: Floats) -> Floats:
        """Chords in the metric's own unit: 1 - cos for cosine, and degrees of arc for haversine."""
        if self.metric == "cosine":
            return chords * chords / 2
        if self.metric == "haversine":
            return np.degrees(2 * np.arcsin(np.minimum(chords / 2, 1)))
        return chords

    def chord(self, distance: float) -> float:
        if self.metric == "cosine":
            return math.sqrt(2 * distance)
        if self.metric == "haversine":
            return 2 * math.sin(math.radians(min(distance, 180)) / 2)
        return distance

    def reach(self, radius: float) -> float:
        """The largest squared chord within `radius`, allowing for decimals stored in binary.

        As floats, 0.8 - 0.7 exceeds 0.1. Each coordinate is off by half its last bit at most.
        """
        chord = self.chord(radius)
        if self.is_matrix:
            return chord * chord
        if self.metric == "euclidean":
            sizes = np.maximum(self.values.max(axis=0), -self.values.min(axis=0))
            for column in np.flatnonzero(sizes > (too_large := chord * _MOST_SLACK / _EPSILON)):
                size = np.abs(self.values[:, column])
                sizes[column] = size.max(where=size <= too_large, initial=0)
            slack = _EPSILON * math.hypot(*sizes)
        else:
            slack = 16 * _EPSILON  # the sines or the division that made the unit vectors
        chord = (chord + slack) * (1 + (len(self.values[0]) + 4) * _EPSILON)
        return chord * chord

    def matrix(self) -> Floats:
        """A new (n, n) array of all distances, in the metric's own unit."""
        if self.is_matrix:
            return self.values + 0.0  # which also turns -0.0 into 0.0
        matrix = all_squares(self.values)
        for row in counted(matrix):
            row[:] = self.distances(np.sqrt(row, out=row))
        return matrix
