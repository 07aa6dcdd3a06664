"""Tables from arrays, lists, records, and pandas and polars frames. None is ever written to."""

import datetime
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import polars as pl

from clusterreel.data.settings import DataSettings
from clusterreel.data.table import Column, Table, as_text, check_size, no_rows
from clusterreel.errors import InputError
lazy from clusterreel.data.parsing import parse_columns

_SPARSE_CELLS = 1_000_000  # more than this are not built only to be found empty
_NUMBERS = (int, float, Decimal, np.integer, np.floating)
_KINDS: dict[str, tuple[type, ...]] = {
    "flags": (bool, np.bool_),
    "dates": (datetime.date, datetime.time, datetime.timedelta),
    "lists": (list, tuple, dict, np.ndarray),
}


def table_of(source: Any, settings: DataSettings) -> Table:
    if _is(source, "polars", "LazyFrame"):
        source = source.collect()
    if _is(source, "pandas", "Series"):
        source = source.to_frame("value" if source.name is None else source.name)
    if _is(source, "polars", "Series"):
        source = source.to_frame(source.name or "value")
    if _is(source, "pandas", "DataFrame"):
        check_size(*source.shape)
        columns = [column_of(_header(name), cells) for name, cells in source.items()]
        return replace(parsed_table(columns, settings), index=_row_names(source.index))
    if _is(source, "polars", "DataFrame"):
        check_size(*source.shape)
        return parsed_table([column_of(cells.name, cells) for cells in source], settings)
    if isinstance(source, Mapping):
        return _of_columns(source, settings)
    if isinstance(source, Sequence) and not isinstance(source, bytes):
        return _of_rows(source, settings)
    if hasattr(source, "__array__"):
        return _of_array(np.asanyarray(source), settings)
    fix = "Call .toarray() on it." if hasattr(source, "toarray") else "Give one of those."
    kinds = "a file name, a built-in set, an array, a list or a data frame"
    raise InputError(f"The data must be {kinds}, not {type(source).__name__}. {fix}")


def frame_origin(source: Any, settings: DataSettings, rows: int) -> dict[str, Any]:
    """The fields of a `Dataset` that let its result go back beside the frame."""
    if any(_is(source, "pandas", kind) for kind in ("DataFrame", "Series")):
        index = getattr(source, "columns", []) if settings.samples == "columns" else source.index
        return {"library": "pandas", "index": index} if len(index) == rows else {}
    is_polars = any(_is(source, "polars", kind) for kind in ("DataFrame", "LazyFrame", "Series"))
    return {"library": "polars"} if is_polars else {}


def parsed_table(columns: list[Column], settings: DataSettings) -> Table:
    """A table of these columns, with any numbers that are held as text read as well."""
    table = Table(columns)
    if not any(_is(column.cells, "polars", "Series") for column in columns):
        return table
    return Table(parse_columns(columns, settings))


def column_of(header: str | None, cells: Any) -> Column:
    """A column from a series, a one-dimensional array or a list."""
    if _is(cells, "polars", "Series"):
        return _of_polars(header, cells)
    if _is(cells, "pandas", "Series"):
        if isinstance(cells.dtype, np.dtype) and cells.dtype.kind != "O":
            return column_of(header, cells.to_numpy())
        if cells.dtype.name.startswith("period"):
            return Column(header, cells.astype(str).tolist(), kind="dates")
        column = _of_objects(header, cells.astype(object).where(cells.notna(), None).tolist())
        return replace(column, kind="categories") if cells.dtype == "category" else column
    if not isinstance(cells, np.ndarray):
        return _of_objects(header, list(cells))
    if cells.dtype.kind == "c":
        raise InputError("The data has complex numbers. Give their two parts as two columns.")
    if cells.ndim > 1 or np.ma.isMaskedArray(cells) or cells.dtype.kind not in "fiubmM":
        return _of_objects(header, cells.tolist())
    if cells.dtype.kind in "mM":
        return Column(header, cells, kind="dates")
    return Column(header, cells, cells, "flags" if cells.dtype.kind == "b" else "")


def _of_polars(header: str | None, cells: Any) -> Column:
    if cells.dtype.is_numeric():
        numbers = cells if cells.dtype.is_float() else cells.cast(pl.Float64)
        # numpy asks for huge pages, so it joins the pieces of a long column sooner than polars.
        pieces = [piece.to_numpy() for piece in numbers.get_chunks()]
        joined = np.concatenate(pieces) if len(pieces) > 1 else numbers.to_numpy()
        return Column(header, cells.clone(), joined)
    if cells.dtype == pl.String:
        return Column(header, cells.clone())
    if cells.dtype in (pl.Categorical, pl.Enum):
        return Column(header, cells.cast(pl.String), kind="categories")
    if cells.dtype.is_temporal():
        return Column(header, cells.clone(), kind="dates")
    return _of_objects(header, cells.to_list())


def _of_objects(header: str | None, cells: list[Any]) -> Column:
    types = set(map(type, cells)) - {type(None)}
    for kind, members in _KINDS.items():
        if types and all(issubclass(found, members) for found in types):
            flags = np.array(cells, dtype=np.float64) if bool in members else None
            return Column(header, cells, flags, kind)
    numeric = {found for found in types if issubclass(found, _NUMBERS) and found is not bool}
    if numeric == types:
        return Column(header, cells, _floats(cells))
    known = (
        _floats([cell if type(cell) in numeric else None for cell in cells]) if numeric else None
    )
    return Column(header, pl.Series(list(map(as_text, cells)), dtype=pl.String), known)


def _floats(cells: list[Any]) -> NDArray[np.float64]:
    try:
        return np.array(cells, dtype=np.float64)
    except OverflowError:
        raise InputError("The data has a number too large to compute with. Rescale it.") from None


def _of_array(array: NDArray[Any], settings: DataSettings) -> Table:
    if array.ndim not in (1, 2):
        raise InputError(
            f"The data has shape {array.shape}. Give one row for each point: (n,) or (n, columns)."
        )
    if not array.size:
        raise no_rows()
    if array.dtype.names:
        return _of_columns({name: array.ravel()[name] for name in array.dtype.names}, settings)
    if array.ndim == 1 and array.dtype.kind == "O":
        return _of_rows(array.tolist(), settings)
    check_size(len(array), array.size // len(array))
    if np.ma.isMaskedArray(array) and array.dtype.kind in "fiu":
        array = np.ma.filled(array.astype(np.float64), np.nan)
    matrix = np.asarray(array).reshape(len(array), -1)
    if matrix.dtype.kind in "fiub":
        return Table([Column(None, cells, cells) for cells in matrix.T], matrix=matrix)
    return parsed_table([column_of(None, cells) for cells in matrix.T], settings)


def _of_rows(rows: Sequence[Any], settings: DataSettings) -> Table:
    if not rows:
        raise no_rows()
    check_size(len(rows), len(rows[0]) if _is_row(rows[0]) else 1)
    if isinstance(rows[0], Mapping):
        return _of_records(rows, settings)
    if not _is_row(rows[0]):
        return parsed_table([column_of(None, rows)], settings)
    width = len(rows[0])
    for number, row in enumerate(rows, 1):
        if not _is_row(row) or len(row) != width:
            raise InputError(
                f"Row {number:,} does not have {width:,} values as row 1 does. "
                "Make every row the same length."
            )
    headers: Sequence[str | None] = getattr(rows[0], "_fields", [None] * width)
    if all(isinstance(cell, str) and cell[:1].isalpha() for cell in rows[0]):
        headers, rows = rows[0], rows[1:]
    columns = [column_of(header, [row[i] for row in rows]) for i, header in enumerate(headers)]
    return parsed_table(columns, settings)


def _of_records(rows: Sequence[Any], settings: DataSettings) -> Table:
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            raise InputError(f"Row {number:,} has no field names, but row 1 has. Make them alike.")
    return parsed_table(list(_fields(rows, "")), settings)


def _fields(records: Sequence[Mapping[Any, Any]], prefix: str) -> Iterable[Column]:
    """A column for each key. The keys of a nested record are named `outer.inner`."""
    keys = dict.fromkeys(key for record in records for key in record)
    check_size(len(records), len(keys))
    size = len(records) * len(keys)
    if size > _SPARSE_CELLS and size > 100 * sum(map(len, records)):
        raise InputError(
            f"The {len(records):,} records have {len(keys):,} different keys and share hardly any. "
            "Give every record the same keys, with names as values."
        )
    for key in keys:
        cells = [record.get(key) for record in records]
        if set(map(type, cells)) - {type(None)} == {dict}:
            yield from _fields([cell or {} for cell in cells], f"{prefix}{key}.")
        else:
            yield column_of(f"{prefix}{key}", cells)


def _of_columns(columns: Mapping[Any, Any], settings: DataSettings) -> Table:
    lengths = {len(cells) if _is_row(cells) else -1 for cells in columns.values()}
    if len(lengths) != 1 or -1 in lengths:
        raise InputError("Each named column must be a list, and all must have the same length.")
    check_size(lengths.pop(), len(columns))
    return parsed_table([column_of(str(name), cells) for name, cells in columns.items()], settings)


def _row_names(index: Any) -> Column | None:
    if index.name is None and index.equals(sys.modules["pandas"].RangeIndex(len(index))):
        return None
    return Column(_header(index.name), index.to_numpy())


def _header(name: Any) -> str:
    return " ".join(map(as_text, name)).strip() if isinstance(name, tuple) else as_text(name)


def _is_row(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes | Mapping)


def _is(value: Any, library: str, name: str) -> bool:
    """An isinstance that imports nothing: no frame exists before its library is loaded."""
    return library in sys.modules and isinstance(value, getattr(sys.modules[library], name))
