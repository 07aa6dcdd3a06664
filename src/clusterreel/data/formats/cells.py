"""Splitting lines of text into cells, in any dialect, with errors that name the line."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple

import polars as pl

from clusterreel import limits
from clusterreel.data.notation import is_number
from clusterreel.data.table import check_size, line_too_long
from clusterreel.data.wording import counted
from clusterreel.errors import InputError

COMMENT = "# "  # with its space, since #1 may be a name and #N/A is a missing value
_BATCH = 20_000
_LONG_LINE = 1 << 16


class Row(NamedTuple):
    line: int  # where it starts, from 1
    cells: list[str]


@dataclass(frozen=True)
class Dialect:
    delimiter: str  # a space stands for any run of spaces and tabs
    quote: str = '"'
    escape: str | None = None
    named_width: int = 0  # the table's, if its rows start with a name, which may start with "# "
    header_line: int = 0  # above which such a line is still a comment


def lines_of(text: bytes) -> Iterator[bytes]:
    """Each line with its end. One that is too long or too wide is refused before it is split."""
    for line in iter(partial(io.BytesIO(text).readline, limits.MAX_LINE_BYTES + 1), b""):
        if len(line) > _LONG_LINE:
            _check_length(line)
        yield line


def split_rows(text: bytes, dialect: Dialect, first_line: int = 1) -> Iterator[Row]:
    """The rows that have anything in them. A comment is one cell."""
    padded = dialect.delimiter == " " or f"{dialect.delimiter} {dialect.quote}".encode() in text
    reader = partial(
        csv.reader,
        delimiter=dialect.delimiter,
        quotechar=dialect.quote,
        escapechar=dialect.escape,
        skipinitialspace=padded,
    )
    taken: list[str] = []  # the lines of the row being read

    def is_remark(content: str) -> bool:
        if not _is_remark(content):
            return False
        if line < dialect.header_line:
            return True
        cells = content.strip().split(dialect.delimiter)
        return len(cells) != dialect.named_width or not any(map(is_number, cells[1:]))

    def lines() -> Iterator[str]:
        for content in map(bytes.decode, lines_of(text)):
            if dialect.delimiter == " ":
                content = content.replace("\t", " ").strip() + "\n"
            taken.append(content)
            yield "" if len(taken) == 1 and is_remark(content) else content

    line = first_line
    try:
        for cells in reader(lines()):
            rows = _swallowed_rows(taken, dialect) if len(taken) > 1 else []
            if len(taken) > 1 and not rows:
                next(reader(taken, strict=True))  # read leniently, a quote need never close
            if rows:
                yield from (Row(line + i, row) for i, row in enumerate(rows) if row)
            elif is_remark(taken[0]):
                yield Row(line, [taken[0].strip()])
            # A lone "" is how a missing value is written in a table of one column.
            elif (cells == [""] and dialect.quote in taken[0]) or any(map(str.strip, cells)):
                yield Row(line, cells)
            line += len(taken)
            taken.clear()
    except csv.Error:
        raise InputError(
            f"Line {line:,} has a quote that is not closed, a stray line break or a huge cell. "
            "Correct that line."
        ) from None


def frame_of(rows: Iterable[Row], width: int, dialect: Dialect) -> pl.DataFrame:
    """A column of text for each of `width` cells. Short rows are padded and long ones refused."""
    schema = {str(i): pl.String for i in range(width)}
    records = (_fitted(row, width, dialect) for row in rows if not is_comment(row))
    frames = [pl.DataFrame(schema=schema)]
    while batch := list(islice(records, _BATCH)):
        frames.append(
            pl.DataFrame(dict(zip(schema, zip(*batch, strict=True), strict=True)), schema)
        )
    return pl.concat(frames)


def is_comment(row: Row) -> bool:
    return len(row.cells) == 1 and _is_remark(row.cells[0])


def _swallowed_rows(lines: list[str], dialect: Dialect) -> list[list[str]]:
    """The cells of each line, if what looks like one quoted cell is rows between two inch marks."""
    rows = [line.rstrip("\r\n").split(dialect.delimiter) if line.strip() else [] for line in lines]
    if dialect.delimiter == " ":
        rows = [line.split() for line in lines]
    filled = list(filter(None, rows))
    if len(set(map(len, filled))) > 1 or len(filled[0]) == 1:
        return []
    ends = zip(filled[0], filled[-1], strict=True)
    return rows if any(is_number(a.strip()) and is_number(b.strip()) for a, b in ends) else []


def _check_length(line: bytes) -> None:
    if len(line) > limits.MAX_LINE_BYTES:
        raise line_too_long()
    unquoted = re.sub(rb'"[^"]*"', b"", line)
    marks = (unquoted.count(mark) for mark in b"\t;|,")
    cells = 1 + next((count for count in marks if count > _LONG_LINE // 100), 0)
    check_size(1, cells if cells > 1 else len(unquoted.split()))


def _fitted(row: Row, width: int, dialect: Dialect) -> list[str]:
    cells = row.cells
    if len(cells) == width:
        return cells
    # Spaces leave no trace of an empty cell, so the later cells of a short row may have slid.
    may_have_slid = dialect.delimiter == " " and len(cells) < width and any(map(is_number, cells))
    if may_have_slid or any(map(str.strip, cells[width:])):
        raise InputError(
            f"Line {row.line:,} has {counted(len(cells), 'cell')}, but the table has {width:,}. "
            "Put quotes round a cell that holds the separator, write NA in an empty one, or check "
            "--delimiter and --header-row."
        )
    return cells[:width] + [""] * (width - len(cells))


def _is_remark(line: str) -> bool:
    return line.startswith(COMMENT) and not line.startswith("# of ")
