"""CSV, TSV and whitespace-separated text.

The first lines settle the dialect and the header. Polars then reads a long, regular file, and the
standard library reads the rest, since it is more lenient and its errors name a line.
"""

import io
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import polars as pl

from clusterreel import limits
from clusterreel.data.formats.bulk import Head, read_in_bulk
from clusterreel.data.formats.cells import (
    COMMENT,
    Dialect,
    Row,
    frame_of,
    is_comment,
    lines_of,
    split_rows,
)
from clusterreel.data.formats.dialect import find_dialect
from clusterreel.data.formats.exports import aligns_with_tabs, single_tabs, without_annotations
from clusterreel.data.formats.footer import without_footer
from clusterreel.data.formats.layout import Layout, find_layout, usual_width
from clusterreel.data.memory import column_of
from clusterreel.data.notation import is_number
from clusterreel.data.parsing import parse_columns, shown_marks
from clusterreel.data.settings import DataSettings
from clusterreel.data.table import Column, Table, as_text, check_size
from clusterreel.errors import InputError

_SAMPLE_BYTES = 1 << 15
_FEWEST_LINES = 24
SAMPLE_LINES = 300


def read(text: bytes, settings: DataSettings) -> Table:
    text = without_annotations(text)
    sample = _sample(text, settings.header_row or 0)
    if not aligns_with_tabs(sample) or not aligns_with_tabs(text):
        try:
            return _table(text, sample, settings)
        except InputError:
            if len(sample) == len(text) or b"\t" not in sample or not aligns_with_tabs(text):
                raise
    return _table(single_tabs(text), single_tabs(sample), settings)


def _table(text: bytes, sample: bytes, settings: DataSettings) -> Table:
    dialect = find_dialect(sample, settings)
    rows = list(split_rows(sample, dialect))
    dialect = _with_named_rows(dialect, rows)
    if dialect.named_width and any(map(is_comment, rows)):
        rows = list(split_rows(sample, dialect))
    if sample.startswith((b"sep=", b'"sep=', b"```")):
        del rows[0]
    layout = find_layout(_with_commented_header(rows, dialect, settings), settings)
    headers = _headers(layout, may_name_rows=dialect.delimiter != "," or b'"' in sample)
    first_line = layout.body[0].line
    # There are fewer rows than bytes, so most files need no count.
    may_be_long = len(text) > min(limits.MAX_POINTS, limits.MAX_CELLS // len(headers))
    check_size(text.count(b"\n") - first_line + 1 if may_be_long else 0, len(headers))

    first = frame_of(layout.body, len(headers), dialect)
    frame = first
    if len(sample) < len(text):
        frame = _all_rows(text, Head(sample, dialect, first_line, headers, first), settings)
    converted = [first[cells.name] for cells in frame if cells.dtype == pl.Float64]
    marks = shown_marks(*converted) if converted else []
    comma_likely = dialect.delimiter == ";"

    def parsed(end: int) -> list[Column]:
        columns = [column_of(*named) for named in zip(headers, frame.head(end), strict=True)]
        return parse_columns(columns, settings, marks, comma_likely=comma_likely)

    columns, footer = without_footer(len(frame), lambda i: list(map(as_text, frame.row(i))), parsed)
    return Table(columns, layout.notes + footer, typed=True)


def _all_rows(text: bytes, head: Head, settings: DataSettings) -> pl.DataFrame:
    if (frame := read_in_bulk(text, head, settings)) is not None:
        return frame
    start = sum(map(len, islice(io.BytesIO(text), head.first_line - 1)))
    rows = split_rows(text[start:], head.dialect, head.first_line)
    return frame_of(rows, len(head.headers), head.dialect)


def _with_named_rows(dialect: Dialect, rows: Sequence[Row]) -> Dialect:
    """The dialect, told of rows that start with a name, so that "# 2 pencil" is no comment."""
    records = [row for row in rows if not is_comment(row)]
    later = records[len(records) // 2 :]
    if not later or dialect.delimiter == " " or any(is_number(r.cells[0].strip()) for r in later):
        return dialect
    header_line = 0 if any(map(is_number, records[0].cells)) else records[0].line
    return replace(dialect, named_width=usual_width(later), header_line=header_line)


def _sample(text: bytes, header_line: int) -> bytes:
    """Enough whole lines from the start to show the header and a good many rows of data."""
    end = size = lines = quotes = 0
    for number, line in enumerate(lines_of(text), 1):
        end += len(line)
        if number > header_line and not line.startswith(b"#") and line.strip(b",;\t\r\n "):
            size, lines, quotes = size + len(line), lines + 1, quotes + line.count(b'"')
        is_between_rows = quotes % 2 == 0 or size > 4 * _SAMPLE_BYTES
        is_enough = lines >= SAMPLE_LINES or (size >= _SAMPLE_BYTES and lines >= _FEWEST_LINES)
        if is_enough and is_between_rows:
            break
    return text[:end]


def _with_commented_header(rows: list[Row], dialect: Dialect, settings: DataSettings) -> list[Row]:
    """numpy and gnuplot put the header in the comment just above the numbers."""
    first = next((i for i, row in enumerate(rows) if not is_comment(row)), 0)
    chosen = [i for i, row in enumerate(rows) if row.line == settings.header_row]
    if settings.header_row is None and first and any(map(is_number, rows[first].cells)):
        chosen = [first - 1]
    for i in chosen:
        if is_comment(rows[i]):
            names = rows[i].cells[0].removeprefix(COMMENT).encode()
            for row in split_rows(names, dialect, rows[i].line):
                fits = len(row.cells) == len(rows[first].cells) and not any(
                    map(is_number, row.cells)
                )
                if fits or settings.header_row:
                    return [*rows[:i], row, *rows[i + 1 :]]
    return rows


def _headers(layout: Layout, may_name_rows: bool) -> Sequence[str | None]:
    """One for each column. A cell too many after a bare comma is likelier a decimal comma than a
    row name, so `may_name_rows` is false there."""
    width = usual_width(layout.body)
    if layout.header is None:
        return [None] * width
    names = layout.header.cells
    has_last = any(row.cells[-1].strip() for row in layout.body if len(row.cells) == width)
    if (
        width == len(names) + 1
        and has_last
        and may_name_rows
        and _starts_with_row_names(layout.body)
    ):
        return ["", *names]  # R's write.table gives the row names no header
    return names if has_last else names + [""] * (width - len(names))


def _starts_with_row_names(rows: Sequence[Row]) -> bool:
    firsts = [row.cells[0] for row in rows]
    are_labels = all(cell.isdigit() or not is_number(cell) for cell in firsts)
    has_second = any(cell for row in rows for cell in row.cells[1:2])  # or it is a doubled tab
    return are_labels and has_second and len(set(firsts)) == len(firsts)
