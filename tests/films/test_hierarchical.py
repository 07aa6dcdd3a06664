from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from films.support import (
    SHAPES,
    assert_fit_for_a_page,
    assert_no_jumps,
    assert_well_laid_out,
    assert_well_paced,
    film_of,
    said,
)
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist, squareform

import clusterreel as cr
from clusterreel.render.draw.marks import Text, flatten

RNG = np.random.default_rng(0)
NAMED = {
    "name": [f"Province {i}" for i in range(50)],
    "a": RNG.normal(size=50),
    "b": RNG.normal(size=50),
}
CASES = {
    "flagship": ({}, "blobs", {"n": 60}),
    "single": ({"linkage": "single"}, "moons", {}),
    "one point": ({"k": 1}, [[1, 2]], {}),
    "five points": ({"k": 5, "linkage": "complete"}, RNG.normal(size=(5, 2)), {}),
    "a dozen": ({"k": 3}, RNG.normal(size=(12, 2)) * 3e5, {}),
    "named": ({"k": 4}, NAMED, {"names": "name"}),
    "duplicates": ({"k": 2}, [[0, 0]] * 6 + [[1, 1]] * 5, {}),
    "one column": ({"linkage": "average"}, "skewed", {}),
    "wide": ({"k": 30}, RNG.normal(size=(900, 50)) * 1e6, {}),
}


@pytest.mark.parametrize("name", CASES)
def test_any_data_is_laid_out_and_paced_well(name):
    options, data, reading = CASES[name]
    run = cr.Hierarchical(**options).record(data, **reading)
    for size, theme in zip(SHAPES, ("dark", "light", "dark"), strict=True):
        assert_well_laid_out(film := film_of(run, size=size, theme=theme))
    assert_well_paced(film)
    assert_fit_for_a_page(film)


def test_the_flagship_is_smooth_and_true():
    run = cr.Hierarchical().record("blobs", n=60)
    film = film_of(run)
    assert_no_jumps(film)
    assert said(film, f"closest points, {pdist(run.data.points).min():.3g} apart")
    assert said(film, "speaks for k = 3")
    assert not said(film, "chains")


def test_equal_points_and_tied_cuts_are_told_as_such():
    film = film_of(cr.Hierarchical(k=3, linkage="single").record([-9] * 3 + [*range(0, 24, 2)]))
    assert said(film, "in 2 merges at distance 0")
    assert said(film, "the two closest merge, at distance 2")
    assert said(film, "no cut gives exactly 3 clusters")
    assert not said(film, "branches cross")


def texts(film, shot):
    marks = film.stage.show(shot, film.style.widest, film.style)
    return [p.shape for p in flatten(marks) if isinstance(p.shape, Text) and p.alpha > 0.99]


@pytest.mark.parametrize("size", SHAPES[:2])
def test_every_leaf_of_fifty_is_named(size):
    film = film_of(cr.Hierarchical(k=4).record(NAMED, names="name"), size=size)
    shown = {text.text for text in texts(film, film.timeline.stills["result"].shot)}
    assert shown >= set(NAMED["name"])


def test_the_table_holds_every_distance_as_it_folds():
    points = RNG.normal(size=(7, 2)) * 3
    film = film_of(cr.Hierarchical(k=2, linkage="complete").record(points))
    square, groups = squareform(pdist(points)), {row: [row] for row in range(7)}
    table, last = film.stage.analysis.table, film.timeline.stills["merge"].shot
    for done, (a, b, *_) in enumerate(linkage(points, "complete").astype(int)):
        marks = table.marks(replace(last, folded=done), film.style.widest, film.style)
        shown = [p.shape.text for p in flatten(marks) if isinstance(p.shape, Text)]
        exact = [square[np.ix_(*pair)].max() for pair in combinations(groups.values(), 2)]
        numbers = sorted(float(text) for text in shown if "." in text)
        assert numbers == pytest.approx(sorted(exact), abs=0.051)
        groups[7 + done] = groups.pop(a) + groups.pop(b)


def test_a_short_cut_is_a_whole_story():
    film = film_of(cr.Hierarchical().record("blobs", n=60), duration=30)
    told = " ".join(span.text for span in film.timeline.captions)
    parts = "belong", "closest points", "between means", "again and again", "Cut", "3 clusters"
    assert sorted(parts, key=told.index) == list(parts)


def test_the_linkage_is_average_where_ward_cannot_be_honoured():
    points = RNG.normal(size=(20, 2))
    places = {"latitude": 10 * points[:, 0], "longitude": 10 * points[:, 1]}
    found = [cr.Hierarchical(k=2).fit(data) for data in (points, places, squareform(pdist(points)))]
    assert [result.linkage for result in found] == ["ward", "average", "average"]
    assert found[2].last_heights == pytest.approx(linkage(points, "average")[::-1, 2])


def test_rings_are_named_on_their_own_points():
    run = cr.Hierarchical(linkage="single").record("circles")
    analysis = film_of(run).stage.analysis
    rows = cdist(analysis.centers, analysis.view.xy).argmin(axis=1)
    assert analysis.centers == pytest.approx(analysis.view.xy[rows])
    assert run.result.clusters[rows].tolist() == [0, 1]


def test_a_forced_cut_is_not_called_natural_and_chaining_is_named():
    film = film_of(cr.Hierarchical(k=3, linkage="single").record("speckled"))
    assert said(film, "does not single out k = 3")
    assert said(film, "Single linkage chains")
