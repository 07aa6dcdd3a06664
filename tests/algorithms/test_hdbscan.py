import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score

from clusterreel import DBSCAN, HDBSCAN, OptionError, load
from clusterreel.algorithms.numerics.distances import Space


def clumps(seed, n=500, d=2):
    rng = np.random.default_rng(seed)
    groups = rng.integers(5, size=n)
    spreads = rng.uniform(0.3, 1.2, (5, 1))[groups]
    return rng.normal(0, 4, (5, d))[groups] + spreads * rng.normal(size=(n, d))


def assert_same_clusters(ours, theirs):
    np.testing.assert_array_equal(ours < 0, theirs < 0)
    assert adjusted_rand_score(ours, theirs) == 1


def labels_in(space, **options):
    return list(HDBSCAN(**options)._steps(space))[-1].labels


@pytest.mark.parametrize("d", [1, 2, 6, 30])
@pytest.mark.parametrize("seed", range(4))
def test_without_tied_edges_the_labels_are_scikit_learns(seed, d):
    points, options = clumps(seed, d=d), {"min_cluster_size": 5 + 9 * seed, "min_samples": 1}
    theirs = cluster.HDBSCAN(**options, copy=True).fit(points).labels_
    assert_same_clusters(HDBSCAN(**options).fit(points).clusters, theirs)


@pytest.mark.parametrize("d", [2, 30])
@pytest.mark.parametrize("options", [{}, {"min_samples": 6}])
@pytest.mark.parametrize("seed", range(4))
def test_only_points_between_tied_edges_differ_from_scikit_learn(seed, options, d):
    points = clumps(seed, d=d)
    run = HDBSCAN(min_cluster_size=20, **options).record(points)
    theirs = cluster.HDBSCAN(20, **options, copy=True).fit(points).labels_
    span = run.steps[1].state
    tied = span["ends"][np.isin(span["lengths"], run.result.split_distances)]
    clear = np.delete(np.arange(500), tied.ravel())
    assert len(clear) > 460
    assert_same_clusters(run.result.clusters[clear], theirs[clear])


def test_other_metrics_match_scikit_learn():
    points, options = clumps(2, d=5), {"min_cluster_size": 12, "min_samples": 1}
    units = points / np.linalg.norm(points, axis=1, keepdims=True)
    for space, metric in (
        (Space(units, "cosine"), "cosine"),
        (Space(cdist(points, points, "cityblock"), "precomputed"), "cityblock"),
    ):
        theirs = cluster.HDBSCAN(**options, metric=metric, copy=True).fit(points).labels_
        assert_same_clusters(labels_in(space, **options), theirs)


def test_each_drop_shows_the_large_pieces_of_the_edges_that_are_left():
    run = HDBSCAN().record("densities")
    points, least, span = run.data.points, run.result.min_cluster_size, run.steps[1].state
    cores = np.sort(cdist(points, points))[:, run.result.min_samples - 1]
    np.testing.assert_allclose(run.steps[0].state["cores"], cores)
    assert len(run.find("drop")) > 20
    for step in (run.steps[i] for i in run.find("drop")):
        graph = np.zeros((len(points), len(points)))
        graph[*span["ends"][: step.stats["edges"]].T] = 1
        pieces = connected_components(graph, directed=False)[1]
        assert_same_clusters(step.labels, np.where(np.bincount(pieces)[pieces] < least, -1, pieces))


@pytest.mark.parametrize("seed", range(3))
def test_it_beats_every_single_radius_on_the_flagship(seed):
    data = load("densities", data_seed=seed)

    def score(fit):
        """Noise must not pass for the loose cloud, so each noise point stands alone."""
        labels = np.where(fit.clusters < 0, -1 - np.arange(data.n), fit.clusters)
        return adjusted_rand_score(data.truth[data.truth >= 0], labels[data.truth >= 0])

    result = HDBSCAN().fit(data)
    assert result.k == 3 and score(result) > 0.92
    assert f"{result.min_cluster_size} points" in result.notes[-1]
    fits = (DBSCAN(eps, result.min_samples).fit(data) for eps in np.geomspace(0.02, 1, 40))
    assert max(map(score, fits)) < score(result) - 0.05


def test_repeated_points_are_never_split():
    points = np.repeat([[0.0, 0], [1, 1], [5, 5]], 40, axis=0)
    assert HDBSCAN(min_cluster_size=5).fit(points).sizes.tolist() == [40] * 3


@pytest.mark.parametrize("options", [{"min_cluster_size": 10**30}, {"min_samples": 501}])
def test_only_noise_is_said(options):
    result = HDBSCAN(**options).fit(clumps(0))
    assert result.k == 0 and result.notes[-1].startswith("Every point is noise")
    assert '"k": 0' in result.to_json()


def test_the_order_of_equal_edges_makes_no_clusters_of_a_grid():
    assert HDBSCAN().fit(np.mgrid[:20, :20].reshape(2, -1).T).k == 0


@pytest.mark.parametrize("n", range(1, 5))
def test_a_handful_of_points_runs(n):
    assert HDBSCAN().fit([0.0, 0.1, 5, 5.1][:n]).k == (2 if n == 4 else 0)


def test_a_cluster_of_one_is_refused():
    with pytest.raises(OptionError, match="min_cluster_size"):
        HDBSCAN(min_cluster_size=1)
