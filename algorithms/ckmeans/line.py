"""The sorted distinct values that the tables are built on."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset


def column_of(data: Dataset) -> Floats:
    """What is cut: the values or their logs. Scaling cannot move a break, so it is left out."""
    return np.log1p(data.values[:, 0]) if data.preparation.logged else data.values[:, 0]


@dataclass(frozen=True, eq=False)
class Line:
    """Equal values are merged into one heavier value, so no break can ever part them."""

    values: Floats  # rising, in the data's units
    weights: Floats  # the total weight of each
    counts: Ints  # the rows that hold each
    weighted: bool  # whether the rows' weights differ

    @classmethod
    def of(cls, column: Floats, weights: Floats | None = None) -> Self:
        if weights is None:
            ordered = np.sort(column)
        else:
            # Equal values are ordered by weight, so that their sum ignores the order of the rows.
            order = np.lexsort((weights, column))
            ordered, weights = column[order], weights[order]
        edges = np.flatnonzero(np.concatenate(([True], ordered[1:] != ordered[:-1], [True])))
        counts = np.diff(edges)
        if len(counts) < len(ordered):
            ordered = ordered[edges[:-1]]
        if weights is None:
            return cls(ordered, counts.astype(np.float64), counts, weighted=False)
        unequal = bool(weights.min() < weights.max())
        return cls(ordered, np.add.reduceat(weights, edges[:-1]), counts, unequal)

    def __len__(self) -> int:
        return len(self.values)

    def moments(self, first: int, end: int) -> tuple[float, float, float]:
        """The weight, the mean's distance above values[first], and the spread of a slice."""
        weights, values = self.weights[first:end], self.values[first:end]
        # Measured from the heaviest value, whose weight would magnify any rounding of its distance.
        origin = values[weights.argmax()]
        distances, total = values - origin, float(weights.sum())
        shift = float((weights * distances).sum()) / total
        distances -= shift
        spread = float((weights * distances * distances).sum())
        return total, float(origin - values[0]) + shift, spread
