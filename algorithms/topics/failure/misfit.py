"""Whether another clustering fits the data clearly better than k-means does, and why."""

from typing import Literal

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.algorithms.numerics.neighbors import index_of, nearest
from clusterreel.algorithms.selection.mistakes import Mistakes
from clusterreel.algorithms.selection.pairing import Pairing
from clusterreel.algorithms.selection.sampling import sample
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.data.dataset import Dataset

NEIGHBOURS = 8
_MOST_LINKED = 5_000
_MOVED = 0.05  # of the rows
_FEWEST_ROWS, _FEWEST_WRONG, _FEWEST_CUT = 5, 5, 20


def links_of(data: Dataset) -> Ints:
    """(links, 2): rows and their nearest neighbours, each pair once. Large data is sampled."""
    rows = sample(data.n, _MOST_LINKED)
    index = index_of(Space(np.ascontiguousarray(data.points[rows])))
    near = nearest(index, np.arange(len(rows)), min(NEIGHBOURS + 1, len(rows)))[1]
    pairs = np.column_stack([np.repeat(rows, near.shape[1]), rows[near.ravel()]])
    return np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1), axis=0)


def is_cut(links: Ints, result: Result) -> Bools:
    return np.asarray(result.clusters[links[:, 0]] != result.clusters[links[:, 1]])


def misplaced(result: Result) -> Ints | None:
    """The rows that the known classes put elsewhere, if any class is known."""
    if (truth := result.data.truth) is None or not (truth >= 0).any():
        return None
    return Mistakes.of(truth, result.clusters, result.k).rows


def faults(result: Result, links: Ints) -> int:
    """Misplaced rows, or with no classes to go by, the links that its borders cut."""
    wrong = misplaced(result)
    return int(is_cut(links, result).sum()) if wrong is None else len(wrong)


def differ(one: Result, other: Result) -> bool:
    return len(Pairing.of(one.clusters, other.clusters).moved) >= _MOVED * one.n


def copes(rival: Result, kmeans: Result, links: Ints) -> bool:
    """It must differ, and at least halve the faults."""
    if rival.k != kmeans.k or not differ(rival, kmeans) or rival.sizes.min() < _FEWEST_ROWS:
        return False
    before, after = faults(kmeans, links), faults(rival, links)
    if misplaced(kmeans) is not None:
        return before >= _FEWEST_WRONG and 2 * after <= before
    # Shaving off a few rows cuts few links in any data, so the shares must fall too.
    is_cleaner = 2 * _torn(rival, links) <= _torn(kmeans, links)
    return before >= _FEWEST_CUT and 2 * after <= before and is_cleaner


def _torn(result: Result, links: Ints) -> float:
    """The normalised cut: each cluster's share of links that leave it, summed."""
    ends = result.clusters[links]
    cut = np.bincount(ends[is_cut(links, result)].ravel(), minlength=result.k)
    return float((cut / np.bincount(ends.ravel(), minlength=result.k).clip(1)).sum())


def shape_fault(result: Result) -> Literal["stretched", "unequal"]:
    """Whether its clusters are further from round, or from equal in width."""
    points = result.data.points
    spectra: list[Floats] = []
    for cluster in range(result.k):
        own = points[result.clusters == cluster]
        own = own[sample(len(own), _MOST_LINKED)]
        spectra.append(np.linalg.svdvals(own - own.mean(axis=0)) ** 2 / len(own))
    if points.shape[1] == 1:
        return "unequal"
    # Each as the smaller variance over the larger, which needs no guard against zero.
    roundness = np.median([each[1] / (each[0] or 1) for each in spectra])
    widths = [each.sum() for each in spectra]
    return "stretched" if roundness < min(widths) / (max(widths) or 1) else "unequal"
