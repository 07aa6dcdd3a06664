"""Choosing DBSCAN's two numbers from the data."""

import math
from decimal import ROUND_CEILING, Context

import numpy as np

from clusterreel.arrays import Floats

CURVE_POINTS = 2_000  # the k-distance curve is measured at this many points at most
_CLEARANCE = 1 + 1e-9  # on a grid, distances are equal but for rounding, and eps must clear them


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
    return float(Context(prec=3, rounding=ROUND_CEILING).create_decimal(fence)), widened
