"""From a file, a built-in set or an array to a `Dataset`."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from clusterreel.data.dataset import Dataset, Needs
from clusterreel.data.settings import DataSettings
from clusterreel.forks import in_new_process, is_inherited
lazy from clusterreel.data.sources import dataset_of


def load(source: Any, needs: Needs | None = None, **options: Any) -> Dataset:
    """Read a file, "-" for standard input, a built-in set's name, an array, a list or a frame.

    The options are `weights` and the fields of `DataSettings`. A `Dataset` is checked against them
    and returned.
    """
    needs = needs or Needs()
    if (weights := options.pop("weights", None)) is not None:
        needs = replace(needs, weights=weights)
    settings = DataSettings.of(options)
    is_numbers = isinstance(source, np.ndarray) and source.dtype.kind in "fiu"
    is_plain = (is_numbers or isinstance(source, Dataset)) and settings.truth is None
    is_plain &= settings.names is None and not needs.labels
    read = partial(dataset_of, source, needs, settings)
    # After a fork, polars would wait for ever on its parent's threads.
    return in_new_process(read) if is_inherited("polars") and not is_plain else read()
