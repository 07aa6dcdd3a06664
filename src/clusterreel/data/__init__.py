"""From a file, a built-in set or an array to a `Dataset`."""

from dataclasses import replace
from typing import Any

from clusterreel.data.dataset import Dataset, Needs
from clusterreel.data.settings import DataSettings
lazy from clusterreel.data.sources import dataset_of


def load(source: Any, needs: Needs | None = None, **options: Any) -> Dataset:
    """Read a file, "-" for standard input, a built-in set's name, an array, a list or a frame.

    The options are `weights` and the fields of `DataSettings`. A `Dataset` is checked against them
    and returned.
    """
    needs = needs or Needs()
    if (weights := options.pop("weights", None)) is not None:
        needs = replace(needs, weights=weights)
    return dataset_of(source, needs, DataSettings.of(options))
