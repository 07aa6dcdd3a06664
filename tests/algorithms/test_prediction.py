"""Labels for new rows: `result.predict`, and `assign` from a folder."""

import csv
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cli_support import OWN_ALGORITHM, ROOT, clusterreel, succeeds
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.cluster import DBSCAN

import clusterreel as cr

RNG = np.random.default_rng(4)
X = np.abs(RNG.normal(size=(150, 3)) + 6 * RNG.integers(3, size=(150, 1)) + 4) * [1, 30, 0.1]
NEW = RNG.uniform(X.min(axis=0), X.max(axis=0), (200, 3))
ALGORITHMS = [
    cr.KMeans(k=4),
    cr.Spectral(k=3),
    cr.GaussianMixture(k=4),
    cr.Hierarchical(k=4),
    cr.DBSCAN(),
    cr.HDBSCAN(),
]
PREPARATIONS = [{}, {"scale": "robust", "log": "all"}, {"scale": "standard", "pca": 2}]


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("options", PREPARATIONS, ids=str)
@pytest.mark.parametrize("algorithm", ALGORITHMS, ids=lambda algorithm: algorithm.name)
def test_the_fitted_rows_get_their_labels_in_any_batch(algorithm, options):
    result = algorithm.fit(X, **options)
    assert result.k > 1
    assert result.predict(X).tolist() == result.labels.tolist()
    assert result.predict(X[7:9]).tolist() == result.labels[7:9].tolist()


def test_kmeans_takes_the_nearest_centre_under_the_stored_scale():
    result = cr.KMeans(k=4).fit(X, scale="standard")
    nearest = cdist(NEW, result.centers, "seuclidean", V=X.var(axis=0)).argmin(axis=1)
    assert result.predict(NEW).tolist() == nearest.tolist()


def test_ckmeans_and_cosine_take_the_nearest_centre():
    line = cr.Ckmeans(k=3).fit(X[:, 0])
    assert line.predict(NEW[:, 0]).tolist() == cdist(NEW[:, :1], line.centers).argmin(1).tolist()
    turned = cr.KMeans(k=3).fit(X, metric="cosine")
    assert turned.predict(NEW).tolist() == cdist(NEW, turned.centers, "cosine").argmin(1).tolist()


def test_a_mixture_takes_the_likeliest_component():
    result = cr.GaussianMixture(k=4).fit(X, scale="standard")
    parts = zip(result.weights, result.centers, result.covariances, strict=True)
    odds = [np.log(w) + multivariate_normal(mean, c).logpdf(NEW) for w, mean, c in parts]
    assert result.predict(NEW).tolist() == np.argmax(odds, axis=0).tolist()


def test_dbscan_takes_the_nearest_core_row_within_eps():
    points, new = X / X.std(axis=0), np.vstack([NEW, X * 1.02]) / X.std(axis=0)
    result = cr.DBSCAN(eps=0.2, min_samples=6).fit(points)
    core = DBSCAN(eps=0.2, min_samples=6).fit(points).core_sample_indices_
    apart = cdist(new, points[core])
    expected = np.where(apart.min(axis=1) <= 0.2, result.labels[core][apart.argmin(axis=1)], -1)
    assert len(set(expected)) > 2
    assert result.predict(new).tolist() == expected.tolist()


def test_hdbscan_calls_a_far_row_noise():
    result = cr.HDBSCAN().fit(X, scale="standard")
    assert result.predict(X[:1] * [-50, 1, 1]).tolist() == [-1]


def test_new_rows_of_a_distance_matrix_are_distances_to_the_fitted_ones():
    result = cr.Hierarchical(k=3, linkage="average").fit(cdist(X, X), metric="precomputed")
    apart = cdist(NEW, X)
    assert result.predict(apart).tolist() == result.labels[apart.argmin(axis=1)].tolist()


def test_columns_are_found_by_name_and_gaps_follow_the_fit():
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    new = pd.DataFrame({"c": [0.4, 1.6], "other": 1.0, "A": [4, 16], "b": [np.nan, 480]})
    assert cr.KMeans(k=3).fit(frame).predict(new).tolist() == [None, 2]
    # The fitted median of b lies in the middle cluster. The new rows' own would be 480.
    assert cr.KMeans(k=3).fit(frame, impute="median").predict(new).tolist() == [1, 2]
    with pytest.raises(cr.InputError, match="lack the column 'b'"):
        cr.KMeans(k=3).fit(frame).predict(new.drop(columns="b"))


def test_a_code_for_no_data_is_a_gap_even_in_one_row():
    result = cr.KMeans(k=3).fit(pd.DataFrame(X, columns=["a", "b", "c"]))
    assert result.predict(pd.DataFrame({"a": [4.0], "b": [-9999], "c": [0.4]})).tolist() == [None]


def test_a_comparison_has_no_one_rule():
    with pytest.raises(cr.InputError, match="runs"):
        cr.compare("kmeans,gmm", X, k=2).result.predict(NEW)


def save(name, values):
    frame = pd.DataFrame(values, columns=["a", "b", "c"])
    frame.insert(0, "name", [f"=r{i}" for i in range(len(values))])
    frame.to_csv(name, index=False)


def lesson(*arguments):
    succeeds("render", *arguments, "--formats", "svg", "-o", "out")


def clusters(text):
    return [row["cluster"] for row in csv.DictReader(io.StringIO(text))]


@pytest.mark.parametrize("name", ["kmeans -k 3", "gmm -k 3", "dbscan", "own.py:Split --edge 0"])
def test_assign_gives_labels_csv_for_the_fitted_file(name):
    save("table.csv", np.vstack([[np.nan, 1, 1], X]))
    Path("own.py").write_text(OWN_ALGORITHM)
    lesson(*name.split(), "table.csv", "--scale", "standard")
    Path("own.py").unlink()
    assert succeeds("assign", "out", "table.csv").out == Path("out/labels.csv").read_text()


def test_a_folder_of_centres_needs_no_fitted_file():
    save("table.csv", X), save("new.csv", NEW)
    lesson("kmeans", "table.csv", "-k", 3, "--log", "b", "--scale", "robust")
    expected = cr.KMeans(k=3).fit(X, log=[2], scale="robust").predict(NEW)
    Path("table.csv").unlink()
    assert clusters(succeeds("assign", "out", "new.csv").out) == list(map(str, expected))


def test_other_rules_ask_for_the_file_as_it_was():
    save("table.csv", X)
    lesson("hierarchical", "table.csv", "-k", 3)
    Path("table.csv").rename("then.csv")
    save("table.csv", NEW)
    done = clusterreel("assign", "out", "table.csv")
    assert (done.status, done.out) == (2, "")
    assert "--fitted FILE" in done.err
    found = clusters(succeeds("assign", "out", "table.csv", "--fitted", "then.csv").out)
    assert found == list(map(str, cr.Hierarchical(k=3).fit(X).predict(NEW)))


def test_a_folder_of_the_first_release_labels_rows():
    shutil.copytree(ROOT / "tests/project/released/0.1.0", "old")
    stored = json.loads(Path("old/site/groups/result.json").read_bytes())["labels"]
    found = clusters(succeeds("assign", "old/site/groups", "old/table.csv").out)
    assert found == list(map(str, stored))
