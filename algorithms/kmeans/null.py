"""The test that `-k auto` makes before it answers 1: the gap statistic, measured by k-means."""

from collections.abc import Sequence

from clusterreel.algorithms.kmeans.cpu import CpuBackend
from clusterreel.algorithms.kmeans.search import Search
from clusterreel.algorithms.selection.gap import Gap, gap
from clusterreel.arrays import Floats, read_only

_STARTS, _ROUNDS = 3, 30


def null_test(points: Floats, ks: Sequence[int]) -> Gap:
    """The gap for each k, of which none may pass the number of distinct points."""
    return gap(points, ks, _inertia)


def _inertia(points: Floats, k: int) -> float:
    search = Search(CpuBackend(read_only(points)), k, "kmeans++", 0, _ROUNDS)
    search.run(_STARTS)
    return search.tally.inertia
