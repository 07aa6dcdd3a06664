"""A lesson's folder, and so a project file, can ask for any figure."""

from pathlib import Path

import pytest
from project_support import OUT, build, write_project

import clusterreel as cr
from clusterreel.cli import main

LESSON = '[lessons.one]\nalgorithm = "kmeans"\ndata = "blobs"\nn = 60\nformats = ["{}"]\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_project_gets_the_bytes_that_the_figure_command_gives():
    asked = 'figures = ["sizes", "result+silhouette"]\nmarkers = true\neditable = true\n'
    write_project(LESSON.format("svg") + asked)
    build()
    command = "figure kmeans blobs --n 60 --markers --editable -o alone.svg --show"
    for show in ("sizes", "result", "result,silhouette"):
        assert main([*command.split(), show]) == 0
        built = (OUT / f"one/figures/{show.replace(',', '-')}.svg").read_text()
        assert built == Path("alone.svg").read_text() and "<text" in built
    lesson = cr.Lesson(cr.KMeans().record("blobs", n=60))
    for markers in (False, True):
        lesson.figure("result,silhouette", "python.svg", editable=True, markers=markers)
        assert (Path("python.svg").read_text() == built) == markers


@pytest.mark.parametrize(
    ("format", "message"), [("html", "needs svg or pdf"), ("svg", "is dendrogram, but")]
)
def test_a_figure_that_cannot_be_written_is_refused(format, message):
    write_project(LESSON.format(format) + 'figures = ["dendrogram"]')
    assert message in build().err and not (OUT / "one").exists()
