"""The gap statistic and bootstrap stability, on data whose answer is known."""

import numpy as np
import pytest
from scipy.spatial.distance import jaccard

from clusterreel import GaussianMixture, Hierarchical, KMeans, Spectral, load
from clusterreel.algorithms.kmeans.null import null_test
from clusterreel.algorithms.selection.stability import DISSOLVED, STABLE, stability


def test_a_uniform_line_keeps_one_kth_squared_of_its_spread():
    points = np.random.default_rng(0).random((1500, 1))
    gap = null_test(points, range(1, 5))
    assert gap.expected == pytest.approx(-2 * np.log([1, 2, 3, 4]), abs=0.03)
    assert gap.observed[1] == pytest.approx(
        np.log(KMeans(k=2).fit(points).objective / points.var() / 1500), abs=1e-3
    )
    assert gap.values[0] == gap.errors[0] == 0 and (gap.errors[1:] > 0).all()


@pytest.mark.parametrize(("draw", "shape"), [("random", "box"), ("standard_normal", "bell")])
def test_one_slanted_cloud_is_not_clustered(draw, shape):
    points = getattr(np.random.default_rng(1), draw)((600, 2)) * (3, 1) @ [[0.6, 0.8], [-0.8, 0.6]]
    gap = null_test(points + 1e6, range(1, 6))
    assert (gap.clustered, gap.shape) == (False, shape)


def test_overlapping_clusters_are_clustered():
    rng = np.random.default_rng(2)
    points = rng.normal(size=(1000, 2)) + 3 * rng.integers(2, size=(1000, 2))
    assert null_test(points, range(1, 10)).clustered


@pytest.mark.parametrize("algorithm", [KMeans, GaussianMixture, Spectral])
def test_auto_finds_topics_among_embeddings(algorithm):
    rng, topics = np.random.default_rng(5), np.arange(120) % 5
    points = 0.5 * rng.normal(size=(5, 100))[topics] + rng.normal(size=(120, 100))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    result = algorithm(k="auto", k_range=(1, 6)).fit(points, truth=topics)
    assert result.k == 5 and result.ari > 0.95 and result.silhouette < 0.2


def test_a_tree_is_left_whole_only_where_there_are_no_clusters():
    auto = {"k": "auto", "k_range": (1, 4)}
    result = Hierarchical(**auto).fit(np.random.default_rng(1).normal(size=(300, 2)))
    assert result.k == 1 and "gap statistic" in result.notes[0]
    corners = np.repeat([[0, 0], [10, 0], [5, 9]], 60, axis=0)
    assert Hierarchical(**auto).fit(np.random.default_rng(1).normal(corners)).k == 3
    assert Hierarchical(**auto, linkage="single").fit("circles").k == 2


def test_points_that_k_clusters_fit_exactly_have_a_finite_gap():
    gap = null_test(np.repeat(np.eye(3), 5, axis=0), range(1, 4))
    assert gap.clustered and np.isfinite(gap.values).all()
    assert not null_test(np.ones((4, 2)), [1]).clustered


def test_a_score_is_the_best_jaccard_similarity_on_the_rows_drawn():
    rng = np.random.default_rng(3)
    labels, other = rng.integers(-1, 3, 60), rng.integers(-1, 4, 60)
    drawn = []
    found = stability(labels, lambda rows: drawn.append(rows) or other[rows], 40, resamples=5)
    assert [len(rows) for rows in drawn] == [40] * 5
    for scores, rows in zip(found.scores, map(np.unique, drawn), strict=True):
        gaps = [[jaccard(labels[rows] == a, other[rows] == b) for b in range(4)] for a in range(3)]
        assert scores == pytest.approx(1 - np.min(gaps, axis=1))


def test_real_clusters_are_stable_and_slices_of_one_are_not():
    def means(points, k):
        fit = KMeans(k=k, restarts=3).fit
        return stability(fit(points).clusters, lambda rows: fit(points[rows]).clusters, 500).means

    assert means(load("blobs").points, 3).min() > 0.95
    assert DISSOLVED / 2 < means(np.random.default_rng(4).normal(size=(300, 4)), 5).max() < STABLE


def test_what_cannot_be_resampled_has_no_score():
    labels = np.r_[np.zeros(99_999, int), 1]
    assert stability(labels, labels.take, 10).means == pytest.approx([1, np.nan], nan_ok=True)
    assert stability(labels, lambda rows: None, 10) is None
    assert stability(np.full(5, -1), labels.take, 10) is None
    assert stability(labels, lambda rows: np.full(10, -1), 10).means[0] == 0
