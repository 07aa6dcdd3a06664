"""The tables and macros hold the run's numbers, and only those that may be published."""

import io
import json
import re

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_samples, silhouette_score

import clusterreel as cr

RNG = np.random.default_rng(1)
CLASSES = np.repeat([0, 1, 2], [20, 25, 30])
POINTS = np.array([[10, 10], [20, 10], [30, 25]])[CLASSES] + RNG.normal(size=(75, 2))


def files_of(run, **options):
    return {n: raw.decode() for n, raw in cr.Lesson(run, **options).to_files(["tex"]).items()}


def table(files, name):
    return pl.read_csv(io.StringIO(files[f"tables/{name}.csv"]))


def macros(files):
    return dict(re.findall(r"^\\cluster(?:one|set)\{(.*?)\}\{(.*)\}%", files["numbers.tex"], re.M))


def test_the_numbers_are_those_of_numpy_and_scikit_learn():
    files = files_of(cr.KMeans(k=3).record(POINTS))
    clusters, profiles, sweep = (table(files, name) for name in ("clusters", "profiles", "sweep"))
    scores, groups = silhouette_samples(POINTS, CLASSES), [c == CLASSES for c in range(3)]
    assert clusters["size"].to_list() == [20, 25, 30]
    assert np.allclose(clusters["silhouette"], [scores[rows].mean() for rows in groups])
    assert np.allclose(profiles["center"], np.ravel([POINTS[rows].mean(0) for rows in groups]))
    assert np.allclose(profiles["sd"], np.ravel([POINTS[rows].std(0) for rows in groups]))
    own = sweep.filter(k=3).row(0, named=True)
    assert own["silhouette"] == pytest.approx(scores.mean())
    assert own["elbow"] == pytest.approx(sum(r.sum() * POINTS[r].var(0).sum() for r in groups))
    assert rf"B & 25 & 33\% & {scores[groups[1]].mean():.2f} &" in files["tables/clusters.tex"]
    assert macros(files)["Silhouette"] == f"{scores.mean():.2f}"


def test_a_comparison_has_each_run_and_their_agreement():
    run = cr.compare("kmeans@k=2,gmm@k=3", POINTS, truth=CLASSES)
    files, two = files_of(run), run.runs[0].result.clusters
    compared, index = table(files, "comparison"), adjusted_rand_score(two, CLASSES)
    assert np.allclose(compared["ari"], [index, 1])
    assert compared["silhouette"][0] == pytest.approx(silhouette_score(POINTS, two))
    assert np.allclose(table(files, "agreement")["2"], [index, 1])
    assert table(files, "clusters-2")["size"].to_list() == [20, 25, 30]


def test_a_topic_has_its_runs_and_the_tables_of_its_answer():
    files = files_of(cr.explain("scaling", POINTS, k=3), cluster_names="x,y,z")
    assert len(table(files, "comparison")) == len(json.loads(files["result.json"])["entries"])
    assert table(files, "clusters")["cluster_name"].to_list() == ["x", "y", "z"]


def test_a_private_lesson_has_only_what_its_result_has():
    files = files_of(cr.KMeans(k=4).record(np.vstack([POINTS, [[777.7, 888.8]]])), private=True)
    result, profiles = json.loads(files["result.json"]), table(files, "profiles")
    assert profiles["center"].to_list() == np.ravel(result["centers"]).tolist()
    assert profiles["sd"].to_list() == np.ravel(result["spreads"]).tolist()
    assert table(files, "clusters").row(-1)[:3] == (-1, "Noise", 1)
    assert "tables/sweep.csv" not in files and "counted as noise" in files["methods.tex"]


def test_clusters_keep_the_numbers_of_a_baseline(tmp_path):
    (tmp_path / "result.json").write_text(cr.KMeans(k=3).fit(POINTS).to_json())
    files = files_of(cr.KMeans(k=2).record(POINTS[20:]), baseline=tmp_path / "result.json")
    assert table(files, "clusters")[:, :3].rows() == [(1, "B", 25), (2, "C", 30)]
    assert macros(files)["Size/2"] == macros(files)["Size/C"] == "30"
    assert "Size/A" not in macros(files)


def test_a_page_says_what_it_leaves_out_and_the_csv_is_whole():
    files = files_of(cr.Hierarchical(k=45).record(np.random.default_rng(0).normal(size=(110, 8))))
    assert len(table(files, "clusters")) == 45 and len(table(files, "profiles")) == 45 * 8
    assert "first 40 of 45" in files["tables/clusters.tex"]
    assert "40 largest of the 45" in files["tables/profiles.tex"]
    assert "Of the 8 columns, the 6" in files["tables/profiles.tex"]


def test_a_run_with_no_cluster_or_no_column_lacks_those_tables():
    nothing = files_of(cr.DBSCAN(eps=1e-6).record(POINTS))
    assert table(nothing, "clusters").rows() == [(-1, "Noise", 75, 1.0)]
    distances = np.linalg.norm(POINTS[:, None] - POINTS, axis=2)
    matrix = files_of(cr.Hierarchical(k=3, linkage="average").record(distances))
    assert "tables/profiles.csv" not in nothing | matrix and macros(matrix)["K"] == "3"


def test_a_given_clustering_is_named_by_its_labels():
    files = files_of(cr.from_labels(POINTS, np.array(["oak", "ash", "elm"])[CLASSES]))
    assert dict(table(files, "clusters")[:, 1:3].rows()) == {"oak": 20, "ash": 25, "elm": 30}
    assert macros(files)["Size/ash"] == "25" and "tables/sweep.csv" not in files


@pytest.mark.parametrize("k", [3, "auto"])
def test_a_mixtures_sweep_has_silhouettes_beside_its_bic(k):
    sweep = table(files_of(cr.GaussianMixture(k=k, k_range=(2, 4)).record(POINTS)), "sweep")
    best = sweep.row(sweep["bic"].arg_max(), named=True)
    assert best["k"] == 3 and best["silhouette"] == pytest.approx(silhouette_score(POINTS, CLASSES))
