"""A result's columns as a data frame."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd
lazy import polars as pl

from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset


def frame_of(
    data: Dataset, labellings: Mapping[str, Ints], named: NDArray[Any], silhouettes: Floats
) -> Any:
    """The arrays are of the used rows. A skipped row has a missing value in every column."""
    columns = {name: _of_input_rows(data, labels, np.nan) for name, labels in labellings.items()}
    columns["cluster_name"] = _of_input_rows(data, named, None)
    columns["silhouette"] = _of_input_rows(data, silhouettes, np.nan)
    # A frame's own rows need no id, which would be in the way of joining the two.
    if (
        data.ids is not None
        and not data.library
        and (name := data.id_column or "id") not in columns
    ):
        columns = {name: np.array(list(data.ids), dtype=object)} | columns
    if data.library != "polars" and find_spec("pandas"):
        return pd.DataFrame(columns, index=data.index).astype(dict.fromkeys(labellings, "Int64"))
    series = [
        pl.Series(name, cells.tolist(), pl.String)
        if cells.dtype == object
        else pl.Series(name, cells, nan_to_null=True)
        for name, cells in columns.items()
    ]
    return pl.DataFrame(series).cast(dict.fromkeys(labellings, pl.Int64))


def _of_input_rows(data: Dataset, cells: NDArray[Any], missing: float | None) -> NDArray[Any]:
    filled = np.full(data.n + data.skipped, missing)
    filled[data.rows] = cells
    return filled
