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

from clusterreel import DBSCAN, load
from clusterreel.render.draw.marks import Dots, Path, Text, flatten

BLOBS = load("blobs", n=300).values
CASES = {
    "flagship": lambda: DBSCAN().record("speckled"),
    "one point": lambda: DBSCAN().record([[1.0, 2.0]]),
    "five points": lambda: DBSCAN().record([[0, 0], [1, 0.2], [0.4, 1], [5, 4], [6, 4.5]]),
    "repeats": lambda: DBSCAN().record(np.repeat(np.eye(2), 20, axis=0)),
    "large": lambda: DBSCAN().record("speckled", n=20_000),
    "one column": lambda: DBSCAN().record(BLOBS[:, 0]),
    "50 columns": lambda: DBSCAN().record(BLOBS @ np.random.default_rng(0).normal(size=(2, 50))),
    "uneven": lambda: DBSCAN().record(BLOBS * (1, 10_000)),
    "many": lambda: DBSCAN(eps=0.04, min_samples=1).record("uniform"),
    "only noise": lambda: DBSCAN(eps=0.001).record("moons"),
    "huge eps": lambda: DBSCAN(eps=1e300).record("moons"),
}


@cache
def run_of(case):
    return CASES[case]()


def stage_shapes(film, still):
    marks = film.stage.draw(film.timeline.stills[still].shot, film.layout.stage, film.style)
    return [placed.shape for placed in flatten(marks)]


def outlines(film):
    """The neighbourhoods drawn around the probes."""
    ringed = [s for s in stage_shapes(film, "radius") if isinstance(s, Dots | Path)]
    accent = film.style.theme.accent
    return [
        s for s in ringed if (s.stroke if isinstance(s, Path) else s.ring and s.color) == accent
    ]


@pytest.mark.parametrize(("number", "case"), list(enumerate(CASES)))
def test_any_run_makes_a_tidy_film_and_report(number, case):
    film = film_of(run_of(case), size=SHAPES[number % 3], theme=("dark", "light")[number % 2])
    assert_well_laid_out(film)
    assert_fit_for_a_page(film)
    assert_well_paced(film)
    assert all(len(chart.x) and np.isfinite(chart.y).all() for chart in film.section.charts)


def test_the_flagship_never_jumps():
    assert_no_jumps(film_of(run_of("flagship")))


def test_a_short_film_keeps_its_answer():
    film = film_of(run_of("flagship"), duration=10)
    assert film.frames == 300 and film.timeline.captions[-1].text.startswith("2 clusters, and 21")
    assert_well_paced(film)


def test_the_numbers_in_the_captions_are_the_runs():
    run = run_of("flagship")
    film, result = film_of(run), run.result
    distances = cdist(run.data.points, run.data.points)
    counts = (distances <= result.eps).sum(axis=1)
    core = counts >= 5
    reached = (distances[:, core] <= result.eps).any(axis=1)
    seed = core.argmax()
    crowded, lonely = (probe.row for probe in film.stage.analysis.probes)
    for phrase in (
        f"holds 5: that takes a radius of {np.sort(distances[crowded])[4]:.3g}.",
        f"larger radius: {np.sort(distances[lonely])[4]:.3g}.",
        f"one radius for all: ε = {result.eps:g}.",
        f"It has {counts[crowded]}, and needs 5",
        f"It has only {counts[lonely]} of the 5",
        f"Of the {len(core)} points, {core.sum()} pass this test",
        f"The {(distances[seed, core] <= result.eps).sum() - 1} other core points",
        f" has {(result.clusters[core] == result.clusters[seed]).sum()} of",
        f"{(reached & ~core).sum()} hollow points",
        f"2 clusters and {(~reached).sum()} noise points",
    ):
        assert said(film, phrase), (phrase, captions(film))
    labels = {shape.text for shape in stage_shapes(film, "radius") if isinstance(shape, Text)}
    assert labels == {f"{counts[crowded]} points", "1 point"}


@pytest.mark.parametrize(
    ("phrase", "case"),
    [
        ("Every point is noise", "only noise"),
        ("was given", "huge eps"),
        ("was chosen to suit", "five points"),
        ("Most points repeat", "repeats"),
        ("Every point passes", "huge eps"),
        ("Here none does", "five points"),
        ("a sample of 2,000", "large"),
        ("looks like an ellipse", "uneven"),
        ("dominates the distances", "uneven"),
        ("more clusters", "many"),
    ],
)
def test_a_claim_is_made_only_where_it_is_true(phrase, case):
    assert said(film_of(run_of(case)), phrase)
    assert not said(film_of(run_of("flagship")), phrase)


def test_the_neighbourhood_is_a_circle_of_radius_eps():
    film = film_of(run_of("flagship"))
    scale = film.stage._plot(film.layout.stage, film.style).scale[0]
    radii = [shape.radius for shape in outlines(film)]
    assert radii == pytest.approx([film.run.result.eps * scale] * 2)


def test_unequal_scales_make_it_an_ellipse():
    film = film_of(DBSCAN(eps=1.5).record(BLOBS * (1, 30)))
    scale = np.abs(film.stage._plot(film.layout.stage, film.style).scale)
    assert np.ptp(outlines(film)[0].points, axis=0) == pytest.approx(3 * scale)


def test_a_projection_has_no_circles():
    film = film_of(run_of("50 columns"))
    assert not outlines(film) and not said(film, "circle")
    assert all(np.max(s.radius) < 12 for s in stage_shapes(film, "result") if isinstance(s, Dots))


def test_a_tiny_neighbourhood_is_magnified():
    film = film_of(run_of("large"))
    assert any("zoom ×" in s.text for s in stage_shapes(film, "radius") if isinstance(s, Text))
    assert min(shape.radius for shape in outlines(film)) > 40


def test_half_a_minute_tells_every_step():
    told = " ".join(s.text for s in film_of(run_of("flagship"), duration=30).timeline.captions)
    for step in ("Goal", "radius", "is core", "start", "spreads", "border", "noise", "2 clusters"):
        assert step in told


def test_the_intro_has_no_curve():
    assert not said(film_of(run_of("flagship"), level="intro"), "curve")


def test_the_film_and_its_notes_follow_the_noun():
    film = film_of(run_of("flagship"), noun="bird,birds")
    texts = [*captions(film), *film.story.code, *map(film.style.words.say, film.run.result.phrases)]
    noise = film_of(run_of("only noise"), noun="bird,birds")
    texts += map(noise.style.words.say, noise.run.result.phrases)
    assert not [text for text in texts if "point" in text] and "Every bird" in texts[-1]


def test_a_few_rows_are_worked_in_tables():
    points = [[0, 0], [1, 0], [2, 0], [3, 0], [9, 0]]
    script = film_of(DBSCAN(eps=1, min_samples=3).record(points)).story.script
    sheets = [s for p in script.passages for beat in p.beats if (s := beat.changes.get("sheet"))]
    counts, growth = ([[entry.text for entry in row] for row in sheet.rows] for sheet in sheets)
    assert [" ".join(row[1:]) for row in counts] == ["2 no", "3 yes", "3 yes", "2 no", "1 no"]
    assert growth == [
        ["row 2", "yes", "a new start", "A"],
        ["row 3", "yes", "row 2", "A"],
        ["row 1", "no", "row 2", "A"],
        ["row 4", "no", "row 3", "A"],
        ["row 5", "no", "–", "noise"],
    ]


def test_the_report_sweeps_eps():
    run = run_of("flagship")
    clusters, noise = film_of(run).section.k_charts
    assert clusters.x[clusters.marked] == run.result.eps
    assert (clusters.y[clusters.marked], noise.y[noise.marked]) == (2, run.result.noise)
    assert (np.diff(noise.y) <= 0).all()
