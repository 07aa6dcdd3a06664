"""Expectations, and how summary.md and --junit report them."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from project_support import OUT, build, write_project

from clusterreel.project.expect import Expectations

RESULT = {"algorithm": "dbscan", "k": 3, "columns": ["a", "1960"], "n": 80, "skipped": 20}
RESULT |= {"converged": True, "sizes": [24, 24, 24], "silhouette": 0.5, "ari": 0.8, "objective": 4}
RESULT |= {"noise": 8, "drift": {"moved_share": 0.3, "center_shift": [0.5, None, 2.0]}}


@pytest.mark.parametrize(
    ("key", "holds", "fails"),
    [
        ("converged", True, False),
        ("min_rows", 80, 81),
        ("max_skipped", 20, 19),
        ("min_silhouette", 0.5, 0.51),
        ("min_cluster_share", 0.3, 0.31),
        ("min_ari", 0.8, 0.81),
        ("max_objective", 4, 3.99),
        ("k", 3, 4),
        ("columns", [1960, "A"], ["a"]),
        ("max_skipped_share", 0.2, 0.19),
        ("max_noise_share", 0.1, 0.09),
        ("max_moved", 0.3, 0.29),
        ("max_center_shift", 2, 1.9),
        ("min_stability", 0.7, 0.71),
    ],
)
def test_each_bound_is_inclusive(key, holds, fails):
    assert Expectations.of({key: holds}).misses(RESULT, [0.7]) == {key: []}
    [miss] = Expectations.of({key: fails}).misses(RESULT, [0.7])[key]
    assert miss.startswith(f"expected {key} = ")


def test_an_entry_without_the_measure_misses():
    entries = [RESULT | {"name": "a"}, RESULT | {"name": "b", "ari": None}]
    compared = {"algorithm": "compare", "entries": entries}
    [miss] = Expectations(min_ari=0).misses(compared, [])["min_ari"]
    assert miss.startswith("b: ")
    assert "not defined" in miss


def test_nothing_moves_on_a_first_night_and_nothing_is_known_with_no_baseline():
    expect = Expectations(max_moved=0)
    assert expect.misses(RESULT | {"drift": None}, []) == {"max_moved": []}
    without = {key: value for key, value in RESULT.items() if key != "drift"}
    assert "not defined" in expect.misses(without, [])["max_moved"][0]


LESSONS = """
[lessons.good]
algorithm = "kmeans"
data = "groups.csv"
k = 2
expect = { k = 2, min_stability = 0.95 }

[lessons.shaky]
algorithm = "kmeans"
data = "groups.csv"
k = 7
expect = { min_rows = 60, min_stability = 0.95 }

[lessons.broken]
algorithm = "kmeans"
data = "broken.csv"
k = 2
expect = { k = 2 }
"""


def test_junit_and_the_summary_lead_to_what_failed_and_quote_no_cell():
    points = np.random.default_rng(0).normal(size=(60, 2)) + np.arange(60)[:, None] % 2 * 20
    np.savetxt("groups.csv", points, delimiter=",", header="x,y", comments="")
    Path("broken.csv").write_text("x,y\n" + "1,2\n2,3\n3,1\n" * 3 + "-777,2\n")
    write_project(LESSONS)
    done = build("--junit", "reports/junit.xml")
    assert done.status == 2
    assert "-777" in done.err
    xml, summary = Path("reports/junit.xml").read_text(), (OUT / "summary.md").read_text()
    assert "-777" not in xml + summary
    suites = ElementTree.fromstring(xml)
    cases = {
        (case.get("classname"), case.get("name")): [child.tag for child in case]
        for case in suites.iter("testcase")
    }
    assert cases == {
        ("good", "lesson"): [],
        ("good", "expect.k"): [],
        ("good", "expect.min_stability"): [],
        ("shaky", "lesson"): [],
        ("shaky", "expect.min_rows"): [],
        ("shaky", "expect.min_stability"): ["failure"],
        ("broken", "lesson"): ["error"],
        ("broken", "expect.k"): ["skipped"],
    }
    assert [suites.get(n) for n in ("tests", "failures", "errors", "skipped")] == list("8111")
    assert max(summary.index("min\\_stability"), summary.index("broken")) < summary.index(
        "| Lesson"
    )
    assert build("--junit", "again.xml").status == 2
    assert Path("again.xml").read_text() == xml
