"""Columns of numbers that measure nothing: ids, row numbers, class codes, years and dates.

A header is believed only if the values bear it out. Values speak alone only where chance could
not have made them so, and never against a header that names a measurement.
"""

import re
from functools import cached_property

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.data.headers import Hint, hint_of, names_a_year
from clusterreel.data.table import Column, Table, Texts, as_text

NAMING = ("row_names", "id", "row_numbers")  # the reasons of columns that can name the rows

# Dates that pass for numbers: 20200131 and 01.2020.
_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])|(0[1-9]|1[0-2])\.(19|20)\d\d")
_PADDED = re.compile(r"0\d\d+")
_GLANCE = 1000
_TELLING = 10  # rows, or different values, from which a pattern is no accident
_MOST_CLASSES = 60
_SERIAL_DAYS = (25_569, 55_000)  # a spreadsheet's 1970 to 2050
_MOMENTS = ((1800, 2100), _SERIAL_DAYS, (6e8, 2.5e9), (6e11, 2.5e12))  # the last two: Unix time


class _Numbers:
    """Facts about the numbers that a column has. Each looks at a few before it reads them all."""

    def __init__(self, column: Column) -> None:
        self._cells = np.asarray(column.numbers)
        self._first = _present(self._cells[:_GLANCE])

    @cached_property
    def values(self) -> Floats:
        return _present(self._cells)

    @cached_property
    def whole(self) -> bool:
        return _are_whole(self._first) and _are_whole(self.values) and len(self.values) > 0

    @cached_property
    def distinct(self) -> int:
        return int(np.count_nonzero(np.diff(np.sort(self.values)))) + 1

    @cached_property
    def rising(self) -> bool:
        return bool((np.diff(self._first) >= 0).all() and (np.diff(self.values) >= 0).all())

    @cached_property
    def counting(self) -> bool:
        """Whether they go up from 0 or 1 and leave no number out. Some may repeat."""
        return self.rising and self.values[0] in (0, 1) and self.distinct == self.span

    @cached_property
    def span(self) -> float:
        return float(np.ptp(self.values)) + 1

    @property
    def unique(self) -> bool:
        return len(np.unique(self._first)) == len(self._first) and self.distinct == len(self.values)

    @property
    def never_repeat(self) -> bool:
        """Whether all differ, though among so many measurements a dozen pairs would be equal."""
        return self.unique and len(self.values) ** 2 >= 24 * self.span

    @property
    def one_length(self) -> bool:
        return len(f"{self.values.min():.0f}") == len(f"{self.values.max():.0f}")

    @property
    def in_equal_runs(self) -> bool:
        """Whether each comes equally often, in order and at uneven steps, as in a panel survey."""
        if not self.rising or len(self.values) % self.distinct or self.distinct < 2 * _TELLING:
            return False
        runs = self.values.reshape(self.distinct, -1)
        is_panel = runs.shape[1] > 1 and (runs[:, 0] == runs[:, -1]).all()
        return bool(is_panel and np.ptp(np.diff(runs[:, 0])))

    def within(self, low: float, high: float) -> bool:
        def hold(values: Floats) -> bool:
            return bool(((low <= values) & (values <= high)).all())

        return hold(self._first) and hold(self.values)


def reasons_to_leave_out(table: Table) -> list[str]:
    """For each column, a key of [data.reason], or nothing if it may be a measurement."""
    if table.bare:
        return ["empty" if column.empty else column.kind for column in table.columns]
    has_calendar = any(hint_of(column.header) is Hint.MONTH for column in table.columns)
    last = len(table.columns) - 1
    return [_reason(column, i, last, has_calendar) for i, column in enumerate(table.columns)]


def _reason(column: Column, position: int, last: int, has_calendar: bool) -> str:
    if column.empty:
        return "empty"
    hint = hint_of(column.header)
    if position == 0 and column.header is not None and not column.header.strip():
        hint = Hint.ROW_NAMES
    numbers = None if column.numbers is None or column.kind else _Numbers(column)
    if hint in (Hint.ROW_NAMES, Hint.ID) and (numbers is None or numbers.whole):
        return "row_names" if hint is Hint.ROW_NAMES else "id"
    if _is_padded(column):
        return "id"
    if numbers is None:
        return column.kind
    if _all_spelt(column, _DATE) or _are_dates(numbers, hint, has_calendar):
        return "dates"
    if hint is Hint.MEASURE or not numbers.whole:
        return ""
    if names_a_year(column.header) or _are_years(numbers, hint):
        return "years"
    if hint is Hint.CLASS and numbers.distinct <= _MOST_CLASSES:
        return "classes"
    if hint is Hint.CODE and (position == 0 or numbers.one_length or not numbers.unique):
        return "id"
    if hint is Hint.NUMBER and (label := _numbering(numbers, position)):
        return label
    if column.header is not None:
        return _by_values(numbers, position)
    # With no header to go by, only the ends of a row are suspect: its number, and its class.
    if position in (0, last) and len(numbers.values) >= _TELLING and numbers.counting:
        return "row_numbers" if numbers.unique else "classes" * (numbers.distinct > 1)
    return _by_values(numbers, position) if position == 0 else ""


def _are_dates(numbers: _Numbers, hint: Hint, has_calendar: bool) -> bool:
    match hint:
        case Hint.DATE:
            return numbers.whole or any(numbers.within(*span) for span in _MOMENTS)
        case Hint.MONTH if numbers.whole and numbers.within(0, 12):
            return True
        case Hint.DAY if has_calendar and numbers.whole and numbers.within(0, 59):
            return True
        case Hint.YEAR:
            return numbers.within(*_MOMENTS[0]) and not numbers.whole
        case Hint.TIME | Hint.MONTH | Hint.DAY:
            return any(numbers.within(*span) for span in _MOMENTS) and (
                numbers.rising or not numbers.within(0, _SERIAL_DAYS[1]) or hint is not Hint.TIME
            )
    return False


def _are_years(numbers: _Numbers, hint: Hint) -> bool:
    if hint is Hint.YEAR:
        return numbers.within(1000, 2200)
    return numbers.within(1900, 2040) and len(numbers.values) >= _TELLING and numbers.distinct > 1


def _numbering(numbers: _Numbers, position: int) -> str:
    """Under a header such as "No.": whether they number the rows, or count something in each."""
    values = numbers.values
    if numbers.counting and (numbers.unique or position == 0):
        return "row_numbers"
    if len(values) < _TELLING or 2 * numbers.distinct < min(len(values), 10 * _TELLING):
        return ""
    is_one_length = numbers.one_length and values.min() >= 1000
    mostly_differ = numbers.distinct >= 0.9 * len(values)
    leads = position == 0 and (numbers.rising or mostly_differ)
    return "id" * bool(leads or (is_one_length and mostly_differ))


def _by_values(numbers: _Numbers, position: int) -> str:
    """What whole numbers are, under a header that says nothing."""
    if len(numbers.values) < _TELLING:
        return ""
    # Sorted counts leave no number out either, but they start from 0.
    if numbers.counting and numbers.distinct >= _TELLING and (numbers.unique or numbers.values[0]):
        return "row_numbers" if numbers.unique else "id"
    if numbers.rising and numbers.within(36_526, 47_482) and numbers.distinct >= _TELLING:
        return "dates"  # a spreadsheet's 2000 to 2029, in order
    is_a_run = numbers.rising and numbers.values[0] > 100 and numbers.span == len(numbers.values)
    # Further along a row, 1 to n in any order is a ranking, and so a measurement.
    is_ranking = position > 1 and numbers.values.min() == 1 and not numbers.rising
    is_id = (
        (numbers.never_repeat and not is_ranking)
        or numbers.in_equal_runs
        or (is_a_run and numbers.unique)
    )
    return "id" if is_id else ""


def _is_padded(column: Column) -> bool:
    """Whether the cells are digits that zeros pad to one length, as 007 and 130 are."""
    first = column.cells[0]
    if not isinstance(first, str) or not _all_spelt(column, re.compile(rf"\d{{{len(first)}}}")):
        return False
    return any(map(_PADDED.fullmatch, Texts(column.cells[:_GLANCE])))


def _all_spelt(column: Column, pattern: re.Pattern[str]) -> bool:
    """Whether the first cell fits, and so do those after it that are not blank."""
    if not pattern.fullmatch(as_text(column.cells[0])):
        return False
    return all(map(pattern.fullmatch, filter(None, Texts(column.cells[:_GLANCE]))))


def _present(cells: np.ndarray) -> Floats:
    return cells[np.isfinite(cells)].astype(np.float64, copy=False)


def _are_whole(values: Floats) -> bool:
    return bool((values == np.floor(values)).all())
