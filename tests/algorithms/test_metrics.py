"""Cosine, haversine and precomputed distances, against scipy and scikit-learn."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, squareform
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.metrics.pairwise import haversine_distances

import clusterreel as cr
from clusterreel.data import load

FAULTS = Path(__file__).parents[1] / "data" / "faults"
METRICS = ["cosine", "haversine", "precomputed"]


def case(metric, n=90):
    """The data, the oracle's distances, and three classes. The places span the date line."""
    rng, truth = np.random.default_rng(1), np.arange(n) % 3
    if metric == "haversine":
        data = np.array([[60, 180], [62, -150], [35, 170]])[truth] + rng.normal(0, 1.5, (n, 2))
        data[:, 1] = (data[:, 1] + 180) % 360 - 180
        return data, np.degrees(haversine_distances(np.radians(data))), truth
    data = np.eye(6)[truth] + rng.normal(0, 0.1, (n, 6))
    if metric == "precomputed":
        return (matrix := cdist(data, data, "cityblock")), matrix, truth
    data *= rng.uniform(1, 100, (n, 1))
    return data, squareform(squareform(cdist(data, data, "cosine"), checks=False)), truth


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("linkage", ["single", "average", "complete"])
def test_linkages_and_the_silhouette_use_the_metric(metric, linkage):
    data, matrix, _ = case(metric)
    result = cr.Hierarchical(k=4, linkage=linkage).fit(data, metric=metric)
    tree = hierarchy.linkage(squareform(matrix, checks=False), linkage)
    assert_allclose(result.last_heights, tree[::-1, 2][:30], rtol=1e-8)
    assert_allclose(
        result.silhouette, silhouette_score(matrix, result.labels, metric="precomputed")
    )
    assert result.to_dict()["metric"] == metric


@pytest.mark.parametrize("metric", METRICS)
def test_dbscan_has_the_same_noise_and_clusters(metric):
    data, matrix, _ = case(metric)
    eps = float(np.quantile(matrix, 0.08)) * 1.0001
    oracle = DBSCAN(eps, min_samples=4, metric="precomputed").fit(matrix)
    labels, core = cr.DBSCAN(eps, 4).fit(data, metric=metric).labels, oracle.core_sample_indices_
    assert ((labels < 0) == (oracle.labels_ < 0)).all() and (labels < 0).any()
    assert adjusted_rand_score(labels[core], oracle.labels_[core]) == 1


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("algorithm", [cr.Spectral(k=3), cr.Spectral(k="auto"), cr.HDBSCAN(10)])
def test_neighbours_are_found_under_the_metric(metric, algorithm):
    data, _, truth = case(metric)
    assert algorithm.fit(data, metric=metric, truth=truth).ari > 0.95


def test_spectral_cuts_a_matrix_as_it_cuts_its_points():
    points = make_moons(120, noise=0.08, random_state=0)[0]
    points[1] = points[0]
    one, other = (cr.Spectral(k=2).fit(data) for data in (points, cdist(points, points)))
    assert other.metric == "precomputed" and adjusted_rand_score(one.labels, other.labels) == 1
    assert_allclose(one.eigenvalues, other.eigenvalues, atol=1e-9)


def test_cosine_kmeans_ends_at_a_fixed_point_on_the_sphere():
    data, _, truth = case("cosine")
    result = cr.KMeans(k=5).fit(data, metric="cosine")
    lengths, distances = np.linalg.norm(data, axis=1), cdist(data, result.centers, "cosine")
    assert (distances.argmin(axis=1) == result.labels).all()
    assert_allclose(result.objective, 2 * distances.min(axis=1).sum())
    for j, center in enumerate(result.centers):
        mean = (data / lengths[:, None])[result.labels == j].mean(axis=0)
        assert_allclose(center, mean / np.linalg.norm(mean) * lengths[result.labels == j].mean())
    assert cr.KMeans(k=3).fit(data, metric="cosine", truth=truth).ari == 1
    assert cr.KMeans(k=3).fit(data, truth=truth).ari < 0.9


@pytest.mark.parametrize("algorithm", [cr.KMeans(k=3), cr.Hierarchical(k=3), cr.DBSCAN(4.0)])
@pytest.mark.parametrize("west", [-180, 0])
def test_centres_of_places_lie_among_them_and_are_written_alike(algorithm, west):
    places, _, truth = case("haversine")
    longitudes = (places[:, 1] - west) % 360 + west
    result = algorithm.fit({"Lon (°E)": longitudes, "decimalLatitude": places[:, 0]}, truth=truth)
    assert result.metric == "haversine" and result.ari > 0.95
    centers = result.centers_or_means
    assert ((west <= centers[:, 0]) & (centers[:, 0] < west + 360)).all()
    apart = haversine_distances(np.radians(centers[:, ::-1]), np.radians(places))
    assert all(np.degrees(apart[j, result.labels == j]).mean() < 2 for j in range(3))


def test_every_centre_that_is_shown_lies_on_the_sphere():
    points = np.random.default_rng(0).normal(size=(300, 3))
    runs = [cr.KMeans(k=20, seed=seed).record(points, metric="cosine") for seed in range(4)]
    assert "relocated" in [run.result.restarts[run.result.shown]["start"] for run in runs]
    centers = np.vstack([step.centers for run in runs for step in run.steps])
    assert_allclose(np.linalg.norm(centers, axis=1), 1)


def test_eps_may_be_a_length_on_the_earth():
    places = {"lat": [0.0, 0.0, 0.5], "lng": [179.98, -179.98, 0.0]}  # 4.448 km apart
    sizes = [cr.DBSCAN(eps, 2).fit(places).sizes.tolist() for eps in ("4.45km", "4440 m", "2.77mi")]
    assert sizes == [[2], [], [2]]


@pytest.mark.parametrize(
    "table",
    [
        {"lat": [1.5, 95], "lon": [2.5, 3]},
        {"plate": [1.5, 5], "longest": [2.5, 3]},
        {"lat": [1.5, 5], "lon": [2.5, 3], "depth": [0.5, 2]},
        np.array([[0.0, 1], [1, 0]]),
        np.array([[0.0, 1, 2], [1, 0, 3], [2, 4, 0]]),
        np.array([[1.0, 0.2, 0.3], [0.2, 1, 0.4], [0.3, 0.4, 1]]),
    ],
)
def test_other_tables_stay_euclidean(table):
    assert load(table).metric == "euclidean"


ROADS = np.array([[0, 999, 20, 999], [999, 0, 999, 30], [20, 999, 0, 999], [999, 30, 999, 0]])


def as_r(names, separator, corner):
    header = separator.join(corner + [f'"{name}"' for name in names])
    rows = (separator.join([f'"{n}"', *map(str, row)]) for n, row in zip(names, ROADS, strict=True))
    return "\n".join([header, *rows]) + "\n"


@pytest.mark.parametrize("names", [["ID", "NO", "Total", "year"], [1, 2, 3, 4], [0, 1, 2, 3]])
@pytest.mark.parametrize(
    "written",
    [
        lambda names: pd.DataFrame(ROADS, names, names).to_csv(),
        lambda names: pd.DataFrame(ROADS, names, names).rename_axis("from").to_csv(),
        lambda names: as_r(names, ",", ['""']),
        lambda names: as_r(names, " ", []),
    ],
)
def test_a_matrix_is_read_whole_as_r_and_pandas_write_it(tmp_path, names, written):
    (path := tmp_path / "roads.csv").write_text(written(names))
    data = load(path)
    assert data.is_matrix and (data.values == ROADS).all()
    assert list(data.ids) == list(map(str, names))


def test_a_matrix_without_row_names_keeps_its_first_row(tmp_path):
    line = np.abs(np.arange(5) - np.arange(5)[:, None])  # which begins like pandas' own header
    for header in (True, False):
        pd.DataFrame(line).to_csv(path := tmp_path / "line.csv", index=False, header=header)
        data = load(path)
        assert data.is_matrix and (data.values == line).all()


def test_a_resample_of_a_matrix_is_cut_on_both_axes():
    matrix = case("precomputed", n=300)[0]
    run = cr.Hierarchical(k=3, linkage="average").record(matrix)
    scores = run.sweep.scores["silhouette"]
    assert run.sweep.sample and max(scores, key=scores.get) == 3
    assert_allclose(scores[3], run.result.silhouette, atol=0.02)
    assert run.stability.means.min() == 1


def test_the_faults_of_distance():
    matrix = cr.Hierarchical(k=2, linkage="average").fit(FAULTS / "distance-matrix.csv")
    assert (matrix.metric, matrix.sizes.tolist(), matrix.centers) == ("precomputed", [4, 4], None)
    with pytest.raises(cr.OptionError, match=r"distances.*spectral, dbscan, hdbscan and hier"):
        cr.KMeans(k=2).fit(FAULTS / "distance-matrix.csv")
    places = cr.KMeans(k=2).fit(FAULTS / "date-line.csv")
    assert (places.metric, sorted(places.sizes)) == ("haversine", [10, 20])


PLACES = {"lat": [1.5, 5, 7], "lon": [2.5, 3, 1]}


@pytest.mark.parametrize(
    ("algorithm", "data", "options", "message"),
    [
        (cr.GaussianMixture(k=1), PLACES, {}, "gmm cannot honour.*kmeans.*--metric euclidean"),
        (cr.KMeans(k=1), PLACES, {"scale": "standard"}, "scale does not apply to places"),
        (cr.KMeans(k=1, backend="gpu"), PLACES, {}, "backend 'gpu' cannot honour"),
        (cr.KMeans(init=[[95, 0]]), PLACES, {}, "init has a centre that no row could have"),
        (cr.DBSCAN(), ROADS, {"pca": 2}, "pca does not apply to a table of distances"),
        (cr.DBSCAN("5km"), [[1, 2], [3, 5]], {}, "eps is a length on the Earth"),
        (cr.DBSCAN(), [[95, 2], [3, 5]], {"metric": "haversine"}, "'column 1', does not lie"),
        (cr.DBSCAN(), [[1, 2], [0, 0]], {"metric": "cosine"}, "data row 2 is all zeros"),
        (cr.DBSCAN(), [1, 2], {"metric": "cosine"}, "needs two columns"),
        (cr.DBSCAN(), [[0, 1], [2, 0]], {"metric": "precomputed"}, "differs from its row"),
        (cr.DBSCAN(), np.eye(3), {"metric": "precomputed"}, "Turn similarities into distances"),
        (cr.DBSCAN(), PLACES, {"metric": "precomputed"}, "3 rows and 2 columns"),
        (cr.Hierarchical(k=2, linkage="ward"), ROADS, {}, "'ward' needs coordinates"),
    ],
)
def test_what_makes_no_sense_is_refused_by_name(algorithm, data, options, message):
    with pytest.raises(cr.OptionError, match=message):
        algorithm.fit(data, **options)
