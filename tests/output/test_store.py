import hashlib
import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from output_support import recipe, snapshot

from clusterreel.errors import InputError, MachineError
from clusterreel.output.files import replacing, write_file
from clusterreel.output.manifest import Manifest, is_current
from clusterreel.output.store import open_store, publish, write_index

FIRST = {"labels.csv": b"first", "video.gif": b"first", "frames/000000.png": b"first"}
SECOND = {"labels.csv": b"second", "slides/01-a.mp4": b"second", "video.mp4": b"second"}


@pytest.fixture
def folder(tmp_path):
    publish(tmp_path / "lesson", recipe(), FIRST)
    return tmp_path / "lesson"


def content(folder):
    return {name: data for name, data in snapshot(folder).items() if name != "manifest.json"}


def rewrite_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_the_manifest_lists_each_file_and_nothing_else_is_left(folder):
    digest = hashlib.sha256(b"first").hexdigest()
    manifest = Manifest.read(folder)
    assert manifest.files == dict.fromkeys(FIRST, digest)
    assert manifest.recipe == recipe()
    assert content(folder) == FIRST | {"frames": None}
    assert list(folder.parent.iterdir()) == [folder]


def test_a_lesson_is_current_until_its_recipe_versions_or_files_change(folder):
    assert is_current(folder, recipe())
    assert not is_current(folder, recipe(k=3))
    (folder / "labels.csv").write_text("edited")
    (folder / "video.gif").unlink()
    assert Manifest.read(folder).faults(folder) == {"labels.csv": "altered", "video.gif": "missing"}
    assert not is_current(folder, recipe())
    publish(folder, recipe(), FIRST, force=True)
    assert is_current(folder, recipe())
    rewrite_manifest(folder, versions={"numpy": "1.0"})
    assert not is_current(folder, recipe())


def test_a_rerender_removes_its_stale_files_but_not_the_users_work(folder):
    (folder / "notes.txt").write_bytes(b"mine")
    (folder / "video.gif").write_bytes(b"retouched")
    publish(folder, recipe(), SECOND)
    kept = {"notes.txt": b"mine", "video.gif": b"retouched", "slides": None}
    assert content(folder) == SECOND | kept


@pytest.mark.parametrize(
    "put",
    [
        lambda folder: (folder / "video.mp4").write_text("mine"),
        lambda folder: (folder / "video.mp4").mkdir(),
        lambda folder: (folder / "slides").write_text("mine"),
        lambda folder: (folder / "slides").symlink_to(folder.parent),
        lambda folder: (folder / "video.mp4").symlink_to(folder.parent / "elsewhere"),
        lambda folder: (folder / "manifest.json").write_text('{"name": "a web app"}'),
    ],
)
def test_a_collision_is_refused_and_nothing_changes(folder, put):
    put(folder)
    before = snapshot(folder)
    with pytest.raises(InputError, match="Move it"):
        publish(folder, recipe(), SECOND)
    assert snapshot(folder) == before
    assert list(folder.parent.iterdir()) == [folder]


def test_an_earlier_output_used_as_the_input_is_not_replaced(folder):
    (folder / "labels.csv").write_bytes(b"my data")
    with pytest.raises(InputError, match="holds this lesson's data"):
        publish(folder, recipe(hashlib.sha256(b"my data").hexdigest()), SECOND)
    assert (folder / "labels.csv").read_bytes() == b"my data"


@pytest.mark.parametrize(
    "name", ["../outside", "ABSOLUTE", "a/../../outside", "..\\x", "up/outside"]
)
def test_a_manifest_cannot_reach_outside_its_folder(folder, name):
    outside = folder.parent / "outside"
    outside.write_bytes(b"x")
    (folder / "up").symlink_to(folder.parent)
    name = name.replace("ABSOLUTE", str(outside))
    rewrite_manifest(folder, files={name: hashlib.sha256(b"x").hexdigest()})
    with pytest.raises(InputError, match=r"not a plain one|is a link"):
        publish(folder, recipe(), SECOND)
    assert outside.exists()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 2}, "its format is 2"),
        ({"files": []}, "'files' is of the wrong kind"),
        ({"recipe": {"algorithm": "kmeans"}}, "not a manifest"),
        ({"recipe": recipe().to_dict() | {"options": 3}}, "'options'"),
        ({"recipe": recipe().to_dict() | {"data": "../data.csv"}}, "not a base name"),
    ],
)
def test_a_malformed_manifest_is_explained(folder, changes, message):
    rewrite_manifest(folder, **changes)
    with pytest.raises(InputError, match=message):
        Manifest.read(folder)


def test_a_failed_first_render_leaves_nothing_at_all(tmp_path):
    with pytest.raises(KeyboardInterrupt), open_store(tmp_path / "a/b/c", recipe()) as store:
        store.write(FIRST)
        assert not (tmp_path / "a/b/c").exists()
        raise KeyboardInterrupt
    assert snapshot(tmp_path) == {}


def test_a_file_where_a_folder_is_needed_is_refused(tmp_path):
    (tmp_path / "a").write_text("mine")
    for target in (tmp_path / "a", tmp_path / "a/b", tmp_path / "a/b/c"):
        with pytest.raises(InputError, match="folder is needed"):
            publish(target, recipe(), FIRST)
    with pytest.raises(InputError, match="not a plain file"):
        write_file(tmp_path, b"")


@pytest.mark.parametrize("signal", ["SIGINT", "SIGKILL"])
def test_a_signal_while_files_move_in_cannot_leave_a_lasting_mixture(folder, signal):
    script = f"""
import os, pathlib, signal, sys
from output_support import recipe
from clusterreel.output.store import publish

def interrupt(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith("video.mp4") and not fired:
        fired.append(True)
        os.kill(os.getpid(), signal.{signal})

fired = []
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(interrupt)
publish(pathlib.Path(sys.argv[1]), recipe(k=2), {SECOND!r})
"""
    command = [sys.executable, "-c", script, folder]
    assert subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True).returncode
    if signal == "SIGKILL":
        assert not is_current(folder, recipe())
        with pytest.raises(ZeroDivisionError), open_store(folder, recipe()):
            raise ZeroDivisionError
    assert is_current(folder, recipe(k=2))
    assert content(folder) == SECOND | {"slides": None}


@pytest.mark.parametrize("exists", [False, True])
def test_two_renders_into_one_folder_take_turns(tmp_path, exists):
    folder, waiting = tmp_path / "lesson", threading.Event()
    if exists:
        folder.mkdir()

    def second():
        with open_store(folder, recipe(k=2), say=lambda note: waiting.set()) as store:
            store.write(SECOND)

    rival = threading.Thread(target=second)
    with open_store(folder, recipe()) as store:
        rival.start()
        assert waiting.wait(30)
        store.write(FIRST)
    rival.join()
    assert content(folder) == SECOND | {"slides": None}
    assert list(tmp_path.iterdir()) == [folder]


def test_the_index_is_rewritten_only_when_it_changes_and_never_over_a_users_file(tmp_path):
    write_index(tmp_path, {"index.html": b"one"})
    inode = (tmp_path / "index.html").stat().st_ino
    write_index(tmp_path, {"index.html": b"one"})
    assert (tmp_path / "index.html").stat().st_ino == inode
    write_index(tmp_path, {"index.html": b"two"})
    (tmp_path / "summary.md").write_bytes(b"mine")
    with pytest.raises(InputError, match=r"summary\.md is in the way"):
        write_index(tmp_path, {"index.html": b"three", "summary.md": b"ours"})
    assert (tmp_path / "index.html").read_bytes() == b"two"
    assert (tmp_path / "summary.md").read_bytes() == b"mine"


@pytest.mark.parametrize("held", ["labels.csv", "video.gif", "manifest.json"])
def test_a_file_that_a_player_holds_open_leaves_the_folder_as_it_was(folder, held, monkeypatch):
    def as_on_windows(path, target, replace=Path.replace):
        if folder / held in (path, target):
            raise PermissionError(13, "The file is in use")
        return replace(path, target)

    before = snapshot(folder)
    with monkeypatch.context() as patch, pytest.raises(MachineError, match="has it open"):
        patch.setattr(Path, "replace", as_on_windows)
        publish(folder, recipe(k=2), SECOND)
    assert snapshot(folder) == before
    publish(folder, recipe(k=2), SECOND)
    assert is_current(folder, recipe(k=2))


def test_a_file_is_staged_in_a_folder_with_ordinary_permissions(tmp_path):
    (tmp_path / "ordinary").mkdir()
    with replacing(tmp_path / "film.mp4") as staged:
        staged.write_bytes(b"")
        assert staged.parent.stat().st_mode == (tmp_path / "ordinary").stat().st_mode
