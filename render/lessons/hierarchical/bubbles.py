"""Rounded outlines around clusters.

An outline is kept as how far the cluster reaches in each of a fixed set of directions. So the
outline of one cluster turns into that of a larger one by plain interpolation.
"""

import math

import numpy as np

from clusterreel.arrays import Floats, Ints

_SIDES = 40
_ANGLES = [math.tau * side / _SIDES for side in range(_SIDES)]
_NORMALS = np.array([(math.cos(angle), math.sin(angle)) for angle in _ANGLES])
_SINE = math.sin(_ANGLES[1])
_NEXT = np.roll(_NORMALS, -1, axis=0)


def reaches(xy: Floats, starts: Ints) -> Floats:
    """(clusters, directions), for clusters that are runs of `xy` beginning at `starts`."""
    along = xy[:, :1] * _NORMALS[:, 0] + xy[:, 1:] * _NORMALS[:, 1]
    return np.maximum.reduceat(along, starts, axis=0)


def outlines(reach: Floats) -> Floats:
    """(clusters, corners, 2): the corners where each side meets the next."""
    following = np.roll(reach, -1, axis=1)
    x = reach * _NEXT[:, 1] - following * _NORMALS[:, 1]
    y = following * _NORMALS[:, 0] - reach * _NEXT[:, 0]
    return np.stack([x / _SINE, y / _SINE], axis=2)
