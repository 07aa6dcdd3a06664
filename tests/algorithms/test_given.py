"""A clustering made elsewhere."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from cli_support import TINY, clusterreel, succeeds
from films.support import assert_well_laid_out, film_of
from sklearn import cluster, metrics, mixture
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import clusterreel as cr

RNG = np.random.default_rng(1)
GROUPS = np.arange(90) % 3
X = (RNG.normal(size=(90, 3)) + 5 * GROUPS[:, None]) * [1, 100, 0.01]
FRAME = pd.DataFrame(X, columns=["a", "b", "c"])


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("labels", "found", "names"),
    [
        ([2, 2, 1, 0, 0, -1], [2, 2, 1, 0, 0, -1], ("0", "1", "2")),
        ([10, 10, np.nan, 2, 2, -1], [1, 1, None, 0, 0, -1], ("2", "10")),
        (["g10", "g10", None, "g2", "Noise", "g2"], [1, 1, None, 0, -1, 0], ("g2", "g10")),
        (np.array([True, False] * 3), [1, 0] * 3, ("False", "True")),
    ],
)
def test_labels_keep_their_order_and_name_the_clusters(labels, found, names):
    result = cr.from_labels(X[:6], labels).result
    assert (result.labels.tolist(), result.names) == (found, names)


def test_a_column_of_labels_is_scored_and_not_clustered():
    FRAME.assign(segment=GROUPS * 1000.5).to_csv("table.csv", index=False)
    result = clusterreel("fit", "given", "table.csv", "--labels", "segment").result
    assert (result["columns"], result["labels"]) == (["a", "b", "c"], GROUPS.tolist())
    assert result["silhouette"] == pytest.approx(metrics.silhouette_score(X, GROUPS))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "--labels is needed"), (["--labels", "z"], "not a column"), (["--labels", "a"], "many")],
)
def test_a_mistake_is_named(arguments, cause):
    FRAME.to_csv("table.csv", index=False)
    done = clusterreel("fit", "given", "table.csv", *arguments)
    assert done.status == 2
    assert cause in done.err


def test_two_given_clusterings_are_compared_with_an_algorithm():
    FRAME.assign(mine=GROUPS, yours=np.where(GROUPS, "big", "small")).to_csv("t.csv", index=False)
    entries = "given@labels=mine,given@labels=yours,kmeans"
    succeeds("compare", entries, "t.csv", "-k", 3, "--scale", "standard", *TINY, "-o", "out")
    succeeds("verify", "out", "--rebuild", "--jobs", 1)
    agreement = cr.compare(entries, "t.csv", k=3, scale="standard").result.agreement[0]
    assert agreement == pytest.approx([1, metrics.adjusted_rand_score(GROUPS, GROUPS > 0), 1])


def test_a_lesson_has_a_film_figures_and_a_report_that_holds_no_label_of_a_row():
    run = cr.from_labels(FRAME, np.array(["low", "middle", "high"])[GROUPS], scale="standard")
    assert_well_laid_out(film_of(run))
    lesson = cr.Lesson(run, size=(320, 180), fps=1)
    folder = lesson.save("out", formats=["html", "svg"])
    assert "middle" in (folder / "report.html").read_text()
    assert "sha256:" in (folder / "manifest.json").read_text()
    assert lesson.figure("result,silhouette,profile,heatmap").ndim == 3


@pytest.mark.parametrize(
    "model",
    [
        cluster.KMeans(3, random_state=0),
        cluster.DBSCAN(eps=12),
        cluster.AgglomerativeClustering(3, metric="cosine", linkage="average"),
        mixture.GaussianMixture(3, random_state=0),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_fitted_clusterer_keeps_its_labels_and_its_metric(model):
    labels = model.fit_predict(X)
    result, kept = cr.from_sklearn(model, X).result, labels >= 0
    assert result.labels.tolist() == labels.tolist()
    metric = getattr(model, "metric", "euclidean")
    assert result.metric == metric
    if metric == "euclidean":
        assert result.silhouette == pytest.approx(metrics.silhouette_score(X[kept], labels[kept]))


@pytest.mark.parametrize("components", [1, 2, 4])
def test_a_pipeline_is_scored_in_its_space_and_described_in_the_datas_units(components):
    frame = FRAME.assign(kind=np.array(["u", "v"])[np.arange(90) % 2])
    frame.loc[5, "a"] = np.nan
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    columns = make_column_transformer((numbers, ["a", "b", "c"]), (OneHotEncoder(), ["kind"]))
    pipeline = make_pipeline(columns, PCA(components), cluster.KMeans(3, random_state=0))
    labels = pipeline.fit_predict(frame)
    run = cr.from_sklearn(pipeline, frame)
    expected = metrics.silhouette_score(pipeline[:-1].transform(frame), labels)
    assert run.result.silhouette == pytest.approx(expected)
    assert run.result.centers_or_means[:, 1] == pytest.approx(frame.b.groupby(labels).mean())
    assert_well_laid_out(film_of(run))
    cr.Lesson(run, size=(320, 180), fps=1).save("out", formats=["html", "pdf"])
    with pytest.raises(cr.InputError, match="pipeline"):
        run.result.predict(frame)


def test_what_cannot_be_labelled_is_refused():
    with pytest.raises(cr.InputError, match="not fitted"):
        cr.from_sklearn(cluster.KMeans(3), X)
    with pytest.raises(cr.InputError, match="fitted to 90 rows"):
        cr.from_sklearn(cluster.DBSCAN().fit(X), X[:10])
    with pytest.raises(cr.OptionError, match="manhattan"):
        cr.from_sklearn(cluster.DBSCAN(metric="manhattan").fit(X), X)


def test_scikit_learn_is_not_needed():
    code = "import sys, clusterreel as c; c.from_sklearn; c.from_labels([1, 2], [0, 1]); "
    subprocess.run([sys.executable, "-c", code + "sys.exit('sklearn' in sys.modules)"], check=True)
