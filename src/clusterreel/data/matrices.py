"""Telling that a table holds the distances between its rows, and not their coordinates."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from clusterreel.arrays import Floats
from clusterreel.data.table import Table
from clusterreel.data.values import Values
from clusterreel.data.wording import counted, quoted
from clusterreel.errors import OptionError

_FEWEST = 3  # a smaller table passes for a matrix by chance
_ROUNDING = 1e-6  # of the largest distance: what single precision leaves on the diagonal


def matrix_in(
    table: Table, names: Sequence[str], offered: Collection[int], asked: bool
) -> tuple[list[int], Values] | None:
    """The columns among those offered that are a distance matrix, and that matrix made exact.

    The usual rules for columns would misread one: 999 is a distance, and "ID" is Idaho. If a
    matrix was `asked` for, a table that is not one is refused.
    """
    numeric = [
        i for i in offered if table.columns[i].numbers is not None and not table.columns[i].empty
    ]
    # R and pandas write the row names first, and those may be numbers.
    features = numeric[len(numeric) == table.rows + 1 :]
    if len(features) != table.rows:
        problem = (
            f"it has {counted(table.rows, 'row')} and {counted(len(numeric), 'column')} of numbers"
        )
    elif not asked and not _may_be_matrix(table, features):
        return None
    else:
        matrix = np.array([table.columns[i].numbers for i in features], dtype=np.float64)
        problem = _flaw(matrix, [names[i] for i in features])
        if not problem and (asked or matrix.any()):
            matrix = np.maximum((matrix + matrix.T) / 2, 0) + 0.0
            np.fill_diagonal(matrix, 0)
            return features, Values(matrix, matrix.min(axis=0), matrix.max(axis=0))
    if asked:
        raise OptionError(
            "metric",
            f"'precomputed' needs a square, symmetric table with a zero diagonal, but {problem}.",
        )
    return None


def _may_be_matrix(table: Table, features: Sequence[int]) -> bool:
    """A glance at the first column, so that a large square table is not copied in vain."""
    first = np.asarray(table.columns[features[0]].numbers)
    return table.rows >= _FEWEST and bool(abs(first[0]) <= 1e-3 * first.max())


def _flaw(columns: Floats, names: Sequence[str]) -> str:
    def first(is_wrong: NDArray[np.bool_]) -> str:
        return f"column {quoted(names[int(is_wrong.argmax())])}"

    if not (is_full := np.isfinite(columns).all(axis=1)).all():
        return f"{first(~is_full)} has a gap"
    slack = _ROUNDING * np.abs(columns).max()
    if (is_off := np.abs(columns.diagonal()) > slack).any():
        return f"{first(is_off)} has no 0 on the diagonal. Turn similarities into distances first"
    if (is_negative := columns.min(axis=1) < -slack).any():
        return f"{first(is_negative)} has a negative value"
    if (differs := (np.abs(columns - columns.T) > slack).any(axis=1)).any():
        return f"{first(differs)} differs from its row"
    return ""
