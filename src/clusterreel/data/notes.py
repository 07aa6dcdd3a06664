"""What the user should know about how the data was read. Reports publish these sentences, so they
name columns, but never a row, an id or a path."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.data.choice import Choice, counts_rows
from clusterreel.data.table import Table, as_text
from clusterreel.data.values import Values
from clusterreel.data.wording import counted, listed, quoted

_CODE = re.compile(
    r"-?(9{2,}(\.9+)?|9{2,}8|8{3,}|7{3,}|3276[78])|-9|-[1-9]0{2,}|65535|-?1e\+[23]\d"
)
_YEAR = re.compile("year|yr|jahr|année|año|anno|ano|jaar|år|rok|год", re.IGNORECASE)
_CLASS = re.compile("class|label|target|cluster|group|species|category", re.IGNORECASE)
_SWAMPING = 4  # times the next range, which is 16 times the say in a squared distance


def about_columns(table: Table, choice: Choice, names: Sequence[str]) -> Iterator[str]:
    """`names` are those of the used columns."""
    if choice.left_out or table.columns[0].header is not None or table.notes:
        yield f"Used {'column' if len(names) == 1 else 'columns'} {listed(names)}."
    if choice.left_out:
        groups = (f"{listed(group)}: {reason}" for reason, group in choice.left_out.items())
        yield f"Left out {'; '.join(groups)}."
    first = table.columns[choice.features[0]]
    from_file = first.header is None and table.notes
    if from_file and len(names) > 1 and table.rows > 9 and counts_rows(first):
        yield f"{quoted(names[0])} counts the rows. If it is not data, choose the --columns."
    for name in names if choice.by_default and len(names) > 1 else ():
        if _YEAR.fullmatch(name):
            yield f"{quoted(name)} was used as a measurement. If it is not, choose the --columns."
        elif _CLASS.fullmatch(name):
            yield f"{quoted(name)} was used as a measurement. If it holds classes, give --truth."


def about_values(values: Values, names: Sequence[str], standardized: bool) -> Iterator[str]:
    if values.used is not None and values.incomplete:
        yield _skipped(len(values.used), values.incomplete, values.gaps, names)
    yield from _codes(values, names)
    spans = values.high - values.low
    if len(values.matrix) > 1 and spans.any() and not spans.all():
        constant = listed(compress(names, spans == 0))
        yield f"Every row has the same value in {constant}, which therefore separates nothing."
    if not standardized and (widest := swamping_column(spans)) is not None:
        yield (
            f"{quoted(names[widest])} spans {_rounded(spans[widest])} and no other column "
            f"more than {_rounded(np.sort(spans)[-2])}, so it swamps the distances. "
            "Use --scale standard to give the columns an equal say."
        )


def swamping_column(spans: Floats) -> int | None:
    """The column whose range is so much the widest that the others hardly count in a distance."""
    if np.count_nonzero(spans) > 1 and spans.max() >= _SWAMPING * np.sort(spans)[-2]:
        return int(spans.argmax())
    return None


def _rounded(size: float) -> str:
    return f"{size:,.0f}" if 100 <= size < 1e15 else f"{size:.3g}"


def _skipped(rows: int, incomplete: int, gaps: Sequence[int], names: Sequence[str]) -> str:
    note = f"Skipped {incomplete:,} of {counted(rows, 'row')} for a missing or infinite value"
    if len(names) > 1 and max(gaps):
        note += f"; {quoted(names[int(np.argmax(gaps))])} lacks the most ({max(gaps):,})"
    return note + "."


def _codes(values: Values, names: Sequence[str]) -> Iterator[str]:
    found = defaultdict(list)
    for i, name in enumerate(names):
        for extreme in (values.low[i], values.high[i]):
            if _CODE.fullmatch(as_text(extreme)) and _stands_apart(extreme, values.matrix[:, i]):
                found[as_text(extreme)].append(name)
    for code, columns in found.items():
        yield (
            f"{code} is repeated in {listed(columns)}, far from the other values, and was used as "
            f"data. If it is a code for missing, add --missing={code}."
        )


def _stands_apart(extreme: float, column: Floats) -> bool:
    rest = column[column != extreme]
    if not 0 < len(rest) <= len(column) - 2:
        return False
    return bool(extreme < 0 <= rest.min() or np.abs(rest - extreme).min() > 3 * rest.std())
