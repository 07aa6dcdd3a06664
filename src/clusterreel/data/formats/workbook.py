"""Spreadsheets: xlsx, and also xls, xlsb and ods."""

import io
import re
import zipfile
import zlib
from contextlib import suppress
from typing import Any

lazy from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from clusterreel import limits
from clusterreel.data.formats.cells import Row
from clusterreel.data.formats.footer import without_footer
from clusterreel.data.formats.layout import find_layout
from clusterreel.data.memory import column_of, parsed_table
from clusterreel.data.settings import DataSettings
from clusterreel.data.table import Column, Table, as_text, check_size
from clusterreel.data.wording import listed, quoted
from clusterreel.errors import InputError, OptionError, suggestion
from clusterreel.words import Phrase

_SAMPLE_ROWS = 200
_CORNER = re.compile(rb'<dimension ref="[A-Z]+[0-9]+:([A-Z]{1,3})([0-9]{1,9})"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,9})"[^<>]*+(?<!/)>(?!</c>|<v ?/></c>)')
_SPARE_CELLS = 20_000_000  # empty ones that the library can hold in a moment


def read(raw: bytes, settings: DataSettings) -> Table:
    if raw.startswith(b"PK"):
        _check_extent(raw)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        if settings.sheet is None:
            shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
            name = _only_table(book, shown, settings)
        else:
            name = _named(str(settings.sheet), [sheet.name for sheet in sheets])
        table = _table(book, name, settings)
    except CalamineError:
        raise _unreadable() from None
    return table.noting(Phrase("data.note.sheet", name=quoted(name))) if len(sheets) > 1 else table


def _check_extent(raw: bytes) -> None:
    """The library holds the whole rectangle of a sheet, so its size is checked beforehand."""
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.MAX_FILE_BYTES:
                raise InputError("The workbook unpacks to more than the limit. Save it as CSV.")
            for part in archive.infolist():
                if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part.filename):
                    _check_sheet(archive, part)
    except InputError:
        raise
    except zipfile.BadZipFile, zlib.error, ValueError, EOFError, OSError, RuntimeError:
        raise _unreadable() from None


def _check_sheet(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
    with archive.open(part) as stream:
        corner = _CORNER.search(stream.read(4096))
    most = min(_SPARE_CELLS + part.file_size, limits.MAX_CELLS)
    if corner and _column_number(corner[1]) * int(corner[2]) <= most:
        return
    # The declared corner counts cells that are only formatted, which the library passes over.
    cells = _FILLED_CELL.findall(archive.read(part))
    right = max(cells, key=lambda cell: (len(cell[0]), cell[0]), default=(b"A", b"1"))
    bottom = cells[-1] if cells else right
    if (size := _column_number(right[0]) * int(bottom[1])) > most:
        far = " and ".join(dict.fromkeys(b"".join(cell).decode() for cell in (right, bottom)))
        raise InputError(
            f"A sheet reaches to {far}, which makes {size:,} cells and is past the limit. "
            "Clear the cells that lie outside the table, or save the table as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**i for i, code in enumerate(reversed(letters)))


def _unreadable() -> InputError:
    return InputError(
        "Cannot read the file as a workbook: it is damaged, locked with a password, or another "
        "kind of archive. Unpack it, or save it again as xlsx or CSV."
    )


def _named(wanted: str, names: list[str]) -> str:
    for name in names:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    if re.fullmatch("[0-9]{1,9}", wanted) and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise OptionError(
        "sheet",
        f"names {quoted(wanted)}, which is not a sheet.{suggestion(wanted, names)} "
        f"The sheets are {listed(names, 20)}.",
    )


def _only_table(book: Any, names: list[str], settings: DataSettings) -> str:
    """The one sheet that has rows of numbers. Sheets of notes do not count."""
    if not names:
        raise InputError("The workbook has no visible sheet of cells. Name one with --sheet.")
    tables = []
    for name in names if len(names) > 1 else ():
        with suppress(InputError):
            table = _table(book, name, settings)
            if table.rows > 1 and any(not (c.kind or c.empty) for c in table.columns):
                tables.append(name)
    if len(tables) > 1:
        raise OptionError("sheet", f"is needed: the workbook has tables in {listed(tables, 20)}.")
    return (tables or names)[0]


def _table(book: Any, name: str, settings: DataSettings) -> Table:
    rows = _filled_rows(book.get_sheet_by_name(name, load_merged_cells=False))
    sample = rows[: _SAMPLE_ROWS + (settings.header_row or 0)]
    layout = find_layout([Row(line, list(map(as_text, cells))) for line, cells in sample], settings)
    body = [cells for line, cells in rows if line >= layout.body[0].line]
    check_size(len(body), len(body[0]))
    headers = layout.header.cells if layout.header else [None] * len(body[0])

    def parsed(end: int) -> list[Column]:
        columns = [
            column_of(header, [cell if _is_filled(cell) else None for cell in cells])
            for header, cells in zip(headers, zip(*body[:end], strict=True), strict=True)
        ]
        return list(parsed_table(columns, settings).columns)

    columns, footer = without_footer(len(body), lambda i: list(map(as_text, body[i])), parsed)
    columns = [column for column in columns if column.header or not column.empty]
    return Table(columns, layout.notes + footer, typed=True)


def _filled_rows(sheet: Any) -> list[Row]:
    """The rows that have anything in them, cut off after the last column that has."""
    rows = [
        Row(line, cells)
        for line, cells in enumerate(
            sheet.to_python(skip_empty_area=False, preserve_errors=True), 1
        )
        if cells.count("") < len(cells) and any(map(_is_filled, cells))
    ]
    width = 0
    for _, cells in rows:
        if cells[width:].count("") < len(cells) - width:
            width = max(
                (i for i, c in enumerate(cells, 1) if i <= width or _is_filled(c)), default=0
            )
    for _, cells in rows:
        del cells[width:]
        if CellError in map(type, cells):  # read as empty, a row of them would lose its place
            cells[:] = ["#N/A" if isinstance(cell, CellError) else cell for cell in cells]
    return rows


def _is_filled(cell: Any) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())
