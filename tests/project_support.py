"""Small projects to build."""

import re
from pathlib import Path

from cli_support import clusterreel

OUT = Path("out")
DEFAULTS = """
[defaults]
size = "320x180"
fps = 2
duration = 2
formats = ["mp4"]
"""
LESSONS = """
[lessons.table]
algorithm = "kmeans"
data = "table.csv"
k = 2

[lessons.made]
algorithm = "kmeans"
n = 30
"""


def write_project(lessons=LESSONS):
    Path("reel.toml").write_text(DEFAULTS + lessons)


def build(*arguments):
    return clusterreel("build", "-o", OUT, "--jobs", 1, *arguments)


def rebuilt(*arguments):
    """Build, and give the names of the lessons that were written."""
    done = build(*arguments)
    assert done.status == 0, done.err
    return set(re.findall(r"^(\S+): built$", done.err, re.MULTILINE))


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))
