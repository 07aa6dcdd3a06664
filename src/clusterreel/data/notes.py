"""What the user should know about how the data was read. Reports publish these sentences, so they
name columns, but never a row, an id or a path."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.data.choice import Choice
from clusterreel.data.forms import Photo
from clusterreel.data.preparation import Preparation
from clusterreel.data.table import Table
from clusterreel.data.values import Values
from clusterreel.data.wording import named, quoted, reason
from clusterreel.words import Phrase

_SWAMPING = 4  # times the next range, which is 16 times the say in a squared distance


def about_columns(
    table: Table, choice: Choice, names: Sequence[str], preparation: Preparation
) -> Iterator[Phrase]:
    """`names` are those of the used columns, which in a distance matrix are the rows' own."""
    is_in_doubt = choice.left_out or table.columns[0].header is not None or table.notes
    if is_in_doubt and preparation.metric != "precomputed":
        yield Phrase("data.note.used", columns=named(names), count=len(names))
    if choice.left_out:
        yield Phrase("data.note.left_out", groups=_groups(list(choice.left_out.items())))


def about_pixels(photo: Photo, values: Values) -> Iterator[Phrase]:
    yield Phrase("forms.note.picture", width=photo.width, height=photo.height)
    if values.incomplete:
        yield Phrase("forms.note.transparent", count=values.incomplete)


def about_values(
    values: Values, names: Sequence[str], preparation: Preparation, by_column: bool
) -> Iterator[Phrase]:
    if values.used is not None and values.incomplete:
        yield _skipped(len(values.used), values.incomplete, values.gaps, names)
    if values.filled:
        yield Phrase("preparation.note.filled", count=values.filled)
    if preparation.metric in ("haversine", "precomputed") or not by_column:
        return
    spans = values.high - values.low
    # A constant column does turn a direction.
    if preparation.metric != "cosine" and spans.any() and not spans.all():
        yield Phrase("data.note.constant", columns=named(compress(names, spans == 0)))
    if preparation.logged:
        spans = np.ptp(preparation.scaled(np.array([values.low, values.high])), axis=0)
    if preparation.scale == "none" and (widest := swamping_column(spans)) is not None:
        next_span, span = np.sort(spans)[-2:].tolist()
        column = quoted(names[widest])
        yield Phrase("data.note.swamping", column=column, times=span / next_span)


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
