"""Agglomerative hierarchical clustering."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
lazy from scipy.cluster.hierarchy import linkage
lazy from scipy.spatial.distance import pdist

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.parameters import (
    ClusterCount,
    candidate_ks_on,
    k_option,
    k_range_option,
)
from clusterreel.algorithms.core.result import cluster_means
from clusterreel.algorithms.core.step import Outcome, Step, Steps
from clusterreel.arrays import Floats, Ints
from clusterreel.errors import InputError, MachineError
from clusterreel.options import option
from clusterreel.words import Phrase

MAX_POINTS = 20_000  # two copies of all the pairwise distances take 3.2 GB
_REPORTED_HEIGHTS = 30


@dataclass(frozen=True)
class Hierarchical(Algorithm):
    """Hierarchical clustering: merge the two closest clusters until one is left, then cut the tree.

    scipy builds the tree, in O(n²) time and memory (Müllner, 2011). The steps are "start", whose
    state holds scipy's (n - 1, 4) linkage matrix as `tree`, one "merge" for each row, and "cut".
    """

    flagship: ClassVar[Flagship] = Flagship("blobs", {"n": 60})
    lesson: ClassVar[Any] = "hierarchical"

    k: ClusterCount = k_option("number of clusters, or 'auto' for the widest gap in the tree")
    k_range: tuple[int, int] = k_range_option()
    linkage: Literal["single", "complete", "average", "ward"] = option(
        "ward", "how the distance between two clusters is measured"
    )

    def steps(self, points: Floats) -> Steps:
        n = len(points)
        if n > MAX_POINTS:
            raise InputError(
                f"Hierarchical clustering takes at most {MAX_POINTS:,} points, not {n:,}, because "
                "it holds every pairwise distance. Use a sample, or k-means or DBSCAN."
            )
        ks = candidate_ks_on(self.k, self.k_range, points)
        tree = self._tree(points)
        yield Step("start", stats={"clusters": n}, state={"tree": tree})
        for merge, (_, _, height, size) in enumerate(tree.tolist(), 1):
            stats = {"merge": merge, "clusters": n - merge, "height": height, "size": int(size)}
            yield Step("merge", stats=stats)

        k = max(ks, key=lambda k: gap(tree, k))
        labels = np.unique(tops(tree, n - k)[:n], return_inverse=True)[1]
        yield Step("cut", labels, stats={"clusters": k})
        notes = []
        if len(ks) > 1:
            notes.append(Phrase("hierarchical.note.chose", k=k, most=ks[-1]))
        if k > 1 and gap(tree, k) == 0:
            notes.append(Phrase("hierarchical.note.tied", k=k))
        heights = tree[::-1, 2][: max(_REPORTED_HEIGHTS, k)]
        return Outcome(
            labels,
            cluster_means(points, labels),
            iterations=n - 1,
            notes=tuple(notes),
            details={"linkage": self.linkage, "last_heights": heights},
        )

    def _tree(self, points: Floats) -> Floats:
        if len(points) == 1:
            return np.empty((0, 4))
        try:
            tree: Floats = linkage(pdist(points), self.linkage)
        except MemoryError:
            raise MachineError("There is too little memory for all pairwise distances.") from None
        return tree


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
