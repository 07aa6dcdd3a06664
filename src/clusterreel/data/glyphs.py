"""Which columns are the pixels of --glyphs."""

from collections.abc import Collection, Sequence

from clusterreel.data.forms import Glyphs
from clusterreel.data.non_measurements import reasons_to_leave_out
from clusterreel.data.table import Table
from clusterreel.data.wording import counted, listed
from clusterreel.errors import OptionError


def pixel_columns(
    glyphs: Glyphs,
    table: Table,
    names: Sequence[str],
    wanted: list[int] | None,
    taken: Collection[int],
) -> list[int]:
    """The pixels stand side by side, so only a column at either end may be an id or a class."""
    needed, columns = glyphs.width * glyphs.height, wanted
    if columns is None:
        numeric = (i for i, c in enumerate(table.columns) if not (c.kind or c.empty))
        columns, reasons = [i for i in numeric if i not in taken], reasons_to_leave_out(table)
        for end in (-1, 0):
            while len(columns) > needed and reasons[columns[end]]:
                del columns[end]
    if len(columns) == needed:
        return columns
    problem = f"is {glyphs.width}x{glyphs.height}, which needs {needed:,} columns, but there "
    problem += (
        f"{'is' if len(columns) == 1 else 'are'} {counted(len(columns), 'column')} of numbers"
    )
    problem += f": {listed(names[i] for i in columns)}." if columns else "."
    if len(columns) > needed:
        problem += " Give the true size, or set the others aside with --truth or --exclude."
    raise OptionError("glyphs", problem)
