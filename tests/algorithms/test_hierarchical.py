from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

import clusterreel as cr
from clusterreel.algorithms.hierarchical import MAX_POINTS

LINKAGES = ["single", "complete", "average", "ward"]


def merge_by_definition(points, k, kind):
    def distance(a, b):
        pairs = np.linalg.norm(points[a][:, None] - points[b], axis=2)
        gap = np.linalg.norm(points[a].mean(0) - points[b].mean(0))
        ward = gap * (2 * len(a) * len(b) / (len(a) + len(b))) ** 0.5
        return dict(zip(LINKAGES, [pairs.min(), pairs.max(), pairs.mean(), ward], strict=True))[
            kind
        ]

    clusters = [[i] for i in range(len(points))]
    while len(clusters) > k:
        a, b = min(combinations(clusters, 2), key=lambda pair: distance(*pair))
        clusters = [c for c in clusters if c is not a and c is not b] + [a + b]
    return {frozenset(cluster) for cluster in clusters}


@pytest.mark.parametrize("kind", LINKAGES)
def test_the_cut_is_what_merging_by_the_definition_gives(kind):
    for seed in range(3):
        rng = np.random.default_rng(seed)
        points, k = rng.normal(size=(16, 3)), int(rng.integers(1, 8))
        labels = cr.Hierarchical(k=k, linkage=kind).fit(points).labels
        found = {frozenset(np.flatnonzero(labels == c).tolist()) for c in range(k)}
        assert found == merge_by_definition(points, k, kind)


@pytest.mark.parametrize("kind", LINKAGES)
def test_the_cut_matches_scipy(kind):
    points = np.random.default_rng(1).normal(size=(400, 2))
    expected = fcluster(linkage(points, kind), 6, "maxclust")
    assert adjusted_rand_score(expected, cr.Hierarchical(k=6, linkage=kind).fit(points).labels) == 1


def test_tied_merges_still_give_k_clusters_and_say_so():
    result = cr.Hierarchical(k=3, linkage="single").fit(list(range(10)))
    assert result.k == 3
    assert any("tie" in note for note in result.notes)


def test_auto_cuts_in_the_widest_gap():
    rng = np.random.default_rng(0)
    points = np.repeat(10 * np.eye(4), 20, axis=0) + rng.normal(size=(80, 4))
    assert cr.Hierarchical(k="auto").fit(points).sizes.tolist() == [20] * 4


def test_too_many_points_are_refused():
    with pytest.raises(cr.InputError, match="at most 20,000 points"):
        cr.Hierarchical(k=2).fit(np.arange(MAX_POINTS + 1.0))
