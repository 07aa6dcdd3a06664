"""Which character separates the cells of a text file."""

import re
from collections.abc import Sequence
from contextlib import suppress

from clusterreel.data.formats.cells import Dialect, Row, is_comment, split_rows
from clusterreel.data.formats.layout import usual_width
from clusterreel.data.notation import MISSING, is_number, missing_words
from clusterreel.data.settings import DataSettings
from clusterreel.data.wording import quoted
from clusterreel.errors import InputError

ONE_COLUMN = "\x1f"  # a separator that no text file holds
_CANDIDATES = "\t;|, "  # the less likely a character is inside a cell, the earlier it comes
_NUMERAL = re.compile(r"\W*[0-9]")
_ENOUGH = 20


def find_dialect(sample: bytes, settings: DataSettings) -> Dialect:
    if settings.delimiter:
        return Dialect(settings.delimiter)
    if declared := re.match(rb'"?sep=([ -~\t])"?\r?\n', sample):  # a hint for Excel
        return Dialect(declared[1].decode())
    first = settings.header_row or 0
    tables: dict[str, list[Row]] = {}
    for delimiter in _CANDIDATES:
        if delimiter.encode() in sample:
            with suppress(InputError):  # a wrong separator can leave a quote open
                rows = split_rows(sample, Dialect(delimiter))
                tables[delimiter] = [r for r in rows if r.line >= first and not is_comment(r)]
    ranks = {delimiter: _rank(rows) for delimiter, rows in tables.items() if rows}
    best = max(ranks, key=ranks.__getitem__, default=ONE_COLUMN)
    if best == ONE_COLUMN or not ranks[best][0]:
        return Dialect(ONE_COLUMN)
    quoted_cells = f'"{best}'.encode() in sample or f'{best}"'.encode() in sample
    if best in ", " and not quoted_cells and _is_one_column(tables[best], best, settings):
        return Dialect(ONE_COLUMN)
    return Dialect(best)


def _rank(rows: Sequence[Row]) -> tuple[bool, ...]:
    """How well a separator explains the rows, with the weightiest sign first."""
    later = rows[len(rows) // 2 :]
    width = usual_width(later)
    usual = [row for row in later if len(row.cells) == width]
    cells = [cell.strip() for row in usual[:_ENOUGH] for cell in row.cells]
    numbers = sum(map(is_number, cells))
    above = rows[: len(rows) // 2]
    return (
        width > 1,
        numbers > 0,
        len(usual) >= 0.6 * len(later),
        any(len(row.cells) == width and not any(map(_NUMERAL.match, row.cells)) for row in above),
        not any(map(_holds_several_numbers, cells)),
        numbers + sum(cell.lower() in MISSING for cell in cells) == len(cells),
    )


def _holds_several_numbers(cell: str) -> bool:
    return not is_number(cell) and sum(map(is_number, re.split(r'[\t;| "]+', cell))) > 1


def _is_one_column(rows: Sequence[Row], delimiter: str, settings: DataSettings) -> bool:
    """Whether the commas of 1,5 or the spaces of 1 500 are inside the numbers of a lone column."""
    lines = [delimiter.join(row.cells).strip() for row in rows]
    start = next((i for i, line in enumerate(lines) if is_number(line)), len(lines))
    missing = MISSING | missing_words(settings.missing)
    values = [line for line in lines[start:] if line.lower() not in missing]
    if not values or start > len(lines) // 2 + 1 or sum(map(is_number, values)) < 0.7 * len(values):
        return False
    widths = {value.count(delimiter) + 1 for value in values if is_number(value)}
    header = lines[start - 1] if start and rows[start - 1].line + 1 == rows[start].line else ""
    if any(map(is_number, header.split(delimiter))):
        return False  # it is a row of data, and not one number
    if (
        header
        and widths == {header.count(delimiter) + 1}
        and (delimiter != "," or ", " not in header)
    ):
        return False
    is_one_name = header and delimiter not in header and not header.startswith(("#", "% "))
    if len(widths) > 1 or is_one_name or settings.decimal == ",":
        return True
    tails = [value.rpartition(delimiter)[2] for value in values]
    if any(re.match("0[0-9]", tail) for tail in tails):
        return True
    # Fractions are padded to one length or trimmed of zeros, never both.
    mixed = len(set(map(len, tails))) > 1 and any(tail.endswith("0") for tail in tails)
    if mixed or (settings.decimal == "." and delimiter == "," and set(map(len, tails)) != {3}):
        return False
    word = "," if delimiter == "," else "space"
    raise InputError(
        f"Line {rows[start].line} has {quoted(lines[start])}, which could be one number or several "
        f"columns. Give --delimiter {word} for columns, --decimal , for one number with a decimal "
        "comma, or --delimiter tab --decimal . for one in thousands."
    )
