"""Where the header and the data begin among the first rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from clusterreel.data.formats.cells import Row, is_comment
from clusterreel.data.notation import MISSING, is_number, missing_words
from clusterreel.data.settings import DataSettings
from clusterreel.data.table import no_rows
from clusterreel.errors import InputError, OptionError
from clusterreel.words import Phrase

_YEAR = re.compile(r"(1[89]|2[01])\d\d")
_FRACTION = re.compile(r"[.,]\d")
# In the top left cell these mark a header, whatever follows them.
_CORNERS = {"id", "name", "country", "country name", "region", "state", "city", "sample", "gene"}
_BELOW_LIMIT = re.compile(r"[<>≤≥].*|bdl|b?lo[dq]|bql|trace|tr", re.IGNORECASE)
_DASHES = re.compile(r"[(\[:]?[-–—=_]+[)\]:]?")
_DETAILS = 20  # lines above a header that may have numbers in them
_ENOUGH = 40  # rows from which to tell what each column holds


@dataclass(frozen=True)
class Layout:
    header: Row | None
    body: Sequence[Row]  # the sampled rows of data
    notes: tuple[Phrase, ...]


def find_layout(rows: Sequence[Row], settings: DataSettings) -> Layout:
    line = settings.header_row
    records = [row for row in rows if not is_comment(row)]
    if not records:
        raise no_rows()
    if line == 0:
        return Layout(None, records, ())
    shape = _Shape(records, MISSING | missing_words(settings.missing))
    if line is None:
        header, start = _find_header(records, shape)
    else:
        header = next((row for row in rows if row.line == line), None)
        if header is None:
            raise OptionError("header_row", f"is {line}, but there is nothing on that line.")
        start = sum(row.line <= line for row in records)
    notes = []
    if header is None:
        notes.append(Phrase("data.note.no_header"))
    elif (
        line is None and not any(map(shape.is_word, shape.numeric_cells(header))) and shape.numeric
    ):
        notes.append(Phrase("data.note.header_of_numbers", line=header.line))
    if line is None and (above := start - (header is not None)):
        notes.append(Phrase("data.note.above", count=above))
    has_units = header and start + 1 < len(records) and settings.samples != "columns"
    if has_units and shape.is_units(records[start]):
        notes.append(Phrase("data.note.units", line=records[start].line))
        start += 1
    if start == len(records):
        raise no_rows()
    return Layout(header, records[start:], tuple(notes))


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest number of cells; of two equally common, the larger."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width))


class _Shape:
    """What the data looks like, judged from the later rows, which are past any title."""

    def __init__(self, rows: Sequence[Row], missing: frozenset[str]) -> None:
        self.missing = missing
        later = rows[len(rows) // 2 :]
        self.later = later[:: len(later) // _ENOUGH + 1]
        self.width = usual_width(self.later)
        columns = [[_cell(row, i) for row in self.later] for i in range(self.width)]
        self.live = [i for i, cells in enumerate(columns) if any(cells)]
        self.numeric = [
            i
            for i, cells in enumerate(columns)
            if sum(map(is_number, cells)) >= max(sum(map(self.is_word, cells)), 1)
        ]

    def is_word(self, cell: str) -> bool:
        return cell.lower() not in self.missing and not is_number(cell)

    def numeric_cells(self, row: Row) -> list[str]:
        return [_cell(row, i) for i in self.numeric]

    def is_wide(self, row: Row) -> bool:
        """Whether the row reaches across the table, as a title does not."""
        filled = sum(bool(cell.strip()) for cell in row.cells)
        return 2 * filled > len(self.live) or (filled == len(self.live) - 1 and not _cell(row, 0))

    def is_data(self, row: Row) -> bool:
        cells = self.numeric_cells(row)
        numbers = sum(map(is_number, cells))
        # Of bands in a header, only the first starts with <.
        if cells and all(cell[:1] in ("<", "≤") and is_number(cell[1:]) for cell in cells):
            return True
        return numbers > 0 and numbers >= sum(map(self.is_word, cells))

    def is_units(self, row: Row) -> bool:
        cells = self.numeric_cells(row)
        words = list(filter(self.is_word, cells))
        below = {
            cell for other in self.later if other is not row for cell in self.numeric_cells(other)
        }
        if any(map(is_number, cells)) or any(map(_BELOW_LIMIT.fullmatch, words)):
            return False
        if self.is_named_like_data(row):
            return False
        bracketed = bool(words) and all(word[0] + word[-1] in ("()", "[]") for word in words)
        if bracketed or len(words) > 1:
            return not below.issuperset(words)  # words that come again are values
        # A dash says that a column has no unit, unless the row has a name or dashes are gaps.
        dashes = list(filter(_DASHES.fullmatch, cells))
        others = (_cell(row, i) for i in self.live if i not in self.numeric)
        is_nameless = all(not cell or _DASHES.fullmatch(cell) for cell in others)
        return bool(dashes) and len(self.live) > 1 and is_nameless and below.isdisjoint(dashes)

    def is_named_like_data(self, row: Row) -> bool:
        """Whether its first cell is a name such as the rows below have, but for its digits."""
        name, *below = (re.sub(r"\d+", "0", _cell(r, 0)) for r in (row, *self.later))
        return bool(name) and 0 not in self.numeric and below.count(name) > (row in self.later)

    def names_given(self, row: Row) -> int:
        return len({_cell(row, i) for i in self.live} - {""})

    def is_header_of_numbers(self, row: Row) -> bool:
        """Years, wavelengths, or the 0, 1, 2 that pandas writes, above numbers of another kind."""
        others = [other for other in self.later if other is not row]
        below = [cell for other in others for cell in self.numeric_cells(other) if is_number(cell)]
        cells = list(filter(is_number, self.numeric_cells(row)))
        corner = _cell(row, 0).lower()
        if corner in _CORNERS and all(_cell(other, 0).lower() != corner for other in others):
            return True
        if not (below and cells) or not all(re.fullmatch("[0-9]{1,9}", cell) for cell in cells):
            return False
        steps = {int(b) - int(a) for a, b in pairwise(cells)}
        fractions = sum(bool(_FRACTION.search(cell)) for cell in below) / len(below)
        if all(map(_YEAR.fullmatch, cells)):
            if 4 * sum(bool(_YEAR.fullmatch(cell)) for cell in below) >= len(below):
                return False
            if steps:
                return min(steps) > 0 or max(steps) < 0
            return self.is_word(corner) and fractions > 0.5
        if cells[0] in ("0", "1") and steps <= {1}:
            if not corner and all(_cell(other, 0) for other in others):
                return True
            if cells[0] == "0" and fractions == 1 and len(below) > max(2 * len(cells), 4):
                if len(row.cells) == 1:
                    raise InputError(
                        f"Line {row.line} has only '0', which could be the header or data. "
                        f"Give --header-row {row.line} or --header-row 0."
                    )
                return len(cells) > 1
        return len(cells) > 3 and len(steps) == 1 and steps != {0} and fractions > 0.5


def _find_header(rows: Sequence[Row], shape: _Shape) -> tuple[Row | None, int]:
    """The header, if there is one, and the index of the row after it."""
    first = _first_data(rows, shape)
    if first is None or _heads_a_matrix(rows[0], rows[1:7]):
        return rows[0], 1
    above = [
        i
        for i in range(first)
        if shape.is_wide(rows[i]) and any(map(shape.is_word, shape.numeric_cells(rows[i])))
    ]
    # Details of an export stand apart from the table; group names and units touch it.
    block = above[-1:]
    for i in reversed(above[:-1]):
        if rows[i].line + 1 == rows[block[0]].line:
            block.insert(0, i)
    best = max(block, key=lambda i: _as_header(rows[i], shape), default=None)
    stands_apart = best is None or rows[block[-1]].line + 1 < rows[first].line
    outranks = best is not None and shape.names_given(rows[first]) > shape.names_given(rows[best])
    if (stands_apart or outranks) and shape.is_header_of_numbers(rows[first]):
        return rows[first], first + 1
    if best is not None:
        return rows[best], best + 1
    while first and len(rows[first - 1].cells) == shape.width and shape.is_wide(rows[first - 1]):
        first -= 1  # rows whose numbers are all missing
    return None, first


def _heads_a_matrix(top: Row, below: Sequence[Row]) -> bool:
    """Whether the row names the rows below it, in numbers perhaps, over a diagonal of zeros."""
    if len(below) < 3:
        return False
    names, shift = [cell.strip() for cell in top.cells], 1
    if len(names) == len(below[0].cells) and not is_number(names[0]):
        del names[0]
    if len(names) == len(below[0].cells):  # pandas without its index
        is_named, shift = names == list(map(str, range(len(names)))), 0
    else:
        is_named = names[: len(below)] == [_cell(row, 0) for row in below]
    diagonal = (_cell(row, i + shift) for i, row in enumerate(below))
    return is_named and all(re.fullmatch(r"0([.,]0*)?", cell) for cell in diagonal)


def _first_data(rows: Sequence[Row], shape: _Shape) -> int | None:
    """The first row of data, passing over details such as "Rows, 344" above the header."""
    found = list(islice((i for i, row in enumerate(rows) if shape.is_data(row)), _DETAILS))
    if not found:
        return None
    for i in range(found[0] + 1, found[-1]):
        before = [rows[j] for j in found if j < i]
        if not all(len(row.cells) == 1 or shape.is_word(_cell(row, 0)) for row in before):
            break
        stand_apart = rows[i - 1].line + 1 < rows[i].line and len(shape.live) > 1
        are_details = (stand_apart and len(before) <= 3) or not any(map(shape.is_wide, before))
        is_header = shape.is_wide(rows[i]) and all(map(shape.is_word, shape.numeric_cells(rows[i])))
        if are_details and is_header:
            return next(j for j in found if j > i)
    return found[0]


def _as_header(row: Row, shape: _Shape) -> tuple[bool, int, bool]:
    """A rank among touching rows of words: the most names wins, and then the highest row."""
    text = _cell(row, shape.live[0])
    is_title = len(shape.live) == 1 and (":" in text or len(text.split()) > 2)
    is_detail = text.endswith(":") or (text.startswith("#") and len(text) > 1)
    return not is_detail, shape.names_given(row), not is_title


def _cell(row: Row, position: int) -> str:
    return row.cells[position].strip() if position < len(row.cells) else ""
