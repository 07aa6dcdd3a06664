"""Rows under a table that are not data: totals, statistics, and notes such as "Source: ..."."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.data.notation import MISSING, is_number, readings
from clusterreel.data.table import Column
from clusterreel.words import Phrase

_SUMMARIES = {
    *("total", "totals", "grand total", "sum", "summe", "gesamt", "count"),
    *("average", "avg", "mean", "median", "minimum", "maximum", "mittelwert"),
    *("std", "stdev", "std dev", "standard deviation", "variance"),
}
_ALSO_NAMES = {"min", "max", "sd", "se", "n"}  # of people, states and countries
_MAY_BE_NAMES = {"total", "sum", "count"}  # alone, these must be borne out by their numbers
_REMARK = re.compile(r"(sources?|notes?)\b|```")
_MOST = 20


def without_footer(
    rows: int, row_at: Callable[[int], list[str]], parsed: Callable[[int], list[Column]]
) -> tuple[list[Column], tuple[Phrase, ...]]:
    """The columns of the rows that are data, and a note about the rest.

    `parsed` gives the columns of so many rows from the top.
    """
    end = _end_of_data(rows, row_at)
    columns = parsed(end)
    is_alone = end + 1 == rows or (end < rows and len(_filled(row_at(end + 1))) == 1)
    if is_alone and _is_data(row_at(end), columns):
        end += 1
        columns = parsed(end)
    return columns, (Phrase("data.note.below", count=rows - end),) * (end < rows)


def _is_data(cells: list[str], columns: Sequence[Column]) -> bool:
    """Whether a row called Total is a company: its numbers neither add up nor average out."""
    named = [
        (cell.strip(), column) for cell, column in zip(cells, columns, strict=True) if cell.strip()
    ]
    if _filled(cells)[0] not in _MAY_BE_NAMES or named[0][1].numbers is not None:
        return False
    typical = []
    for cell, column in named[1:]:
        if column.numbers is None or column.empty:
            typical.append(cell.lower() in MISSING or column.empty)
            continue
        above = column.numbers[np.isfinite(column.numbers)]
        if (values := readings(cell)) and len(above):
            with np.errstate(over="ignore", invalid="ignore"):
                if any(_adds_up(value, above, cells) for value in values):
                    return False
                typical.append(any(abs(v - above.mean()) <= above.std() / 4 for v in values))
    return not all(typical)


def _adds_up(value: float, above: Floats, cells: list[str]) -> bool:
    """Allows for rounding, for rows that are not listed, and for subtotals among the rows."""
    total = above.sum()
    if _filled(cells)[0] == "count":
        return value == len(above)
    is_near = abs(value - total) <= 0.02 * abs(total) or np.isclose(2 * value, total, atol=0)
    return bool(total and (is_near or (above.min() >= 0 and value > total)))


def _end_of_data(rows: int, row_at: Callable[[int], list[str]]) -> int:
    if rows < 2:
        return rows
    top = [row_at(i) for i in range(min(rows - 1, _MOST))]
    lead = next((i for i, cell in enumerate(top[0]) if cell.strip()), 0)
    # Under a column of names, a lone name is a row with its values missing, and keeps its place.
    leads_with_numbers = is_number(top[0][lead]) and sum(map(bool, top[0])) > 1
    end, below = rows, ""
    while end > max(1, rows - _MOST):
        cells = row_at(end - 1)
        first, *others = _filled(cells)
        above = _filled(row_at(end - 2))[0]
        is_word = first not in MISSING and not is_number(first)
        is_remark = _REMARK.match(first) or leads_with_numbers
        in_company = above in _SUMMARIES or ("min", "max") in ((above, first), (first, below))
        is_summary = first in _SUMMARIES or (first in _ALSO_NAMES and in_company)
        # A word that recurs is a category's name.
        is_summary = is_summary and not any(first in _filled(row) for row in top[: end - 1])
        if not (is_summary if others else is_word and is_remark and cells[lead].strip()):
            break
        end, below = end - 1, first
    return end


def _filled(cells: list[str]) -> list[str]:
    """The cells that hold something, as they are compared; at least one."""
    return [cell.strip().lower().removesuffix(":") for cell in cells if cell.strip()] or [""]
