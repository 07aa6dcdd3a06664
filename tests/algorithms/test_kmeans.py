import re
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sklearn.cluster

from clusterreel import InputError, KMeans, OptionError
from clusterreel.algorithms.kmeans.seeding import kmeans_plus_plus
from clusterreel.arrays import read_only


def squared_distances(points, centers):
    """Summed a column at a time, which is the order that decides near-ties."""
    return sum(np.square(points[:, [j]] - centers[:, j]) for j in range(points.shape[1]))


def clumps(seed, n=600, d=2, k=5, spread=0.6):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(k, d))[rng.integers(k, size=n)] + spread * rng.normal(size=(n, d))


def steps_of(run, phase):
    return [run.steps[i] for i in run.find(phase)]


SHAPES = [(1, 3), (2, 7), (3, 1), (8, 4), (13, 33), (40, 6)]


@pytest.mark.parametrize(("d", "k"), SHAPES)
def test_each_round_matches_scikit_learn(d, k):
    points = clumps(d, d=d, spread=1.5)
    assigns = steps_of(KMeans(init=points[:k], max_iter=8).record(points), "assign")
    for moves, step in enumerate(assigns[1:], 1):
        theirs = sklearn.cluster.KMeans(k, init=points[:k], max_iter=moves, tol=0).fit(points)
        np.testing.assert_array_equal(step.labels, theirs.labels_)
        np.testing.assert_allclose(step.centers, theirs.cluster_centers_, atol=1e-12)
        assert step.stats["inertia"] == pytest.approx(theirs.inertia_, rel=1e-11)


AWKWARD = {
    "plain": lambda x: x,
    "lattice": lambda x: np.round(3 * x),
    "timestamps": lambda x: 1.7e12 + 100 * x,
    "far outlier": lambda x: np.vstack([x, np.full(x.shape[1], 1e17)]),
    "two far groups": lambda x: x + 1e9 * (np.arange(len(x)) % 2)[:, None],
    "huge": lambda x: x * 1e90,
    "tiny": lambda x: x * 1e-90,
    "uneven columns": lambda x: x * 1e4 ** -np.arange(x.shape[1]),
}


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize(("d", "k"), SHAPES[:5])
def test_every_step_is_plain_lloyds(kind, d, k):
    """Bounds, the float32 screen and running sums must leave no trace."""
    points = AWKWARD[kind](clumps(k, n=400, d=d))
    run = KMeans(k=k, init="random").record(points)
    labels, inertias = np.full(len(points), -1), []
    for step in run.steps[1:]:
        squares = squared_distances(points, step.centers)
        if step.phase == "assign":
            np.testing.assert_array_equal(step.labels, squares.argmin(axis=1))
            assert step.stats["switches"] == np.count_nonzero(step.labels != labels)
        labels = labels if step.labels is None else step.labels
        inertias.append(step.stats["inertia"])
        own = squares[np.arange(len(points)), labels]
        assert inertias[-1] == pytest.approx(own.sum(), rel=1e-9, abs=0)
    assert (np.diff(inertias) <= 1e-12 * np.array(inertias[1:])).all()
    assert run.result.converged
    for cluster, center in enumerate(run.result.centers):
        members = points[run.result.labels == cluster]
        mean = np.array([float(sum(map(Fraction, c)) / len(c)) for c in members.T])
        assert (abs(center - mean) <= 1e-11 * np.ptp(members, axis=0) + np.spacing(abs(mean))).all()


def test_a_long_run_in_many_blocks_matches_scikit_learn():
    points = np.random.default_rng(0).random((150_000, 8))
    ours = KMeans(init=points[:10], max_iter=20).fit(points)
    theirs = sklearn.cluster.KMeans(10, init=points[:10], max_iter=20, tol=0).fit(points)
    np.testing.assert_array_equal(ours.labels, ours.numbering[theirs.labels_])
    assert ours.objective == pytest.approx(theirs.inertia_, rel=1e-11)


@pytest.mark.parametrize("spread", [0, 0.3])
def test_wide_data_whose_tiles_are_kept_matches_scikit_learn(spread):
    rng = np.random.default_rng(1)
    points = rng.normal(0, spread, (6, 101))[np.arange(12_345) % 6] + rng.normal(size=(12_345, 101))
    ours = KMeans(init=points[:9], max_iter=40).fit(points)
    theirs = sklearn.cluster.KMeans(9, init=points[:9], max_iter=40, tol=0).fit(points)
    np.testing.assert_array_equal(ours.labels, ours.numbering[theirs.labels_])


def test_threads_change_no_bit_of_a_run_in_many_blocks(monkeypatch):
    points, answers = np.random.default_rng(0).random((120_000, 12)), set()
    for cores in (1, 3):
        monkeypatch.setattr("clusterreel.threads.usable_cores", lambda cores=cores: cores)
        run = KMeans(k=5, restarts=2, max_iter=5).record(points)
        answers.add((run.result.centers.tobytes(), str([step.stats for step in run.steps])))
    assert len(answers) == 1


@pytest.mark.parametrize("seed", range(6))
def test_defaults_find_the_optimum_of_a_small_set_shifted_or_shuffled(seed):
    rng = np.random.default_rng(seed)
    points = np.round(50 * clumps(seed, n=7, k=3, spread=0.2))
    members = np.array(list(product(range(3), repeat=7)))[..., None] == np.arange(3)
    sums = np.einsum("pnk,nd->pkd", members, points)
    explained = (np.square(sums).sum(axis=2) / np.maximum(members.sum(axis=1), 1)).sum(axis=1)
    optimum = np.square(points).sum() - explained.max()
    for variant in (points, points + 1e9, rng.permutation(points)):
        assert KMeans(k=3).fit(variant).objective == pytest.approx(optimum)


def test_relocation_finds_every_one_of_many_clusters():
    rng = np.random.default_rng(1)
    truth = np.repeat(np.arange(144), 20)
    points = np.column_stack(np.divmod(truth, 12)) + 0.15 * rng.normal(size=(len(truth), 2))
    ideal = KMeans(init=points.reshape(144, 20, 2).mean(axis=1)).fit(points).objective

    result = KMeans(k=144).fit(points)

    assert result.objective <= 1.005 * ideal
    assert result.restarts[result.shown]["start"] == "relocated"
    plain = min(run["inertia"] for run in result.restarts if run["start"] == "kmeans++")
    assert plain > 1.02 * ideal


@pytest.mark.parametrize(("init", "pick"), [("kmeans++", min), ("random", min), ("worst", max)])
def test_the_run_shown_is_the_best_or_the_worst(init, pick):
    run = KMeans(k=9, init=init, restarts=7).record(clumps(0, k=9, spread=0.1))
    result = run.result
    inertias = [trial["inertia"] for trial in result.restarts]
    assert [trial["start"] for trial in result.restarts] == [init] * 7
    assert result.objective == inertias[result.shown] == pytest.approx(pick(inertias))
    assert run.steps[-1].stats["inertia"] == pytest.approx(result.objective)
    assert ("This is the worst of 7 random starts." in result.notes) == (init == "worst")


def test_how_often_each_init_runs_by_default():
    points = clumps(0)
    runs = {
        i: len(KMeans(k=3, init=i).fit(points).restarts) for i in ("kmeans++", "worst", "random")
    }
    assert min(runs["kmeans++"], runs["worst"]) >= 10
    assert runs["random"] == 1


@pytest.mark.parametrize("seed", range(3))
def test_no_listed_run_beats_the_one_shown(seed):
    result = KMeans(k=6, seed=seed).fit("uniform", n=5000)
    assert result.objective == pytest.approx(min(run["inertia"] for run in result.restarts), 1e-8)


def test_the_order_of_steps():
    run = KMeans(k=4, restarts=1).record(clumps(0))
    assert re.fullmatch("s{4}(am)+a", "".join(step.phase[0] for step in run.steps))
    assert [len(step.centers) for step in steps_of(run, "seed")] == [1, 2, 3, 4]
    assert run.steps[-1].stats["switches"] == 0
    assert run.steps[-1].stats["round"] == run.result.iterations
    shifts = np.linalg.norm(run.steps[5].centers - run.steps[4].centers, axis=1)
    assert run.steps[5].stats["movement"] == pytest.approx(shifts.max())


def test_kmeans_plus_plus_reaches_a_lone_far_point_and_never_repeats_one():
    points = np.zeros((2000, 1))
    points[[700, 1999], 0] = 1, 50
    for seed in range(10):
        centers = kmeans_plus_plus(read_only(points), 3, np.random.default_rng(seed))
        assert sorted(centers[:, 0]) == [0, 1, 50]


def test_a_random_start_has_distinct_centres():
    points = np.repeat([0.0, -0.0, 1, 2], [200, 200, 1, 1])
    start = KMeans(k=3, init="random").record(points).steps[0].centers
    assert sorted(start[:, 0]) == [0, 1, 2]


def test_a_tie_goes_to_the_centre_seeded_first():
    points = [[0.0], [1], [2]]
    assert KMeans(init="0;2").fit(points).labels.tolist() == [0, 0, 1]
    assert KMeans(init="2;0").fit(points).labels.tolist() == [0, 1, 1]


def test_empty_clusters_take_the_worst_served_points():
    run = KMeans(init="0;100;200").record([0.0, 1, 2, 9, 9, -5])
    reseeds = [step.state for step in steps_of(run, "reseed")]
    assert reseeds == [{"cluster": 1, "point": 3}, {"cluster": 2, "point": 5}]
    assert run.result.centers[:, 0].tolist() == [-5, 1, 9]
    assert "fell empty" in run.result.notes[0]


@pytest.mark.parametrize("seed", range(30))
def test_a_capped_run_has_k_clusters_that_belong_to_its_centres(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(25, 1))
    run = KMeans(init=3 * rng.normal(size=(9, 1)), max_iter=1).record(points)
    result = run.result
    squares = squared_distances(points, result.centers)
    assert (result.k, result.iterations, len(run.find("move"))) == (9, 1, 1)
    np.testing.assert_array_equal(result.labels, squares.argmin(axis=1))
    assert result.objective == pytest.approx(squares.min(axis=1).sum())
    assert result.objective == pytest.approx(result.withinss.sum())
    means = [points[result.labels == j].mean() for j in range(9)]
    assert not result.converged or np.allclose(means, result.centers[:, 0])


def test_a_start_from_far_away_costs_no_digits():
    result = KMeans(init="1e40,-1e30").fit([[0.1, 7], [0.2, 7], [0.6, 7]])
    np.testing.assert_allclose(result.centers, [[0.3, 7]], rtol=1e-14)


def test_repeated_points_are_their_own_centres():
    points = np.repeat([0.1, 0.7, 1e6 / 3], 50)
    result = KMeans(init="0;1;5").fit(points)
    assert result.centers[:, 0].tolist() == [0.1, 0.7, 1e6 / 3]
    assert result.objective == 0


def test_given_centres_are_in_the_units_of_the_data():
    values = clumps(0) * [1, 1000] + 50
    run = KMeans(init=values[:3]).record(values, scale="standard")
    np.testing.assert_allclose(run.steps[0].centers, run.data.points[:3])
    assert (run.result.init, run.algorithm.k) == ("given", 3)
    assert KMeans(init=" 1, 2; 3,4;") == KMeans(init=np.array([[1, 2], [3, 4]]))


@pytest.mark.parametrize("k", [2, 4, 7])
def test_auto_finds_separate_clusters(k):
    angles = np.repeat(np.arange(k), 40) * 2 * np.pi / k
    noise = 0.08 * np.random.default_rng(k).normal(size=(len(angles), 2))
    points = np.column_stack([np.cos(angles), np.sin(angles)]) + noise
    result = KMeans(k="auto").fit(points)
    assert (result.k, result.k_criterion) == (k, "silhouette")
    assert [entry["k"] for entry in result.k_curve] == list(range(1, 10))
    assert result.k_curve[k - 1]["score"] == pytest.approx(result.silhouette)
    assert result.objective == KMeans(k=k).fit(points).objective


def test_auto_can_answer_one():
    cloud = np.random.default_rng(0).normal(size=(200, 6))
    assert KMeans(k="auto", k_range=(1, 4)).fit(cloud).k == 1
    assert KMeans(k="auto", k_range=(2, 4)).fit(cloud).k > 1
    assert KMeans(k="auto").fit(np.ones((5, 2))).k == 1


@pytest.mark.parametrize("draw", ["random", "standard_normal"])
def test_auto_answers_one_for_a_flat_cloud_with_a_fair_silhouette(draw):
    result = KMeans(k="auto", k_range=(1, 4)).fit(getattr(np.random.default_rng(1), draw)((400, 2)))
    assert result.k == 1 and result.k_curve[2]["score"] > 0.3
    assert "gap statistic" in result.notes[0]


def test_the_flagship_travels_and_then_finds_the_blobs():
    run = KMeans(**KMeans.flagship.options).record(KMeans.flagship.data)
    assert 6 <= run.result.iterations <= 8
    assert run.result.ari > 0.95


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "k is needed"),
        ({"k": 4}, "only 3 distinct"),
        ({"k": 2, "init": "kmeans+"}, "Did you mean 'kmeans\\+\\+'"),
        ({"init": "1,2;3"}, "equal length"),
        ({"init": "1,nan"}, "finite"),
        ({"init": ""}, "must be"),
        ({"init": "1,2,3"}, "one number for each column"),
        ({"init": "1,2;3,4", "k": 3}, "has 2 centres, but k is 3"),
        ({"init": "1,2;3,4", "k": "auto"}, "has 2 centres"),
        ({"init": "1,2", "restarts": 5}, "restarts must be 1"),
        ({"k": "auto", "k_range": (5, 9)}, "above the 3 distinct"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(OptionError, match=message):
        KMeans(**options).fit([[0, 0], [0, 0], [1, 1], [2, 5]])


@pytest.mark.parametrize("init", ["kmeans++", "random"])
@pytest.mark.parametrize(("size", "message"), [(1e200, "overflow"), (1e-200, "round to zero")])
def test_squares_out_of_range_are_refused(init, size, message):
    with pytest.raises(InputError, match=message):
        list(KMeans(k=2, init=init).steps(clumps(0) * size))


def test_given_centres_that_overflow_are_refused():
    with pytest.raises(InputError, match="overflow"):
        KMeans(init="1e300;-1e300").fit([1, 2, 3])
