import numpy as np
import pytest
from sklearn import metrics

from clusterreel.algorithms.selection.agreement import adjusted_rand_index
from clusterreel.algorithms.selection.silhouette import silhouette


@pytest.mark.parametrize("seed", range(8))
def test_silhouettes_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(rng.integers(20, 700), rng.integers(1, 6)))
    labels = rng.integers(-1, 5, len(points)) * rng.choice([1, 3])
    labels = np.maximum(labels, -1)
    labels[0] = 40_000 if seed % 2 else 20  # alone in its cluster
    kept = np.flatnonzero(labels >= 0)
    expected = metrics.silhouette_samples(points[kept], labels[kept])

    scored = silhouette(points, labels)

    assert not scored.sampled
    np.testing.assert_array_equal(scored.rows, kept)
    np.testing.assert_allclose(scored.values, expected, atol=1e-7)
    assert scored.mean == pytest.approx(expected.mean())


@pytest.mark.parametrize("labels", [[0, 0, 0], [-1, -1, -1], [-1, 2, 2]])
def test_silhouette_needs_two_clusters(labels):
    assert silhouette(np.eye(3), np.array(labels)) is None


def test_identical_points_score_zero():
    assert silhouette(np.ones((4, 2)), np.array([0, 0, 1, 1])).mean == 0


@pytest.mark.parametrize(("scale", "offset"), [(1e200, 0), (1e-200, 0), (1, 1e12)])
def test_silhouette_ignores_units(scale, offset):
    points, labels = np.array([[0.0], [1], [2], [8], [9]]), np.array([0, 0, 0, 1, 1])
    moved = silhouette(points * scale + offset, labels)
    np.testing.assert_allclose(moved.values, silhouette(points, labels).values)


def test_a_sample_keeps_small_clusters_without_biasing_the_mean():
    rng = np.random.default_rng(0)
    # Two overlapping clouds score about 0.3, and thirty tight little clusters almost 1.
    sizes = [2000, 2000] + [12] * 30
    labels = np.repeat(np.arange(len(sizes)), sizes)
    points = rng.normal(size=(len(labels), 100)) * np.where(labels < 2, 1, 0.01)[:, None]
    points[:, 0] += np.where(labels < 2, 15 * labels, 100 * labels)

    scored = silhouette(points, labels)

    assert scored.sampled
    assert len(scored.rows) < len(points) / 2
    assert set(labels[scored.rows]) == set(labels)
    assert scored.mean == pytest.approx(metrics.silhouette_score(points, labels), abs=0.005)
    np.testing.assert_array_equal(silhouette(points, labels).values, scored.values)


@pytest.mark.parametrize("seed", range(8))
def test_adjusted_rand_index_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    a = rng.integers(-1, rng.integers(1, 60), 300)
    b = np.where(rng.random(300) < rng.random(), a, rng.integers(0, 4, 300)) * 10**seed
    assert adjusted_rand_index(a, b) == pytest.approx(metrics.adjusted_rand_score(a, b))


@pytest.mark.parametrize("labels", [[0], [3, 3, 3], [0, 1, 2], [5, -1, 5]])
def test_the_same_partition_scores_one(labels):
    assert adjusted_rand_index(np.array(labels), 7 - np.array(labels)) == 1


def test_adjusted_rand_index_does_not_overflow():
    rows = np.arange(400_000)
    assert adjusted_rand_index(rows % 2, rows // 2 % 2) == pytest.approx(0, abs=1e-5)
