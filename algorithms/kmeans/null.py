"""The test that `-k auto` makes before it answers 1: the gap statistic, measured by k-means."""

from collections.abc import Sequence

from clusterreel.algorithms.core.parameters import count_distinct
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.kmeans.cpu import CpuBackend
from clusterreel.algorithms.kmeans.search import Search
from clusterreel.algorithms.selection.gap import Gap, gap
from clusterreel.algorithms.selection.sampling import sample
from clusterreel.arrays import Floats, read_only

_STARTS, _ROUNDS = 3, 30
STRONG_STRUCTURE = 0.7  # the customary reading of a mean silhouette
_MOST_CELLS, _FEWEST_ROWS, _MOST_KS, _LARGEST_K = 200_000, 2000, 12, 100  # for `gap_of`


def null_test(points: Floats, ks: Sequence[int]) -> Gap:
    """The gap for each k, of which none may pass the number of distinct points."""
    return gap(points, ks, _inertia)


def is_one_cloud(points: Floats, ks: Sequence[int], silhouette: float) -> bool:
    """Whether to answer 1. A strong silhouette settles it, even on too few points for a test."""
    return silhouette < STRONG_STRUCTURE and not null_test(points, ks).clustered


def gap_of(result: Result, k_range: tuple[int, int]) -> Gap | None:
    """The gap over a range of k and at the result's own. None with weights or no coordinates."""
    data = result.data
    if data.is_matrix or data.weights is not None:
        return None
    points = data.points[sample(data.n, max(_MOST_CELLS // data.points.shape[1], _FEWEST_ROWS))]
    wanted = {*range(k_range[0], k_range[1] + 1)[:_MOST_KS], result.k}
    most = min(count_distinct(points, max(wanted)), len(points) // 2, _LARGEST_K)
    ks = sorted(k for k in wanted if 0 < k <= most)
    return null_test(points, ks) if len(ks) > 1 else None


def _inertia(points: Floats, k: int) -> float:
    search = Search(CpuBackend(read_only(points)), k, "kmeans++", 0, _ROUNDS)
    search.run(_STARTS)
    return search.tally.inertia
