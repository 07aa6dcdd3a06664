"""Exact nearest neighbours: a k-d tree in few columns, and pruned matrix products otherwise."""

from functools import partial

import numpy as np
lazy from scipy.spatial import KDTree

from clusterreel.algorithms.spectral import kernels
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.threads import in_threads, single_threaded_blas, usable_cores

TREE_COLUMNS = 8  # in more columns, a tree visits most of its leaves
TREE_POINTS = 5_000  # fewer are searched in less time than scipy takes to import
CELL_POINTS = 768


def nearest_neighbors(points: Floats, count: int) -> tuple[Ints, Floats]:
    """The indices of each point's nearest others, nearest first, and the distances to them."""
    if count == 0:
        return np.empty((len(points), 0), np.int64), np.empty((len(points), 0))
    everyone = np.arange(len(points))
    return _search(points, everyone, everyone, count)


def nearest_outside(points: Floats, inside: Bools) -> tuple[Ints, Floats]:
    """For each point inside, the nearest one outside, and the distance to it."""
    nearest, lengths = _search(points, np.flatnonzero(inside), np.flatnonzero(~inside), 1)
    return nearest[:, 0], lengths[:, 0]


def _search(points: Floats, asking: Ints, among: Ints, count: int) -> tuple[Ints, Floats]:
    n, columns = points.shape
    if columns <= TREE_COLUMNS and n > TREE_POINTS:
        tree = KDTree(points[among], balanced_tree=False)
        ranks = np.arange(1, count + 1) + (asking is among)
        lengths, nearest = tree.query(points[asking], ranks, workers=usable_cores())
        return among[nearest], lengths
    squares, nearest = np.full((n, count), np.inf), np.zeros((n, count), np.int64)
    with single_threaded_blas():
        cells = _Cells(points, among)
        groups = cells.members if asking is among else _compact_groups(points, asking)
        in_threads(partial(cells.search, squares, nearest), groups)
    return nearest[asking], np.sqrt(squares[asking])


class _Cells:
    """The points in compact groups, so that a search can skip the groups that are too far."""

    def __init__(self, points: Floats, among: Ints) -> None:
        self.points, self.members = points, _compact_groups(points, among)
        self.centers = np.array([points[rows].mean(axis=0) for rows in self.members])
        pairs = zip(self.members, self.centers, strict=True)
        self.radii = np.array([_lengths(points[rows] - center).max() for rows, center in pairs])

    def search(self, squares: Floats, nearest: Ints, rows: Ints) -> None:
        """Find the neighbours of a compact group of points.

        Single-precision products only rule pairs out, with a margin for their rounding. The rest
        are measured exactly, so the answer does not depend on the BLAS library.
        """
        center = self.points[rows].mean(axis=0)
        margin = 1 - (self.points.shape[1] + 8) * 2.0**-22
        own = self.points[rows] - center
        spread = _lengths(own)
        left = np.column_stack([-2 * own, margin * spread**2 - 1e-30, np.ones(len(rows))])
        left = left.astype(np.float32)
        apart = _lengths(self.centers - center)
        for other in np.argsort(apart):
            clear = margin * apart[other] - self.radii[other]
            if clear > (spread + np.sqrt(squares[rows, -1])).max():
                continue
            others = self.members[other]
            theirs = self.points[others] - center
            right = np.ones((len(others), left.shape[1]), np.float32)
            right[:, :-2], right[:, -1] = theirs, margin * np.einsum("ij,ij->i", theirs, theirs)
            kernels.keep_nearest(self.points, rows, others, left @ right.T, squares, nearest)


def _lengths(vectors: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return lengths


def _compact_groups(points: Floats, rows: Ints) -> list[Ints]:
    if len(rows) <= CELL_POINTS:
        return [rows]
    side = _bisect(points[rows])
    return _compact_groups(points, rows[side]) + _compact_groups(points, rows[~side])


def _bisect(points: Floats) -> Bools:
    """Split by a few rounds of 2-means, which tend to leave whole clusters on one side."""
    points = points - points.mean(axis=0)
    along = points @ points[np.argmax(_lengths(points))]
    side: Bools = np.argsort(np.argsort(along)) < len(points) // 2
    for _ in range(4):
        a, b = (part @ points / part.sum() for part in (side, ~side))
        moved = points @ (a - b) > (a @ a - b @ b) / 2
        if not len(points) / 16 < moved.sum() < len(points) * 15 / 16:
            break
        side = moved
    return side
