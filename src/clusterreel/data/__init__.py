"""From a file, a built-in set or an array to a `Dataset`."""

from typing import Any

import numpy as np

from clusterreel.data.dataset import Dataset, Needs
from clusterreel.data.settings import DataSettings


def load(source: Any, needs: Needs | None = None, **options: Any) -> Dataset:
    """Read `source` with the options of `DataSettings`."""
    settings = DataSettings.of(options)
    if isinstance(source, Dataset):
        return source
    values = np.ascontiguousarray(source, dtype=np.float64).reshape(len(source), -1)
    columns = tuple(f"column {i + 1}" for i in range(values.shape[1]))
    return Dataset(values, columns, standardized=settings.scale == "standard")
