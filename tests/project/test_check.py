"""`build --check`."""

from pathlib import Path

import pytest
from cli_support import stamps
from project_support import OUT, build, edit, rebuilt, write_project

from clusterreel.installed import installed_versions
from clusterreel.project.differences import result_differences


def check(*arguments):
    before = stamps(Path())
    done = build("--check", *arguments)
    assert stamps(Path()) == before
    return done


@pytest.fixture
def built():
    write_project()
    rebuilt()


def test_a_project_that_was_never_built_fails():
    write_project()
    done = check()
    assert done.status == 1
    assert "table: has not been built" in done.err


def test_it_names_the_lesson_and_the_numbers_that_changed(built):
    assert check().status == 0
    edit("table.csv", "1,1\n10", "11,9\n10")
    for done in (check(), check("--results-only")):
        assert done.status == 1
        assert "table: objective was 4.0, now 5.333" in done.err
        assert "table: sizes[0] was 4, now 3" in done.err
        assert "table: labels differ in 1 of 8 rows, first in row 4" in done.err
        assert "made:" not in done.err


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        ("reel.toml", "fps = 2", "fps = 3", "made: --fps changed from 2 to 3"),
        ("table.csv", "0,0", "0.0,0", "table: the data file table.csv changed"),
        ("out/made/labels.csv", "0", "1", "made: altered: labels.csv"),
        ("out/table/result.json", '"objective": 4.0', '"objective": 4.000001', "was 4.000001"),
        ("out/made/manifest.json", installed_versions()["numpy"], "1.0", "made with numpy 1.0"),
        ("out/index.html", "made", "other", "index.html or summary.md is not"),
    ],
)
def test_results_only_forgives_what_leaves_the_answer_alone(built, path, old, new, message):
    edit(path, old, new)
    done = check()
    assert done.status == 1
    assert message in done.err
    assert check("--results-only").status == 0


def test_a_missing_result_and_a_missed_expectation_fail(built):
    (OUT / "table/result.json").unlink()
    done = check("--results-only", "--set", "made.expect.max_objective=0")
    assert done.status == 1
    assert "table: Cannot read" in done.err
    assert "made: expected max_objective" in done.err


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ({"centers": [[1.0, 1e-17]]}, {"centers": [[1.0000009, -1e-17]]}, False),
        ({"centers": [[1.0, 0.0]]}, {"centers": [[1.000002, 0.0]]}, True),
        ({"n": 10_000_000}, {"n": 10_000_001}, True),
        ({"labels": [0, 1]}, {"labels": [1, 0]}, True),
        ({"labels": [0, 1]}, {"labels": [0, 1, None]}, True),
        ({"objective": None}, {"objective": 0.0}, True),
        ({"entries": [{"backend": "cpu"}]}, {"entries": [{"backend": "gpu"}]}, False),
    ],
)
def test_the_tolerance(old, new, differs):
    assert bool(result_differences(old, new, exact=False)) == differs
    assert result_differences(old, new)
