"""Ellipses, as the points of a path."""

import math

import numpy as np

from clusterreel.arrays import Floats

_SIDES = 96
# Rounded, so that the last bits of the machine's sines cannot reach the picture.
CIRCLE: Floats = np.array(
    [(math.sin(math.tau * i / _SIDES), -math.cos(math.tau * i / _SIDES)) for i in range(_SIDES)]
).round(12)  # clockwise from the top


def contour(covariance: Floats) -> Floats:
    """The outline at one standard deviation from a mean at the origin."""
    across = math.sqrt(covariance[0, 0])
    lean = covariance[0, 1] / across
    rest = math.sqrt(max(covariance[1, 1] - lean * lean, 0))
    outline: Floats = CIRCLE[:, :1] * (across, lean) + CIRCLE[:, 1:] * (0, rest)
    return outline
