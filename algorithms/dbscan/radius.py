"""Choosing DBSCAN's two numbers from the data."""

import math
from decimal import ROUND_CEILING, Context

import numpy as np

from clusterreel.arrays import Floats

CURVE_POINTS = 2_000  # the k-distance curve is measured at this many points at most


def default_min_samples(n: int) -> int:
    """Five, but fewer for a handful of points, and more once chance alone makes tight fives."""
    return min(n, max(2, min(5, n // 3), min(100, round(math.sqrt(n) / 5))))


def suggested_eps(k_distances: Floats) -> float:
    """Where the k-distance curve takes off: Tukey's upper fence, rounded up to three digits.

    The bend of the curve, the usual choice, marks some points as sparse even when none is, and
    so breaks up evenly spaced shapes. The fence then lies above the whole curve.
    """
    lower, upper = np.quantile(k_distances, [0.25, 0.75])
    # On a grid all the distances are equal but for rounding, and the fence must clear them.
    fence = (upper + 1.5 * (upper - lower)) * (1 + 1e-9)
    return float(Context(prec=3, rounding=ROUND_CEILING).create_decimal(fence))
