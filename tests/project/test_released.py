"""What each release stored, made by that release's own code and never edited."""

import json
import shutil
from pathlib import Path

import pytest
from cli_support import clusterreel, succeeds

from clusterreel.output.manifest import Manifest
from clusterreel.project.file import read_project

RELEASES = sorted((Path(__file__).parent / "released").iterdir())


@pytest.fixture(autouse=True, params=RELEASES, ids=lambda path: path.name)
def _in_a_copy(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "copy"))


def labels(folder):
    return json.loads(Path(folder, "result.json").read_bytes())["labels"]


@pytest.mark.parametrize("folder", ["lesson", "site/groups", "site/both"])
def test_a_manifest_opens_whole(folder):
    stored = json.loads(Path(folder, "manifest.json").read_bytes())
    opened = json.loads(Manifest.read(Path(folder)).to_json())
    assert {key: opened["recipe"][key] for key in stored["recipe"]} == stored["recipe"]
    assert (opened["versions"], opened["files"]) == (stored["versions"], stored["files"])


@pytest.mark.parametrize("folder", ["lesson", "site"])
def test_a_folder_verifies_until_it_is_altered(folder):
    succeeds("verify", folder, "--data", "table.csv")
    next(Path(folder).rglob("steps.csv")).write_text("altered")
    assert clusterreel("verify", folder).status == 1


def test_the_project_file_means_what_it_did():
    for lesson in read_project(Path("reel.toml")):
        assert lesson.job.recipe() == Manifest.read(Path("site", lesson.name)).recipe


def test_a_lesson_can_be_rendered_over():
    before, command = labels("lesson"), Manifest.read(Path("lesson")).recipe.command()
    succeeds(*command.split()[1:], "--jobs", 1, "-o", "lesson")
    succeeds("verify", "lesson", "--rebuild", "--jobs", 1)
    assert labels("lesson") == before


def test_a_build_can_be_built_over():
    before = [labels("site/groups"), labels("site/both")]
    succeeds("build", "-o", "site", "--jobs", 1)
    succeeds("build", "-o", "site", "--check")
    assert [labels("site/groups"), labels("site/both")] == before
