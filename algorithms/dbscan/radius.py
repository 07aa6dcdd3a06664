"""Choosing DBSCAN's two numbers from the data."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.numerics.distances import Space
from clusterreel.algorithms.numerics.rounding import rounding_step
from clusterreel.arrays import Floats
lazy from clusterreel.algorithms.dbscan.lasting import lasting_radius

_CURVE_POINTS = 2_000  # the k-distance curve is measured at this many points at most
_FEWEST_CURVE_POINTS = 500
_CURVE_WORK = 2 * 10**9  # and in large, wide data at as few as read this many values
_SMALLEST = 1e-150  # a shorter distance has no square
_CLEARANCE = 1 + 1e-9  # on a grid, distances are equal but for rounding, and eps must clear them


class Radius(NamedTuple):
    eps: float
    suggested: float  # by the k-distance curve
    widened: bool  # whether that reaches across a rounded column's step
    from_tree: bool  # whether eps keeps apart lasting clusters that the suggestion would not


def curve_points(space: Space) -> int:
    affordable = max(_FEWEST_CURVE_POINTS, _CURVE_WORK // space.values.size)
    is_wide = not space.is_matrix and space.values.shape[1] > 100
    return min(len(space), _CURVE_POINTS, affordable if is_wide else _CURVE_POINTS)


def choose_radius(space: Space, given: float | None, k: int, k_distances: Floats) -> Radius:
    step = rounding_step(space.values) if space.metric == "euclidean" else 0.0
    step = step if step > _SMALLEST else 0.0
    suggested, widened = suggested_eps(k_distances, step)
    if given is not None:
        return Radius(given, suggested, widened, False)
    floor = max(step * _CLEARANCE, _float_noise(space))
    if (lasting := lasting_radius(space, k, k_distances, suggested, floor)) is None:
        return Radius(suggested, suggested, widened, False)
    # Rounded down, so as not to join what it keeps apart. Wide data needs more digits for that.
    rounded = (_rounded(lasting, digits, ROUND_FLOOR) for digits in range(3, 18))
    eps = next(eps for eps in rounded if eps >= max(0.998 * lasting, floor))
    return Radius(eps, suggested, widened, eps != suggested)


def _float_noise(space: Space) -> float:
    """A distance that is only the last few bits of typical values."""
    sample = np.abs(space.values[:: max(1, len(space) // _FEWEST_CURVE_POINTS)])
    typical = np.median(sample) if space.is_matrix else math.hypot(*np.median(sample, axis=0))
    return float(space.distances(np.array(typical * 2.0**-48)))


def _rounded(value: float, digits: int, way: str) -> float:
    return float(Context(prec=digits, rounding=way).create_decimal(value))


def default_min_samples(n: int) -> int:
    """Five, but fewer for a handful of points, and more once chance alone makes tight fives."""
    return min(n, max(2, min(5, n // 3), min(100, round(math.sqrt(n) / 5))))


def suggested_eps(k_distances: Floats, step: float) -> tuple[float, bool]:
    """Where the k-distance curve takes off: Tukey's upper fence, rounded up to three digits.

    The bend of the curve, the usual choice, marks some points as sparse even when none is, and
    so breaks up evenly spaced shapes. The fence then lies above the whole curve.

    A fence within the `step` of a rounded column would make a cluster of each of its values, so
    it is widened to reach the next. The second item tells whether it was.
    """
    lower, upper = np.quantile(k_distances, [0.25, 0.75])
    fence = (upper + 1.5 * (upper - lower)) * _CLEARANCE
    if widened := bool(fence < step):
        fence = math.hypot(fence, step * _CLEARANCE)
    return _rounded(fence, 3, ROUND_CEILING), widened
