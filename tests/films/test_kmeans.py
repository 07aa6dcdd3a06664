"""The k-means film, and through it the frame that all films share."""

from functools import cache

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
from scipy.spatial.distance import cdist

import clusterreel as cr
from clusterreel.render.draw.marks import Path, Text, flatten

LONG = "Température de l’échantillon, Ωμέγα и Юникод, measured at the far end of the second bench"
RUNS = {
    "flagship": lambda: cr.KMeans(**cr.KMeans.flagship.options).record("blobs"),
    "default": lambda: cr.KMeans().record("blobs"),
    "five points": lambda: cr.KMeans(k=2).record([[0, 0], [1, 0], [5, 5], [6, 5], [6, 6]]),
    "one point": lambda: cr.KMeans(k=1).record([[3, 4]]),
    "one column": lambda: cr.KMeans(k=4).record("skewed"),
    "50 columns": lambda: cr.KMeans(k=3).record(np.random.default_rng(1).normal(size=(120, 50))),
    "k 50": lambda: cr.KMeans(k=50, restarts=1).record("uniform", n=2000),
    "many points": lambda: cr.KMeans(k=4, init="random").record("uniform", n=60_000),
    "unequal ranges": lambda: cr.KMeans(k=3).record(
        np.random.default_rng(2).normal(size=(200, 2)) * (1e4, 1) + (1.7e9, 0)
    ),
    "poor start": lambda: cr.KMeans(init="0,0;0,1").record([[0, 0], [0, 1], [9, 0], [9, 1]]),
    "empty cluster": lambda: cr.KMeans(init="0,0;1,0;40,40").record("blobs"),
    "capped": lambda: cr.KMeans(k=9, init="random", max_iter=2).record("uniform"),
    "auto": lambda: cr.KMeans(k="auto", k_range=(2, 5)).record("blobs", n=200),
    "harmless worst": lambda: cr.KMeans(k=2, init="worst").record([0, 1, 2, 100, 101, 102]),
    "stuck": lambda: cr.KMeans(k=3, init="worst").record("blobs"),
    "moons": lambda: cr.KMeans(k=2).record("moons"),
    "scaled": lambda: cr.KMeans(k=3).record(
        np.random.default_rng(2).normal(size=(12, 2)) * (900, 1), scale="standard"
    ),
    "gpu": lambda: cr.KMeans(backend="gpu", init="random").record("blobs"),
}


@cache
def run_of(name):
    return RUNS[name]()


def texts(film, frame):
    return [s.shape.text for s in flatten(film.marks(frame)) if isinstance(s.shape, Text)]


@pytest.mark.parametrize("name", RUNS)
def test_any_data_is_laid_out_and_paced_well(name):
    for size, theme in zip(SHAPES, ("dark", "light", "dark"), strict=True):
        film = film_of(run_of(name), size=size, theme=theme)
        assert_well_laid_out(film)
    assert_well_paced(film)
    assert_fit_for_a_page(film)


@pytest.mark.parametrize("name", ["stuck", "moons", "scaled", "empty cluster", "auto", "gpu"])
def test_nothing_jumps(name):
    assert_no_jumps(film_of(run_of(name)))


@pytest.mark.parametrize("size", [*SHAPES, (1080, 1920), (3840, 2160)])
def test_long_names_fit(size):
    names = [LONG, "<b>a & b</b>", "Γάμμα"]
    words = {"title": LONG, "xlabel": LONG * 2, "ylabel": LONG, "cluster_names": names}
    assert_well_laid_out(film_of(run_of("flagship"), size=size, **words))


def test_a_dozen_rows_are_worked_in_tables_to_the_end():
    points = np.random.default_rng(3).normal(size=(12, 2)) * 4
    run = cr.KMeans(init=points[:3]).record(points)
    beats = [beat for passage in film_of(run).story.script.passages for beat in passage.beats]
    sheets = [beat.changes["sheet"] for beat in beats if beat.changes.get("sheet")]
    steps, order = (
        [run.steps[i] for i in run.find("assign", "move")],
        run.result.numbering.argsort(),
    )
    assert len(sheets) == len(steps) > 3
    for sheet, step in zip(sheets, steps, strict=True):
        cells = [[entry.text.replace("−", "-") for entry in row[1:4]] for row in sheet.rows]
        if step.phase == "assign":
            assert np.array(cells, float) == pytest.approx(
                cdist(points, step.centers)[:, order], abs=0.051
            )
            marked = [[entry.marked for entry in row[1:4]].index(True) for row in sheet.rows]
            assert marked == run.result.numbering[step.labels].tolist()
            continue
        for size, *numbers, center in zip(*cells, step.centers[order], strict=True):
            if size == "1":
                assert set(numbers) == {"its own"}
            else:
                exact = np.outer(center, (int(size), 1)).ravel()
                assert np.array(numbers, float) == pytest.approx(exact, 0.006)


def test_the_worst_start_on_blobs_is_stuck_beside_the_better_answer():
    film = film_of(run_of("stuck"))
    frame = next(span.end - 8 for span in film.timeline.captions if "got stuck" in span.text)
    best = cr.KMeans(k=3).fit("blobs").objective
    assert film.run.result.objective > 3 * best
    assert f"A better start: inertia {best:.3g}" in texts(film, frame)
    assert texts(film, frame).count("A") == 2


@pytest.mark.parametrize(
    ("claim", "true_of", "false_of"),
    [
        ("a local optimum", "poor start", "flagship"),
        ("has failed here", "moons", "default"),
        ("has failed here", "moons", "stuck"),
        ("has no points", "empty cluster", "flagship"),
        ("ends the run before it has settled", "capped", "default"),
        ("no point switches", "default", "capped"),
        ("pure noise", "many points", "default"),
        ("we follow the best", "default", "flagship"),
        ("flat shadow", "50 columns", "default"),
        ("borders lie halfway", "default", "50 columns"),
        ("dominates the distances", "unequal ranges", "five points"),
        ("drawn at the edge", "empty cluster", "poor start"),
        ("From k = 2 to 5, it is highest at 3", "auto", "default"),
        ("even the worst start", "harmless worst", "default"),
        ("workgroups of 256", "gpu", "flagship"),
    ],
)
def test_a_claim_is_made_only_where_it_is_true(claim, true_of, false_of):
    assert said(film_of(run_of(true_of)), claim)
    assert not said(film_of(run_of(false_of)), claim)


def test_a_projection_is_labelled_and_has_no_regions():
    for name, regions in (("50 columns", 0), ("default", 3)):
        film = film_of(run_of(name))
        shapes = [placed.shape for placed in flatten(film.marks(film.poster))]
        assert sum(isinstance(s, Path) and s.fill is not None for s in shapes) == regions
        assert ("PCA projection of 50 columns" in texts(film, film.poster)) == (not regions)


def test_unequal_scales_and_hidden_points_are_owned_up_to():
    assert "axes differ in scale" in texts(film_of(run_of("unequal ranges")), 0)
    assert "axes differ in scale" not in texts(film_of(run_of("five points")), 0)
    cropped = film_of(run_of("five points"), xlim=(-1, 2), xlabel="across")
    assert any("3 points out of view" in text for text in texts(cropped, 0))
    assert "across" in texts(cropped, 0)


def test_a_far_start_does_not_shrink_the_data():
    far, usual = (
        film_of(run_of(name)).stage.analysis.view for name in ("empty cluster", "default")
    )
    assert (far.x.high, far.y.high) == (usual.x.high, usual.y.high)
    film = film_of(run_of("empty cluster"))
    assert {"A", "B", "C"} <= set(texts(film, film.timeline.stills["start"].frame))


def test_a_tag_takes_an_empty_corner():
    film = film_of(run_of("five points"), xlim=(-0.5, 6.5), ylim=(-0.5, 6.5))
    shapes = [placed.shape for placed in flatten(film.marks(film.poster))]
    tag = next(s for s in shapes if isinstance(s, Text) and s.text == "converged")
    assert tag.x < film.layout.stage.cx
    assert tag.y < film.layout.stage.cy


def test_plot_columns_choose_the_axes():
    run = run_of("50 columns")
    shown = texts(film_of(run, plot_columns="3,7"), 0)
    assert {run.data.columns[2], run.data.columns[6], "2 of 50 columns shown"} <= set(shown)
    with pytest.raises(cr.OptionError, match="plot_columns names 'height'"):
        film_of(run, plot_columns="height,1")


def test_hidden_panels_give_their_room_to_the_stage():
    full = film_of(run_of("default")).layout.stage
    bare = film_of(run_of("default"), hide="captions,code,chart,title")
    assert bare.layout.stage.width > 1.4 * full.width
    assert bare.layout.stage.height > 1.25 * full.height
    assert set(texts(bare, bare.poster)) == {"A", "B", "C", "converged"}


@pytest.mark.parametrize(("duration", "fps"), [(1, 1), (3, 30), (10.5, 24), (30, 30), (200, 60)])
def test_a_duration_is_met_and_its_captions_can_be_read(duration, fps):
    film = film_of(run_of("default"), duration=duration, fps=fps)
    assert film.frames == duration * fps
    assert_well_paced(film)
    assert film.timeline.shot(film.frames - 1).sizes == 1
    assert any("The result" in span.text for span in film.timeline.captions) == (duration > 10)


def test_a_missing_character_is_named():
    with pytest.raises(cr.InputError, match=r"U\+805A.*--font"):
        film_of(run_of("five points"), title="聚类")
