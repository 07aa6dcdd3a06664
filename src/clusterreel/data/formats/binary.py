"""Parquet and .npy files."""

import io
import math
from tokenize import TokenError

import numpy as np
import polars as pl
from numpy.lib import format as npy

from clusterreel.data.memory import table_of
from clusterreel.data.settings import DataSettings
from clusterreel.data.table import Table, check_size
from clusterreel.errors import InputError

_PANDAS_INDEX = "__index_level_0__"


def read_parquet(raw: bytes, settings: DataSettings) -> Table:
    try:
        scan = pl.scan_parquet(io.BytesIO(raw))
        check_size(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        frame = scan.collect()
    except pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError:
        raise _damaged("Parquet") from None
    if "rownames" not in frame.columns:
        frame = frame.rename({_PANDAS_INDEX: "rownames"}, strict=False)
    return table_of(frame, settings)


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
