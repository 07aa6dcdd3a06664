import json

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn import mixture

from clusterreel import GaussianMixture, InputError, OptionError, load, threads

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "ignore::sklearn.exceptions.ConvergenceWarning"
)


def clumps(seed, n=500, d=2, spread=3):
    rng = np.random.default_rng(seed)
    classes = np.arange(n) % 3
    shapes = np.eye(d) + rng.normal(0, 0.3, (3, d, d))
    noise = np.einsum("nab,nb->na", shapes[classes], rng.normal(size=(n, d)))
    return rng.normal(0, spread, (3, d))[classes] + noise


def likelihoods(run):
    return np.array([run.steps[i].stats["log_likelihood"] for i in run.find("start", "maximize")])


@pytest.mark.parametrize("d", [1, 2, 5, 11])
@pytest.mark.parametrize("covariance", ["full", "tied", "diagonal", "spherical"])
def test_every_round_matches_scikit_learn_from_the_same_start(covariance, d):
    points = clumps(d, 700, d, spread=1.5)
    run = GaussianMixture(k=3, covariance=covariance, restarts=1, max_iter=12, tol=0).record(points)
    start = run.steps[0]
    inverse = np.linalg.inv(start.state["covariances"])
    diagonal = np.diagonal(inverse, axis1=1, axis2=2)
    kinds = {"full": inverse, "tied": inverse[0], "diagonal": diagonal, "spherical": diagonal[:, 0]}
    theirs = mixture.GaussianMixture(
        3,
        covariance_type=covariance.removesuffix("onal"),
        reg_covar=0,
        tol=0,
        max_iter=12,
        init_params="random",
        weights_init=start.state["weights"],
        means_init=start.centers,
        precisions_init=kinds[covariance],
    ).fit(points)
    expected = [*theirs.lower_bounds_, theirs.score(points)]
    assert likelihoods(run) / 700 == pytest.approx(expected, rel=1e-10)
    assert np.array_equal(run.steps[-1].labels, theirs.predict(points))
    assert run.result.bic == pytest.approx(-theirs.bic(points))
    assert not run.result.converged and "limit of round 12" in run.result.notes[-1]


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_the_result_describes_the_mixture_in_the_datas_units(scale):
    points = clumps(1) * (1000, 1) + 50
    result = GaussianMixture(k=3).fit(points, scale=scale)
    parts = zip(result.weights, result.centers, result.covariances, strict=True)
    densities = np.column_stack([w * multivariate_normal(m, c).pdf(points) for w, m, c in parts])
    assert np.array_equal(densities.argmax(axis=1), result.clusters)
    shares = densities / densities.sum(axis=1, keepdims=True)
    assert GaussianMixture.memberships(result) == pytest.approx(shares, abs=1e-9)
    volume = points.std(axis=0).prod() if scale == "standard" else 1
    assert result.log_likelihood == pytest.approx(np.log(volume * densities.sum(axis=1)).sum())


@pytest.mark.parametrize("seed", range(10))
def test_the_default_gets_stretched_right(seed):
    assert GaussianMixture(seed=seed).fit("stretched", data_seed=seed).ari > 0.97


def test_the_flagship_takes_many_rounds_to_the_right_answer():
    flagship = GaussianMixture.flagship
    result = GaussianMixture(**flagship.options).fit(flagship.data)
    assert 12 <= result.iterations <= 40 and result.ari > 0.97


def test_big_data_tries_starts_on_a_sample_and_ignores_the_thread_count(monkeypatch):
    data = load("stretched", n=40_000)
    result = GaussianMixture().fit(data)
    assert result.ari > 0.97 and result.restart_rows == 4000 and len(result.restarts) == 10
    monkeypatch.setattr(threads, "usable_cores", lambda: 1)
    assert GaussianMixture().fit(data).log_likelihood == result.log_likelihood


@pytest.mark.parametrize(
    ("scale", "offset"), [(1e-90, 0), (1e90, 0), ((1e6, 1e-6), 0), (1, 1.7e12)]
)
def test_scale_and_offset_change_nothing(scale, offset):
    points = load("stretched").points
    expected, moved = (GaussianMixture(k=3).fit(x) for x in (points, points * scale + offset))
    assert np.array_equal(moved.clusters, expected.clusters)
    assert not moved.collapsed.any()


def test_tight_clusters_far_apart_keep_their_own_widths():
    points = np.random.default_rng(0).normal(size=(900, 2)) + 1e7 * (np.arange(900) % 3)[:, None]
    result = GaussianMixture(k=3).fit(points)
    assert result.covariances == pytest.approx(np.tile(np.eye(2), (3, 1, 1)), abs=0.25)


@pytest.mark.parametrize("seed", range(12))
def test_the_likelihood_never_falls_even_in_a_collapse(seed):
    points = clumps(seed, 30, 1 + seed % 4).round()
    run = GaussianMixture(k=5, init="random", seed=seed).record(points)
    assert np.diff(likelihoods(run)).min() > -1e-6
    assert np.linalg.eigvalsh(run.result.covariances).min() > 0


def test_a_collapse_is_survived_and_said():
    points = np.vstack([clumps(0), np.full((20, 2), 40.0)])
    result = GaussianMixture(k=4).fit(points)
    assert result.collapsed.tolist() == [False, False, False, True] and result.sizes[-1] == 20
    assert "One component collapsed" in result.notes[-1]
    assert json.loads(result.to_json())["log_likelihood"] is not None


def test_three_points_that_happen_to_line_up_do_not_win():
    points = [[0, 0], [1, 0.2], [0.4, 1], [5, 4], [6, 4.5]]
    assert GaussianMixture(k=2).fit(points).clusters.tolist() == [0, 0, 0, 1, 1]


def test_a_constant_or_repeated_column_is_no_collapse():
    points = load("blobs").points
    result = GaussianMixture(k=3).fit(np.column_stack([points, points[:, 0], np.full(1000, 7.0)]))
    assert not result.collapsed.any() and result.converged
    assert np.mean(result.clusters == GaussianMixture(k=3).fit(points).clusters) > 0.995


def test_a_component_that_wins_no_point_is_said():
    result = GaussianMixture(init="0,0;900,900").fit("blobs")
    assert (result.k, result.components) == (1, 2)
    assert "likeliest for no point" in result.notes[-1]


def test_auto_takes_the_highest_bic():
    result = GaussianMixture(k="auto", k_range=(1, 5)).fit("stretched")
    scores = {entry["k"]: entry["score"] for entry in result.k_curve}
    assert list(scores) == [1, 2, 3, 4, 5] and max(scores, key=scores.get) == result.k == 3
    assert result.bic == scores[3]


def test_auto_counts_hills_where_clusters_are_not_gaussian():
    rng = np.random.default_rng(0)
    points = rng.uniform(0, (4, 1), (900, 2)) + np.outer(np.arange(900) % 2, (0, 3))
    result = GaussianMixture(k="auto", k_range=(1, 6)).fit(points, truth=np.arange(900) % 2)
    assert max(result.k_curve, key=lambda entry: entry["score"])["k"] > 2
    assert (result.k, result.k_criterion, result.ari) == (2, "hills", 1)


def test_auto_is_not_lured_by_collapse():
    points = np.random.default_rng(0).normal(0, 2, (400, 2)).round()
    assert GaussianMixture(k="auto").fit(points).k == 1


@pytest.mark.parametrize("points", [[[1.0, 2.0]], [[3.0]] * 5, np.eye(5, 50)])
def test_tiny_data_is_fitted(points):
    result = GaussianMixture(k="auto").fit(points)
    assert np.isfinite(result.log_likelihood) and result.sizes.sum() == len(points)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "k is needed"),
        ({"k": 4}, "only 3 distinct"),
        ({"init": "worst"}, "init must be kmeans, kmeans\\+\\+, random"),
        ({"init": "1;2"}, "one number for each column"),
        ({"init": "1,1;2,2", "k": 3}, "has 2 means"),
        ({"init": "1,1;2,1e200"}, "far outside"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(OptionError, match=message):
        GaussianMixture(**options).fit([[0, 0], [1, 1], [2, 0], [2, 0]])


def test_too_many_covariances_are_refused():
    with pytest.raises(InputError, match="k × columns²"):
        GaussianMixture(k=2).fit(np.eye(3, 2000))


@pytest.mark.parametrize("seed", range(8))
def test_thin_stripes_are_found_at_any_slant(seed):
    rng = np.random.default_rng(seed)
    k, n = 3 + seed % 3, 60 * (3 + seed)
    stripes = np.arange(n) % k
    points = np.column_stack([rng.uniform(0, 20, n), rng.normal(stripes, 0.03)])
    turn = [[np.cos(seed), np.sin(seed)], [-np.sin(seed), np.cos(seed)]]
    assert GaussianMixture(k=k).fit(points @ turn, truth=stripes).ari > 0.99


@pytest.mark.parametrize("covariance", ["tied", "diagonal", "spherical"])
def test_wide_data_is_fitted_alike_by_any_number_of_threads(covariance, monkeypatch):
    rng = np.random.default_rng(0)
    classes = np.arange(9000) % 4
    points = rng.normal(0, 0.6, (4, 130))[classes] + rng.normal(size=(9000, 130))
    result = GaussianMixture(k=4, covariance=covariance).fit(points, truth=classes)
    assert result.ari > 0.99
    assert np.array_equal(GaussianMixture.memberships(result).argmax(axis=1), result.clusters)
    monkeypatch.setattr(threads, "usable_cores", lambda: 1)
    alone = GaussianMixture(k=4, covariance=covariance).fit(points)
    assert np.array_equal(alone.covariances, result.covariances)
