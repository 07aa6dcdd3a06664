"""From cells of text to numbers: decimal marks, thousands, units and stray words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from clusterreel.data.notation import (
    MISSING,
    NARROW,
    NEGATIVE,
    OTHER_MARK,
    SPACERS,
    TWO_WAYS,
    UNIT,
    WIDE,
    WITH_WORD_UNIT,
    missing_words,
    number_pattern,
)
from clusterreel.data.settings import DataSettings
from clusterreel.data.table import Column
from clusterreel.data.wording import counted, quoted

_GLANCE = 500  # cells that are enough to tell a column of words


@dataclass(frozen=True)
class _Spelling:
    """What a column's own cells say about their decimal mark."""

    cells: pl.Series  # tidied, and null where missing
    plain: dict[str, pl.Series]  # the numbers under a mark, if all are bare digits with that mark
    mark: str | None = None
    unsure: int | None = None  # a row that reads both ways, when no cell settles the mark


def parse_columns(
    columns: Sequence[Column],
    settings: DataSettings,
    other_marks: Sequence[str] = (),
    *,
    comma_likely: bool = False,
) -> list[Column]:
    """Fill in the numbers of every column of text; cells that are numbers already stay as they are.

    `other_marks` are the decimal marks of columns that were converted as they were read.
    `comma_likely` says that 1.234 cannot be taken for a fraction without evidence.
    """
    missing = list(MISSING | missing_words(settings.missing))
    spellings = {
        i: _spelling(column, missing)
        for i, column in enumerate(columns)
        if isinstance(column.cells, pl.Series) and column.cells.dtype == pl.String
    }
    marks = {spelling.mark for spelling in spellings.values() if spelling and spelling.mark}
    marks.update(other_marks)
    parsed = list(columns)
    for i, spelling in spellings.items():
        if spelling is None:
            parsed[i] = replace(columns[i], numbers=None, kind=columns[i].kind or "text")
        else:
            mark = settings.decimal or _mark(spelling, marks, comma_likely)
            parsed[i] = _parsed(columns[i], spelling, mark)
    return parsed


def shown_marks(*columns: pl.Series) -> list[str]:
    """The decimal marks that some cell cannot be read without, the commoner first."""
    cells = pl.concat([column.rename("") for column in columns])
    telling = cells.filter(cells.str.contains_any([".", ","]) & ~cells.str.contains(TWO_WAYS))
    votes = {mark: int(_fits(telling, mark).sum()) for mark in ".,"}
    return sorted((mark for mark in votes if votes[mark]), key=lambda mark: -votes[mark])


def as_floats(cells: pl.Series, mark: str) -> pl.Series:
    """The cells that are bare digits with this mark; the rest are null."""
    if mark == ",":
        cells = _without(cells, cells.str.contains(".", literal=True))
        cells = cells.str.replace(",", ".", literal=True)
    return cells.cast(pl.Float64, strict=False)


def _spelling(column: Column, missing: list[str]) -> _Spelling | None:
    """None for a column of words."""
    cells: pl.Series = column.cells
    if column.numbers is not None:
        cells = _without(cells, pl.Series(column.numbers).is_not_nan())
    glance = _tidied(cells.gather_every(len(cells) // _GLANCE + 1), missing).drop_nulls()
    has_number = (_fits(glance, ".") | _fits(glance, ",")).any()
    if len(glance) and not has_number and column.numbers is None:
        return None
    marks = shown_marks(glance)
    likely = marks[0] if marks else "."
    numbers = as_floats(cells, likely)
    if numbers.null_count() > cells.null_count():
        cells = _tidied(cells, missing)
        numbers = as_floats(cells, likely)
    plain = {likely: numbers} if numbers.null_count() == cells.null_count() else {}
    if not marks and not cells.str.contains_any([".", ","]).any():
        return _Spelling(cells, plain)
    if marks := marks or shown_marks(cells):
        return _Spelling(cells, plain, marks[0])
    return _Spelling(cells, plain, unsure=_first(cells.str.contains(TWO_WAYS)))


def _tidied(cells: pl.Series, missing: list[str]) -> pl.Series:
    cells = cells.str.strip_chars()
    cells = _without_word_unit(_without(cells, cells.str.to_lowercase().is_in(missing)))
    if not cells.str.contains(f"{UNIT}|{NEGATIVE}|[{WIDE}]").any():
        return cells
    cells = cells.str.replace_many(list(WIDE), list(NARROW))
    units = cells.str.extract(UNIT, 0)
    # Only a unit on every number can go: 5% beside 0.05, or $5 beside €5, is left to the user.
    lacks_unit = units.is_null() & cells.str.contains("[1-9]")
    if units.drop_nulls().n_unique() == 1 and not lacks_unit.any():
        cells = cells.str.replace(rf"^([-+−–(]?){UNIT}\s*|\s*{UNIT}([-)]?)$", "${1}${2}")
    cells = cells.str.replace("([0-9][.,])--?$", "${1}00")  # a round price: 12,-
    return cells if _are_bands(cells) else cells.str.replace(NEGATIVE, "-${1}${2}${3}")


def _without_word_unit(cells: pl.Series) -> pl.Series:
    """5 mm is 5, if every cell has that unit."""
    filled = cells.drop_nulls()
    if filled.is_empty() or not re.match(WITH_WORD_UNIT, filled[0]):
        return cells
    units = filled.str.extract(WITH_WORD_UNIT, 2).str.strip_chars()
    return cells.str.extract(WITH_WORD_UNIT, 1) if units.n_unique() == 1 else cells


def _are_bands(cells: pl.Series) -> bool:
    """Whether 50- means 50 and over: it is whole, and no plain number is greater."""
    ends = cells.filter(cells.str.ends_with("-")).str.strip_suffix("-").cast(pl.Int64, strict=False)
    if ends.is_empty() or ends.has_nulls():
        return False
    plain = cells.filter(~cells.str.ends_with("-") & _fits(cells, "."))
    return bool((_numbers(plain, ".") <= ends.min()).all())


def _mark(spelling: _Spelling, table_marks: set[str], comma_likely: bool) -> str | None:
    """The column's decimal mark, or None when it truly reads both ways."""
    if spelling.unsure is None:
        return spelling.mark or "."
    cells = spelling.cells
    seen = "," if "," in cells[spelling.unsure] else "."
    # Fractions are padded to one length or trimmed of zeros, so 12,500 beside 987 is no fraction.
    padded = cells.str.contains("[.,][0-9]{2}0$").any()
    hundreds = cells.str.contains("^[+-]?[1-9][0-9]{2}$").any()
    if len(table_marks) == 1:
        mark = next(iter(table_marks))
        return None if mark == seen and padded and hundreds else mark
    if seen == "." and not comma_likely and "," not in table_marks and not hundreds:
        return "."
    return OTHER_MARK[seen] if padded and cells.str.contains("^[+-]?[1-9][0-9]*$").any() else None


def _parsed(column: Column, spelling: _Spelling, mark: str | None) -> Column:
    cells, values = spelling.cells, spelling.plain.get(mark or ".")
    if values is None:
        values = _numbers(cells, mark or ".")
    stray = values.is_null() & cells.is_not_null()
    if column.numbers is not None:
        values = values.fill_null(pl.Series(column.numbers, nan_to_null=True))
    strays, found = int(stray.sum()), len(values) - values.null_count()
    doubt, kind = "", column.kind
    if (row := _first(stray)) is not None:
        doubt = _stray_doubt(column.cells[row].strip(), row, strays)
        if strays > found and not _fits(cells, OTHER_MARK[mark or "."]).sum() > found:
            kind = kind or "mostly_text"
    elif mark is None and spelling.unsure is not None:
        doubt = (
            f"has {quoted(cells[spelling.unsure])} in data row {spelling.unsure + 1:,}, which "
            "could be a fraction or thousands. Give the decimal mark: --decimal . or --decimal ,"
        )
    return replace(column, numbers=values.to_numpy(), kind=kind, doubt=doubt)


def _numbers(cells: pl.Series, mark: str) -> pl.Series:
    gaps = [OTHER_MARK[mark], *SPACERS]
    return as_floats(_without(cells, ~_fits(cells, mark)).str.replace_many(gaps, [""]), mark)


def _stray_doubt(cell: str, row: int, count: int) -> str:
    others = f" (and {counted(count - 1, 'more such cell')})" if count > 1 else ""
    if _fits(pl.Series([cell]), ".").any() or _fits(pl.Series([cell]), ",").any():
        problem, fix = "has the other decimal mark", "Use one mark throughout, check --decimal"
    else:
        problem, fix = (
            "is not a number",
            f"Correct it, skip such rows with --missing={quoted(cell)}",
        )
    if row == 0:
        fix += ", give the header's line with --header-row"
    return (
        f"has {quoted(cell)} in data row {row + 1:,}{others}, which {problem}. "
        f"{fix}, or choose other --columns."
    )


def _fits(cells: pl.Series, mark: str) -> pl.Series:
    return cells.str.contains(number_pattern(mark))


def _without(cells: pl.Series, unwanted: pl.Series) -> pl.Series:
    return cells.set(unwanted.fill_null(False), None) if unwanted.any() else cells


def _first(flags: pl.Series) -> int | None:
    rows = flags.arg_true()
    return int(rows[0]) if len(rows) else None
