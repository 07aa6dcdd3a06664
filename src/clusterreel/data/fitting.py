"""Fitting a `Preparation` to the used rows, and refusing what cannot be done to them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.data.components import principal_components
from clusterreel.data.preparation import Preparation
from clusterreel.data.settings import Scale
from clusterreel.data.wording import counted, quoted
from clusterreel.errors import OptionError

MAX_PCA_SIDE = 4000  # the lesser of rows and columns, whose cube is the cost


def fitted(
    begun: Preparation, values: Floats, columns: Sequence[str], pca: int | None = None
) -> Preparation:
    """Complete a preparation that says only what to log, how to scale, and the metric."""
    for column in begun.logged:
        if values[:, column].min() < 0:
            raise OptionError(
                "log",
                f"needs values of 0 or more, but {quoted(columns[column])} goes down to "
                f"{quoted(f'{values[:, column].min():g}')}. Name the other columns only.",
            )
    preparation = begun
    if begun.scale != "none":
        middles, spreads = _scaling(begun.scaled(values), begun.scale)
        preparation = replace(begun, middles=_plain(middles), spreads=_plain(spreads))
    if pca is None:
        return preparation
    _check_pca(pca, *values.shape)
    means, basis, shares = principal_components(preparation.scaled(values), pca, digits=11)
    components = tuple(map(_plain, basis.T))
    return replace(preparation, means=_plain(means), components=components, shares=_plain(shares))


def _scaling(values: Floats, scale: Scale) -> tuple[Floats, Floats]:
    # Measured from the first row, so that a constant column's deviation is exactly zero.
    shifted = values - values[0]
    deviations = shifted.std(axis=0)
    deviations[deviations == 0] = 1.0
    if scale == "standard":
        return values[0] + shifted.mean(axis=0), deviations
    lower, medians, upper = np.quantile(values, [0.25, 0.5, 0.75], axis=0)
    # A column that is mostly one value has no such range, and must still lose its unit.
    return medians, np.where(upper - lower > 1e-50 * deviations, upper - lower, deviations)


def _check_pca(count: int, rows: int, columns: int) -> None:
    if count > min(rows, columns):
        limit = counted(columns, "column") if columns <= rows else counted(rows, "row")
        raise OptionError("pca", f"is {count:,}, but the data has only {limit}.")
    if min(rows, columns) > MAX_PCA_SIDE:
        raise OptionError(
            "pca",
            f"takes at most {MAX_PCA_SIDE:,} rows or at most {MAX_PCA_SIDE:,} columns, but the "
            f"data has {rows:,} by {columns:,}. Keep fewer of either.",
        )


def _plain(numbers: Floats) -> tuple[float, ...]:
    return tuple(numbers.tolist())
