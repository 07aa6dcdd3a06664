"""Incremental builds, failures, expectations and the summary."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from cli_support import TABLE, clusterreel, contents, heavy_imports, stamps, succeeds
from project_support import LESSONS, OUT, build, edit, rebuilt, write_project

from clusterreel.job import Job
from clusterreel.output import manifest
from clusterreel.render.draw.typeface import default_font

OWN = '[lessons.own]\nalgorithm = "own.py:Split"\ndata = "table.csv"\n'


def test_an_unchanged_project_writes_nothing_and_loads_nothing_heavy():
    write_project(LESSONS + '[lessons.given]\nalgorithm = "kmeans"\ninit = [[0, 0], [1, 1]]\nn = 9')
    assert rebuilt() == {"table", "made", "given"}
    before = stamps(OUT)
    os.utime("table.csv")
    assert not heavy_imports("build", "-o", OUT)
    assert stamps(OUT) == before
    assert rebuilt("--force") == {"table", "made", "given"}


def test_only_what_changed_is_rebuilt(monkeypatch):
    write_project()
    rebuilt()
    first = contents(OUT)
    Path("table.csv").write_text(TABLE + "5,5\n")
    assert rebuilt() == {"table"}
    assert rebuilt("--set", "made.seed=1") == {"made"}
    Path("table.csv").write_text(TABLE)
    assert rebuilt() == {"table", "made"}

    (OUT / "made/video.mp4").unlink()
    assert rebuilt() == {"made"}
    edit(OUT / "table/labels.csv", "0", "1")
    assert build().status == 2
    (OUT / "table/labels.csv").unlink()
    assert rebuilt() == {"table"}
    (OUT / "index.html").unlink()
    assert rebuilt() == set()
    assert contents(OUT) == first

    newer = manifest.installed_versions() | {"clusterreel": "99"}
    monkeypatch.setattr(manifest, "installed_versions", lambda: newer)
    assert rebuilt() == {"table", "made"}


def test_the_gallery_has_the_same_cards_for_lessons_that_were_not_rendered(monkeypatch):
    write_project(LESSONS + 'formats = ["html"]\ntitle = "A <b> & c"')
    rebuilt()
    gallery = (OUT / "index.html").read_text()
    assert "A &lt;b&gt; &amp; c" in gallery
    assert "k-means found 3 clusters in 30 points. It converged" in gallery
    (OUT / "index.html").unlink()
    with monkeypatch.context() as patch:
        patch.delattr(Job, "lesson")
        assert rebuilt() == set()
    assert (OUT / "index.html").read_text() == gallery

    older = replace(manifest.Manifest.read(OUT / "made"), blurb={})
    (OUT / "made/manifest.json").write_text(older.to_json())
    (OUT / "index.html").unlink()
    assert rebuilt() == set()
    assert (OUT / "index.html").read_text() == gallery


def test_the_gallery_has_every_title_and_the_lessons_wording():
    write_project(LESSONS + 'formats = ["svg"]\ntitle = "No report"\ntext = "words.toml"')
    Path("words.toml").write_text('[report.gallery]\ntitle = "Lektionen"')
    rebuilt()
    gallery = (OUT / "index.html").read_text()
    assert "<h1>Lektionen</h1>" in gallery and ">No report</a>" in gallery


def test_the_content_of_every_input_counts():
    write_project(OWN + 'font = "font.ttf"\ntext = "words.toml"')
    shutil.copy(default_font(), "font.ttf")
    Path("words.toml").write_text("# mine")
    Path("beside_own.py").write_text("")
    edit("own.py", "import clusterreel", "import beside_own\nimport clusterreel")
    rebuilt()
    for name in ("own.py", "beside_own.py", "font.ttf", "words.toml"):
        with Path(name).open("ab") as file:
            file.write(b"\n")
        assert rebuilt() == {"own"}, name
    assert rebuilt() == set()


def test_an_interrupted_build_resumes():
    write_project(LESSONS + OWN)
    edit("own.py", 'print("splitting")', "raise KeyboardInterrupt")
    assert build().status == 130
    assert {path.name for path in OUT.iterdir()} == {"table", "made"}
    edit("own.py", "raise KeyboardInterrupt", "pass")
    assert rebuilt() == {"own"}


def test_a_failing_lesson_stops_no_other_and_keeps_its_earlier_files(tmp_path):
    write_project()
    rebuilt()
    earlier = contents(OUT / "table")
    Path("table.csv").unlink()
    done = build(tmp_path / "reel.toml", "--quiet", "--set", "made.seed=1")
    assert done.status == 2
    assert done.err.startswith("table: failed: ")
    assert manifest.Manifest.read(OUT / "made").recipe.options["seed"] == 1
    assert contents(OUT / "table") == earlier
    summary = (OUT / "summary.md").read_text()
    assert "1 of 2 passed" in summary
    assert "Cannot read table.csv" in summary
    assert '"table/' not in (OUT / "index.html").read_text()


def test_the_summary_does_not_publish_a_cell_that_a_failure_quotes():
    write_project()
    Path("table.csv").write_text("x,y\n1,2\n3,4\nAda Private,6\n7,8\n9,1\n")
    assert "Ada Private" in build().err
    summary = (OUT / "summary.md").read_text()
    assert "**Failed:**" in summary
    assert "Private" not in summary


def test_a_missed_expectation_fails_every_build_and_the_report_is_written():
    write_project(LESSONS + 'formats = ["html"]\nexpect = { min_rows = 31 }')
    for _ in range(2):
        done = build()
        assert done.status == 1
        assert "made: expected min_rows = 31, but the number of rows used is 30" in done.err
    assert (OUT / "made/report.html").is_file()
    assert "| made | **missed** | kmeans | 30 | 3 |" in (OUT / "summary.md").read_text()
    assert rebuilt("--set", "made.expect.min_rows=30") == set()


def test_a_users_text_stays_text_in_the_summary():
    Path("table.csv").write_text(TABLE.replace("\n", ",a\n").replace("y,a", "y,<b>|[x](y)"))
    write_project()
    rebuilt()
    assert r"\<b\>\|\[x\](y)" in (OUT / "summary.md").read_text()


def test_what_is_not_ours_is_left_alone(tmp_path):
    write_project()
    rebuilt()
    write_project(OWN)
    (tmp_path / "elsewhere").mkdir()
    (OUT / "own").symlink_to(tmp_path / "elsewhere")
    done = build()
    assert done.status == 2
    assert "table: no longer in the project" in done.err
    assert (OUT / "table/video.mp4").is_file()
    assert not any(Path("elsewhere").iterdir())


@pytest.mark.parametrize("mine", ["out", "out/index.html"])
def test_a_file_of_the_users_in_the_way_stops_the_build_before_any_work(mine):
    write_project()
    Path(mine).parent.mkdir(exist_ok=True)
    Path(mine).write_text("mine")
    done = build()
    assert (done.status, len(done.err.splitlines())) == (2, 1)
    assert Path(mine).read_text() == "mine"
    assert not (OUT / "table").exists()


def test_the_default_folder_is_named_for_the_project_and_drafts_keep_apart():
    write_project('[lessons.a]\nalgorithm = "kmeans"\nn = 9')
    Path("course").mkdir()
    for name in ("week1.toml", "course/reel.toml"):
        shutil.copy("reel.toml", name)
    for arguments in (["week1.toml"], ["course"], ["course", "--set", "defaults.preview=true"]):
        succeeds("build", "--jobs", 1, *arguments)
    assert {path.name for path in Path("outputs").glob("[!.]*")} == {
        "week1",
        "course",
        "course-preview",
    }


def test_init_writes_a_project_that_builds_and_replaces_nothing():
    succeeds("init")
    small = [f"--set=defaults.{s}" for s in ("size=320x180", "fps=2", "duration=2", "formats=mp4")]
    succeeds("build", "--jobs", 1, *small)
    lessons = {path.parent.name for path in Path("outputs/reel").glob("*/video.mp4")}
    assert lessons == {"moons", "blobs-k2", "blobs-k3"}
    Path("reel.toml").write_text("# mine")
    assert clusterreel("init").status == 2
    assert Path("reel.toml").read_text() == "# mine"


def test_a_dask_cluster_builds_the_same_bytes():
    from distributed import LocalCluster

    write_project(LESSONS + OWN)
    rebuilt()
    quietly = {"dashboard_address": None, "worker_dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(n_workers=1, threads_per_worker=1, protocol="tcp", **quietly) as cluster:
        done = succeeds("build", "-o", "far", "--scheduler", cluster.scheduler_address)
    assert contents("far") == contents(OUT)
    # Two lessons went whole, and only the user's own algorithm was shared out as frames.
    assert {line.split(":")[0] for line in done.err.splitlines() if "frames" in line} == {"own"}
