import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, is_valid_linkage, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

import clusterreel as cr
from clusterreel.algorithms.hierarchical import MAX_MERGE_STEPS
from clusterreel.algorithms.hierarchical.building import MAX_PAIRED, build
from clusterreel.algorithms.numerics.distances import Space

LINKAGES = ["single", "complete", "average", "ward"]


def distance(points, a, b, kind):
    if kind == "ward":
        gap = np.linalg.norm(points[a].mean(0) - points[b].mean(0))
        return gap * (2 * len(a) * len(b) / (len(a) + len(b))) ** 0.5
    pairs = np.linalg.norm(points[a][:, None] - points[b], axis=2)
    return {"single": np.min, "complete": np.max, "average": np.mean}[kind](pairs)


def merge_by_definition(points, k, kind):
    clusters = [[i] for i in range(len(points))]
    while len(clusters) > k:
        a, b = min(combinations(clusters, 2), key=lambda pair: distance(points, *pair, kind))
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


@pytest.fixture
def our_own(monkeypatch):
    """Small data too is merged by the kernels, and not by scipy."""
    monkeypatch.setattr("clusterreel.algorithms.hierarchical.building._FEW_POINTS", 0)


def assert_same_tree(tree, expected):
    np.testing.assert_array_equal(tree[:, [0, 1, 3]], expected[:, [0, 1, 3]])
    np.testing.assert_allclose(tree[:, 2], expected[:, 2], rtol=1e-9)


@pytest.mark.parametrize("kind", LINKAGES)
@pytest.mark.parametrize(("n", "d"), [(2, 1), (3, 30), (33, 2), (900, 1), (1300, 4), (333, 27)])
def test_the_whole_tree_is_scipys(kind, n, d, our_own):
    rng = np.random.default_rng(n)
    points = rng.normal(size=(n, d)) * rng.lognormal(size=(n, 1)) + 2.0**20
    assert_same_tree(build(Space(points), kind), linkage(points, kind))


@pytest.mark.parametrize("kind", LINKAGES[:3])
@pytest.mark.parametrize("n", [40, 1100])
def test_other_metrics_give_scipys_tree(kind, n):
    points = np.random.default_rng(0).normal(size=(n, 6))
    units = points / np.linalg.norm(points, axis=1, keepdims=True)
    blocks = pdist(points, "minkowski", p=3)
    assert_same_tree(build(Space(units, "cosine"), kind), linkage(points, kind, "cosine"))
    assert_same_tree(build(Space(squareform(blocks), "precomputed"), kind), linkage(blocks, kind))


@pytest.mark.parametrize("kind", LINKAGES)
@pytest.mark.parametrize("padding", [0, 25])
def test_among_ties_every_merge_is_of_a_closest_pair(kind, padding, our_own):
    points = np.pad(np.random.default_rng(0).integers(5, size=(40, 2)) / 10, [(0, 0), (0, padding)])
    tree, clusters = build(Space(points), kind), {i: [i] for i in range(40)}
    assert is_valid_linkage(tree)
    for node, (a, b, height, _) in enumerate(tree, 40):
        least = min(distance(points, *pair, kind) for pair in combinations(clusters.values(), 2))
        assert distance(points, clusters[a], clusters[b], kind) == pytest.approx(least, abs=1e-12)
        assert height == pytest.approx(least, abs=1e-12)
        clusters[node] = clusters.pop(a) + clusters.pop(b)


@pytest.mark.parametrize("kind", ["single", "ward"])
def test_many_narrow_rows_take_linear_memory_and_a_bounded_number_of_steps(kind):
    rng, n = np.random.default_rng(0), 60_000
    points = (rng.random((n, 2)) + 3 * (np.arange(n) % 3)[:, None]).round(2)  # with many repeats
    run = cr.Hierarchical(k=3, linkage=kind).record(points)
    np.testing.assert_array_equal(run.result.clusters, np.arange(n) % 3)
    stats = [run.steps[i].stats for i in run.find("merge")]
    merges = np.array([row["merge"] for row in stats])
    assert len(merges) == MAX_MERGE_STEPS and (np.diff(merges) > 0).all() and merges[-1] == n - 1
    assert [row["height"] for row in stats] == run.steps[0].state["tree"][merges - 1, 2].tolist()
    tracemalloc.start()
    run.algorithm.fit(run.data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400 * n


@pytest.mark.parametrize(("kind", "d"), [("average", 1), ("complete", 1), ("ward", 21)])
def test_too_many_points_for_all_pairs_are_refused(kind, d):
    with pytest.raises(cr.InputError, match="limit is 30,000 points"):
        cr.Hierarchical(k=2, linkage=kind).fit(np.random.default_rng(0).random((MAX_PAIRED + 1, d)))
