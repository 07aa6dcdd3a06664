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
from scipy.spatial.distance import cdist, pdist

import clusterreel as cr

RNG = np.random.default_rng(0)
CASES = {
    "flagship": ({}, "blobs", {"n": 60}),
    "single": ({"linkage": "single"}, "moons", {}),
    "one point": ({"k": 1}, [[1, 2]], {}),
    "five points": ({"k": 5, "linkage": "complete"}, RNG.normal(size=(5, 2)), {}),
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
    film = film_of(cr.Hierarchical(k=2, linkage="single").record([0, 0, 0, 2, 4, 6]))
    assert said(film, "in 2 merges at distance 0")
    assert said(film, "the two closest merge, at distance 2")
    assert said(film, "no cut gives exactly 2 clusters")
    assert not said(film, "branches cross")


def test_rings_are_named_on_their_own_points():
    run = cr.Hierarchical(linkage="single").record("circles")
    analysis = film_of(run).stage.analysis
    rows = cdist(analysis.centers, analysis.view.xy).argmin(axis=1)
    assert analysis.centers == pytest.approx(analysis.view.xy[rows])
    assert run.result.clusters[rows].tolist() == [0, 1]


def test_a_forced_cut_is_not_called_natural_and_chaining_is_named():
    film = film_of(cr.Hierarchical(k=3, linkage="single").record("blobs", n=600))
    assert said(film, "does not single out k = 3")
    assert said(film, "Single linkage chains")
