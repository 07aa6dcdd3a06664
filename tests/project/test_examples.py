"""The example course, and what the example CI jobs publish of it."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
from cli_support import ROOT, contents, stamps, succeeds
from project_support import OUT, edit, rebuilt, write_project

SMALL = [f"--set=defaults.{setting}" for setting in ("size=320x180", "fps=1", "duration=2")]


def test_the_course_builds_and_a_changed_table_rebuilds_only_its_lessons():
    shutil.copytree(ROOT / "examples/course", "course")
    assert len(rebuilt("course", *SMALL)) >= 6
    before = stamps(OUT)
    assert rebuilt("course", *SMALL) == set()
    assert stamps(OUT) == before
    with Path("course/data/commutes.csv").open("a") as table:
        table.write("5.0,15.0\n")
    assert rebuilt("course", *SMALL) == {"commutes", "soft-commutes"}


def test_the_ci_examples_publish_neither_per_row_files_nor_dropped_lessons():
    write_project()
    rebuilt()
    edit("reel.toml", "lessons.made", "lessons.renamed")
    rebuilt()
    OUT.rename("lessons")
    kept = ("video.mp4", "captions.vtt", "captions.srt", "steps.csv", "manifest.json")
    expected = {f"{lesson}/{name}" for lesson in ("table", "renamed") for name in kept}
    for job in ("github-actions.yml", "gitlab-ci.yml"):
        text = (ROOT / "examples/ci" / job).read_text()
        [script] = re.findall("mkdir public.*?-C public", text, re.DOTALL)
        subprocess.run(["bash", "-ec", f"rm -rf public; {script}"], check=True)
        assert contents("public").keys() == expected | {"index.html", "summary.md"}


def test_the_nightly_example_runs_two_nights_and_publishes_no_id():
    shutil.copy(ROOT / "examples/ci/reel.toml", "reel.toml")
    texts = [path.read_text() for path in (ROOT / "examples/ci").glob("*.yml")]
    [command] = {re.search("clusterreel (build .*)", text)[1] for text in texts}
    rng = np.random.default_rng(0)
    rows = np.tile([[20, 2], [60, 20], [300, 12]], (60, 1)) * rng.normal(1, 0.1, (180, 2))
    for night in (rows, rows * 1.02):
        lines = (f"cust-{i},{spend:.2f},{visits:.1f}\n" for i, (spend, visits) in enumerate(night))
        Path("customers.csv").write_text("id,spend,visits\n" + "".join(lines))
        succeeds(*command.split(), *SMALL, "--jobs", 1)
    result = json.loads(Path("lessons/segments/result.json").read_bytes())
    assert (result["drift"]["matched_by"], result["drift"]["moved_share"]) == ("ids", 0)
    assert [profile["name"] for profile in result["profiles"]] == ["idle", "B", "big"]
    for text in texts:
        [script] = re.findall("mkdir public.*?-C public", text, re.DOTALL)
        subprocess.run(["bash", "-ec", f"rm -rf public; {script}"], check=True)
        assert "segments/report.html" in (published := contents("public"))
        assert not [name for name, content in published.items() if b"cust-1" in content]
