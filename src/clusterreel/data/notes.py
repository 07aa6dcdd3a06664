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
from clusterreel.data.wording import named, quoted, reason
from clusterreel.words import Phrase

_CODE = re.compile(
    r"-?(9{2,}(\.9+)?|9{2,}8|8{3,}|7{3,}|3276[78])|-9|-[1-9]0{2,}|65535|-?1e\+[23]\d"
)
_YEAR = re.compile("year|yr|jahr|année|año|anno|ano|jaar|år|rok|год", re.IGNORECASE)
_CLASS = re.compile("class|label|target|cluster|group|species|category", re.IGNORECASE)
_SWAMPING = 4  # times the next range, which is 16 times the say in a squared distance


def about_columns(table: Table, choice: Choice, names: Sequence[str]) -> Iterator[Phrase]:
    """`names` are those of the used columns."""
    if choice.left_out or table.columns[0].header is not None or table.notes:
        yield Phrase("data.note.used", columns=named(names), count=len(names))
    if choice.left_out:
        yield Phrase("data.note.left_out", groups=_groups(list(choice.left_out.items())))
    first = table.columns[choice.features[0]]
    from_file = first.header is None and table.notes
    if from_file and len(names) > 1 and table.rows > 9 and counts_rows(first):
        yield Phrase("data.note.counts_rows", column=quoted(names[0]))
    for name in names if choice.by_default and len(names) > 1 else ():
        if _YEAR.fullmatch(name):
            yield Phrase("data.note.maybe_years", column=quoted(name))
        elif _CLASS.fullmatch(name):
            yield Phrase("data.note.maybe_classes", column=quoted(name))


def about_values(values: Values, names: Sequence[str], standardized: bool) -> Iterator[Phrase]:
    if values.used is not None and values.incomplete:
        yield _skipped(len(values.used), values.incomplete, values.gaps, names)
    yield from _codes(values, names)
    spans = values.high - values.low
    if len(values.matrix) > 1 and spans.any() and not spans.all():
        yield Phrase("data.note.constant", columns=named(compress(names, spans == 0)))
    if not standardized and (widest := swamping_column(spans)) is not None:
        next_span, span = np.sort(spans)[-2:].tolist()
        column = quoted(names[widest])
        yield Phrase("data.note.swamping", column=column, span=span, next_span=next_span)


def swamping_column(spans: Floats) -> int | None:
    """The column whose range is so much the widest that the others hardly count in a distance."""
    if np.count_nonzero(spans) > 1 and spans.max() >= _SWAMPING * np.sort(spans)[-2]:
        return int(spans.argmax())
    return None


def _groups(groups: Sequence[tuple[str, Sequence[str]]]) -> Phrase:
    (why, names), *rest = groups
    first = Phrase("data.note.group", columns=named(names), reason=reason(why))
    return Phrase("data.note.groups", first=first, rest=_groups(rest)) if rest else first


def _skipped(rows: int, incomplete: int, gaps: Sequence[int], names: Sequence[str]) -> Phrase:
    if len(names) == 1 or not max(gaps):
        return Phrase("data.note.skipped", skipped=incomplete, count=rows)
    worst = quoted(names[int(np.argmax(gaps))])
    return Phrase(
        "data.note.skipped_most", skipped=incomplete, count=rows, column=worst, gaps=max(gaps)
    )


def _codes(values: Values, names: Sequence[str]) -> Iterator[Phrase]:
    found = defaultdict(list)
    for i, name in enumerate(names):
        for extreme in (values.low[i], values.high[i]):
            if _CODE.fullmatch(as_text(extreme)) and _stands_apart(extreme, values.matrix[:, i]):
                found[as_text(extreme)].append(name)
    for code, columns in found.items():
        yield Phrase("data.note.code", code=code, columns=named(columns))


def _stands_apart(extreme: float, column: Floats) -> bool:
    rest = column[column != extreme]
    if not 0 < len(rest) <= len(column) - 2:
        return False
    return bool(extreme < 0 <= rest.min() or np.abs(rest - extreme).min() > 3 * rest.std())
