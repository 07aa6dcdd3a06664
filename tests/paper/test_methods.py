"""The methods paragraph says what really ran."""

import re
from dataclasses import dataclass

import numpy as np
import pytest
from sklearn.cluster import Birch
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import clusterreel as cr
from clusterreel.render.paper.methods import Methods
from clusterreel.words import Words

CLASSES = np.repeat([0, 1, 2], 20)
NOISE = np.random.default_rng(1).normal(size=(60, 2))
POINTS = np.array([[10, 10], [25, 10], [30, 30]])[CLASSES] + NOISE
GAPPED = np.vstack([POINTS, [[np.nan, 10], [10, np.nan]]])


@dataclass(frozen=True)
class Halves(cr.Algorithm):
    at: float = 20.5

    def steps(self, points):
        yield cr.Step("split", (points[:, 0] > self.at).astype(int))


def methods(algorithm, data=POINTS, **options):
    return Methods.of(algorithm.record(data, **options), Words()).text().replace("\xa0", " ")


@pytest.mark.parametrize(
    ("algorithm", "expected"),
    [
        (cr.KMeans(k=3, restarts=4, seed=1234), ["seed 1234, we kept the best of 4", "set to 3"]),
        (cr.KMeans(k="auto", k_range=(2, 4)), ["from 2 to 4 by the highest mean silhouette"]),
        (cr.KMeans(k=3, init="worst", restarts=5), ["the worst of 5 random"]),
        (cr.KMeans(init=NOISE[:3], max_iter=1), ["given centres", "had not converged"]),
        (cr.GaussianMixture(k=3, covariance="tied", restarts=2), ["3 Gaussians with one shared"]),
        (cr.GaussianMixture(k="auto", k_range=(2, 4)), ["2 to 4 by the Bayesian"]),
        (cr.Spectral(k=3, neighbors=7), ["its 7 nearest", "connected components"]),
        (cr.Spectral(k=2, neighbors=45, laplacian="random-walk"), ["random-walk", "Fiedler"]),
        (cr.Hierarchical(k="auto", linkage="single"), ["single linkage (Müllner", "widest gap"]),
        (cr.Hierarchical(k=2, linkage="ward"), ["Ward’s linkage (Ward, 1963)"]),
        (cr.DBSCAN(eps=1e-3, min_samples=4), ["ε = 0.001 holds at least 4", "No cluster"]),
        (cr.HDBSCAN(min_cluster_size=9), ["size of 9 and a neighbourhood of 9", "gave 3"]),
        (Halves(), ["custom algorithm, Halves", "at = 20.5", "gave 2"]),
    ],
)
def test_each_algorithm_tells_its_settings(algorithm, expected):
    text = methods(algorithm)
    assert [part for part in expected if part not in text] == []
    assert text.endswith(f"clusterreel {cr.__version__}.")


def test_what_the_run_chose_is_told_as_chosen():
    text = methods(cr.DBSCAN())
    assert f"ε = {cr.DBSCAN().fit(POINTS).eps:g} " in text and "chosen from the data" in text
    assert "chosen" not in methods(cr.DBSCAN(eps=2))
    assert "One cluster was chosen" in methods(cr.KMeans(k="auto", k_range=(1, 3)), NOISE)
    assert "1 to 9 by the Bayesian" in methods(cr.Ckmeans(k="auto"), POINTS[:, 0])


def test_the_rows_left_out_and_each_step_are_told_in_order():
    plain = methods(cr.KMeans(k=3), GAPPED)
    assert "60 points" in plain and "2 rows were left out for a missing" in plain
    assert "not rescaled" in plain and "Euclidean" in plain
    steps = {"impute": "median", "log": "all", "scale": "robust", "pca": 2, "metric": "cosine"}
    run = cr.KMeans(k=3).record(GAPPED, **steps)
    order = "62 points.*median.*log.*interquartile.*first 2 principal.*cosine.*k-means"
    for shown in (run, cr.Lesson(run, private=True).run):
        text = Methods.of(shown, Words()).text()
        assert re.search(order, text) and "left out" not in text


def test_entries_that_are_prepared_differently_each_say_so():
    run = cr.compare("kmeans,kmeans@scale=standard", POINTS, k=3)
    assert re.search("Run 1.*not rescaled.*Run 2.*mean 0", Methods.of(run, Words()).text())


def test_the_bibtex_is_that_of_the_works_cited():
    told = Methods.of(cr.HDBSCAN().record(POINTS, truth=CLASSES), Words())
    keys = re.findall(r"clusterreel:(\w+),", told.bibtex())
    assert keys == ["campello2013", "hennig2007", "hubert1985", "rousseeuw1987"]
    assert sorted(re.findall(r", (\d{4})\)", told.text())) == sorted(key[-4:] for key in keys)


def test_a_comparison_says_once_what_its_entries_share():
    text = Methods.of(cr.compare("kmeans,dbscan", POINTS, k=3), Words()).text()
    assert text.count("60 points") == 1 and re.search("Run 1.*Lloyd.*Run 2.*DBSCAN", text)


def test_a_clustering_made_elsewhere_claims_no_work_of_ours():
    text = Methods.of(cr.from_labels(POINTS, CLASSES), Words()).text()
    assert "made elsewhere" in text and "Stability" not in text
    run = cr.from_sklearn(make_pipeline(StandardScaler(), Birch()).fit(POINTS), POINTS)
    assert re.search("fitted Birch.*StandardScaler", Methods.of(run, Words()).text())
    for shown in (run, cr.Lesson(run, private=True).run):
        assert not re.search("rescaled|median", Methods.of(shown, Words()).text())
