"""From a file, a built-in set or an array to a `Dataset`."""

from typing import Any

import numpy as np

from clusterreel.data.builtin import SETS
from clusterreel.data.dataset import Dataset, Needs
from clusterreel.data.settings import DataSettings


def load(source: Any, needs: Needs | None = None, **options: Any) -> Dataset:
    """Read `source` with the options of `DataSettings`."""
    settings = DataSettings.of(options)
    if isinstance(source, Dataset):
        return source
    standardized = settings.scale == "standard"
    if isinstance(source, str):
        made = SETS[source]
        values, truth = made.sample(settings.n, settings.noise, settings.data_seed)
        names = () if truth is None else tuple(map(str, range(made.k)))
        return Dataset(
            values,
            made.columns,
            name=source,
            built_in=True,
            k=made.k,
            standardized=standardized,
            truth=truth,
            truth_names=names,
            settings=settings.changed(),
        )
    values = np.array(source, dtype=np.float64, order="C").reshape(len(source), -1)
    columns = tuple(f"column {i + 1}" for i in range(values.shape[1]))
    weights = None if not needs or needs.weights is None else np.array(needs.weights, dtype=float)
    truth = None if settings.truth is None else np.unique(settings.truth, return_inverse=True)[1]
    return Dataset(values, columns, standardized=standardized, weights=weights, truth=truth)
