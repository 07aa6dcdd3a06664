"""What in the known classes themselves makes them hard to find."""

import numpy as np

from clusterreel.algorithms.selection.sampling import sample
from clusterreel.arrays import Floats, Ints

_ASKED, _MOST_CELLS = 400, 200_000  # rows whose neighbour is sought, and cells that it is sought in
_FEWEST_SOUGHT = 1000
_BLOCK_CELLS = 2**20


def overlap(points: Floats, classes: Ints) -> float:
    """About what share of the rows have a nearest neighbour of another class."""
    rows = sample(len(points), max(_MOST_CELLS // points.shape[1], _FEWEST_SOUGHT))
    points, classes, differing = points[rows], classes[rows], []
    for row in sample(len(rows), _ASKED).tolist():
        squares = ((points - points[row]) ** 2).sum(axis=1)
        squares[row] = np.inf
        differing.append(classes[squares.argmin()] != classes[row])
    return float(np.mean(differing))


def nearer_another_mean(points: Floats, classes: Ints, means: Floats) -> int:
    """How many rows lie nearer the mean of another class than that of their own."""
    count, step = 0, max(_BLOCK_CELLS // means.size, 1)
    for first in range(0, len(points), step):
        squares = ((points[first : first + step, None] - means) ** 2).sum(axis=2)
        own = squares[np.arange(len(squares)), classes[first : first + step]]
        count += int((squares.min(axis=1) < own).sum())
    return count
