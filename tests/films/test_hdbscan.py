from functools import cache

import numpy as np
import pytest
from films.support import (
    SHAPES,
    assert_fit_for_a_page,
    assert_no_jumps,
    assert_well_laid_out,
    assert_well_paced,
    captions,
    film_of,
    said,
)
from scipy.spatial.distance import cdist

from clusterreel import HDBSCAN, load
from clusterreel.render.draw.marks import Dots, Segments, flatten
from clusterreel.render.lessons.hdbscan.branches import MOST_BRANCHES

BLOBS = load("blobs", n=150).values
EIGHT = [[1, 1], [1.6, 1.9], [2.3, 1.2], [1.2, 2.6], [6, 5], [6.9, 5.6], [6.2, 6.4], [9, 1.5]]
CASES = {
    "flagship": lambda: HDBSCAN().record("densities"),
    "one point": lambda: HDBSCAN().record([[1.0, 2.0]]),
    "eight": lambda: HDBSCAN(min_cluster_size=3).record(EIGHT),
    "repeats": lambda: HDBSCAN().record(np.repeat(np.eye(2), 20, axis=0)),
    "large": lambda: HDBSCAN().record("densities", n=25_000),
    "one column": lambda: HDBSCAN().record(BLOBS[:, 0]),
    "50 columns": lambda: HDBSCAN().record(BLOBS @ np.random.default_rng(0).normal(size=(2, 50))),
    "uneven": lambda: HDBSCAN().record(BLOBS * (1, 10_000)),
    "many": lambda: HDBSCAN(min_cluster_size=2).record("uniform"),
    "only noise": lambda: HDBSCAN(min_cluster_size=100).record(BLOBS),
    "matrix": lambda: HDBSCAN().record(cdist(BLOBS, BLOBS, "cityblock"), metric="precomputed"),
    "map": lambda: HDBSCAN().record(BLOBS * 30, metric="haversine"),
}


@cache
def run_of(case):
    return CASES[case]()


def stage_shapes(film, still):
    marks = film.stage.show(film.timeline.stills[still].shot, film.layout.stage, film.style)
    return [placed.shape for placed in flatten(marks)]


def beat_values(film, field):
    beats = (beat for passage in film.story.script.passages for beat in passage.beats)
    return [value for beat in beats if (value := beat.changes.get(field))]


@pytest.mark.parametrize(("number", "case"), list(enumerate(CASES)))
def test_any_run_makes_a_tidy_film_and_report(number, case):
    film = film_of(run_of(case), size=SHAPES[number % 3], theme=("dark", "light")[number % 2])
    assert_well_laid_out(film)
    assert_fit_for_a_page(film)
    assert_well_paced(film)
    assert all(len(chart.x) and np.isfinite(chart.y).all() for chart in film.section.charts)


def test_the_flagship_never_jumps():
    assert_no_jumps(film_of(run_of("flagship")))


def test_half_a_minute_tells_every_step():
    told = " ".join(s.text for s in film_of(run_of("flagship"), duration=30).timeline.captions)
    for step in ("Goal", "crowded", "Link", "Drop", "branches", "Keep", "3 clusters"):
        assert step in told


def test_each_circle_has_the_radius_that_holds_min_samples():
    film, points = film_of(run_of("flagship")), run_of("flagship").data.points
    (rings,) = (s for s in stage_shapes(film, "core") if isinstance(s, Dots) and s.ring)
    scale = np.ptp(rings.xy[:, 0]) / np.ptp(points[:, 0])
    assert rings.radius / scale == pytest.approx(np.sort(cdist(points, points))[:, 3], rel=1e-4)


@pytest.mark.parametrize("case", ["50 columns", "matrix", "map"])
def test_a_picture_that_is_not_the_whole_space_has_no_circles(case):
    film = film_of(run_of(case))
    assert not said(film, "circle")
    assert not any(isinstance(s, Dots) and s.ring for s in stage_shapes(film, "core"))


def test_a_matrix_is_worked_in_its_own_distances():
    distances = cdist(BLOBS, BLOBS, "cityblock")
    case = beat_values(film_of(run_of("matrix")), "case")[0]
    assert [m.bar for m in case.measures] == pytest.approx(np.sort(distances[case.subject[0]])[:4])


def test_the_area_of_a_branch_is_its_score():
    run = run_of("flagship")
    branches, scores = film_of(run).stage.analysis.branches, run.steps[-1].state["stabilities"]
    outlines = (shape.outline.T for shape in branches.shapes)
    areas = np.array([abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) for x, y in outlines])
    assert areas / areas.sum() == pytest.approx(scores / scores.sum())


def test_a_large_run_says_what_it_leaves_out():
    film = film_of(run_of("large"))
    analysis = film.stage.analysis
    assert {shape.branch for shape in analysis.branches.shapes} >= {*analysis.chosen.nonzero()[0]}
    drawn = sum(len(s.start) for s in stage_shapes(film, "span") if isinstance(s, Segments))
    assert drawn == 20_000 and said(film, "24,999 link all the points; the longest 20,000")
    branches = film_of(run_of("many")).stage.analysis.branches
    assert len(branches.shapes) == MOST_BRANCHES < branches.count


def test_the_camera_gets_close_enough_to_count_among_many_points():
    film = film_of(run_of("large"))
    shot = film.timeline.pauses[0].shot
    marks = flatten(film.stage.show(shot, film.layout.stage, film.style))
    assert max(p.shape.radius for p in marks if isinstance(p.shape, Dots) and p.shape.ring) > 60


def test_the_points_wear_the_runs_labels_as_the_edges_drop():
    run = run_of("flagship")
    film, places = film_of(run), set(run.find("drop"))
    stops = [stop for stop in film.timeline.stops if stop.step in places]
    assert {stop.step for stop in stops} == places
    for stop in (stop for stop in stops if run.steps[stop.step].stats["clustered"]):
        labels = run.steps[stop.step].labels
        marks = flatten(film.stage.show(stop.shot, film.layout.stage, film.style))
        (solid,) = (p.shape for p in marks if isinstance(p.shape, Dots) and not p.shape.ring)
        worn = np.unique(solid.color, axis=0, return_inverse=True)[1]
        pairs = set(zip(worn, labels[labels >= 0], strict=True))
        assert len(pairs) == len(set(worn)) == len(set(labels) - {-1})


def test_eight_rows_are_worked_in_tables():
    cores, edges = beat_values(film_of(run_of("eight")), "sheet")
    nearest = np.sort(cdist(EIGHT, EIGHT))
    written = [[float(entry.text) for entry in row[1:]] for row in cores.rows]
    assert written == pytest.approx(nearest[:, 1:3], abs=0.006)
    longest = [float(e.text) for row in edges.rows for e in row if e.marked]
    assert longest == pytest.approx(run_of("eight").steps[1].state["lengths"], abs=0.006)


def test_the_intro_names_no_trees():
    told = " ".join(captions(film_of(run_of("flagship"), level="intro")))
    assert "spanning" not in told and "condensed" not in told
