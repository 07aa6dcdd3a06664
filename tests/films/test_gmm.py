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
    key_frames,
    said,
)
from scipy.stats import multivariate_normal

from clusterreel import GaussianMixture, load
from clusterreel.render.draw.marks import Path, Text, flatten
from clusterreel.render.parts.plot import Plot

BLOBS = load("blobs", n=300).values
WIDE = np.hstack([BLOBS * 4, np.random.default_rng(0).normal(size=(300, 48))])
CASES = {
    "flagship": lambda: GaussianMixture(**GaussianMixture.flagship.options).record("stretched"),
    "one point": lambda: GaussianMixture(k=1).record([[1.0, 2.0]]),
    "five points": lambda: GaussianMixture(k=2).record([[0, 0], [1, 0], [0, 1], [5, 4], [6, 5]]),
    "large": lambda: GaussianMixture().record("blobs", n=20_000),
    "one column": lambda: GaussianMixture(k=3).record(BLOBS[:, 0]),
    "50 columns": lambda: GaussianMixture(k=3).record(WIDE),
    "uneven": lambda: GaussianMixture(k="auto", k_range=(1, 4)).record(BLOBS * (1, 10_000)),
    "many": lambda: GaussianMixture(k=30, restarts=1, max_iter=20).record("uniform"),
    "capped": lambda: GaussianMixture(init="random", max_iter=1).record("moons"),
    "unused": lambda: GaussianMixture(init="0,0;9,9").record("blobs"),
    "poor": lambda: GaussianMixture(init="random").record("stretched"),
}


@cache
def run_of(case):
    return CASES[case]()


def stage_shapes(film, still, on_paper=False):
    style = film.style.on_paper() if on_paper else film.style
    marks = film.stage.draw(film.timeline.stills[still].shot, film.layout.stage, style)
    return [placed.shape for placed in flatten(marks)]


def densities(step, points):
    parts = zip(step.state["weights"], step.centers, step.state["covariances"], strict=True)
    return np.column_stack([w * multivariate_normal(m, c).pdf(points) for w, m, c in parts])


@pytest.mark.parametrize(("number", "case"), list(enumerate(CASES)))
def test_any_run_makes_a_tidy_film_and_report(number, case):
    film = film_of(run_of(case), size=SHAPES[number % 3], theme=("dark", "light")[number % 2])
    assert_well_laid_out(film)
    assert_fit_for_a_page(film)
    assert_well_paced(film)
    assert all(len(chart.x) and np.isfinite(chart.y).all() for chart in film.section.charts)


def test_the_flagship_never_jumps():
    assert_no_jumps(film_of(run_of("flagship")))


def test_a_short_film_keeps_both_steps_and_its_answer():
    film = film_of(run_of("flagship"), duration=30)
    assert {"expect", "maximize", "result"} <= {span.key for span in film.timeline.captions}
    assert_well_paced(film)


def test_the_numbers_in_the_captions_are_the_runs():
    run = run_of("flagship")
    film = film_of(run)
    weighted = [densities(run.steps[i], run.data.points) for i in run.find("start", "maximize")]
    likelihoods = [np.log(table.sum(axis=1)).sum() for table in weighted]
    levels = [f"−{-likelihood:,.0f}" for likelihood in likelihoods]
    doubtful = (weighted[-1].max(axis=1) < 0.9 * weighted[-1].sum(axis=1)).sum()
    for phrase in (
        f"It scores {levels[0]},",
        f"That lifts the log-likelihood to {levels[1]}.",
        f"Round 3 lifts the log-likelihood to {levels[3]}.",
        f"Rounds 4 to 8 creep along a plateau, to {levels[8]}.",
        f"reach {levels[-1]} by round {len(levels) - 1}.",
        f"Round {len(levels) - 1} gains too little",
        f"{doubtful} point stays in doubt",
        "clusters of {}, {} and {} points.".format(*run.result.sizes),
    ):
        assert said(film, phrase), (phrase, captions(film))
    shares = weighted[0][film.stage.analysis.probe] / weighted[0][film.stage.analysis.probe].sum()
    texts = [shape.text for shape in stage_shapes(film, "expect", True) if isinstance(shape, Text)]
    name = film.style.name(run.result.numbering[shares.argmax()])
    assert f"{name} {shares.max():.0%}" in texts


@pytest.mark.parametrize(
    ("phrase", "case"),
    [
        ("has collapsed", "five points"),
        ("little moves", "five points"),
        ("best of 10", "large"),
        ("a second run", "large"),
        ("is a bell,", "one column"),
        ("it favours 3", "uneven"),
        ("limit of 1 round", "capped"),
        ("likeliest for no point", "unused"),
        ("only a local optimum", "poor"),
    ],
)
def test_a_claim_is_made_only_where_it_is_true(phrase, case):
    assert said(film_of(run_of(case)), phrase)
    assert not said(film_of(run_of("flagship")), phrase)


def test_a_capped_or_steady_run_is_not_called_settled_or_stuck():
    assert not said(film_of(run_of("capped")), "the run stops")
    assert not said(film_of(run_of("many")), "plateau")


@pytest.mark.parametrize("case", ["flagship", "uneven", "50 columns"])
def test_the_outer_ellipses_lie_two_deviations_out(case):
    film = film_of(run_of(case))
    view, result = film.stage.analysis.view, film.run.result
    plot = Plot(view, film.layout.stage, film.style)
    filled = [s for s in stage_shapes(film, "result") if isinstance(s, Path) and s.fill]
    for path, cluster in zip(filled, result.numbering, strict=True):
        offsets = plot.to_view(path.points) - view.project(result.centers[[cluster]])
        precision = np.linalg.inv(view.basis.T @ result.covariances[cluster] @ view.basis)
        assert np.einsum("na,ab,nb->n", offsets, precision, offsets) == pytest.approx(4, rel=0.01)


def test_blends_are_the_true_shares():
    run = run_of("flagship")
    for scene in film_of(run).stage.scenes[::5]:
        weighted = densities(run.steps[scene.step], run.data.points)
        shares = weighted / weighted.sum(axis=1, keepdims=True)
        assert scene.blends.shares[scene.blends.pick] == pytest.approx(shares, abs=0.045)


def test_a_second_run_ends_where_the_first_did_and_in_its_colours():
    film = film_of(GaussianMixture(k=3).record(BLOBS))
    own, (first, *_, last) = film.stage.scenes[-1], film.stage.analysis.rerun.scenes
    assert last.means == pytest.approx(own.means, abs=0.01)
    assert np.abs(first.means - own.means).max() > 0.2
    assert_no_jumps(film)
    assert not film.timeline.stills["iterate"].shot.rerun


def test_the_intro_shows_each_term_that_it_uses():
    film = film_of(run_of("uneven"), level="intro")
    texts = {
        placed.shape.text
        for frame in key_frames(film)
        for placed in flatten(film.marks(frame))
        if isinstance(placed.shape, Text)
    }
    for term in ("ikelihood", "BIC", "densit", "deviation", "k-means", "E step", "M step"):
        assert not [text for text in texts if term in text]


def test_a_few_rows_are_worked_in_tables():
    values = np.array([0, 1, 1.5, 2.5, 3, 4.5, 5, 6])
    run = GaussianMixture(init="1;5").record(values)
    passages = film_of(run).story.script.passages
    sheets = [s for p in passages for beat in p.beats if (s := beat.changes.get("sheet"))]
    shares, update = (
        np.array([[float(entry.text.strip("%")) for entry in row[1:]] for row in sheet.rows])
        for sheet in sheets[:2]
    )
    exact = densities(run.steps[0], values)
    exact /= exact.sum(axis=1, keepdims=True)
    masses = exact.sum(axis=0)
    assert shares == pytest.approx(100 * exact, abs=0.51)
    assert update == pytest.approx(np.array([masses, masses / 0.08, values @ exact / masses]), 0.02)
    assert sheets[-1].title == "The final shares"
