"""Exclude, impute, log, scale and pca, against scikit-learn."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, RobustScaler, StandardScaler
from threadpoolctl import threadpool_limits

import clusterreel as cr
from clusterreel.data import load
from clusterreel.data.preparation import Preparation

EVERY_STEP = {"impute": "median", "log": "all", "scale": "robust", "pca": 2}


def skewed(n=120, d=5, seed=0, gaps=0.1):
    rng = np.random.default_rng(seed)
    values = np.exp(rng.normal(size=(n, d)) + 3 * rng.integers(2, size=(n, 1))) * np.arange(
        1, d + 1
    )
    values[rng.random((n, d)) < gaps] = np.nan
    return values


@pytest.mark.parametrize(
    ("scale", "scaler"), [("standard", StandardScaler), ("robust", RobustScaler)]
)
@pytest.mark.parametrize("shape", [(120, 5), (12, 30)])
def test_the_steps_match_a_pipeline_on_old_rows_and_on_new(scale, scaler, shape):
    values, new = skewed(*shape), skewed(*shape, seed=1)
    steps = SimpleImputer(strategy="median"), FunctionTransformer(np.log1p), scaler(), PCA(3)
    oracle = make_pipeline(*steps).fit(values)
    data = load(values, impute="median", log="all", scale=scale, pca=3)
    stored = Preparation.from_dict(json.loads(json.dumps(data.preparation.to_dict())))
    assert stored == data.preparation and data.skipped == 0
    assert_allclose(data.points, oracle.transform(values), atol=1e-8)
    assert_allclose(stored.to_points(new), oracle.transform(new), atol=1e-8)
    assert_allclose(stored.shares, oracle[-1].explained_variance_ratio_)


def test_the_notes_list_what_was_done_in_order():
    values = skewed()
    notes = cr.KMeans(k=2).fit(values, **EVERY_STEP).notes
    assert [note.split()[0] for note in notes] == ["Filled", "Replaced", "Scaled", "Clustered"]
    assert f"Filled {np.isnan(values).sum()} gaps" in notes[0]


@pytest.mark.parametrize(
    "options", [{"scale": "robust"}, {"pca": 1}, {"scale": "standard", "pca": 2}]
)
def test_centres_are_the_means_in_the_units_of_the_data(options):
    values = skewed(gaps=0)
    result = cr.KMeans(k=3).fit(values, **options)
    assert_allclose(result.centers, [values[result.labels == j].mean(axis=0) for j in range(3)])
    assert (np.diff(result.centers[:, 0]) > 0).all()


def test_a_logged_centre_is_the_mean_of_the_logs_taken_back():
    values = skewed(gaps=0)
    result = cr.KMeans(k=2).fit(values, log=[1], scale="standard")
    first = values[result.labels == 0]
    expected = [np.expm1(np.log1p(first[:, 0]).mean()), *first[:, 1:].mean(axis=0)]
    assert_allclose(result.centers[0], expected)
    again = cr.KMeans(init=result.centers).fit(values, log=[1], scale="standard")
    assert (again.labels == result.labels).all()


def test_a_mixture_gives_memberships_after_any_step():
    result = cr.GaussianMixture(k=2).fit(skewed(), **EVERY_STEP)
    assert (cr.GaussianMixture.memberships(result).argmax(axis=1) == result.labels).all()


def test_ckmeans_cuts_the_logs_and_answers_in_the_data():
    values = skewed(d=1, gaps=0)[:, 0].round(1)
    result = cr.Ckmeans(k=3).fit(values, log="all")
    oracle = cr.Ckmeans(k=3).fit(np.log1p(values))
    assert (result.labels == oracle.labels).all() and result.objective == oracle.objective
    assert result.lower.tolist() == [values[result.labels == j].min() for j in range(3)]
    assert (np.searchsorted(result.breaks[1:-1], values, "right") == result.labels).all()
    assert_allclose(result.centers, np.expm1(oracle.centers))


def test_robust_scaling_removes_the_unit_of_a_column_that_is_mostly_zero():
    values = skewed(gaps=0)
    values[10:, 0] = 0
    points = load(values, scale="robust").points
    assert_allclose(load(values * 1000, scale="robust").points, points, atol=1e-12)


def test_excluding_keeps_the_default_rules_and_the_rows_that_only_it_lacked():
    table = {"id": [7, 3, 9], "a": [1.5, 2, 4], "b, c": [1.5, None, 2], "d": [0.5, 9, 2]}
    data = load(table, exclude="b, c,id")
    assert (data.columns, data.n, list(data.ids)) == (("a", "d"), 3, ["7", "3", "9"])
    assert load(table, columns="a,d", exclude="d").columns == ("a",)


def test_a_code_for_no_data_is_filled_and_does_not_move_the_median():
    data = load({"a": [1.5, 2.5, 3.5, 4.5, 5.5, -9999, -9999]}, impute="median")
    assert data.values[:, 0].tolist() == [1.5, 2.5, 3.5, 4.5, 5.5, 3.5, 3.5]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"log": "all"}, "log needs values of 0 or more, but 'b' goes down to '-2'"),
        ({"log": "a", "exclude": "a"}, "log names 'a', which is not clustered"),
        ({"exclude": "c"}, "exclude names 'c', which is not a column"),
        ({"exclude": "a", "columns": "a"}, "exclude leaves none"),
        ({"pca": 3}, "pca is 3, but the data has only 2 columns"),
        ({"impute": "mean"}, "impute must be median"),
    ],
)
def test_a_bad_value_is_refused_by_name(options, message):
    with pytest.raises(cr.OptionError, match=message):
        load({"a": [1.5, 2, 4], "b": [0.5, -2, 3]}, **options)


def test_the_points_have_the_same_bytes_for_any_number_of_threads(monkeypatch):
    values, found = skewed(9000, 60), set()
    for count in (1, 4):
        monkeypatch.setattr("clusterreel.threads.usable_cores", lambda count=count: count)
        with threadpool_limits(count):
            found.add(load(values, **EVERY_STEP | {"pca": 20}, metric="cosine").points.tobytes())
    assert len(found) == 1
