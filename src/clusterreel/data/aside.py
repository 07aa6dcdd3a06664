"""Complete rows that are still not points: a row of totals, and rows of weight zero."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusterreel.arrays import Bools
from clusterreel.data.table import Column
from clusterreel.data.wording import counted

_TELLING = 8  # cells that must add up before it is no coincidence
_GLANCE = 100


def set_aside(features: Sequence[Column], weights: Column | None) -> Iterator[tuple[Bools, str]]:
    """Each kind of row to skip, and the note that says so."""
    rows = len(features[0].cells)
    if features[0].header is not None:
        for row, place in ((0, "first"), (rows - 1, "last")):
            if _is_total(features, row):
                note = f"Skipped the {place} row, which holds the totals of the others."
                yield np.arange(rows) == row, note
    if weights and weights.numbers is not None and (zero := weights.numbers == 0).any():
        yield zero, f"Skipped {counted(int(zero.sum()), 'row')} of weight 0."


def _is_total(features: Sequence[Column], row: int) -> bool:
    """Whatever it is called. Half the columns are enough, since rates and means do not add up."""
    terms = [_terms(np.asarray(column.numbers), row) for column in features]
    return sum(terms) >= _TELLING and 2 * sum(count > 2 for count in terms) >= len(terms)


def _terms(numbers: NDArray[Any], row: int) -> int:
    """How many other cells add up to the one in this row, if they all do and none is negative."""
    total = float(numbers[row])
    if not 0 < total < np.inf or (numbers[:_GLANCE] > total).any():
        return 0
    with np.errstate(over="ignore", invalid="ignore"):
        others = float(np.nansum(numbers, dtype=np.float64)) - total
    adds_up = math.isclose(others, total) and not (numbers < 0).any()
    return int(np.count_nonzero(numbers > 0)) - 1 if adds_up else 0
