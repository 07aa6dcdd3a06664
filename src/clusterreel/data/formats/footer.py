"""Rows under a table that are not data: totals, statistics, and notes such as "Source: ..."."""

from collections.abc import Callable

from clusterreel.data.notation import MISSING, is_number
from clusterreel.words import Phrase

_SUMMARIES = {
    *("total", "totals", "grand total", "sum", "summe", "gesamt", "count"),
    *("average", "avg", "mean", "median", "minimum", "maximum", "mittelwert"),
    *("std", "stdev", "std dev", "standard deviation", "variance"),
}
_ALSO_NAMES = {"min", "max", "sd", "se", "n"}  # of people, states and countries
_MOST = 20


def without_footer(rows: int, row_at: Callable[[int], list[str]]) -> tuple[int, tuple[Phrase, ...]]:
    """How many of the rows are data, and a note about the rest."""
    if rows < 2:
        return rows, ()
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
        is_remark = first.startswith(("source", "note", "```")) or leads_with_numbers
        in_company = above in _SUMMARIES or ("min", "max") in ((above, first), (first, below))
        is_summary = first in _SUMMARIES or (first in _ALSO_NAMES and in_company)
        # A word that recurs is a category's name.
        is_summary = is_summary and not any(first in _filled(row) for row in top[: end - 1])
        if not (is_summary if others else is_word and is_remark and cells[lead].strip()):
            break
        end, below = end - 1, first
    note = Phrase("data.note.below", count=rows - end)
    return end, (note,) * (end < rows)


def _filled(cells: list[str]) -> list[str]:
    """The cells that hold something, as they are compared; at least one."""
    return [cell.strip().lower().removesuffix(":") for cell in cells if cell.strip()] or [""]
