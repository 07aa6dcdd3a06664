import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score

from clusterreel import DBSCAN, OptionError, load
from clusterreel.algorithms.dbscan import MAX_GROW_STEPS


def clumps(seed, n=600, d=2):
    rng = np.random.default_rng(seed)
    return rng.normal(0, 4, (5, d))[rng.integers(5, size=n)] + rng.normal(size=(n, d))


def core_mask(result):
    core = result.clusters >= 0
    core[result.border_rows] = False
    return core


@pytest.mark.parametrize("d", [1, 2, 3, 7, 20, 24])
@pytest.mark.parametrize("seed", range(4))
def test_core_points_their_clusters_and_noise_match_scikit_learn(seed, d):
    points = clumps(seed, 97 + 211 * seed, d)
    if seed % 2:
        points = points.round()  # duplicates, and distances of exactly eps
    min_samples = (1, 4, 9, 40)[seed]
    for eps in (0.1 * d, 1.0, 2.0, 5.0, 6.0):
        ours = DBSCAN(eps=eps, min_samples=min_samples).fit(points)
        theirs = cluster.DBSCAN(eps, min_samples=min_samples, algorithm="kd_tree").fit(points)
        core = core_mask(ours)
        assert np.flatnonzero(core).tolist() == theirs.core_sample_indices_.tolist()
        assert np.array_equal(ours.clusters < 0, theirs.labels_ < 0)
        pairs = set(zip(ours.clusters[core], theirs.labels_[core], strict=True))
        assert len(pairs) == ours.k == theirs.labels_.max() + 1


def test_a_border_point_joins_its_nearest_core_point_in_any_row_order():
    points = clumps(3)
    result = DBSCAN(eps=0.5, min_samples=8).fit(points)
    core = core_mask(result)
    distances = cdist(points[result.border_rows], points[core])
    assert any(len(set(result.clusters[core][row <= 0.5])) > 1 for row in distances)
    assert np.array_equal(
        result.clusters[result.border_rows], result.clusters[core][distances.argmin(axis=1)]
    )
    backwards = DBSCAN(eps=0.5, min_samples=8).fit(points[::-1])
    assert np.array_equal(backwards.clusters[::-1], result.clusters)


def test_a_border_point_between_equally_near_cores_joins_the_earlier_row():
    line = np.array([-4, -4, -2, 0, 2, 4, 4.0])
    assert DBSCAN(eps=2, min_samples=4).fit(line).clusters[3] == 0
    assert DBSCAN(eps=2, min_samples=4).fit(line[::-1]).clusters[3] == 1


def test_each_wave_is_one_more_hop_from_the_seed():
    run = DBSCAN().record("speckled")
    points, result, state = run.data.points, run.result, run.steps[-1].state
    for number in range(result.k):
        rows = np.flatnonzero(core_mask(result) & (result.clusters == number))
        hops = shortest_path(cdist(points[rows], points[rows]) <= result.eps, indices=0)
        assert np.array_equal(state["waves"][rows] - state["waves"][rows[0]], hops)
    for wave, index in enumerate(run.find("grow")):
        joined = (state["waves"] >= 0) & (state["waves"] <= wave)
        assert np.array_equal(run.steps[index].labels >= 0, joined)
        assert run.steps[index].stats["clustered"] == joined.sum()


def test_a_long_chain_takes_a_bounded_number_of_steps():
    run = DBSCAN(eps=1, min_samples=2).record(np.arange(5000.0))
    assert run.result.k == 1 and run.result.iterations == 5000
    assert len(run.find("grow")) <= MAX_GROW_STEPS


def test_the_k_distances_match_brute_force():
    points = clumps(0, 2500, 3)
    state = DBSCAN(min_samples=12).record(points).steps[0].state
    expected = np.sort(cdist(points[state["rows"]], points))[:, 11]
    assert len(set(state["rows"])) == 2000
    assert state["distances"] == pytest.approx(expected)


@pytest.mark.parametrize("name", ["speckled", "moons", "circles", "spirals", "stretched", "blobs"])
def test_the_suggested_eps_finds_the_built_in_shapes(name):
    result = DBSCAN().fit(name)
    assert result.eps == result.suggested_eps and f"{result.eps:g}" in result.notes[-1]
    assert result.ari > 0.85


@pytest.mark.parametrize("n", [900, 8000])
def test_touching_clusters_get_a_radius_that_parts_them(n):
    rng, classes = np.random.default_rng(0), np.arange(n) % 3
    points = np.array([[0, 0], [5, 0], [0, 5]])[classes] + rng.normal(size=(n, 2))
    result = DBSCAN().fit(points)
    clustered = result.clusters >= 0
    assert result.from_tree and f"{result.eps:g} was chosen" in result.notes[-1]
    assert clustered.mean() > 0.7
    assert adjusted_rand_score(classes[clustered], result.clusters[clustered]) > 0.9
    assert np.array_equal(DBSCAN(eps=result.eps).fit(points).clusters, result.clusters)
    assert DBSCAN(eps=result.suggested_eps).fit(points).sizes.max() > 0.6 * n


@pytest.mark.parametrize("shape", ["random", "normal"])
def test_one_crowd_is_seldom_split(shape):
    draw = getattr(np.random.default_rng(11), shape)
    assert sum(DBSCAN().fit(draw(size=(1000, 2))).sizes.max() < 800 for _ in range(20)) <= 3


def test_the_radius_is_neither_float_noise_nor_too_small_to_square():
    noise = np.random.default_rng(0).integers(-3, 4, size=(90, 2)) * 2.0**-52
    result = DBSCAN().fit(np.repeat([[1.0, 1], [2, 2], [5, 5]], 30, axis=0) * (1 + noise))
    assert result.sizes.tolist() == [30] * 3 and result.eps > 0.1
    assert DBSCAN().fit(np.append(np.arange(200) % 20 * 5e-324, 1)).eps == 0


def test_a_distance_matrix_gives_the_clusters_of_its_points():
    points = clumps(2)
    result = DBSCAN().fit(cdist(points, points), metric="precomputed")
    assert adjusted_rand_score(result.clusters, DBSCAN().fit(points).clusters) == 1


def test_a_grid_is_one_cluster():
    grid = np.mgrid[:30, :30].reshape(2, -1).T * 0.1
    assert DBSCAN(min_samples=5).fit(grid).k == 1


@pytest.mark.parametrize(("scale", "offset"), [(2.0**-300, 0), (2.0**300, 0), (1, 2.0**40)])
def test_scale_and_offset_change_nothing(scale, offset):
    points = (clumps(1) * 64).round()
    expected = DBSCAN(eps=30).fit(points).clusters
    assert np.array_equal(DBSCAN(eps=30 * scale).fit(points * scale + offset).clusters, expected)


def test_memory_is_linear_when_every_point_neighbours_every_other():
    DBSCAN().fit(clumps(0))
    data = load(clumps(0, 100_000))
    tracemalloc.start()
    result = DBSCAN(eps=1e300).fit(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.sizes.tolist() == [100_000]
    assert peak < 300 * data.n


@pytest.mark.parametrize("options", [{"eps": 1e-9}, {"min_samples": 10**30}])
def test_only_noise_is_said(options):
    result = DBSCAN(**options).fit(clumps(0))
    assert result.k == 0 and result.noise == 600
    assert result.notes[-1].startswith("Every point is noise")
    assert '"k": 0' in result.to_json()


def test_repeated_points_form_clusters():
    result = DBSCAN().fit(np.repeat([[0.0, 0], [1, 1], [5, 5]], 30, axis=0))
    assert adjusted_rand_score(np.repeat([0, 1, 2], 30), result.clusters) == 1
    assert "eps = 0" in result.notes[-1]
    assert DBSCAN().fit([[1.0, 2.0]]).k == 1


def test_border_rows_count_skipped_rows():
    result = DBSCAN(eps=1, min_samples=3).fit([np.nan, 0, 1, 2, 9])
    assert result.border_rows.tolist() == [1, 3]


def test_a_negative_eps_is_refused():
    with pytest.raises(OptionError, match="eps"):
        DBSCAN(eps=-1)


@pytest.mark.parametrize("columns", [1, 2, 30])
@pytest.mark.parametrize("start", [0, 73, -1_700_000_000])
def test_neighbours_at_exactly_the_typed_eps_count(start, columns):
    points = np.zeros((40, columns))
    points[:, 0] = [float(f"{start + i / 10:.1f}") for i in range(40)]
    assert DBSCAN(eps=0.1, min_samples=2).fit(points).sizes.tolist() == [40]
    assert DBSCAN(eps=0.0999, min_samples=2).fit(points).k == 0


def test_a_huge_value_does_not_widen_eps():
    assert DBSCAN(eps=0.1, min_samples=2).fit([0, 0.1000001, 1e20]).k == 0


def test_eps_may_be_a_length_between_places_only():
    places = {"latitude": [0, 0, 0, 0.0], "longitude": [179.98, -179.98, 10, 10.05]}  # 4.4, 5.6 km
    assert DBSCAN(eps="5km", min_samples=2).fit(pd.DataFrame(places)).labels.tolist() == [
        0,
        0,
        -1,
        -1,
    ]
    with pytest.raises(OptionError, match="length on the Earth"):
        DBSCAN(eps="5km").fit(clumps(0))
    with pytest.raises(OptionError, match="must be a number"):
        DBSCAN(eps="near")
