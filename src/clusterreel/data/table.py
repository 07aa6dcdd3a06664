"""What every reader produces: columns as they were found, before any is chosen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray
lazy import polars as pl

from clusterreel import limits
from clusterreel.data.forms import Photo
from clusterreel.errors import InputError
from clusterreel.words import Phrase

_BATCH = 65_536


@dataclass(frozen=True, eq=False)
class Column:
    header: str | None  # None when the table has no header at all
    cells: Any  # as typed: an array, a list or a polars series
    numbers: NDArray[Any] | None = None  # NaN where a cell is missing
    kind: str = ""  # what it holds, if not measurements: a key of [data.reason]
    doubt: str = ""  # why its numbers cannot be trusted; completes "Column 'x' ..."

    @property
    def empty(self) -> bool:
        if self.numbers is None or self.doubt:
            return False
        return bool(np.isnan(self.numbers[0]) and np.isnan(self.numbers).all())


@dataclass(frozen=True, eq=False)
class Table:
    columns: Sequence[Column]
    notes: tuple[Phrase, ...] = ()
    matrix: NDArray[Any] | None = None  # all the columns, where they came as one array
    index: Column | None = None  # row names that are not a column, as in pandas
    typed: bool = False  # whether it came as lines of text or as a sheet
    photo: Photo | None = None

    def __post_init__(self) -> None:
        if not self.columns or not self.rows:
            raise no_rows()

    @property
    def rows(self) -> int:
        return len(self.columns[0].cells)

    @property
    def bare(self) -> bool:
        """Whether it is only numbers from a program, whose every column is meant as data."""
        return self.matrix is not None or (self.columns[0].header is None and not self.typed)

    def noting(self, *notes: Phrase) -> Table:
        return replace(self, notes=notes + self.notes)


class Texts(Sequence[str]):
    """Cells as text, converted only when they are asked for."""

    def __init__(self, cells: Any) -> None:
        self._cells = cells.copy() if isinstance(cells, np.ndarray) else cells

    def __len__(self) -> int:
        return len(self._cells)

    @overload
    def __getitem__(self, where: int) -> str: ...
    @overload
    def __getitem__(self, where: slice) -> list[str]: ...
    def __getitem__(self, where: int | slice) -> str | list[str]:
        if not isinstance(where, slice):
            return as_text(self._cells[int(where)])
        part = self._cells[where]
        return list(map(as_text, part.to_list() if hasattr(part, "to_list") else part))

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), _BATCH):
            yield from self[start : start + _BATCH]

    def series(self) -> pl.Series:
        """All of them at once, with no work in Python for a column of text or whole numbers."""
        cells = self._cells
        if isinstance(cells, np.ndarray) and cells.dtype.kind in "iu":
            cells = pl.Series(cells)
        if isinstance(cells, pl.Series) and (cells.dtype == pl.String or cells.dtype.is_integer()):
            return cells.cast(pl.String)
        return pl.Series(list(self), dtype=pl.String)


def as_text(cell: Any) -> str:
    if isinstance(cell, float | np.floating):
        return "" if np.isnan(cell) else str(cell).removesuffix(".0")
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return "" if cell is None else str(cell)


def no_rows() -> InputError:
    return InputError("The data has no rows. Give at least one row of numbers.")


def line_too_long() -> InputError:
    return InputError(
        f"The data has a line that is longer than the limit of {limits.MAX_LINE_BYTES >> 20} MiB. "
        "Save the table with one row on each line."
    )


def check_size(rows: int, columns: int) -> None:
    """Refuse a table that is past a limit. Readers call this before they take the memory."""
    for count, limit, noun, fix in (
        (rows, limits.MAX_POINTS, "rows", "Use a sample of the rows."),
        (columns, limits.MAX_COLUMNS, "columns", "Keep fewer, with one point to a row."),
        (rows * columns, limits.MAX_CELLS, "cells", "Keep fewer rows or columns."),
    ):
        if count > limit:
            raise InputError(f"The data has {count:,} {noun}; the limit is {limit:,}. {fix}")
