"""From cells of text to numbers: decimal marks, thousands, units and stray words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from clusterreel.data.notation import (
    MISSING,
    OTHER_MARK,
    SPACERS,
    TWO_WAYS,
    UNIT,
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
    plain: pl.Series | None = None  # the numbers, if all are written the way programs write them
    mark: str | None = None
    unsure: int | None = None  # a row that reads both ways, when no cell settles the mark


def parse_columns(
    columns: Sequence[Column], settings: DataSettings, *, comma_likely: bool = False
) -> list[Column]:
    """Fill in the numbers of every column of text; cells that are numbers already stay as they are.

    `comma_likely` says that 1.234 cannot be taken for a fraction without evidence.
    """
    missing = list(MISSING | missing_words(settings.missing))
    spellings = {
        i: _spelling(column, missing)
        for i, column in enumerate(columns)
        if isinstance(column.cells, pl.Series) and column.cells.dtype == pl.String
    }
    marks = {spelling.mark for spelling in spellings.values() if spelling and spelling.mark}
    parsed = list(columns)
    for i, spelling in spellings.items():
        if spelling is None:
            parsed[i] = replace(columns[i], numbers=None, kind=columns[i].kind or "text")
        else:
            mark = settings.decimal or _mark(spelling, marks, comma_likely)
            parsed[i] = _parsed(columns[i], spelling, mark)
    return parsed


def has_plain_fractions(sample: pl.DataFrame, assumed: bool) -> bool:
    """Whether these rows of text show that the table's decimal mark is the point."""
    cells = pl.concat([column.rename("") for column in sample])
    points = _fits(cells, ".") & ~_fits(cells, ",")
    return (assumed or points.any()) and not (_fits(cells, ",") & cells.str.contains(",")).any()


def _spelling(column: Column, missing: list[str]) -> _Spelling | None:
    """None for a column of words."""
    cells: pl.Series = column.cells
    if column.numbers is not None:
        cells = _without(cells, pl.Series(column.numbers).is_not_nan())
    else:
        glance = _tidied(cells.gather_every(len(cells) // _GLANCE + 1), missing).drop_nulls()
        if len(glance) and not (_fits(glance, ".") | _fits(glance, ",")).any():
            return None
    plain = cells.cast(pl.Float64, strict=False)
    if plain.null_count() > cells.null_count():
        cells = _tidied(cells, missing)
        plain = cells.cast(pl.Float64, strict=False)
    is_plain = plain.null_count() == cells.null_count()
    marked = cells.filter(cells.str.contains_any([".", ","]))
    telling = marked.filter(~marked.str.contains(TWO_WAYS)).head(_GLANCE)
    votes = {mark: int(_fits(telling, mark).sum()) for mark in ".,"}
    spelling = _Spelling(cells, plain if is_plain else None)
    if any(votes.values()):
        return replace(spelling, mark=max(votes, key=votes.__getitem__))
    return replace(spelling, unsure=_first(cells.str.contains(TWO_WAYS)) if len(marked) else None)


def _tidied(cells: pl.Series, missing: list[str]) -> pl.Series:
    cells = cells.str.strip_chars().str.replace("−", "-", literal=True)
    cells = _without(cells, cells.str.to_lowercase().is_in(missing))
    units = cells.str.extract(f"^[+-]?({UNIT})|{UNIT}$", 0).str.strip_chars("+-")
    # Only a unit on every number can go: 5% beside 0.05, or $5 beside €5, is left to the user.
    if units.drop_nulls().n_unique() == 1:
        bare = units.is_null() & cells.str.contains("[1-9]")
        if not bare.any():
            return cells.str.replace(rf"\s*{UNIT}\s*", "")
    return cells


def _mark(spelling: _Spelling, table_marks: set[str], comma_likely: bool) -> str | None:
    """The column's decimal mark, or None when it truly reads both ways."""
    if spelling.unsure is None:
        return spelling.mark or "."
    if len(table_marks) == 1:
        return next(iter(table_marks))
    cells = spelling.cells
    seen = "," if "," in cells[spelling.unsure] else "."
    if seen == "." and not comma_likely and "," not in table_marks:
        return "."
    # Fractions are padded to one length or trimmed of zeros, so 12,500 beside 987 is no fraction.
    padded = cells.str.contains("[.,][0-9]{2}0$").any()
    return OTHER_MARK[seen] if padded and cells.str.contains("^[+-]?[1-9][0-9]*$").any() else None


def _parsed(column: Column, spelling: _Spelling, mark: str | None) -> Column:
    cells, values = spelling.cells, spelling.plain
    if values is None or mark == ",":
        values = _numbers(cells, mark or ".")
    stray = values.is_null() & cells.is_not_null()
    if column.numbers is not None:
        values = values.fill_null(pl.Series(column.numbers, nan_to_null=True))
    strays, found = int(stray.sum()), len(values) - values.null_count()
    doubt, kind = "", column.kind
    if (row := _first(stray)) is not None:
        doubt = _stray_doubt(column.cells[row].strip(), row, strays)
        if strays > found and not _fits(cells, OTHER_MARK[mark or "."]).sum() > found:
            kind = kind or "mostly text"
    elif mark is None and spelling.unsure is not None:
        doubt = (
            f"has {quoted(cells[spelling.unsure])} in data row {spelling.unsure + 1:,}, which "
            "could be a fraction or thousands. Give the decimal mark: --decimal . or --decimal ,"
        )
    return replace(column, numbers=values.to_numpy(), kind=kind, doubt=doubt)


def _numbers(cells: pl.Series, mark: str) -> pl.Series:
    gaps = [OTHER_MARK[mark], *SPACERS]
    if cells.str.contains_any(gaps).any():
        cells = _without(cells, ~_fits(cells, mark)).str.replace_many(gaps, [""])
    return cells.str.replace(mark, ".", literal=True).cast(pl.Float64, strict=False)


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
    return cells.set(unwanted.fill_null(False), None)


def _first(flags: pl.Series) -> int | None:
    rows = flags.arg_true()
    return int(rows[0]) if len(rows) else None
