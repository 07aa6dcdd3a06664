"""What a page that may be published can say of a few rows, without giving their cells away."""

from enum import IntEnum

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.data.dataset import Dataset

FEWEST_PRIVATE = 5  # rows behind any statistic under --private


class Statistic(IntEnum):
    """Each stands for the fewest rows that it may be taken from."""

    MEAN = 2
    SPREAD = 3  # a mean and a spread give both values of a pair
    QUANTILES = 5  # as in a box plot, whose five would give every value of fewer rows


def may_quote(data: Dataset) -> bool:
    """Whether single cells may be shown: they are made up, or the user has asked for names."""
    return data.built_in or data.names is not None


def may_show(statistic: Statistic, rows: int, data: Dataset) -> bool:
    return bool(rows >= statistic) or may_quote(data)


def rounded(centers: Floats, spreads: Floats) -> tuple[Floats, Floats]:
    """Spreads to two digits, and centres to between a fiftieth and a fifth of their spread.

    Exact means of two nights that differ by one row would give that row away.
    """
    centers, spreads = centers.copy(), spreads.copy()
    for cell in zip(*np.nonzero(spreads > 0), strict=True):
        spreads[cell] = float(f"{spreads[cell]:.2g}")
        exponent = int(f"{spreads[cell] / 5:e}".partition("e")[2])
        centers[cell] = round(float(centers[cell]), -exponent) + 0.0  # never -0
    return centers, spreads
