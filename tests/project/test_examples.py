"""The example course, and what the example CI jobs publish of it."""

import re
import shutil
import subprocess
from pathlib import Path

from cli_support import ROOT, contents, stamps
from project_support import OUT, rebuilt, write_project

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


def test_the_ci_examples_publish_all_but_the_per_row_files():
    write_project()
    rebuilt()
    built = contents(OUT.rename("lessons"))
    jobs = sorted((ROOT / "examples/ci").glob("*.yml"))
    assert len(jobs) == 2
    for job in jobs:
        [copy] = re.findall("tar -c .*", job.read_text())
        subprocess.run(f"rm -rf public && mkdir public && {copy}", shell=True, check=True)
        left_out = built.keys() - contents("public").keys()
        assert {Path(name).name for name in left_out} == {"labels.csv", "result.json"}
        assert not list(Path("public").rglob("labels.csv"))
