"""Complete rows that are still not points: totals and subtotals."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusterreel.arrays import Bools
from clusterreel.data.table import Column, Table
from clusterreel.words import Phrase

_TELLING = 8  # cells that must add up before it is no coincidence
_GLANCE = 100
_SUBTOTAL = r"(?i)\b(sub)?totals?\b"


def total_rows(table: Table, chosen: Sequence[int]) -> Iterator[tuple[Bools, Phrase]]:
    """Each kind of row to skip, and the note that says so."""
    features, rows = [table.columns[i] for i in chosen], table.rows
    if (subtotals := _subtotals(table, features)).any():
        yield subtotals, Phrase("data.note.subtotals", count=int(subtotals.sum()))
    if features[0].header is not None:
        for row, note in ((0, "data.note.first_total"), (rows - 1, "data.note.last_total")):
            if not subtotals[row] and _is_total(features, row):
                yield np.arange(rows) == row, Phrase(note)


def _subtotals(table: Table, features: Sequence[Column]) -> Bools:
    """Rows such as "East Total" that add up the rows since the last one, in half the columns."""
    named = np.zeros(table.rows, dtype=bool)
    for column in table.columns:
        if column.kind == "text":
            named |= column.cells.str.contains(_SUBTOTAL).fill_null(False).to_numpy()
    if not (ends := np.flatnonzero(named)).size:
        return named
    starts, fits = np.r_[0, ends[:-1] + 1], np.zeros(len(ends))
    with np.errstate(over="ignore", invalid="ignore"):
        for column in features:
            numbers = np.nan_to_num(np.asarray(column.numbers, np.float64)[: ends[-1] + 1])
            with_own = np.add.reduceat(numbers, starts)
            fits += (with_own != 0) & np.isclose(with_own, 2 * numbers[ends], rtol=1e-9, atol=0)
    # If only a few add up, that is chance, and Total is a category.
    adds_up = 2 * fits >= len(features)
    named[ends] = adds_up & (adds_up.mean() > 0.5)
    return named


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
