"""The example course, and what the example CI jobs publish of it."""

import re
import shutil
import subprocess
from pathlib import Path

from cli_support import ROOT, contents, stamps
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
