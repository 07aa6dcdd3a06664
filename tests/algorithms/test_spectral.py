"""Spectral clustering against dense linear algebra and brute force."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import eigh
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans as ReferenceKMeans
from sklearn.datasets import load_digits, make_blobs
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from clusterreel import OptionError, Spectral, load
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.algorithms.spectral import building, eigen, neighbors

FLAGSHIP = Spectral(k=2, **Spectral.flagship.options)
LAPLACIANS = ["unnormalized", "symmetric", "random-walk"]


@pytest.fixture(autouse=True, scope="module")
def quick_oracles():
    """Small dense problems only lose time to more threads."""
    with threadpool_limits(1):
        yield


def same(first, second):
    return adjusted_rand_score(first, second) == 1


def clumps(centers, sizes, spread=0.3, seed=0):
    return make_blobs(sizes, centers=centers, cluster_std=spread, random_state=seed, shuffle=False)


def recipe_weights(points, count, sharpness=1):
    """The graph by its definition, as a dense matrix."""
    distances = cdist(points, points)
    reach = np.sort(distances)[:, count]
    near = (distances <= reach[:, None]) & (distances > 0)
    return (near | near.T) * np.exp(-sharpness * distances**2 / np.outer(reach, reach))


def run_weights(run):
    graph, nodes = (run.steps[0].state[name] for name in ("graph", "nodes"))
    weights = np.zeros((graph.n, graph.n))
    np.add.at(weights, (graph.heads, graph.tails), graph.weights)
    return (weights + weights.T)[np.ix_(nodes, nodes)]


def dense_answer(weights, laplacian, k):
    """The eigenvalues and the split, from the textbook's matrices."""
    degrees = weights.sum(axis=1)
    matrix = np.diag(degrees) - weights
    mass = np.ones(len(weights)) if laplacian == "unnormalized" else degrees
    values, vectors = eigh(matrix, np.diag(mass))
    if k > 2:
        rows = vectors[:, :k]
        if laplacian == "symmetric":
            rows = eigh(matrix / np.sqrt(np.outer(degrees, degrees)))[1][:, :k]
            rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        return values, ReferenceKMeans(k, n_init=100, tol=0, random_state=0).fit_predict(rows)
    sides = vectors[:, 1] > np.sort(vectors[:, 1])[:-1, None]
    cuts = ((sides @ weights) * ~sides).sum(axis=1)
    return values, sides[np.argmin(cuts / (sides @ mass) + cuts / (~sides @ mass))]


def test_the_flagship_graph_is_the_recipe():
    run = FLAGSHIP.record("moons")
    np.testing.assert_allclose(run_weights(run), recipe_weights(run.data.points, 8), rtol=1e-12)


def test_power_steps_are_the_recipe():
    run = FLAGSHIP.record("moons")
    weights, nodes = run_weights(run), run.steps[0].state["nodes"]
    degrees = weights.sum(axis=1)
    steps = {s.stats["step"]: s for s in run.steps if s.phase in ("start", "iterate")}
    vector, flips = steps[0].state["vector"][nodes], 0
    for count in range(1, 300):
        before = vector
        vector = vector - (degrees * vector - weights @ vector) / (2 * degrees.max())
        vector -= vector.mean()
        vector /= np.linalg.norm(vector)
        flips += np.sum((vector > 0) != (before > 0))
        if step := steps.get(count):
            image = degrees * vector - weights @ vector
            np.testing.assert_allclose(step.state["vector"][nodes], vector, atol=1e-12)
            assert step.stats["flips"] == flips
            assert step.stats["eigenvalue"] == pytest.approx(vector @ image)
            residual = np.linalg.norm(image - (vector @ image) * vector)
            assert step.stats["residual"] == pytest.approx(residual)
            assert step.stats["cut_weight"] == pytest.approx((vector > 0) @ weights @ (vector <= 0))
            flips = 0


def test_the_flagship_is_split_exactly_for_a_hundred_seeds():
    for seed in range(100):
        result = replace(FLAGSHIP, seed=seed).fit("moons", data_seed=seed)
        assert (result.ari, result.converged, result.solver) == (1, True, "power"), seed
        assert result.eigenvalues[:2] == [0, 0] and result.cut_edges == 0


@pytest.mark.parametrize("solver", ["power", "eigen"])
@pytest.mark.parametrize("laplacian", LAPLACIANS)
def test_a_converged_cut_is_the_dense_eigensolvers(laplacian, solver):
    converged = 0
    for seed in range(8):
        cloud = np.random.default_rng(seed).uniform(size=(60 + 40 * seed, 2)) * (1.5, 1)
        points = cloud if seed % 2 else load("bridged", data_seed=seed).values
        run = replace(FLAGSHIP, laplacian=laplacian, solver=solver, seed=seed).record(points)
        weights = run_weights(run)
        assert connected_components(weights)[0] == 1
        values, split = dense_answer(weights, laplacian, 2)
        np.testing.assert_allclose(run.result.eigenvalues, values[:6], rtol=1e-3, atol=1e-12)
        assert same(run.result.clusters, split) or not run.result.converged
        converged += run.result.converged
    assert converged == 8


@pytest.mark.parametrize("solver", ["power", "eigen"])
@pytest.mark.parametrize("laplacian", LAPLACIANS)
def test_more_clusters_are_the_dense_eigensolvers(laplacian, solver):
    points, _ = clumps([(0, 0), (4, 0), (2, 4), (30, 0)], [60, 70, 80, 50], spread=1)
    run = Spectral(k=4, sharpness=1, laplacian=laplacian, solver=solver).record(points)
    values, split = dense_answer(run_weights(run), laplacian, 4)
    assert run.result.converged and run.result.components == 2
    np.testing.assert_allclose(run.result.eigenvalues, values[:8], rtol=1e-3, atol=1e-12)
    assert same(run.result.clusters, split)


def test_the_looser_tolerance_for_large_graphs_finds_the_same_vector(monkeypatch):
    fine = Spectral(k=2).record("uniform", n=6000)
    monkeypatch.setattr(eigen, "LARGE", 1000)
    coarse = Spectral(k=2).record("uniform", n=6000)
    assert coarse.result.converged and coarse.result.iterations < fine.result.iterations < 60
    vectors = [run.steps[-1].state["vector"] for run in (fine, coarse)]
    assert abs(np.corrcoef(vectors)[0, 1]) > 1 - 1e-6


def test_the_best_threshold_finds_a_bottleneck_that_signs_miss():
    line = np.concatenate([np.linspace(0, 1, 20), np.linspace(1.2, 12, 210)])
    run = replace(FLAGSHIP, solver="eigen", sharpness=6).record(line)
    assert run.result.components == 1
    assert list(run.result.sizes) == [20, 210]
    assert not same(run.steps[-2].labels, run.result.clusters)


@pytest.mark.parametrize("solver", ["power", "eigen"])
def test_a_cap_is_reported(solver):
    result = Spectral(k=2, solver=solver, max_iter=2).fit("bridged", n=600)
    assert (result.converged, result.iterations, result.k) == (False, 2, 2)
    assert "without converging" in result.notes[-1]


def test_tied_splits_still_converge():
    for n in range(5, 40, 2):
        result = Spectral(k=2).fit(np.arange(n))
        assert (result.solver, result.converged) == ("power", True)
        assert np.count_nonzero(np.diff(result.clusters)) == 1 and min(result.sizes) == n // 2


def test_a_thin_neck_does_not_slow_the_eigensolver():
    result = Spectral().fit("bridged", n=30_000)
    assert result.converged and result.iterations < 25 and result.ari > 0.95


def test_auto_uses_power_iteration_only_where_it_is_quick():
    assert Spectral().fit("circles").solver == "power"
    assert Spectral(max_iter=50).fit("bridged").solver == "eigen"
    assert Spectral().fit("blobs").solver == "eigen"
    assert Spectral().fit("moons", n=3000).solver == "components"


@pytest.mark.parametrize("columns", [1, 3, 40])
def test_neighbours_are_exact(columns, monkeypatch):
    monkeypatch.setattr("clusterreel.algorithms.numerics.cells.CELL_ROWS", 100)
    rng = np.random.default_rng(columns)
    # Clumps far tighter than single precision can tell apart, beside an ordinary cloud.
    points = rng.normal(size=(500, columns)) * rng.choice([1, 1e-9], (500, 1))
    points += rng.integers(0, 3, (500, 1)) * 5
    distances = cdist(points, points)
    nearest, lengths = neighbors.nearest_neighbors(Space(points), 7)
    np.testing.assert_allclose(lengths, np.sort(distances)[:, 1:8], rtol=1e-12)
    np.testing.assert_allclose(np.take_along_axis(distances, nearest, 1), lengths, rtol=1e-12)
    inside = rng.random(500) < 0.2
    anchors, gaps = neighbors.nearest_outside(Space(points), inside)
    assert not inside[anchors].any()
    np.testing.assert_allclose(gaps, distances[inside][:, ~inside].min(axis=1), rtol=1e-12)


def test_surplus_components_join_their_closest():
    points, classes = clumps([(0, 0), (10, 0), (50, 0), (62, 0), (200, 0)], [40] * 5)
    result = Spectral(k=3).fit(points)
    assert result.components == 5 and "more than k = 3" in result.notes[-1]
    assert same(result.clusters, classes // 2)


def test_a_small_component_is_a_cluster_only_when_k_has_room_for_it():
    points, classes = clumps([(0, 0), (10, 0), (200, 0)], [300, 300, 20])
    assert same(Spectral(k=2).fit(points).clusters, classes > 0)
    assert same(Spectral(k=3).fit(points).clusters, classes)


@pytest.mark.parametrize("laplacian", LAPLACIANS)
def test_outliers_do_not_take_a_cluster(laplacian):
    centers = [(0, 0), (6, 0), (40, 40), (-60, 9), (0, 1e9)]
    points, classes = clumps(centers, [200, 200, 3, 5, 1], spread=1)
    result = Spectral(k=2, laplacian=laplacian).fit(points)
    assert result.strays >= 9
    assert adjusted_rand_score(classes[:400], result.clusters[:400]) > 0.9


def test_scattered_background_noise_does_not_take_a_cluster():
    for seed in range(10):
        points, classes = clumps([(0, 0), (5, 0), (2, 5)], [200] * 3, spread=1, seed=seed)
        noise = np.random.default_rng(seed).uniform(-30, 30, (25, 2))
        found = Spectral(k=3).fit(np.vstack([points, noise])).clusters
        assert adjusted_rand_score(classes, found[:600]) > 0.9, seed


def test_equal_rows_stay_together():
    points, classes = clumps([(0, 0), (6, 0)], [50, 50])
    result = Spectral(k=2).fit(np.repeat(points, 20, axis=0))
    assert same(result.clusters, np.repeat(classes, 20))
    assert any("1,900 repeats" in note for note in result.notes)


def test_a_heap_of_equal_rows_is_not_an_outlier():
    points, classes = clumps([(0, 0), (50, 0)], [100, 100], spread=[1, 0])
    assert same(Spectral(k=2).fit(points).clusters, classes)


@pytest.mark.parametrize("solver", ["auto", "power", "eigen"])
@pytest.mark.parametrize("laplacian", LAPLACIANS)
def test_a_few_points_get_every_k(laplacian, solver):
    points = np.array([0, 1, 10, 11.5, 12])
    for n in range(1, 6):
        for k in range(1, n + 1):
            result = Spectral(k=k, laplacian=laplacian, solver=solver).fit(points[:n])
            assert (result.k, result.neighbors, result.converged) == (k, n - 1, True)
    assert list(Spectral(k=2, solver=solver).fit(points).labels) == [0, 0, 1, 1, 1]


def test_row_order_offset_and_scale_change_nothing():
    points = load("stretched").values
    labels, order = Spectral(k=3).fit(points).clusters, np.random.default_rng(0).permutation(600)
    assert (Spectral(k=3).fit(points[order]).clusters == labels[order]).all()
    for moved in (points + 1e9, points * 1e-100, np.column_stack([points, np.full(600, 1e99)])):
        assert same(Spectral(k=3).fit(moved).clusters, labels)


@pytest.mark.parametrize(
    ("name", "k"), [("moons", 2), ("circles", 2), ("spirals", 2), ("blobs", 3), ("uniform", 1)]
)
def test_the_eigengap_chooses_k(name, k):
    assert Spectral(k="auto").fit(name).k == k


def test_the_chosen_k_stays_in_its_range():
    points, _ = clumps([(10 * i, 0) for i in range(6)], [30] * 6)
    ranges = [(1, 9), (1, 4), (7, 8), (3, 3)]
    found = [Spectral(k="auto", k_range=limits).fit(points).k for limits in ranges]
    assert found[:2] == [6, 4] and found[2] in (7, 8) and found[3] == 3


def test_more_neighbours_are_taken_only_where_clusters_overlap():
    gains = []
    for seed in range(4):
        corners = [(0, 0), (0, 10), (10, 0), (10, 10)]
        points, classes = clumps(corners, [670, 110, 110, 110], spread=2, seed=seed)
        free, fixed = (Spectral(k=4, neighbors=n).fit(points, truth=classes) for n in (None, 15))
        assert free.neighbors > fixed.neighbors == 15
        gains.append(free.ari - fixed.ari)
    assert np.mean(gains) > 0.05
    assert Spectral().fit("spirals").neighbors == 15


def test_auto_finds_overlapping_clusters_that_leave_no_jump():
    points, _ = clumps([(0, 0), (0, 3.6), (3.6, 0), (3.6, 3.6)], [200] * 4, spread=1)
    assert Spectral(k="auto").fit(points).k == 4


def test_many_columns():
    images, digits = load_digits(return_X_y=True)
    assert adjusted_rand_score(digits, Spectral(k=10).fit(images).clusters) > 0.75


def test_limits_name_their_option(monkeypatch):
    with pytest.raises(OptionError, match="k is 3, but the data has only 2 distinct"):
        Spectral(k=3).fit([1, 1, 2])
    with pytest.raises(OptionError, match="k must be at most 500"):
        Spectral(k=600).fit("blobs")
    monkeypatch.setattr(building, "MAX_PARTS", 5)
    with pytest.raises(OptionError, match="neighbors is too low"):
        Spectral(neighbors=1).fit("blobs")
