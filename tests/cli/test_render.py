"""The commands that draw: where their files go, and what they leave alone."""

import io
import json
import shlex
from pathlib import Path

import av
import imageio.v3 as iio
import pytest
from cli_support import TABLE, TINY, clusterreel, contents, succeeds

import clusterreel as cr
from clusterreel.output.manifest import Manifest

RENDER = ["render", "kmeans", "table.csv", "-k", 2, *TINY]
ALWAYS = {"result.json", "labels.csv", "steps.csv", "manifest.json"}


def frames_and_rate(path):
    with av.open(str(path)) as container:
        return len(list(container.decode(video=0))), container.streams.video[0].average_rate


def test_a_lesson_goes_under_outputs_and_a_preview_beside_it():
    done = succeeds(*RENDER)
    lesson = contents("outputs/kmeans-table")
    assert {*ALWAYS, "video.mp4", "report.html"} <= lesson.keys()
    assert done.out == ""
    assert "Wrote outputs/kmeans-table/" in done.err
    assert lesson["result.json"].decode() == succeeds("fit", *RENDER[1:5]).out

    assert succeeds(*RENDER, "--preview", "--quiet").err == ""
    assert Path("outputs/kmeans-table-preview/video.mp4").is_file()
    assert contents("outputs/kmeans-table") == lesson


def test_a_suffix_asks_for_one_file():
    succeeds(*RENDER, "-o", "new/film.mp4")
    assert list(contents("new")) == ["film.mp4"]
    assert frames_and_rate("new/film.mp4") == (4, 2)


def test_a_still_is_the_films_own_frame_and_encode_keeps_the_lessons_rate():
    succeeds(*RENDER, "--formats", "png", "-o", "lesson")
    succeeds(*RENDER, "--at", 1)
    assert list(contents("outputs")) == ["kmeans-table-1s.png"]
    still = iio.imread("outputs/kmeans-table-1s.png")
    assert (still == iio.imread("lesson/frames/000002.png")).all()

    succeeds("encode", "lesson/frames", "-o", "same.mp4", "--jobs", 1)
    succeeds("encode", "lesson/frames", "-o", "fast.mp4", "--jobs", 1, "--fps", 8)
    assert [frames_and_rate(name) for name in ("same.mp4", "fast.mp4")] == [(4, 2), (4, 8)]


def test_a_time_past_the_end_is_refused_in_the_command_lines_words():
    done = clusterreel(*RENDER, "--at", 3)
    assert done.status == 2
    assert "--at must be from 0 to 2" in done.err


def test_figure_writes_one_file_of_the_size_asked_for():
    size = ["--figure-size", "50.8x38.1mm", "--dpi", 200, "--font-size", 5]
    succeeds("figure", "kmeans", "table.csv", "-k", 2, *size, "--xlim", "-3,14", "-o", "f/a.png")
    assert list(contents("f")) == ["a.png"]
    assert iio.imread("f/a.png").shape[:2] == (300, 400)


@pytest.mark.parametrize(
    "command", [["render"], ["render", "--at", 0], ["figure"]], ids=["render", "at", "figure"]
)
def test_the_input_is_never_the_output(command):
    Path("table.png").write_text(TABLE)
    done = clusterreel(*command, "kmeans", "table.png", "-k", 2, "-o", "./table.png")
    assert (done.status, Path("table.png").read_text()) == (2, TABLE)
    assert "is an input" in done.err


@pytest.mark.parametrize(
    "line",
    [
        "render kmeans table.csv --init '-2,4;9,9' --xlim -3,14 --title '-a \"b\"' --hide code",
        "compare kmeans@init=worst,own.py:Split table.csv -k 2 --no-strict --scale standard",
    ],
)
def test_the_command_in_the_report_makes_the_same_lesson(line):
    succeeds(*shlex.split(line), *TINY, "--formats", "mp4", "-o", "first")
    command = shlex.split(Manifest.read(Path("first")).recipe.command())
    succeeds(*command[1:], "--jobs", 1, "-o", "second")
    assert contents("second") == contents("first")


def test_demo_writes_the_flagships_and_a_gallery():
    succeeds("demo", *TINY, "--formats", "mp4")
    demo = contents("outputs/demo")
    for name in ("spectral", "ckmeans", "kmeans"):
        assert json.loads(demo[f"{name}/result.json"])["algorithm"] == name
        assert frames_and_rate(f"outputs/demo/{name}/video.mp4") == (4, 2)
        assert f'"{name}/' in demo["index.html"].decode()


def test_the_command_for_piped_data_reads_the_pipe(monkeypatch):
    def piping(*arguments):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TABLE.encode())))
        succeeds(*arguments)

    piping("render", "kmeans", "-", "-k", 2, *TINY, "--formats", "mp4", "-o", "first")
    command = shlex.split(Manifest.read(Path("first")).recipe.command())
    piping(*command[1:], "--jobs", 1, "-o", "second")
    assert contents("second") == contents("first")


def test_the_command_for_numbers_given_in_python_has_the_same_recipe():
    run = cr.KMeans(k=2).record("table.csv", columns=[2, 1], truth=1, missing=[-200])
    recipe = cr.Lesson(run, size=(320, 180), duration=2, fps=2).recipe(["mp4"])
    succeeds(*shlex.split(recipe.command())[1:], "--jobs", 1, "-o", "again")
    assert Manifest.read(Path("again")).recipe == recipe


@pytest.mark.parametrize("output", ["", "result.json", "labels.csv", "film.mov"])
def test_an_output_that_was_hardly_meant_for_a_folder_is_refused(output):
    before = contents(".")
    done = clusterreel(*RENDER, "-o", output)
    assert (done.status, contents(".")) == (2, before)
    assert done.err.startswith("clusterreel: -o must")


def test_a_tilde_that_no_shell_expanded_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    succeeds(*RENDER, "--at", 0, "--output=~/a.png")
    cr.Lesson(cr.KMeans(k=2).record("table.csv")).save("~/b.svg")
    assert sorted(contents("home")) == ["a.png", "b.svg"] and not Path("~").exists()
