"""Rows under a table that are not data: totals, and notes such as "Source: ..."."""

from collections.abc import Callable

from clusterreel.data.notation import MISSING, is_number
from clusterreel.data.wording import counted

_SUMMARIES = {"total", "totals", "grand total", "sum", "average", "mean", "summe", "gesamt"}
_MOST = 20


def without_footer(rows: int, row_at: Callable[[int], list[str]]) -> tuple[int, tuple[str, ...]]:
    """How many of the rows are data, and a note about the rest."""
    if rows < 2:
        return rows, ()
    top = [row_at(i) for i in range(min(rows - 1, _MOST))]
    lead = next((i for i, cell in enumerate(top[0]) if cell.strip()), 0)
    # Under a column of names, a lone name is a row with its values missing, and keeps its place.
    leads_with_numbers = is_number(top[0][lead]) and sum(map(bool, top[0])) > 1
    end = rows
    while end > max(1, rows - _MOST):
        cells = [cell.strip().lower() for cell in row_at(end - 1)]
        first, *others = [cell for cell in cells if cell] or [""]
        is_word = first not in MISSING and not is_number(first)
        is_remark = first.startswith(("source", "note", "```")) or leads_with_numbers
        is_total = first.rstrip(":") in _SUMMARIES
        is_total &= not any(first in (c.strip().lower() for c in row) for row in top[: end - 1])
        if not ((is_word and is_remark and not others and cells[lead]) or (is_total and others)):
            break
        end -= 1
    note = f"Ignored {counted(rows - end, 'row')} of totals or notes below the table."
    return end, (note,) * (end < rows)
