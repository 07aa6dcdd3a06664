import json
import re
from pathlib import Path

import pytest
from films.support import (
    assert_fit_for_a_page,
    assert_no_jumps,
    assert_well_laid_out,
    assert_well_paced,
    film_of,
    said,
)

import clusterreel as cr
from clusterreel.algorithms.core.loading import find_algorithm
from clusterreel.cli import main

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "mean_shift.py"
POINTS = [[0, 0], [0, 1], [5, 5], [5, 6]]
HEAD = """\
from dataclasses import dataclass
import numpy as np
import clusterreel as cr
@dataclass(frozen=True)
class Mine(cr.Algorithm):
    def steps(self, points):
"""


@pytest.fixture
def mine(tmp_path):
    def write(*body, head=HEAD):
        (tmp_path / "my.py").write_text(head + "".join(f"        {line}\n" for line in body))
        return f"{tmp_path / 'my.py'}:Mine"

    return write


def test_the_tutorial_shows_the_example_and_it_makes_a_good_film():
    (code, *_) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/own-algorithm.md").read_text(), re.S
    )
    assert code in EXAMPLE.read_text()
    run = find_algorithm(f"{EXAMPLE}:MeanShift")().record("blobs", n=200)
    film = film_of(run)
    assert run.result.k == 3
    assert run.result.ari > 0.9
    assert film.title == "Mean shift"
    assert said(film, "The result: 3 clusters")
    for check in (assert_well_laid_out, assert_well_paced, assert_fit_for_a_page, assert_no_jumps):
        check(film)


def test_fields_become_options_and_the_lesson_is_whole(tmp_path):
    options = "--n 60 --bandwidth 5 --duration 2 --size 320x180 --jobs 1 --quiet"
    assert (
        main(["render", f"{EXAMPLE}:MeanShift", "blobs", *options.split(), "-o", str(tmp_path)])
        == 0
    )
    assert json.loads((tmp_path / "result.json").read_text())["k"] == 1
    assert "Mean shift" in (tmp_path / "report.html").read_text()
    assert (tmp_path / "video.mp4").stat().st_size > 1000


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("yield cr.Step('a', labels=1 / 0)", "line 7: ZeroDivisionError"),
        ("yield cr.Step('a', labels=np.stack([points, 3]))", "line 7: ValueError"),
        ("yield cr.Step('a', labels=[0, 1])", r"line 7: labels must have shape \(4,\)"),
        ("yield cr.Step('a', labels=[0, 1, 0.5, 1])", "line 7: labels must be whole"),
        ("yield cr.Step('a', centers=[[np.nan, 1]])", "line 7: centers must not hold NaN"),
        ("yield cr.Step('a', stats={'x': points})", "line 7: stats must map"),
        ("yield points", "line 7: expected a clusterreel.Step"),
        ("yield cr.Step('a')", "line 7: steps.. ended without yielding any labels"),
        ("return [0, 0, 1, 1]", "line 6: steps.. must yield"),
        ("yield (", "line 7: SyntaxError"),
    ],
)
def test_a_mistake_is_reported_at_its_line(mine, line, message):
    with pytest.raises(cr.InputError, match=f"my.py, {message}"):
        find_algorithm(mine(line))().fit(POINTS)


def test_a_class_that_is_no_dataclass_is_told_what_to_add(mine):
    with pytest.raises(cr.InputError, match="@dataclass"):
        find_algorithm(mine("yield", head=HEAD.replace("@dataclass(frozen=True)\n", "")))


def test_an_endless_run_is_capped_and_its_film_says_so(mine):
    run = find_algorithm(mine("while True:", "    yield cr.Step('a', [0, 0, 1, 1])"))().record(
        POINTS
    )
    assert (run.result.converged, run.result.iterations) == (False, 10_000)
    assert said(film_of(run), "stopped before it settled")


def test_moving_points_in_place_changes_neither_the_data_nor_earlier_steps(mine):
    body = (
        "for _ in range(2):",
        "    points += 1",
        "    yield cr.Step('a', [0, 0, 1, 1], None, points)",
    )
    run = find_algorithm(mine(*body))().record(POINTS)
    assert run.data.values.tolist() == POINTS
    assert [step.positions[0, 0] for step in run.steps] == [1, 2]


def test_prints_stay_out_of_the_json(mine, capfd):
    assert (
        main(["fit", mine("print('hello')", "yield cr.Step('a', points[:, 0] > 0)"), "blobs"]) == 0
    )
    printed = capfd.readouterr()
    assert json.loads(printed.out)["k"] == 2
    assert "hello" in printed.err
