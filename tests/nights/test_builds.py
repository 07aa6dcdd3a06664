"""A nightly job: builds that follow one another."""

import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from cli_support import clusterreel, contents, stamps, succeeds
from nights_support import (
    PLACES,
    TINY,
    by_segment,
    labels_in,
    names,
    result_in,
    segments,
    write_table,
)

import clusterreel as cr
from clusterreel.output.manifest import Manifest

PROJECT = """
[lessons.segments]
algorithm = "kmeans"
data = "tonight.csv"
k = "auto"
cluster_names = ["bargain", "regular", "loyal, rich"]
size = "320x180"
fps = 1
duration = 1
formats = ["mp4"]

[lessons.segments.expect]
columns = ["spend", "visits"]
max_moved = 0.2
max_center_shift = 3
max_skipped_share = 0.1
"""
SMALL = ["--size", "320x180", "--fps", 1, "--duration", 1, "--formats", "mp4", "--jobs", 1]


@pytest.fixture(autouse=True)
def _project(_in_a_folder_of_its_own):
    Path("reel.toml").write_text(PROJECT)


def build(output="site", baseline="site", *more):
    return clusterreel("build", "-o", output, "--baseline", baseline, "--jobs", 1, *more)


def tonight(shift=0.0):
    values, segment = segments()
    write_table("tonight.csv", values + shift, names(180))
    return segment


def test_thirty_nights():
    """Two centres cross on night 15, a segment appears on night 20, and night 9 is broken."""
    rng = np.random.default_rng(0)
    segment = np.concatenate([rng.integers(3, size=240), np.full(50, 3)])
    ids, quirks = np.array(names(len(segment))), rng.normal(size=(len(segment), 2))
    statuses, new, unmatched = {}, {}, set()
    for night in range(1, 31):
        places = [(night * 0.3, 0), (9 - night * 0.3, 16), (24, 6), (-12, 9)]
        rows = rng.permutation(len(segment) if night >= 20 else 240)[8:]
        values = np.array(places)[segment[rows]] + quirks[rows] + rng.normal(0, 0.1, (len(rows), 2))
        if night == 9:  # the export sorted one column and not the others
            values[:, 0] = np.sort(values[:, 0])
        write_table("tonight.csv", values, ids[rows])
        statuses[night] = build().status
        if night == 9:
            assert (
                "**Missed** in segments: expected max\\_moved"
                in Path("site/summary.md").read_text()
            )
            continue
        called = by_segment(
            [row["cluster_name"] for row in labels_in("site/segments")], segment[rows]
        )
        assert called == ["bargain", "regular", "loyal, rich", "D"][: 3 + (night >= 20)], night
        if drift := result_in("site/segments")["drift"]:
            assert (drift["moved_share"], drift["gone"]) == (0, [])
            new |= {night: drift["new"]} if drift["new"] else {}
        if night == 20:
            assert "- New: D." in Path("site/summary.md").read_text()
        if night in (1, 19):
            unmatched.add(tuple(by_segment(cr.KMeans(k=3).fit(values).labels, segment[rows])))
    assert {night: status for night, status in statuses.items() if status} == {9: 1}
    assert new == {20: [3]}
    assert len(unmatched) == 2  # without the baseline, the names would have swapped
    assert [night["night"] for night in drift["trend"]] == list(range(1, 30))


def test_the_first_night_says_so_and_a_second_build_of_a_night_changes_nothing():
    for night in (1, 2):
        tonight(night)
        done = build()
        assert done.status == 0, done.err
        for text in (done.err, Path("site/summary.md").read_text()):
            assert ("first night" in text) == (night == 1)
        drift, written, files = (
            result_in("site/segments")["drift"],
            stamps(Path("site")),
            contents("site"),
        )
        assert drift is None if night == 1 else drift["center_shift"] == pytest.approx([2**0.5] * 3)
        assert "0 built, 1 up to date" in build().err
        assert build("site", "site", "--check").status == 0
        assert stamps(Path("site")) == written
        assert build("site", "site", "--force").status == 0
        assert contents("site") == files
        succeeds("verify", "site", "--rebuild", "--jobs", 1)
    assert "bargain (60); regular (60); loyal, rich (60)" in Path("site/summary.md").read_text()
    # A new look is no new night.
    assert build("site", "site", "--set", "segments.theme=light").status == 0
    assert result_in("site/segments")["drift"] == drift
    tonight(3)
    assert build("site", "site", "--check").status == 1


@pytest.mark.parametrize("in_place", [True, False])
def test_no_failed_night_ends_or_poisons_the_history(in_place):
    def night(number):
        return build() if in_place else build(f"n{number}", f"n{number - 1}")

    tonight()
    assert night(1).status == 0
    Path("tonight.csv").write_text("spend,visits\n")
    assert night(2).status == 2
    tonight(100)
    assert night(3).status == night(3).status == 1
    write_table("tonight.csv", segments()[0], columns=("spend", "age"))
    assert "other columns" in night(4).err
    Path("tonight.csv").unlink()
    assert night(5).status == 2
    tonight(1)
    assert night(6).status == 0
    root = Path("site" if in_place else "n6")
    drift = result_in(root / "segments")["drift"]
    assert (drift["night"], drift["center_shift"]) == (2, pytest.approx([2**0.5] * 3))
    assert not list(root.glob("*.baseline.json"))
    succeeds("verify", root)


def test_a_change_is_accepted_by_loosening_the_expectation():
    tonight()
    build()
    tonight(10)
    assert build().status == 1
    assert build("site", "site", "--set", "segments.expect.max_center_shift=20").status == 0
    tonight(11)
    assert build().status == 0
    assert result_in("site/segments")["drift"]["night"] == 3


def test_a_project_file_may_name_the_baseline():
    Path("reel.toml").write_text('[defaults]\nbaseline = "site"\n' + PROJECT)
    for night in (1, 2):
        tonight(night)
        succeeds("build", "-o", "site", "--jobs", 1)
    assert result_in("site/segments")["drift"]["night"] == 2
    assert "must be a build's folder" in build("site", "site/segments").err


def test_a_lesson_may_follow_its_own_folder():
    for night in (1, 2, 2):
        tonight(night)
        succeeds("render", "kmeans", "tonight.csv", "-k", 3, "--baseline", "a", "-o", "a", *SMALL)
        lesson = cr.Lesson(
            cr.KMeans(k=3).record("tonight.csv"), baseline="b", **TINY | {"duration": 1}
        )
        lesson.save("b", formats=["mp4"], jobs=1)
    assert result_in("a")["drift"]["night"] == 2
    assert contents("a") == contents("b")


def test_the_recorded_command_makes_the_lesson_again():
    tonight()
    build()
    write_table("tonight.csv", segments(PLACES[::-1], seed=1)[0], names(180, 500))
    assert build().status == 0
    command = shlex.split(Manifest.read(Path("site/segments")).recipe.command())
    shutil.copy("site/segments/baseline.json", ".")
    succeeds(*command[1:], "-o", "again", "--jobs", 1)
    assert contents("again") == contents("site/segments")
    assert "loyal, rich" in {row["cluster_name"] for row in labels_in("again")}


def test_a_build_follows_one_that_the_release_wrote():
    shutil.copytree(Path(__file__).parents[1] / "project/released/0.1.0", ".", dirs_exist_ok=True)
    Path("table.csv").write_text(Path("table.csv").read_text() + "k,8.1,9.0\n")
    assert build().status == 0
    for lesson in ("groups", "both"):
        drift = result_in(f"site/{lesson}")["drift"]
        assert (drift["matched_by"], drift["compared"], drift["moved_share"]) == ("ids", 10, 0)
