"""Counting and averaging by cluster, where -1 is noise."""

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.threads import in_threads

_BLOCK = 2**17  # labels that are counted or renumbered together, within the cache


def cluster_sizes(labels: Ints, slots: int) -> Ints:
    """The number of points with each cluster id, for at least `slots` ids."""

    def count(first: int) -> Ints:
        return np.bincount(np.add(labels[first : first + _BLOCK], 1, dtype=np.intp))[1:]

    parts = in_threads(count, range(0, len(labels), _BLOCK))
    sizes = np.zeros(max(slots, *map(len, parts)), dtype=np.intp)
    for part in parts:
        sizes[: len(part)] += part
    return sizes


def renumbered(labels: Ints, numbering: Ints) -> Ints:
    clusters = np.empty(len(labels), dtype=numbering.dtype)

    def renumber(first: int) -> None:
        clusters[first : first + _BLOCK] = numbering.take(labels[first : first + _BLOCK])

    in_threads(renumber, range(0, len(labels), _BLOCK))
    return clusters


def cluster_means(points: Floats, labels: Ints) -> Floats:
    """The mean of each cluster id, leaving out noise. An id with no points gets the first point."""
    bins = np.add(labels, 1, dtype=np.intp)
    counts = np.maximum(np.bincount(bins)[1:], 1)
    # Summed from the first point, so that a large offset costs no digits.
    sums = [np.bincount(bins, column - column[0])[1:] for column in points.T]
    means: Floats = points[0] + np.column_stack(sums) / counts[:, None]
    return means


def cluster_spreads(values: Floats, labels: Ints, k: int) -> Floats:
    """Each of k clusters' standard deviation in each column, and 0 for one with no points."""
    spreads, rows = np.zeros((k, values.shape[1])), labels >= 0
    if rows.any():
        values, labels = values[rows], labels[rows]
        squares = (values - cluster_means(values, labels)[labels]) ** 2
        counts = np.maximum(np.bincount(labels, minlength=k), 1)
        spreads[:] = np.sqrt([np.bincount(labels, column, k) / counts for column in squares.T]).T
    return spreads
