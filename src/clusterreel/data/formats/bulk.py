"""The fast way through a long text file whose first lines have been understood."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import polars as pl

from clusterreel.data.formats.cells import COMMENT, Dialect
from clusterreel.data.headers import may_name_rows
from clusterreel.data.notation import MISSING, missing_words
from clusterreel.data.parsing import as_floats, shown_marks
from clusterreel.data.settings import DataSettings

_ALIGNED = re.compile(rb"\t|  |^ | \r?$", re.MULTILINE)
_BARE = re.compile(" *[+-]?[1-9][0-9]{0,2}")
# Polars unpacks whatever starts as gzip, zlib or zstd does, and a header such as x^2 starts so.
_LOOKS_PACKED = (b"\x1f\x8b", b"x\x01", b"x^", b"x\x9c", b"x\xda", b"(\xb5/\xfd")


@dataclass(frozen=True)
class Head:
    """The first lines of a file, and what was made of them."""

    text: bytes
    dialect: Dialect
    first_line: int  # of the data
    headers: Sequence[str | None]
    rows: pl.DataFrame


def read_in_bulk(text: bytes, head: Head, settings: DataSettings) -> pl.DataFrame | None:
    """The data as polars reads it, or None if the file is not regular enough."""
    delimiter = head.dialect.delimiter
    if not delimiter.isascii() or f'{delimiter} "'.encode() in head.text:
        return None
    mark = _plain_mark(head, settings)
    # Told of a decimal comma, polars would still read the thousands in 1.234 as a fraction.
    if mark == "," and text.find(b".", len(head.text)) >= 0:
        mark = None
    if delimiter == " " and _ALIGNED.search(head.text):
        if b'"' in text:
            return None
        text = _single_spaced(text)
    lines_above = head.first_line - 1
    if text.startswith(_LOOKS_PACKED):
        text, lines_above = b"\n" + text, lines_above + 1
    comment = COMMENT if b"#" in text else None  # watching for one slows polars by half
    if comment and head.dialect.named_width and _has_row_like_comment(text, head.dialect):
        return None
    gaps = _plain_columns(head, mark, settings) if mark else {}
    for floats in [gaps, {}] if gaps else [gaps]:
        with suppress(pl.exceptions.PolarsError):
            frame = pl.read_csv(
                text,
                has_header=False,
                separator=delimiter,
                comment_prefix=comment,
                skip_lines=lines_above,
                schema={n: pl.Float64 if n in floats else pl.String for n in head.rows.columns},
                null_values=floats or None,
                decimal_comma=mark == ",",
            )
            if floats and _may_hide_thousands(frame, head, settings):
                continue
            if b'"' in text and _may_have_swallowed_rows(frame, delimiter):
                return None
            rows = _without_last_blank_lines(frame, text) if floats else _without_blank_rows(frame)
            # Between spaces, a row that falls short is an error, which the other reader reports.
            if rows is not None and not (delimiter == " " and rows.to_series(-1).has_nulls()):
                return rows
    return None


def _has_row_like_comment(text: bytes, dialect: Dialect) -> bool:
    comments = re.findall(b"\n" + COMMENT.encode() + b".*", text)
    return any(c.count(dialect.delimiter.encode()) == dialect.named_width - 1 for c in comments)


def _may_have_swallowed_rows(frame: pl.DataFrame, delimiter: str) -> bool:
    """Whether a cell of several lines has the separators of as many rows."""
    for cells in frame.select(pl.col(pl.String)):
        long = cells.filter(cells.str.contains("\n", literal=True))
        breaks, gaps = (long.str.count_matches(c, literal=True) for c in ("\n", delimiter))
        if (gaps >= breaks * (frame.width - 1)).any():
            return True
    return False


def _may_hide_thousands(frame: pl.DataFrame, head: Head, settings: DataSettings) -> bool:
    """Whether a column that began with numbers such as 987, and no clear fraction, has a 1.250."""
    for first, cells in zip(head.rows, frame, strict=True):
        if cells.dtype != pl.Float64 or settings.decimal:
            continue
        has_bare = any(map(_BARE.fullmatch, first.to_list()))
        if has_bare and not shown_marks(first) and (cells != cells.floor()).any():
            return True
    return False


def _plain_mark(head: Head, settings: DataSettings) -> str | None:
    """The one decimal mark of the first rows, if they leave no doubt."""
    marks = shown_marks(*head.rows)
    if settings.decimal or len(marks) == 1:
        return settings.decimal or marks[0]
    return None if marks or head.dialect.delimiter == ";" else "."


def _plain_columns(head: Head, mark: str, settings: DataSettings) -> dict[str, str]:
    """The columns that polars can convert as it reads, and the word for a gap in each."""
    missing = MISSING | missing_words(settings.missing)
    gaps = {}
    for cells, header in zip(head.rows, head.headers, strict=True):
        numbers = as_floats(cells.str.strip_chars_start(" "), mark)
        words = set(cells.filter(numbers.is_null())) - {""}
        is_plain = numbers.count() and len(words) < 2 and {w.lower() for w in words} <= missing
        may_be_label = may_name_rows(header) or cells.str.contains("^(0[0-9]|[0-9]{16,}$)").any()
        if is_plain and not may_be_label:
            gaps[cells.name] = words.pop() if words else "NA"
    return gaps


def _without_last_blank_lines(frame: pl.DataFrame, text: bytes) -> pl.DataFrame | None:
    """Converted, a row of NA looks like an empty row, though it must keep its place. So only the
    blank lines that end the file can go, and any other such row gives None."""
    end = text[-1000:]
    blank_lines = max(end[len(end.rstrip(b"\r\n")) :].count(b"\n") - 1, 0)
    frame = frame.head(len(frame) - blank_lines)
    if not all(cells.has_nulls() for cells in frame if cells.dtype == pl.Float64):
        return frame
    blank = (c.is_null() if c.dtype == pl.Float64 else _is_blank(c) for c in frame)
    return None if pl.select(pl.all_horizontal(blank).any()).item() else frame


def _without_blank_rows(frame: pl.DataFrame) -> pl.DataFrame:
    lead = frame.to_series()
    if not (blank := _is_blank(lead)).any():
        return frame
    if frame.width == 1:
        return frame.filter(~blank | lead.eq_missing(""))  # a quoted "" is a missing value
    return frame.filter(~pl.all_horizontal(map(_is_blank, frame)))


def _is_blank(cells: pl.Series) -> pl.Series:
    return ~cells.str.contains(r"\S").fill_null(False)


def _single_spaced(text: bytes) -> bytes:
    """The text with one space between cells, and none at either end of a line."""
    codes = np.frombuffer(text.replace(b"\t", b" ") + b"\n", np.uint8)
    repeated = codes == ord(" ")
    repeated[1:] &= (codes[:-1] == ord(" ")) | (codes[:-1] == ord("\n"))
    codes = codes[~repeated]
    trailing = (codes[:-1] == ord(" ")) & ((codes[1:] == ord("\n")) | (codes[1:] == ord("\r")))
    return bytes(codes[:-1][~trailing] if trailing.any() else codes[:-1])
