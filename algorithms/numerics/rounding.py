"""Noticing rounded columns, whose steps look like gaps between clusters to a neighbour search."""

import numpy as np

from clusterreel.arrays import Floats

FEWEST_LEVELS = 8  # a column with fewer values may well name groups
_SAMPLE = 1_000


def rounding_step(points: Floats, levels: int = FEWEST_LEVELS) -> float:
    """The step of the most coarsely rounded column, or 0 if none is rounded.

    A rounded column has at least `levels` values, which repeat and are mostly one step apart.
    """
    if len(points) > _SAMPLE:  # every nth row of a lattice would be a coarser lattice
        points = points[np.random.default_rng(0).integers(len(points), size=_SAMPLE)]
    gaps = np.diff(np.sort(points, axis=0), axis=0)
    is_gap = gaps > 0
    steps = gaps.min(axis=0, where=is_gap, initial=np.inf)
    values, single_steps = is_gap.sum(axis=0) + 1, (is_gap & (gaps < 1.01 * steps)).sum(axis=0)
    rounded = (values >= levels) & (2 * values <= len(points)) & (2 * single_steps >= values)
    return float(steps.max(where=rounded, initial=0))
