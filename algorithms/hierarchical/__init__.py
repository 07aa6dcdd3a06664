"""Agglomerative hierarchical clustering."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.parameters import (
    ClusterCount,
    candidate_ks_on,
    k_option,
    k_range_option,
)
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.step import Outcome, Step, Steps
from clusterreel.algorithms.hierarchical.building import build, check, usual_linkage
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.algorithms.numerics.labels import cluster_means
from clusterreel.algorithms.selection.gap import Gap
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.data.settings import METRICS
from clusterreel.options import option
from clusterreel.words import Phrase
lazy from clusterreel.algorithms.kmeans.null import gap_of, is_one_cloud
lazy from clusterreel.algorithms.selection.silhouette import silhouette

MAX_MERGE_STEPS = 20_000
_REPORTED_HEIGHTS = 30
_CLEAR_GAP = 1 / 3  # of the height of the first merge that the cut undoes


@dataclass(frozen=True)
class Hierarchical(Algorithm):
    """Hierarchical clustering: merge the two closest clusters until one is left, then cut the tree.

    Single linkage, and Ward's in few columns, take O(n) memory and about O(n log n) time. The rest
    take O(n²) of both (Müllner, 2011). The steps are "start", whose state holds scipy's (n - 1, 4)
    linkage matrix as `tree`, a "merge" for each of `listed_merges`, and "cut".
    """

    metrics = METRICS
    flagship: ClassVar[Flagship] = Flagship("blobs", {"n": 60})
    lesson: ClassVar[Any] = "hierarchical"

    k: ClusterCount = k_option("number of clusters, or 'auto' for the widest gap in the tree")
    k_range: tuple[int, int] = k_range_option()
    linkage: Literal["single", "complete", "average", "ward"] | None = option(
        None,
        "how the distance between two clusters is measured "
        "(default: ward, or average for a distance matrix or places)",
    )

    def start(self, data: Dataset) -> Steps:
        return self._steps(Space.of(data))

    def steps(self, points: Floats) -> Steps:
        return self._steps(Space(points))

    def _steps(self, space: Space) -> Steps:
        n, linkage = len(space), self.linkage or usual_linkage(space)
        check(space, linkage)
        ks = candidate_ks_on(self.k, self.k_range, space.values)
        tree = build(space, linkage)
        yield Step("start", stats={"clusters": n}, state={"tree": tree})
        yield from _merge_steps(tree)

        k = max(ks, key=lambda k: gap(tree, k))
        labels = np.unique(tops(tree, n - k)[:n], return_inverse=True)[1]
        if ks[0] == 1 < k and self._is_one_cloud(space, tree, ks, labels):
            k, labels = 1, np.zeros_like(labels)
        yield Step("cut", labels, stats={"clusters": k})
        notes = []
        if len(ks) > 1 == k:
            notes.append(Phrase("solvers.k.one", high=ks[-1]))
        elif len(ks) > 1:
            notes.append(Phrase("hierarchical.note.chose", k=k, most=ks[-1]))
        if k > 1 and gap(tree, k) == 0:
            notes.append(Phrase("hierarchical.note.tied", k=k))
        heights = tree[::-1, 2][: max(_REPORTED_HEIGHTS, k)]
        return Outcome(
            labels,
            None if space.is_matrix else cluster_means(space.values, labels),
            iterations=n - 1,
            notes=tuple(notes),
            details={"linkage": linkage, "last_heights": heights},
        )

    def _is_one_cloud(self, space: Space, tree: Floats, ks: range, labels: Ints) -> bool:
        k = int(labels.max()) + 1
        # Single linkage finds thin and nested shapes, which the null test can miss.
        is_clear = self.linkage == "single" and gap(tree, k) > _CLEAR_GAP * tree[1 - k, 2]
        if is_clear or space.is_matrix:
            return False
        scored = silhouette(space.values, labels)
        return is_one_cloud(space.values, ks, scored.mean if scored else 0.0)

    def own_verdict(self, result: Result) -> Phrase | None:
        drops = -np.diff(result.last_heights[: max(self.k_range[1], result.k)])
        if not len(drops):
            return None
        best = int(drops.argmax()) + 2
        key = "verdict.widest" if best == result.k else "verdict.not_widest"
        return Phrase(key, best=best, k=result.k)

    def null_test(self, result: Result) -> Gap | None:
        return gap_of(result, self.k_range)


def listed_merges(n: int) -> Ints:
    """The merges, from 1, that are steps: all, or an even sample and then all of the last."""
    if n - 1 <= MAX_MERGE_STEPS:
        return np.arange(1, n)
    half = MAX_MERGE_STEPS // 2
    return np.append(1 + np.arange(half) * (n - 1 - half) // half, np.arange(n - half, n))


def _merge_steps(tree: Floats) -> Iterator[Step]:
    """One step, changed in place: making a new one for each merge takes as long as the tree."""
    n = len(tree) + 1
    merges = listed_merges(n)
    heights, sizes = tree[merges - 1, 2].tolist(), tree[merges - 1, 3].astype(int).tolist()
    stats: dict[str, float] = {}
    step = Step("merge", stats=stats)
    for merge, height, size in zip(merges.tolist(), heights, sizes, strict=True):
        stats["merge"], stats["clusters"] = merge, n - merge
        stats["height"], stats["size"] = height, size
        yield step


def gap(tree: Floats, k: int) -> float:
    """The range of heights over which a cut leaves k clusters. One cluster has none."""
    heights = np.append(0.0, tree[:, 2])[::-1]
    return float(heights[k - 2] - heights[k - 1]) if k > 1 else 0.0


def tops(tree: Floats, merges: int) -> Ints:
    """For each node, points first, the cluster that holds it after this many merges."""
    n = len(tree) + 1
    top = np.arange(n + merges)
    top[tree[:merges, :2].astype(np.intp)] = np.arange(n, n + merges)[:, None]
    while not np.array_equal(higher := top[top], top):
        top = higher
    return top
