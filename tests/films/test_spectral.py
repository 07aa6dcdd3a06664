"""The spectral lesson: what it says is true of the run, and everything fits the frame."""

import pickle
import re
from dataclasses import replace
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
from sklearn.cluster import KMeans as ReferenceKMeans
from sklearn.datasets import make_blobs

from clusterreel import Spectral, load
from clusterreel.algorithms.core import run as running
from clusterreel.render.draw.marks import Path, Text, flatten

FLAGSHIP = Spectral(**Spectral.flagship.options)


def clumps(count, columns=2, size=30, spread=0.1):
    return make_blobs(count * size, columns, centers=count, cluster_std=spread, random_state=1)[0]


def touching():
    return make_blobs(450, centers=[(0, 0), (6, 0), (3, 5)], random_state=1)[0]


EIGHT = [[0, 0], [1, 0.3], [0.4, 1], [1.5, 1.4], [5, 4], [6, 4.4], [4.2, 3.1], [5.5, 3]]
RUNS = {
    "flagship": lambda: FLAGSHIP.record("moons"),
    "bridged": lambda: Spectral().record("bridged"),
    "eigen": lambda: Spectral(solver="eigen", laplacian="random-walk").record("bridged"),
    "three": lambda: Spectral(k="auto").record(touching()),
    "three by power": lambda: Spectral(solver="power").record("blobs", n=120),
    "capped": lambda: Spectral(solver="power", max_iter=30).record("bridged"),
    "pieces": lambda: Spectral(k=2, solver="eigen").record(clumps(2)),
    "surplus": lambda: Spectral(k=3).record(clumps(5)),
    "fifteen": lambda: Spectral(k=15).record(clumps(15, spread=0.5)),
    "one cluster": lambda: Spectral(k="auto").record("uniform", n=300),
    "no clusters": lambda: Spectral(k=2).record("uniform", n=300),
    "five points": lambda: Spectral(k=2).record([[0, 0], [1, 0.3], [0.4, 1], [5, 4], [6, 4.4]]),
    "eight rows": lambda: Spectral(k=2, neighbors=4, sharpness=1).record(EIGHT),
    "twelve rows": lambda: Spectral(k=3, neighbors=5).record(clumps(3, size=4, spread=2)),
    "two points": lambda: Spectral(k=2).record([[0, 0], [1, 1]]),
    "one point": lambda: Spectral(k=1).record([[3, 3]] * 4),
    "one column": lambda: Spectral(k=3).record(clumps(3, 1, spread=1).round(1)),
    "fifty columns": lambda: Spectral(k=4).record(clumps(4, 50, spread=8)),
    "large": lambda: Spectral().record("blobs", n=6000),
}


@cache
def run_of(name):
    return RUNS[name]()


@cache
def film(name):
    return film_of(run_of(name))


def numbers(name, phrase):
    """The numbers in the one caption that has this phrase."""
    (caption,) = [caption for caption in captions(film(name)) if phrase in caption]
    found = re.findall(r"-?\d+(?:\.\d+)?", caption.replace(",", "").replace("−", "-"))
    return [float(number) for number in found]


def graph_of(name):
    state = run_of(name).steps[0].state
    return state["graph"], state["nodes"]


def stage_shapes(name, still):
    movie = film(name)
    marks = movie.stage.draw(movie.timeline.stills[still].shot, movie.layout.stage, movie.style)
    return [placed.shape for placed in flatten(marks)]


@pytest.mark.parametrize("name", RUNS)
def test_every_run_is_well_laid_out_and_paced(name):
    assert_well_laid_out(film(name))
    assert_fit_for_a_page(film(name))
    assert_well_paced(film(name))
    section = film(name).section
    assert section.charts and all(np.isfinite(chart.y).all() for chart in section.charts)


@pytest.mark.parametrize("size", SHAPES[1:])
@pytest.mark.parametrize("name", ["bridged", "fifteen", "fifty columns"])
def test_other_shapes_in_the_light_theme(name, size):
    assert_well_laid_out(film_of(run_of(name), size=size, theme="light"))


@pytest.mark.parametrize("name", ["flagship", "three", "pieces", "eight rows"])
def test_nothing_jumps(name):
    assert_no_jumps(film(name))


@pytest.mark.parametrize("duration", [10, 30])
def test_a_short_film_keeps_its_answer(duration):
    short = film_of(run_of("flagship"), duration=duration)
    assert short.frames == 30 * duration
    assert_well_paced(short)
    assert any("110 and 110" in span.text for span in short.timeline.captions)
    ends = short.timeline.shot(short.frames - 1), film("flagship").story.script.shot
    assert len({replace(end, closing=0, classes=0, mistakes=0, listed=0) for end in ends}) == 1


def test_the_flagship_has_time_for_every_caption():
    assert [span.text for span in film("flagship").timeline.captions] == captions(film("flagship"))


@pytest.mark.parametrize(
    ("phrase", "true_of", "false_of"),
    [
        ("bottleneck", ["bridged", "eigen"], ["flagship", "capped", "no clusters", "pieces"]),
        ("separate pieces", ["flagship", "pieces"], ["bridged", "three"]),
        ("one connected graph", ["bridged", "three"], ["flagship", "surplus"]),
        ("are 0", ["flagship", "pieces"], ["bridged"]),
        ("Laplacian", ["flagship", "eigen", "three"], ["capped"]),
        ("The limit of", ["capped"], ["bridged"]),
        ("short cut", ["eigen", "three"], ["flagship", "three by power", "pieces"]),
        ("Pull its value", ["flagship", "three by power", "eigen", "pieces"], ["one cluster"]),
        ("That is one step", ["flagship", "three by power"], ["eigen", "pieces"]),
        ("imagine", ["pieces"], ["flagship", "eigen"]),
        ("we choose k", ["three", "one cluster"], ["three by power"]),
        ("no big jump", ["no clusters"], ["flagship", "five points"]),
        ("too many for k", ["surplus"], ["pieces"]),
        ("points wrong", ["flagship"], ["capped", "no clusters", "pieces"]),
        ("very same clusters", ["pieces", "five points"], ["flagship"]),
        ("by sign alone", ["bridged"], ["flagship"]),
        ("as coordinates", ["three", "fifteen"], ["flagship"]),
    ],
)
def test_a_claim_is_made_only_where_it_is_true(phrase, true_of, false_of):
    assert [name for name in true_of + false_of if said(film(name), phrase)] == true_of


def test_the_flagship_captions_hold_the_runs_numbers():
    run, (graph, _) = run_of("flagship"), graph_of("flagship")
    assert numbers("flagship", "nearest neighbours") == [8]
    assert numbers("flagship", "separate pieces") == [len(graph.weights), 2]
    assert numbers("flagship", "a level of its own") == [run.result.iterations]
    assert numbers("flagship", "The result") == [2, 110, 110]

    share, before, after = numbers("flagship", "Pull its value")
    _, average = numbers("flagship", "They average")
    assert numbers("flagship", "Its value is") == [before]
    assert before + share / 100 * (average - before) == pytest.approx(after, abs=0.02)

    (settled,) = numbers("flagship", "No sign flips")
    changed = [s.stats["step"] for s in run.steps[1:-1] if (s.labels != run.steps[-2].labels).any()]
    assert max(changed) < settled < 1.1 * max(changed)

    theirs = ReferenceKMeans(2, n_init=10, random_state=0).fit_predict(run.data.points)
    wrong = int((theirs != run.data.truth).sum())
    assert numbers("flagship", "points wrong") == [min(wrong, 220 - wrong), 220]


def test_the_bottleneck_captions_hold_the_runs_numbers():
    run, (graph, nodes) = run_of("bridged"), graph_of("bridged")
    sides = np.empty(graph.n, int)
    sides[nodes] = run.steps[-1].labels
    cut = graph.weights[sides[graph.heads] != sides[graph.tails]]
    count, percent = numbers("bridged", "bottleneck")
    assert count == len(cut)
    assert percent == pytest.approx(100 * cut.sum() / graph.weights.sum(), 0.05)
    moved = (run.steps[-2].labels != run.steps[-1].labels).sum()
    assert numbers("bridged", "by sign alone") == [moved]


def test_the_close_up_shows_the_true_nearest_neighbours():
    for name in ("flagship", "fifty columns", "large"):
        points, focus = run_of(name).data.points, film(name).stage.analysis.focus
        nearest = np.argsort(np.linalg.norm(points - points[focus.row], axis=1))
        assert list(focus.neighbors) == list(nearest[1 : run_of(name).result.neighbors + 1])


@pytest.mark.parametrize(
    ("points", "k", "phrases"),
    [
        ([[1, 1]] * 4, 1, ["nothing to join"]),
        ([[0, 0], [1, 1]], 2, ["No step is needed", "of one point each"]),
    ],
)
def test_a_tiny_graph_is_told_in_plain_words(points, k, phrases):
    tiny = film_of(Spectral(k=k).record(points))
    assert all(said(tiny, phrase) for phrase in phrases)
    assert not any(said(tiny, phrase) for phrase in (" 0 steps", " 0 edges", "1 points"))


@pytest.mark.parametrize("name", ["flagship", "three", "pieces", "eight rows", "one cluster"])
def test_an_introduction_has_no_linear_algebra_and_no_film_names_a_solver(name):
    def wording(movie):
        marks = [mark for index in key_frames(movie) for mark in movie.marks(index)]
        return " ".join(p.shape.text for p in flatten(marks) if isinstance(p.shape, Text))

    intro = film_of(run_of(name), level="intro")
    assert not re.search("(?i)eigen|matrix|vector|Laplac|embed|normalis|λ|‖", wording(intro))
    assert not re.search("(?i)solver|LOBPCG|power|residual", wording(film(name)))


@pytest.mark.parametrize("name", ["flagship", "three", "pieces"])
def test_thirty_seconds_tell_the_whole_story(name):
    told = " ".join(span.text for span in film_of(run_of(name), duration=30).timeline.captions)
    assert re.search("Goal|We want", told)
    assert re.search("(?i)neighbours.*random.*(pull|smooth).*The result", told)


def test_a_few_rows_are_worked_in_tables_from_the_runs_own_values():
    run, (graph, nodes) = run_of("eight rows"), graph_of("eight rows")
    beats = [beat for p in film("eight rows").story.script.passages for beat in p.beats]
    pull, *_, steps, cuts, last = filter(None, (beat.changes.get("sheet") for beat in beats))

    def column(sheet, at):
        texts = [row[at].text.replace("−", "-") or "nan" for row in sheet.rows]
        return pytest.approx(np.array(texts, float), abs=0.0051, nan_ok=True)

    unit = np.sqrt(graph.mass.sum())
    values = {s.stats["step"]: unit * s.state["vector"] for s in run.steps[1:-1]}
    average = values[0] - graph.laplacian(values[0]) / graph.degrees
    exact = values[0], average, (values[0] + average) / 2, values[1]
    assert all(v[nodes] == column(pull, at) for at, v in enumerate(exact, 1))
    for at, header in enumerate(steps.headers[2:], 2):
        assert values[int(header.text.split()[1])][nodes] == column(steps, at)
    assert steps.headers[-1].text == f"step {run.result.iterations}"

    costs, order = [], nodes[list(cuts.points)]
    for count in range(1, 8):
        below = np.isin(np.arange(8), order[:count])
        costs.append(graph.cut(below)[1] * sum(1 / graph.mass[s].sum() for s in (below, ~below)))
    assert [float(row[2].text) for row in cuts.rows[:-1]] == pytest.approx(costs, 0.05)
    assert [row[2].marked for row in cuts.rows].index(True) == np.argmin(costs)
    assert [row[-1].cluster for row in last.rows] == run.result.clusters[list(last.points)].tolist()


def test_borders_are_drawn_only_where_the_picture_is_the_whole_space():
    def has_borders(name):
        return any(isinstance(s, Path) and s.dash for s in stage_shapes(name, "compare"))

    assert has_borders("flagship") and has_borders("one column")
    assert not has_borders("fifty columns")


def test_a_sample_of_the_edges_says_so():
    def is_noted(name):
        shapes = stage_shapes(name, "graph")
        return any(isinstance(s, Text) and "edges drawn" in s.text for s in shapes)

    assert is_noted("large") and not is_noted("flagship")


def test_the_strip_does_not_depend_on_the_order_of_the_rows():
    points = load("bridged").values
    strips = []
    for rows in (points, points[np.random.default_rng(0).permutation(len(points))]):
        trace = film_of(replace(FLAGSHIP, k=2).record(rows)).stage.analysis.trace
        strips.append(trace.vectors[:, trace.bars])
    assert (strips[0] == strips[1]).all() and (np.diff(strips[0][-1]) >= 0).all()


def test_a_replayed_run_and_a_pickled_film_give_the_same_pixels(monkeypatch):
    monkeypatch.setattr(running, "STATE_BUDGET", 10_000)
    replayed = pickle.loads(pickle.dumps(film_of(RUNS["flagship"]()).resized((480, 270))))
    whole = film("flagship").resized((480, 270))
    for still in whole.timeline.stills.values():
        assert (replayed.frame(still.frame) == whole.frame(still.frame)).all()


def test_the_report_has_the_convergence_statistics():
    section, run = film("bridged").section, run_of("bridged")
    residual, flips, eigenvalue, weight, scores = section.charts
    for chart, name in ((residual, "residual"), (eigenvalue, "eigenvalue"), (weight, "cut_weight")):
        assert list(chart.y) == [run.steps[index].stats[name] for index in chart.steps]
    assert flips.y[-1] == sum(step.stats.get("flips", 0) for step in run.steps)
    assert eigenvalue.y[-1] == pytest.approx(run.result.eigenvalues[1], 1e-3)
    assert scores.marked == scores.y.argmin()
    assert float(dict(section.facts)["Eigengap"]) == pytest.approx(run.result.eigengap, 0.01)
