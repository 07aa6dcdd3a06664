import math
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
    text_faults,
)
from sklearn.cluster import KMeans

from clusterreel import Ckmeans, InputError, load
from clusterreel.algorithms.ckmeans.line import Line
from clusterreel.render.draw.marks import Image, Text, flatten
from clusterreel.render.draw.rect import Rect
from clusterreel.render.lessons.ckmeans import alternatives, tables
from clusterreel.render.lessons.ckmeans.search import written

SKEWED = [1, 2, 4, 5, 43, 52, 62, 77, 100, 111, 123, 234, 724, 788, 796, 1004, 1026, 1082, 1244]


def groups(n, count=3):
    rng = np.random.default_rng(0)
    return rng.normal(size=n) + 9 * rng.integers(0, count, n)


CASES = {
    "flagship": lambda: (Ckmeans(), "skewed"),
    "one value": lambda: (Ckmeans(k="auto"), [3.5] * 5),
    "five values": lambda: (Ckmeans(k=3), [7, 1, 12, 2, 30]),
    "each alone": lambda: (Ckmeans(k=5), [1, 2, 3, 4, 5]),
    "one cluster": lambda: (Ckmeans(k=1), "skewed"),
    "two clusters": lambda: (Ckmeans(k=2), "skewed"),
    "auto": lambda: (Ckmeans(k="auto"), 1000 * groups(82)),
    "auto at its limit": lambda: (Ckmeans(k="auto", k_range=(1, 3)), groups(90, 5)),
    "ties": lambda: (Ckmeans(k=5), (groups(3000) / 100).round(3)),
    "fifty clusters": lambda: (Ckmeans(k=50), groups(700)),
    "weights": lambda: (Ckmeans(k=3, weights=np.arange(1, 15)), groups(14).round(2)),
    "offset and outlier": lambda: (Ckmeans(k=3), [*(1e12 + groups(11, 2)), 1e13]),
    "bins": lambda: (Ckmeans(k=4), groups(60_000)),
}


@cache
def run_of(case):
    algorithm, data = CASES[case]()
    return algorithm.record(data)


@cache
def film(case):
    return film_of(run_of(case))


def numbers(film, phrase):
    (caption,) = (text for text in captions(film) if phrase in text)
    return [float(n.replace(",", "")) for n in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", caption)]


def stage_marks(film, shot):
    return [
        placed.shape for placed in flatten(film.stage.draw(shot, film.layout.stage, film.style))
    ]


def spread(values):
    return np.var(values) * len(values)


@pytest.mark.parametrize("case", CASES)
def test_any_data_is_well_laid_out_and_paced(case):
    assert_well_paced(film(case))
    assert_fit_for_a_page(film(case))
    assert_well_laid_out(film(case))
    assert_well_laid_out(film_of(run_of(case), size=SHAPES[-1], theme="light"))


@pytest.mark.parametrize(
    "settings",
    [
        {"size": SHAPES[1]},
        {"size": (1080, 1920), "theme": "light"},
        {"hide": ("captions", "title")},
        {"xlim": (0, 300), "xlabel": "Μήκος, длина " * 12},
        {"xlim": (-9, -1)},
        {"cluster_names": ("Very low indeed, by any measure " * 3, "Low", "High", "Very high")},
    ],
)
def test_the_flagship_takes_any_frame_and_plot_options(settings):
    assert_well_laid_out(film_of(run_of("flagship"), **settings))


def test_a_tile_of_a_comparison_fits():
    shown, tile = film("flagship"), Rect(0, 0, 400, 280)
    style = replace(shown.style, compact=True)
    marks = shown.stage.draw(shown.timeline.stills["result"].shot, tile, style)
    assert not text_faults(marks, tile, style)
    assert [p.shape.text for p in flatten(marks) if isinstance(p.shape, Text)] == list("ABCD")


@pytest.mark.parametrize("case", ["flagship", "auto"])
def test_nothing_jumps(case):
    assert_no_jumps(film(case))


def test_a_short_film_keeps_the_answer():
    short = film_of(run_of("flagship"), duration=12)
    assert short.frames == 360
    assert_well_paced(short)
    assert any("56,740" in span.text for span in short.timeline.captions)


@pytest.mark.parametrize("duration", [1, 19, 24, 44, 50, 70, 200])
def test_dropped_captions_leave_nothing_behind(duration):
    shown = film_of(run_of("auto"), duration=duration)
    shot = shown.timeline.stills["backtrack"].shot
    assert (shot.cursor, shot.split, shot.lapse, shot.charts, shot.trial) == (0, 0, 0, 0, None)
    assert written(shot) == len(shown.stage.tables.visits)


def test_the_flagship_captions_are_true():
    shown = film("flagship")
    assert numbers(shown, "can go") == [4, 3, math.comb(18, 3)]
    totals = {j: spread(SKEWED[: j - 1]) + spread(SKEWED[j - 1 : 10]) for j in range(2, 11)}
    assert numbers(shown, "won") == [min(totals, key=totals.get)]
    assert numbers(shown, "the cheapest of") == [round(min(totals.values()))]
    _, last, _, before = numbers(shown, "If it starts")
    assert [before + last] == numbers(shown, "the cheapest of")
    (right,), (left, both) = numbers(shown, "Square"), numbers(shown, "Together")
    assert (right, both) == (spread(SKEWED[-4:]), left + right)
    # Cell (2, 11) lies between cells whose starts are 5 and 9, so it tries 5 to 9 out of 2 to 11.
    assert numbers(shown, "rule out") == [5, 10]
    assert numbers(shown, "tries") == [shown.run.result.evaluations, 19 + 171 + 153 + 16]
    assert numbers(shown, "where are the cuts") == [4, 16, 1004]
    assert numbers(shown, "No split") == [8, 4, 3, 4, 56_740]
    assert numbers(shown, "For a map") == [90, 500, 900]


@pytest.mark.parametrize(
    ("phrase", "cases"),
    [
        ("sorted already", {"one value", "each alone"}),
        ("Equal values", {"one value", "ties"}),
        ("its weight", {"weights"}),
        ("bins", {"bins"}),
        ("BIC", {"auto", "auto at its limit"}),
        ("largest tried", {"auto at its limit"}),
        (
            "tightest clusters",
            set(CASES) - {"one value", "one cluster", "auto", "auto at its limit"},
        ),
    ],
)
def test_a_claim_is_made_only_where_it_is_true(phrase, cases):
    assert {case for case in CASES if said(film(case), phrase)} == cases


def test_pruning_is_claimed_only_where_there_was_some():
    for case in ("one cluster", "two clusters"):
        assert not said(film(case), "rule out")
        assert not said(film(case), "no skipping")


def test_cells_appear_in_the_true_order_with_their_numbers():
    shown = film("flagship")
    visits = shown.stage.tables.visits
    assert [visit.column for visit in visits if visit.row == 2][:7] == [10, 5, 3, 2, 4, 7, 6]
    assert [visit.column for visit in visits if visit.row == 4] == [19]
    assert visits[-1].tries == shown.run.result.evaluations
    counts = [written(shown.timeline.shot(frame)) for frame in range(shown.frames)]
    assert (counts == sorted(counts), counts[0], counts[-1]) == (True, 0, 19 + 18 + 17 + 1)
    marks = stage_marks(shown, shown.timeline.stills["fill"].shot)
    texts = [mark.text for mark in marks if isinstance(mark, Text)]
    before, last = spread(SKEWED[:4]), spread(SKEWED[4:10])
    assert {f"{cost:,.0f}" for cost in (before, last, before + last)} <= set(texts)


def texts_at(film, still):
    marks = stage_marks(film, film.timeline.stills[still].shot)
    return [mark.text for mark in marks if isinstance(mark, Text) and mark.color[3]]


def test_one_cut_is_worked_before_any_table_and_each_table_waits_until_it_is_needed():
    cost, fill, back = (texts_at(film("flagship"), name) for name in ("cost", "fill", "backtrack"))
    assert {"85", "63", "7", "155", "7,225", "+ 24,025", "= 35,268"} <= set(cost)
    rows = ["1 cluster", "2 clusters", "3 clusters", "Start"]
    assert [[row in texts for row in rows].count(True) for texts in (cost, fill, back)] == [0, 2, 4]


def test_distances_are_never_given_from_a_mean_that_is_published():
    for case in ("five values", "each alone", "weights", "auto"):
        cutting, values = film(case).stage.analysis.cutting, run_of(case).data.values[:, 0]
        right, clusters = values > cutting.stops[0].place, run_of(case).result.clusters
        assert not cutting.terms or set(clusters[right]) & set(clusters[~right])
        assert "Value" not in texts_at(film(case), "cost")


def test_an_introduction_has_no_formula_and_no_shortcut():
    shown = film_of(run_of("auto"), level="intro")
    marks = [mark for index in key_frames(shown) for mark in shown.marks(index)]
    text = " ".join(p.shape.text for p in flatten(marks) if isinstance(p.shape, Text))
    assert not re.search(r"cost\(|BIC|Lloyd|skip|dynamic|\b[ijq]\b", text)
    assert written(shown.timeline.stills["backtrack"].shot) == len(shown.stage.tables.visits)


def test_thirty_seconds_tell_the_whole_story():
    spans = film_of(run_of("flagship"), duration=30).timeline.captions
    told = " ".join(span.text for span in spans)
    assert re.search("tightest.*Sort.*one cluster.*each start.*above.*start.*56,740", told)


def test_a_dozen_rows_are_worked_to_the_end_with_no_time_lapse():
    for case, is_lapsed in (("offset and outlier", False), ("flagship", True)):
        beats = [beat for passage in film(case).story.script.passages for beat in passage.beats]
        assert any(beat.changes.get("lapse") for beat in beats) == is_lapsed


def test_logs_are_announced_and_a_highlighted_row_is_named_on_the_line():
    data = load(np.array(SKEWED, float), log="all", names=[f"town {value}" for value in SKEWED])
    shown = film_of(Ckmeans(k=3).record(data), highlight=("town 724",))
    assert said(shown, "log(1 + x)") and said(shown, "eye on town 724")
    assert not said(film("flagship"), "log(")
    for still in ("data", "cost", "fill", "backtrack", "result"):
        assert "town 724" in texts_at(shown, still)
    assert_well_laid_out(shown)


@pytest.mark.parametrize("case", CASES)
def test_each_search_shown_finds_what_the_run_found(case):
    found = film(case).stage.tables
    for trial in found.trials:
        visit = found.visits[trial.visit]
        assert trial.totals[trial.cuts == visit.cut] == pytest.approx([visit.cost])
        assert trial.totals.min() == pytest.approx(visit.cost)
    assert [stop.step for stop in film(case).timeline.stops] == list(range(len(run_of(case).steps)))


def test_tables_become_heat_maps_when_numbers_do_not_fit():
    for case, expected in (("flagship", False), ("ties", True)):
        marks = stage_marks(film(case), film(case).timeline.stills["backtrack"].shot)
        assert any(isinstance(mark, Image) for mark in marks) == expected


def test_the_rivals_are_what_they_are_called():
    _, intervals, quantiles, lloyd = film("flagship").stage.picture.alternatives.entries
    values = np.array(SKEWED, float)
    for method, edges in (
        (intervals, np.linspace(1, 1244, 5)),
        (quantiles, np.quantile(values, np.linspace(0, 1, 5), method="hazen")),
    ):
        labels = np.digitize(values, edges[1:-1])
        assert method.cost == pytest.approx(sum(spread(values[labels == c]) for c in set(labels)))
    means = [[values[(values >= low) & (values <= high)].mean()] for _, low, high in lloyd.classes]
    assert KMeans(4, init=means, n_init=1).fit(values[:, None]).inertia_ == pytest.approx(
        lloyd.cost
    )


def test_the_comparison_admits_a_tie():
    assert said(film("flagship"), "pay for it")
    assert said(film("each alone"), "intervals and quantiles happen to do as well")
    assert said(film("each alone"), "finds this optimum from all 21")
    assert said(film("fifty clusters"), "misses this optimum")
    line = Line.of(np.array(SKEWED, float))
    costs = [sum(map(spread, np.split(line.values, cuts))) for cuts in alternatives._lloyd(line, 4)]
    assert numbers(film("flagship"), "Lloyd") == [sum(cost < 56_741 for cost in costs), 21]


def test_a_large_run_travels_light_and_says_what_it_samples():
    shown = film("bins")
    closing = len(pickle.dumps(shown.stage.closing_picture))  # which draws every row
    assert len(pickle.dumps(shown)) - closing < 600_000 and closing < 10 * 60_000
    marks = stage_marks(shown, shown.timeline.stills["sort"].shot)
    assert any(isinstance(mark, Text) and "5,000 of 60,000" in mark.text for mark in marks)


def test_a_table_too_large_to_film_is_refused(monkeypatch):
    monkeypatch.setattr(tables, "MOST_CELLS", 50)
    with pytest.raises(InputError, match="fewer clusters"):
        film_of(run_of("flagship"))


@pytest.mark.parametrize("case", CASES)
def test_the_report_section_holds_the_runs_numbers(case):
    section, result = film(case).section, run_of(case).result
    assert dict(section.facts)["Starts tried"] == f"{result.evaluations:,}"
    assert [row[3] for row in section.tables[0].rows] == [f"{size:,}" for size in result.sizes]
    assert all(np.isfinite(chart.y).all() for chart in [*section.charts, *section.k_charts])
    assert len(section.k_charts) == (0 if case == "one value" else 2)
    assert all(chart.x[chart.marked] == result.k for chart in section.k_charts)
