"""Centres in the data's own units."""

from collections.abc import Callable, Sequence

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.data import sphere
from clusterreel.data.components import product
from clusterreel.data.dataset import Dataset
from clusterreel.errors import OptionError


def in_own_units(centers: Floats, data: Dataset, mean_of: Callable[[Floats], Floats]) -> Floats:
    """Rows whose points are these centres, one for each cluster.

    What a point has lost, its length or its minor components, is taken from `mean_of`, which
    gives each cluster's mean of some columns.
    """
    preparation = data.preparation
    if data.metric == "haversine":
        places = sphere.places(centers, preparation.west)
        return places[:, ::-1].copy() if preparation.latitude else places
    if preparation.keeps_columns or not len(centers):
        return preparation.unscaled(centers if len(centers) else data.values[:0])
    scaled = preparation.scaled(data.values)
    if data.metric == "cosine":
        lengths = sphere.lengths(preparation.scores(scaled))[:, None]
        centers = np.nan_to_num(sphere.directions(centers)) * mean_of(lengths)
    if preparation.components:
        means = mean_of(scaled)
        shifts = centers - preparation.scores(means)
        centers = means + product(shifts, np.array(preparation.components))
    return preparation.unscaled(centers)


def given_points(centers: Sequence[Sequence[float]], data: Dataset) -> Floats:
    """The points of the centres that an `init` gives in the data's own units."""
    given, columns = np.array(centers, dtype=np.float64), len(data.columns)
    if given.shape[1] != columns:
        raise OptionError(
            "init",
            f"needs one number for each column ({columns}) in a centre, not {given.shape[1]}. "
            "Put commas between the numbers and semicolons between the centres.",
        )
    if np.isnan(points := data.to_points(given)).any():
        raise OptionError(
            "init",
            "has a centre that no row could have: a negative value to log, a latitude past a pole, "
            "or all zeros under cosine.",
        )
    return points
