"""`verify`, with and without a rebuild."""

import json
import shutil
from pathlib import Path

import pytest
from cli_support import OWN_ALGORITHM, TABLE, TINY, clusterreel, stamps, succeeds
from project_support import OUT, build, edit, rebuilt, write_project

from clusterreel.output.manifest import Manifest
from clusterreel.project.file import read_project

VERSION_1 = Path(__file__).parent / "version1"


def render(*arguments):
    succeeds("render", *arguments, *TINY, "--formats", "mp4", "-o", OUT)


def rebuild(*arguments):
    before = stamps(OUT)
    done = clusterreel("verify", OUT, "--rebuild", "--jobs", 1, *arguments)
    assert stamps(OUT) == before
    return done


def change_manifest(change):
    manifest = json.loads((OUT / "manifest.json").read_text())
    change(manifest)
    (OUT / "manifest.json").write_text(json.dumps(manifest))


@pytest.fixture
def lesson():
    render("kmeans", "table.csv", "-k", 2)


def test_missing_and_altered_files_are_named(lesson):
    (OUT / "notes.txt").write_text("mine")
    succeeds("verify", OUT)
    (OUT / "video.mp4").unlink()
    edit(OUT / "labels.csv", "0", "1")
    done = clusterreel("verify", OUT, "--quiet")
    assert done == (1, "", "out: altered: labels.csv\nout: missing: video.mp4\n")


def test_a_rebuild_finds_its_data_or_asks_for_it(lesson):
    assert rebuild().status == 0
    Path("table.csv").rename("renamed.csv")
    done = rebuild()
    assert done.status == 2
    assert "made from table.csv. To rebuild it, give that with --data FILE" in done.err
    assert rebuild("--data", "renamed.csv").status == 0


def test_other_data_is_the_cause(lesson):
    Path("other.csv").write_text(TABLE + "12,12\n")
    assert clusterreel("verify", OUT, "--data", "other.csv").status == 1
    done = rebuild("--data", "other.csv")
    assert done.status == 1
    assert "a rebuild differs in " in done.err
    assert "cause: input: the data file table.csv changed" in done.err
    assert "n was 8, now 9" in done.err


def test_other_settings_are_the_cause(lesson):
    change_manifest(lambda manifest: manifest["recipe"]["film_options"].update(theme="light"))
    done = rebuild()
    assert done.status == 1
    assert "a rebuild differs in video.mp4\nout: cause: settings" in done.err


def test_a_stored_version_1_manifest_is_read_and_its_versions_are_the_cause():
    shutil.copytree(VERSION_1 / "geyser", OUT)
    succeeds("verify", OUT, "--data", VERSION_1 / "table.csv")
    assert Manifest.read(OUT).recipe == read_project(VERSION_1 / "reel.toml")[0].job.recipe()
    change_manifest(lambda manifest: manifest["versions"].update(av="1.0"))
    change_manifest(lambda manifest: manifest["files"].update({"video.mp4": "0" * 64}))
    done = rebuild()
    assert done.status == 1
    assert "cause: library version: made with av 1.0" in done.err


@pytest.mark.parametrize("specs", ["own.py:Split", "kmeans@k=2,own.py:Split@edge=3"])
def test_code_runs_only_when_the_user_names_it(specs):
    render(specs, "table.csv")
    Path("own.py").write_text(OWN_ALGORITHM + "open('ran', 'w').close()")
    succeeds("verify", OUT)
    done = rebuild()
    assert done.status == 2
    assert "--code FILE" in done.err
    assert not Path("ran").exists()
    Path("own.py").write_text(OWN_ALGORITHM)
    assert rebuild("--code", "own.py").status == 0


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest.update(format=2),
        lambda manifest: manifest["files"].update({"../table.csv": "0"}),
        lambda manifest: manifest["recipe"]["inputs"][0].update(name="../table.csv"),
        lambda manifest: manifest["recipe"].update(inputs=[]),
        lambda manifest: manifest["recipe"].update(algorithm="own.py:Split,kmeans:x"),
        lambda manifest: manifest["recipe"]["film_options"].update(jobs=3),
    ],
)
def test_a_manifest_that_asks_for_more_is_refused(lesson, change):
    change_manifest(change)
    done = rebuild()
    assert done.status == 2
    assert "loading" not in done.err


def test_a_whole_build_is_verified_lesson_by_lesson():
    write_project()
    rebuilt()
    assert rebuild().status == 0
    succeeds("verify", OUT, "--data", "table.csv")
    stranger = clusterreel("verify", OUT, "--data", "own.py")
    assert stranger == (1, "", "out: no lesson here was made from own.py\n")
    shutil.rmtree(OUT / "made")
    edit(OUT / "table/steps.csv", "0", "1")
    edit(OUT / "summary.md", "2 of", "1 of")
    assert clusterreel("verify", OUT).err.splitlines() == [
        "out: altered: summary.md",
        "out/table: altered: steps.csv",
        "out/made: missing: manifest.json",
    ]


def test_the_earlier_files_of_a_failed_lesson_are_verified_too():
    write_project()
    rebuilt()
    assert build("--set", "table.k=99").status == 2
    succeeds("verify", OUT)
    edit(OUT / "table/steps.csv", "0", "1")
    assert clusterreel("verify", OUT) == (1, "", "out/table: altered: steps.csv\n")
