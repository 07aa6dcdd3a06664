"""CSV, TSV and whitespace-separated text.

The first lines settle the dialect and the header. Polars then reads a long, regular file, and the
standard library reads the rest, since it is more lenient and its errors name a line.
"""

import io
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

import polars as pl

from clusterreel import limits
from clusterreel.data.choice import is_label_header
from clusterreel.data.formats.cells import COMMENT, Dialect, Row, frame_of, is_comment, split_rows
from clusterreel.data.formats.dialect import find_dialect
from clusterreel.data.formats.footer import without_footer
from clusterreel.data.formats.layout import Layout, find_layout, usual_width
from clusterreel.data.memory import column_of
from clusterreel.data.notation import MISSING, is_number
from clusterreel.data.parsing import has_plain_fractions, parse_columns
from clusterreel.data.settings import DataSettings
from clusterreel.data.table import Table, as_text, check_size

SAMPLE_BYTES = 1 << 15
_SAMPLE_LINES = 24


def read(text: bytes, settings: DataSettings) -> Table:
    sample = _sample(text, settings.header_row or 0)
    dialect = find_dialect(sample, settings)
    rows = list(split_rows(sample, dialect))
    if sample.startswith((b"sep=", b'"sep=', b"```")):
        del rows[0]
    layout = find_layout(_with_commented_header(rows, dialect, settings), settings)
    headers = _headers(layout)
    if len(text) > limits.MAX_POINTS or len(headers) > limits.MAX_COLUMNS:
        check_size(text.count(b"\n") - layout.body[0].line + 1, len(headers))

    first_line = layout.body[0].line
    frame = _quickly(text, dialect, layout, headers, settings) if len(sample) < len(text) else None
    if frame is None:
        start = sum(map(len, islice(io.BytesIO(text), first_line - 1)))
        frame = frame_of(split_rows(text[start:], dialect, first_line), len(headers))
    end, footer = without_footer(len(frame), lambda i: list(map(as_text, frame.row(i))))
    columns = [column_of(*named) for named in zip(headers, frame.head(end), strict=True)]
    parsed = parse_columns(columns, settings, comma_likely=dialect.delimiter == ";")
    return Table(parsed, layout.notes + footer)


def _sample(text: bytes, header_line: int) -> bytes:
    """Enough whole lines from the start to show the header and a good many rows of data."""
    end = size = lines = quotes = 0
    for number, line in enumerate(io.BytesIO(text), 1):
        end += len(line)
        if number > header_line and not line.startswith(b"#") and line.strip(b",;\t\r\n "):
            size, lines, quotes = size + len(line), lines + 1, quotes + line.count(b'"')
        is_between_rows = quotes % 2 == 0 or size > 4 * SAMPLE_BYTES
        if size >= SAMPLE_BYTES and lines >= _SAMPLE_LINES and is_between_rows:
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


def _headers(layout: Layout) -> Sequence[str | None]:
    width = usual_width(layout.body)
    if layout.header is None:
        return [None] * width
    names = layout.header.cells
    has_last = any(row.cells[-1].strip() for row in layout.body if len(row.cells) == width)
    if width == len(names) + 1 and has_last and _starts_with_row_names(layout.body):
        return ["", *names]  # R's write.table gives the row names no header
    return names if has_last else names + [""] * (width - len(names))


def _starts_with_row_names(rows: Sequence[Row]) -> bool:
    firsts = [row.cells[0] for row in rows]
    are_labels = all(cell.isdigit() or not is_number(cell) for cell in firsts)
    return are_labels and len(set(firsts)) == len(firsts)


def _quickly(
    text: bytes,
    dialect: Dialect,
    layout: Layout,
    headers: Sequence[str | None],
    settings: DataSettings,
) -> pl.DataFrame | None:
    """The data as polars reads it, or None if the file is not regular enough."""
    if not dialect.delimiter.isascii() or (dialect.delimiter == " " and _is_aligned(text)):
        return None
    sample = frame_of(layout.body, len(headers))
    as_typed: dict[str, type[pl.DataType]] = dict.fromkeys(sample.columns, pl.String)
    numeric, gaps = _plain_columns(sample, headers, dialect, settings)
    for floats in [numeric, []] if numeric else [numeric]:
        with suppress(pl.exceptions.PolarsError):
            frame = pl.read_csv(
                text,
                has_header=False,
                separator=dialect.delimiter,
                comment_prefix=COMMENT,
                skip_lines=layout.body[0].line - 1,
                schema=as_typed | dict.fromkeys(floats, pl.Float64),
                null_values={name: gaps[name] for name in floats if name in gaps} or None,
            )
            if floats and any(frame[name].null_count() for name in floats):
                # Here a row of NA cannot be told from an empty row, and only the first has a place.
                if frame.select(pl.all_horizontal(pl.all().is_null()).any()).item():
                    continue
            return frame if floats else _without_empty_rows(frame)
    return None


def _is_aligned(text: bytes) -> bool:
    return text.startswith(b" ") or any(run in text for run in (b"  ", b"\t", b"\n "))


def _plain_columns(
    sample: pl.DataFrame, headers: Sequence[str | None], dialect: Dialect, settings: DataSettings
) -> tuple[list[str], dict[str, str]]:
    """The columns that polars can convert as it reads, and the word for a gap in each."""
    if (
        settings.decimal == ","
        or settings.missing
        or not has_plain_fractions(sample, dialect.delimiter != ";")
    ):
        return [], {}
    numeric, gaps = [], {}
    for cells, header in zip(sample, headers, strict=True):
        others = cells.filter(cells.cast(pl.Float64, strict=False).is_null() & (cells != ""))
        words = others.unique().to_list()
        if len(others) < len(cells) / 2 and len(words) < 2 and not is_label_header(header):
            if not words or words[0].lower() in MISSING:
                numeric.append(cells.name)
                gaps[cells.name] = words[0] if words else "NA"
    return numeric, gaps


def _without_empty_rows(frame: pl.DataFrame) -> pl.DataFrame:
    if frame.width == 1:
        return frame.filter(pl.all().is_not_null() & ~pl.all().str.contains(r"^\s+$"))
    if frame.to_series().str.contains(r"\S").fill_null(False).all():
        return frame
    return frame.filter(pl.any_horizontal(pl.all().str.contains(r"\S")))
