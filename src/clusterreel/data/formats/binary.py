"""Parquet and .npy files."""

import io
import json
import math
from dataclasses import replace
from tokenize import TokenError

import numpy as np
import polars as pl
from numpy.lib import format as npy

from clusterreel.data.memory import table_of
from clusterreel.data.settings import DataSettings
from clusterreel.data.table import Table, check_size
from clusterreel.errors import InputError

_UNNAMED_INDEX = "__index_level_0__"


def read_parquet(raw: bytes, settings: DataSettings) -> Table:
    try:
        scan = pl.scan_parquet(io.BytesIO(raw))
        check_size(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        frame = scan.collect()
        metadata = pl.read_parquet_metadata(io.BytesIO(raw))
    except pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError:
        raise _damaged("Parquet") from None
    kinds = _pandas_kinds(metadata.get("pandas", "{}"))
    # An extension type, such as pandas' periods, is held as plain numbers or records.
    frame = frame.with_columns(c.ext.storage() for c in frame if c.dtype.is_extension())
    table = table_of(frame, settings)
    columns = [
        replace(
            column,
            header="rownames" if name == _UNNAMED_INDEX else name,
            kind=kinds.get(name, column.kind),
        )
        for name, column in zip(frame.columns, table.columns, strict=True)
    ]
    return replace(table, columns=columns)


def _pandas_kinds(description: str) -> dict[str, str]:
    """The columns that pandas stores as plain numbers, though they are not, by what they hold."""
    try:
        frame, kinds = json.loads(description), {}
        for column in frame.get("columns", ()):
            if column["pandas_type"] == "categorical":
                kinds[column["field_name"]] = "categories"
            elif column["numpy_type"].startswith("period"):
                kinds[column["field_name"]] = (
                    "periods"  # counted from 1970, so they cannot name the rows
                )
        stored = [name for name in frame.get("index_columns", ()) if isinstance(name, str)]
    except ValueError, LookupError, TypeError, AttributeError:
        raise _damaged("Parquet") from None
    return kinds | {name: "row_names" for name in stored if kinds.get(name) != "periods"}


def read_npy(raw: bytes, settings: DataSettings) -> Table:
    stream = io.BytesIO(raw)
    try:
        is_first_version = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, fortran, dtype = read_header(stream)
    except ValueError, SyntaxError, TokenError:
        raise _damaged(".npy") from None
    if dtype.hasobject:
        raise InputError("This .npy file holds a pickle, and reading one runs code. Save numbers.")
    check_size(math.prod(shape[:1]), math.prod(shape[1:]))
    try:
        cells = np.frombuffer(raw, dtype, math.prod(shape), stream.tell())
    except ValueError:
        raise _damaged(".npy") from None
    return table_of(cells.reshape(shape, order="F" if fortran else "C"), settings)


def _damaged(kind: str) -> InputError:
    return InputError(f"The {kind} file is damaged or cut short. Save it again.")
