"""Rows that a finished run is to label: its columns, with their gaps left in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clusterreel import limits
from clusterreel.arrays import Floats
from clusterreel.data.choice import column_names, folded, identifier_in, require_numbers
from clusterreel.data.no_data import without_codes
from clusterreel.data.notation import missing_numbers
from clusterreel.data.settings import DataSettings
from clusterreel.data.sources import table_in
from clusterreel.data.table import Column, Table, Texts
from clusterreel.data.totals import total_rows
from clusterreel.data.values import Values, is_present
from clusterreel.data.wording import listed, quoted
from clusterreel.errors import InputError, suggestion

_CONTEXT_ROWS = 8


@dataclass(frozen=True, eq=False)
class NewRows:
    values: Floats  # (m, d) in the run's order of columns, with NaN in a gap
    is_row: Any  # (m,) false for a total under the table
    id_column: str | None = None
    ids: Sequence[str] | None = None

    @classmethod
    def read(
        cls, source: Any, columns: Sequence[str], typical: Floats, settings: DataSettings
    ) -> NewRows:
        """`typical` rows of the run's data let a code for no data stand out even in one row."""
        table = table_in(source, settings)[0]
        features, codes = _features(table, columns), missing_numbers(settings.missing)
        values = np.full((table.rows, len(features)), np.nan)
        for column, i, name in zip(values.T, features, columns, strict=True):
            if not table.columns[i].empty:
                require_numbers(table.columns[i], name)
                numbers = np.asarray(table.columns[i].numbers)
                column[:] = np.where(is_present(numbers, codes), numbers, np.nan)
        is_row = np.ones(table.rows, dtype=bool)
        for rows, _ in total_rows(table, features):
            is_row[rows] = False
        values = _without_codes(values, typical, columns, settings, table.bare)
        if (np.abs(values) > limits.MAX_MAGNITUDE).any():
            raise InputError(f"The rows hold a value over the limit of {limits.MAX_MAGNITUDE:g}.")
        if (identifier := identifier_in(table, features)) is None:
            return cls(values, is_row)
        return cls(
            values, is_row, (identifier.header or "").strip() or "id", Texts(identifier.cells)
        )


def _features(table: Table, columns: Sequence[str]) -> list[int]:
    """By name, or by position where either side has no header and the counts agree."""
    names = column_names(table)
    unnamed = [f"column {position}" for position in range(1, len(columns) + 1)]
    if len(names) == len(columns) and unnamed in (names, list(columns)):
        return list(range(len(columns)))
    places = {folded(name): i for i, name in enumerate(names)} | {n: i for i, n in enumerate(names)}
    for name in columns:
        if name not in places and folded(name) not in places:
            raise InputError(
                f"The rows to label lack the column {quoted(name)}.{suggestion(name, names)} "
                f"The clusters were found in {listed(columns, 20)}."
            )
    return [places[name if name in places else folded(name)] for name in columns]


def _without_codes(
    values: Floats, typical: Floats, names: Sequence[str], settings: DataSettings, bare: bool
) -> Floats:
    context = np.resize(typical, (max(len(typical), _CONTEXT_ROWS), len(names)))
    both = np.vstack([values, context])
    table = Table([Column(name, c, c) for name, c in zip(names, both.T, strict=True)])
    ranges = Values(both, np.nanmin(both, axis=0), np.nanmax(both, axis=0))
    table = replace(table, matrix=both if bare else None)
    cleared = without_codes(table, range(len(names)), ranges, names, settings.missing, ())
    if cleared is table:
        return values
    return np.column_stack([np.asarray(c.numbers) for c in cleared.columns])[: len(values)]
