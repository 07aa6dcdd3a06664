"""Splitting lines of text into cells, in any dialect, with errors that name the line."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import NamedTuple

import polars as pl

from clusterreel.errors import InputError

COMMENT = "# "  # with its space, since #1 may be a name and #N/A is a missing value
_BATCH = 20_000


class Row(NamedTuple):
    line: int  # where it starts, from 1
    cells: list[str]


@dataclass(frozen=True)
class Dialect:
    delimiter: str  # a space stands for any run of spaces and tabs
    quote: str = '"'
    escape: str | None = None


def split_rows(text: bytes, dialect: Dialect, first_line: int = 1) -> Iterator[Row]:
    """The rows that have anything in them. A comment is one cell."""
    comments: list[Row] = []
    line = first_line

    def lines() -> Iterator[str]:
        nonlocal line
        for number, content in enumerate(map(bytes.decode, io.BytesIO(text)), first_line):
            if number == line and content.startswith(COMMENT):
                comments.append(Row(number, [content.strip()]))
                content = ""
            yield content.replace("\t", " ").strip() + "\n" if dialect.delimiter == " " else content

    reader = csv.reader(
        lines(),
        delimiter=dialect.delimiter,
        quotechar=dialect.quote,
        escapechar=dialect.escape,
        skipinitialspace=dialect.delimiter == " " or _has_padded_quotes(text, dialect),
    )
    try:
        for cells in reader:
            if comments:
                yield comments.pop()
            # A lone "" is how a missing value is written in a table of one column.
            elif cells == [""] or any(map(str.strip, cells)):
                _check_quotes(cells, line, first_line + reader.line_num - 1, dialect)
                yield Row(line, cells)
            line = first_line + reader.line_num
    except csv.Error:
        raise _open_quote(line) from None


def frame_of(rows: Iterable[Row], width: int) -> pl.DataFrame:
    """A column of text for each of `width` cells. Short rows are padded and long ones refused."""
    schema = {str(i): pl.String for i in range(width)}
    records = (_fitted(row, width) for row in rows if not is_comment(row))
    frames = [pl.DataFrame(schema=schema)]
    while batch := list(islice(records, _BATCH)):
        columns = list(zip_longest(*batch))
        columns += [(None,) * len(batch)] * (width - len(columns))
        frames.append(pl.DataFrame(dict(zip(schema, columns, strict=True)), schema=schema))
    return pl.concat(frames)


def is_comment(row: Row) -> bool:
    return len(row.cells) == 1 and row.cells[0].startswith(COMMENT)


def _fitted(row: Row, width: int) -> list[str]:
    if len(row.cells) > width and any(map(str.strip, row.cells[width:])):
        raise InputError(
            f"Line {row.line:,} has {len(row.cells):,} cells, but the table has {width:,}. Put "
            "quotes round a cell that holds the separator, or check --delimiter and --header-row."
        )
    return row.cells[:width]


def _has_padded_quotes(text: bytes, dialect: Dialect) -> bool:
    return f"{dialect.delimiter} {dialect.quote}".encode() in text or dialect.escape is not None


def _check_quotes(cells: list[str], first: int, last: int, dialect: Dialect) -> None:
    """A quote that is never closed swallows the rows after it, and they must not vanish."""
    if last > first:
        separators = max(len(cells) - 1, 1)
        for cell in cells:
            _, *later = cell.splitlines() or [""]
            swallowed = [part.count(dialect.delimiter) >= separators for part in later]
            looks_like_rows = swallowed and all(swallowed) and len(later) > 1
            if (looks_like_rows and dialect.delimiter != " ") or (len(cells) == 1 and later):
                raise _open_quote(first)


def _open_quote(line: int) -> InputError:
    return InputError(f"A quote opened on line {line:,} is not closed. Close or remove it.")
