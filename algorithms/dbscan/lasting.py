"""A radius read from the tree of all radii, for where the k-distance curve misleads."""

import math
from functools import partial

import numpy as np

from clusterreel.algorithms.hdbscan.condensed import Condensed, condense
from clusterreel.algorithms.hdbscan.sizes import default_cluster_size
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.algorithms.numerics.neighbors import Index, index_of, kth_squares, nearest
from clusterreel.algorithms.numerics.spanning import merge_tree, spanning_tree
from clusterreel.arrays import Floats, Ints

SAMPLE = 5_000  # rows whose tree is built
_CANDIDATES = 32
_MARGIN = 0.05  # of agreement, by which a candidate must beat the curve
_WIDER_MARGIN = 0.2  # a branch has no border points, which flatters a wider radius
_DIP = 1.0  # standard errors by which a gap must be emptier than the cluster beside it
_EVIDENCE = 2.5  # the second-best dip plus the mean over points, which noise seldom reaches
_BELOW = 1 - 1e-6


def lasting_radius(
    space: Space, enough: int, curve: Floats, fence: float, floor: float
) -> float | None:
    """The radius above `floor` that best gives HDBSCAN's clusters, unless the `fence` does as well.

    Each of those clusters offers one candidate: the largest radius at which it stands alone. Large
    data is judged by a sample, and the radius keeps its place on the k-distance `curve`.
    """
    whole = len(space)
    if whole > SAMPLE:
        space = space.of_rows(np.sort(np.random.default_rng(0).choice(whole, SAMPLE, False)))
        enough = max(min(enough, 5), round(enough * math.sqrt(SAMPLE / whole)))
    n, index = len(space), index_of(space)
    floors = kth_squares(index, np.arange(n), min(enough, n))
    ends, chords = spanning_tree(index, floors)
    cores, lengths = space.distances(np.sqrt(floors)), space.distances(chords)
    lengths[lengths <= floor] = 0
    condensed = condense(merge_tree(ends, lengths), default_cluster_size(n))
    chosen = condensed.lasting()
    clusters, branches = condensed.owners(chosen)[condensed.homes], np.flatnonzero(chosen)
    members = [np.flatnonzero(clusters == branch) for branch in branches]
    dips = list(map(partial(_dip, index), members, ends[condensed.born[branches]], strict=True))
    second = sorted([0, 0, *dips])[-2]
    is_clear = second >= _DIP and second + np.dot(dips, list(map(len, members))) / n >= _EVIDENCE
    is_needed = 0 < fence <= floor  # the fence is only the last bits of repeated values
    if not len(branches) or not (is_clear or is_needed):
        return None

    def agreement(radius: float) -> float:
        return _agreement(condensed, clusters, int(np.searchsorted(lengths, radius, "right")))

    radii = np.unique(lengths[condensed.born[branches]])[::-1] * _BELOW
    best = float(max(radii[:: -(-len(radii) // _CANDIDATES)], key=agreement))
    rival = _moved(fence, curve, cores, n < whole)
    to_beat = agreement(rival) + (_MARGIN if best < rival else _WIDER_MARGIN)
    if agreement(best) < to_beat and not is_needed:
        return None
    return max(_moved(best, cores, curve, n < whole), floor)


def _moved(radius: float, curve: Floats, other: Floats, is_sampled: bool) -> float:
    """The radius that stands on the other k-distance curve where this one does on its own."""
    share = np.mean(curve <= radius)
    if not is_sampled or not (own := np.quantile(curve, share)):
        return radius
    return float(radius / own * np.quantile(other, share))


def _dip(index: Index, members: Ints, bridge: Ints) -> float:
    """How much emptier a cluster's bridge is than its dense part, in Poisson standard errors.

    Even uniform noise has lasting branches, but a wide circle on their bridges is no emptier.
    """
    count = min(max(len(members) // 2, 3), round(3 * math.sqrt(len(index.order))))
    reach = np.quantile(kth_squares(index, members[:: max(1, len(members) // 50)], count), 0.1)
    there = float((nearest(index, bridge, count)[0] <= reach).sum(axis=1).mean())
    return (count - there) / math.sqrt(count + there)


def _agreement(condensed: Condensed, clusters: Ints, edges: int) -> float:
    """Dice's coefficient between the pairs that share a cluster, and that share a branch."""

    def pairs(labels: Ints) -> float:
        sizes = np.unique(labels, return_counts=True)[1]
        return float(sizes @ (sizes - 1))

    labels, clusters = condensed.labels(edges)[clusters >= 0], clusters[clusters >= 0]
    both = (clusters * len(condensed.parents) + labels)[labels >= 0]
    return 2 * pairs(both) / (pairs(clusters) + pairs(labels[labels >= 0]))
