"""Rendering again: edits, earlier formats and other tables' lessons all survive."""

import shutil
from pathlib import Path

import imageio.v3 as iio
import pytest
from cli_support import TABLE, TINY, clusterreel, contents, stamps, succeeds

import clusterreel as cr
from clusterreel.job import Job
from clusterreel.output.manifest import Manifest
from clusterreel.render.figures.figure import figure_page
from clusterreel.render.figures.margins import Margins
from clusterreel.render.figures.settings import FigureSettings
from clusterreel.render.figures.source import Source

RENDER = ["render", "kmeans", "table.csv", "-k", 2, *TINY]
PROJECT = """version = 1
[lessons.one]
algorithm = "kmeans"
data = "table.csv"
k = 2
size = "320x180"
fps = 2
duration = 2
formats = ["mp4"]
"""


def edit(path):
    Path(path).write_bytes(Path(path).read_bytes() + b"corrected\n")


@pytest.mark.parametrize(
    ("command", "edited"),
    [
        ([*RENDER, "--formats", "mp4"], "out/captions.srt"),
        (["compare", "kmeans,gmm", *RENDER[2:], "--formats", "mp4"], "out/labels.csv"),
        (["demo", *TINY, "--formats", "mp4"], "out/summary.md"),
        (["build", "--jobs", 1], "out/one/captions.srt"),
    ],
)
def test_an_edit_is_refused_before_the_work_and_replaced_by_force(command, edited, monkeypatch):
    Path("reel.toml").write_text(PROJECT)
    succeeds(*command, "-o", "out")
    first = contents("out")
    edit(edited)
    with monkeypatch.context() as patch:
        patch.setattr(Job, "lesson", lambda *_: pytest.fail("the work began"))
        done = clusterreel(*command, "-o", "out")
    assert done.status == 2
    assert edited in done.err and "--force" in done.err
    assert Path(edited).read_bytes().endswith(b"corrected\n")
    succeeds(*command, "-o", "out", "--force")
    assert contents("out") == first


def test_save_refuses_an_edited_figure_before_it_draws(monkeypatch):
    lesson = cr.Lesson(cr.KMeans(k=2).record("table.csv"))
    first = contents(lesson.save("out", formats=["svg"]))
    edit("out/figures/result.svg")
    with monkeypatch.context() as patch, pytest.raises(cr.InputError, match=r"result\.svg"):
        patch.setattr("clusterreel.output.contents.Contents.write", None)
        lesson.save("out", formats=["svg"])
    assert contents(lesson.save("out", formats=["svg"], force=True)) == first


def test_formats_made_one_at_a_time_give_the_folder_of_all_at_once():
    order = ["html", "mp4", "svg", "slides", "gif", "png", "pdf"]
    for name in order:
        succeeds(*RENDER, "--formats", name, "-o", "gradual")
    succeeds(*RENDER, "--formats", ",".join(order), "-o", "whole")
    assert contents("gradual") == contents("whole")
    succeeds("verify", "gradual", "--rebuild", "--jobs", 1)


def test_a_kept_format_is_not_written_again_and_keeps_its_edits():
    succeeds(*RENDER, "--formats", "mp4", "-o", "out")
    edit("out/captions.srt")
    video = stamps(Path("out"))[Path("out/video.mp4")]
    succeeds(*RENDER, "--formats", "gif", "-o", "out")
    assert stamps(Path("out"))[Path("out/video.mp4")] == video
    assert Manifest.read(Path("out")).faults(Path("out")) == {"captions.srt": "altered"}


def test_a_format_goes_when_it_is_deleted_or_shows_another_lesson():
    succeeds(*RENDER, "--formats", "mp4,gif", "-o", "out")
    Path("out/video.gif").unlink()
    Path("out/captions.vtt").unlink()
    succeeds(*RENDER, "--formats", "svg", "-o", "out")
    assert Manifest.read(Path("out")).recipe.formats == ["mp4", "svg"]
    succeeds("verify", "out")
    succeeds(*RENDER, "--formats", "gif", "-o", "out", "--theme", "light")
    assert not Path("out/video.mp4").exists() and not Path("out/figures").exists()


def test_a_project_file_says_all_that_a_folder_holds():
    Path("reel.toml").write_text(PROJECT)
    succeeds("build", "--jobs", 1)
    Path("reel.toml").write_text(PROJECT.replace("mp4", "gif"))
    succeeds("build", "--jobs", 1)
    assert not Path("outputs/reel/one/video.mp4").exists()
    succeeds("build", "--check")


def write_tables(*names):
    for rows, name in enumerate(names):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(TABLE + "5,5\n" * rows)


def rendered(table, *options):
    done = succeeds("render", "kmeans", table, "-k", 2, *TINY, *(options or ["--formats", "gif"]))
    return done.err.rpartition("Wrote ")[2].strip()


@pytest.mark.parametrize("options", [[], ["--at", 0.5]])
def test_tables_of_one_name_get_an_output_each_and_keep_it_when_edited(options):
    tables = ["a/data.csv", "b/data.csv", "data.csv", "data.txt"]
    write_tables(*tables)
    places = [rendered(table, *options) for table in tables]
    assert len(set(places)) == 4
    assert places[0] == "outputs/kmeans-data" + ("-0.5s.png" if options else "/")
    write_tables(*reversed(tables))
    assert [rendered(Path(table).absolute(), *options) for table in tables] == places
    assert not any(bytes(Path.cwd()) in content for content in contents("outputs").values())


def test_an_unclaimed_folder_goes_only_to_the_table_that_it_was_made_from():
    write_tables("a/data.csv", "b/data.csv")
    first = rendered("a/data.csv")
    shutil.rmtree("outputs/.sources")
    assert rendered("b/data.csv") != first
    assert rendered("a/data.csv") == first


def test_projects_of_one_name_get_a_folder_each():
    for name in "ab":
        write_tables(f"{name}/table.csv")
        Path(f"{name}/week.toml").write_text(PROJECT.replace("one", name))
        succeeds("build", f"{name}/week.toml", "--jobs", 1)
    assert Path("outputs/week/a").is_dir() and Path("outputs/week-2/b").is_dir()
    for name in "ab":
        succeeds("build", f"{name}/week.toml", "--check")


@pytest.mark.parametrize("ends", [(b"\n", b"\r\n"), (b"\r\n", b"\n")], ids=["to-crlf", "to-lf"])
def test_line_ends_that_git_has_changed_are_no_change(ends):
    Path("reel.toml").write_text(PROJECT)
    Path("table.csv").write_bytes(TABLE.encode().replace(b"\n", ends[0]))
    succeeds("build", "--jobs", 1, "-o", "out")
    for name, content in contents(".").items():
        if b"\0" not in content:
            Path(name).write_bytes(content.replace(b"\r\n", b"\n").replace(b"\n", ends[1]))
    assert "0 built, 1 up to date" in succeeds("build", "-o", "out").err
    succeeds("build", "--check", "-o", "out")
    succeeds("verify", "out", "--data", "table.csv", "--rebuild", "--jobs", 1)
    Path("table.csv").write_bytes((TABLE + "5,5\n").encode().replace(b"\n", ends[1]))
    assert clusterreel("build", "--check", "-o", "out").status == 1


def test_a_figure_shows_its_title_and_its_score_against_the_truth():
    rows = [f"{row},{name}" for row, name in zip(TABLE.split(), "caaaabbbb", strict=True)]
    Path("table.csv").write_text("\n".join(rows))
    heights = []
    for options in ([], ["--title", "Geyser"], ["--title", "Geyser", "--truth", "c"]):
        succeeds("figure", *RENDER[1:5], *options, "--dpi", 60, "-o", "a.png")
        heights.append(len(iio.imread("a.png")))
    assert heights[0] < heights[1] < heights[2]
    film = cr.Lesson(cr.KMeans(k=2).record("table.csv", truth="c"), title="Geyser").film
    page = figure_page(Source.of(film), FigureSettings(), Margins.asked_for(Source.of(film)))
    title, score = (text.text for text in page.texts()[-2:])
    assert title == "Geyser" and score.endswith("adjusted Rand index 1.00")


@pytest.mark.parametrize(
    "command",
    [
        ["figure", *RENDER[1:5], "--theme", "dark"],
        ["verify", "out", "--code", "own.py"],
        ["figure", "kmeans", "--show", "convergence", "--xlabel", "Round"],
        ["render", "ckmeans", "--ylim", "0,1"],
    ],
)
def test_an_option_that_would_do_nothing_is_refused(command):
    done = clusterreel(*command)
    assert (done.status, command[-2] in done.err) == (2, True)
