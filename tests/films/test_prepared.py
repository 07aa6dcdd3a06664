"""Maps, classical scaling, log axes and the warning about outliers, in every lesson."""

import numpy as np
import pytest
from films.support import film_of
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics.pairwise import haversine_distances

import clusterreel as cr
from clusterreel.data import load
from clusterreel.render.figures.answer import answer
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.parts.view import View
from clusterreel.render.report.page import report_html
from clusterreel.words import Words

CLOUD = np.random.default_rng(0).normal(size=(40, 3)) + 5 * (np.arange(40) % 2)[:, None]


def view_of(data, film=None, **options):
    return View.of(load(data, **options), FilmSettings(**film or {}), Words())


def labels(axis):
    low, high = (axis.origin + axis.unit * end for end in (axis.low, axis.high))
    return [tick.label for tick in axis.ticks(low, high, 5, Words())]


def test_a_map_is_north_up_and_whole_across_the_date_line():
    view = view_of({"lat": [-20, -11.5, 0.5], "lon": [169.5, -179.5, -169.5]})
    assert (np.diff(view.xy, axis=0) > 0).all() and not view.faithful
    assert labels(view.x) == ["170°E", "175°E", "180°", "175°W", "170°W"]
    assert labels(view.y) == ["20°S", "15°S", "10°S", "5°S", "0°"]


@pytest.mark.parametrize("latitude", [0, 45, -70, 89])
@pytest.mark.parametrize("size", [0.001, 0.1, 0.5, 3])
def test_a_map_is_called_faithful_only_where_its_distances_are_true(latitude, size):
    places = np.random.default_rng(0).random((30, 2)) * -size + [latitude, 180]
    view = view_of(places, metric="haversine")
    arcs = np.degrees(haversine_distances(np.radians(places)))[np.triu_indices(30, 1)]
    assert np.abs(pdist(view.xy) / arcs - 1).max() < 0.005 or not view.faithful
    assert view.faithful or size > 0.001 or latitude == 89


@pytest.mark.parametrize("n", [3, 1100])
def test_classical_scaling_restores_distances_that_are_flat(n):
    points = np.random.default_rng(0).random((n, 2))
    view = view_of(cdist(points, points))
    assert_allclose(pdist(view.xy), pdist(points), atol=1e-5)
    assert "classical scaling" in view.note and not view.faithful


def test_a_logged_axis_has_ticks_and_limits_in_the_units_of_the_data():
    table = {"a": [0, 10, 1000, 20_000.5], "b": [1.5, 2, 3, 4]}
    view = view_of(table, {"xlim": (10, 1000)}, log="a", scale="robust")
    assert_allclose([view.x.low, view.x.high], view.xy[1:3, 0])
    assert (
        labels(view.x) == ["10", "20", "50", "100", "200", "500", "1k"]
        and view.x.label == "a (log scale)"
    )


CASES = {
    "steps": (np.exp(CLOUD), {"log": "all", "scale": "robust", "pca": 2}),
    "one component": (CLOUD, {"pca": 1}),
    "cosine": (CLOUD, {"metric": "cosine"}),
    "haversine": ({"lat": CLOUD[:, 0], "lon": 177 + CLOUD[:, 1]}, {}),
    "city": ({"lat": 50 + CLOUD[:, 0] / 100, "lon": CLOUD[:, 1] / 100}, {}),
    "precomputed": (cdist(CLOUD, CLOUD, "cityblock"), {}),
}
ALGORITHMS = [
    cr.KMeans(k=2),
    cr.GaussianMixture(k=2),
    cr.Spectral(k=2),
    cr.DBSCAN(),
    cr.HDBSCAN(),
    cr.Hierarchical(k=2, linkage="average"),
]
RUNS = [
    pytest.param(algorithm, data, options, id=f"{algorithm.name}-{name}")
    for name, (data, options) in CASES.items()
    for algorithm in ALGORITHMS
    if load(data, **options).metric in algorithm.metrics
] + [pytest.param(cr.Ckmeans(k=2), np.exp(CLOUD[:, 0]), {"log": "all"}, id="ckmeans")]


@pytest.mark.parametrize(("algorithm", "data", "options"), RUNS)
def test_every_lesson_draws_and_reports_it(algorithm, data, options):
    run = algorithm.record(data, **options)
    film = film_of(run).resized((320, 180))
    assert all(film.frame(span.end - 1).std() > 0 for span in film.timeline.captions[::3])
    page = report_html(film, "", ["video.mp4"])
    assert run.data.notes and all(str(note).split()[0] in page for note in run.data.notes)
    assert ('class="profiles"' in page) != run.data.is_matrix


def test_a_small_true_cluster_draws_no_warning():
    points = np.random.default_rng(0).normal(size=(1000, 2))
    points[:15] += 30
    run = cr.KMeans(k=2).record(points)
    assert run.result.sizes.tolist() == [985, 15] and run.lopsided is None


def test_the_film_and_the_report_begin_with_the_outlier():
    film = film_of(cr.KMeans(k=2).record(np.vstack([CLOUD, [900, 0, 0]])), duration=10)
    assert "far point" in film.timeline.captions[0].text
    assert "1 far point takes a cluster, and the other 40 share one" in answer(film)[0]
    assert "remove it" in answer(film)[1]
