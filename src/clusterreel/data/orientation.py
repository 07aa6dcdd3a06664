"""Tables that have a column for each sample, as gene-expression files do."""

from dataclasses import replace

import numpy as np

from clusterreel.data.choice import column_names
from clusterreel.data.memory import column_of, parsed_table
from clusterreel.data.non_measurements import reasons_to_leave_out
from clusterreel.data.settings import DataSettings
from clusterreel.data.table import Column, Table, Texts, check_size
from clusterreel.data.wording import named
from clusterreel.errors import OptionError
from clusterreel.words import Phrase


def oriented(table: Table, settings: DataSettings) -> Table:
    """The table with a row for each sample. Its header then names the rows, and the reverse."""
    if settings.samples != "columns":
        return table
    check_size(1, table.rows)
    if table.matrix is not None and table.columns[0].header is None:
        matrix = table.matrix.T
        return Table([Column(None, cells, cells) for cells in matrix.T], table.notes, matrix)
    reasons = reasons_to_leave_out(table)
    # Names and descriptions of the rows stand before the samples, or are words throughout.
    first = next((i for i, why in enumerate(reasons) if not why), len(reasons))
    kept = [i for i, c in enumerate(table.columns) if i >= first and not (c.kind or c.empty)]
    if not kept:
        raise OptionError("samples", "is 'columns', but no column holds numbers.")
    leading = (table.columns[i] for i in range(first) if reasons[i] != "empty")
    titles = table.index or next(leading, None)
    headers = Texts(titles.cells) if titles else [None] * table.rows
    samples = [table.columns[i] for i in kept]
    numbers = np.array([sample.numbers for sample in samples])
    columns = [Column(h, cells, cells) for h, cells in zip(headers, numbers.T, strict=True)]
    if doubtful := [sample for sample in samples if sample.doubt]:
        # Words were strays in a sample's column, but a row of them may be the samples' classes.
        unread = np.isnan(np.array([sample.numbers for sample in doubtful])).any(axis=0)
        has_other_doubt = any(not np.isnan(np.asarray(s.numbers)).any() for s in doubtful)
        rows = np.flatnonzero(unread | has_other_doubt).tolist()
        typed = [column_of(headers[r], [sample.cells[r] for sample in samples]) for r in rows]
        for row, column in zip(rows, parsed_table(typed, settings).columns, strict=True):
            columns[row] = column
    names, notes = column_names(table), table.notes
    others = (i for i, c in enumerate(table.columns) if not (c is titles or c.empty))
    if ignored := [names[i] for i in sorted(set(others) - set(kept))]:
        notes += (Phrase("data.note.not_samples", columns=named(ignored), count=len(ignored)),)
    index = None if samples[0].header is None else Column("sample", [names[i] for i in kept])
    return replace(table, columns=columns, notes=notes, matrix=None, index=index)
