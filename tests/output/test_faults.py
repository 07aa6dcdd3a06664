"""Each fault is really caused, in a plain script with no `__main__` guard."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from output_support import recipe, snapshot

import clusterreel as cr
from clusterreel.output.store import publish

SCRIPT = """
import signal, sys
import clusterreel as cr

signal.signal(signal.SIGINT, signal.default_int_handler)
lesson = cr.Lesson(cr.KMeans(k=3).record("blobs", n=90), size="640x360", duration=3000)
try:
    lesson.save(sys.argv[1], formats="mp4,png", jobs=2)
except (cr.MachineError, KeyboardInterrupt) as error:
    sys.exit(repr(error))
"""


@pytest.fixture
def folder(tmp_path):
    files = {"video.mp4": b"earlier", "video.gif": b"earlier", "labels.csv": b"earlier"}
    publish(tmp_path / "lesson", recipe(), files)
    return tmp_path / "lesson"


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def interrupted(folder, strike):
    """Start a long render, call `strike` once frames are arriving, and return what was printed."""
    script = folder.with_name("script.py")
    script.write_text(SCRIPT)
    command = [sys.executable, script, folder]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as parent:
        try:
            wait_until(lambda: parent.poll() is not None or any(folder.glob(".*/frames/*.png")))
            children = parent.children()
            (worker,) = (child for child in children if "--process-name" in child.cmdline())
            strike(parent, worker)
            printed = parent.communicate(timeout=120)[1]
        finally:
            if parent.poll() is None:
                parent.kill()
    wait_until(lambda: all(map(has_ended, children)))
    return printed


@pytest.mark.parametrize(
    ("strike", "message"),
    [
        (lambda parent, worker: os.killpg(parent.pid, signal.SIGINT), "KeyboardInterrupt()"),
        (lambda parent, worker: worker.kill(), "MachineError('A worker process died"),
    ],
    ids=["ctrl-c", "dead worker"],
)
def test_an_interrupted_render_leaves_the_folder_as_it_was(folder, strike, message):
    before = snapshot(folder)
    assert interrupted(folder, strike).startswith(message)
    assert snapshot(folder) == before


def test_a_killed_render_leaves_no_worker_and_the_next_one_clears_up(folder):
    before = snapshot(folder)
    assert interrupted(folder, lambda parent, worker: parent.kill()) == ""
    assert {name: v for name, v in snapshot(folder).items() if name[0] != "."} == before
    publish(folder, recipe(), {"labels.csv": b"later"})
    assert snapshot(folder).keys() == {"labels.csv", "manifest.json"}


@pytest.mark.parametrize(
    ("name", "formats"), [(".", "mp4"), (".", "png"), ("video.gif", None), ("new/a", "mp4")]
)
def test_a_disk_that_takes_no_more_is_a_machine_error(folder, name, formats):
    resource = pytest.importorskip("resource")
    lesson = cr.Lesson(cr.KMeans(k=3).record("blobs", n=90), size="640x360", fps=5, duration=4)
    lesson.save(folder.with_name("warm"), formats="mp4,gif,png", jobs=1)  # fills numba's cache
    before = snapshot(folder)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(cr.MachineError, match="Cannot write"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
        try:
            lesson.save(folder / name, formats=formats, jobs=1)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert snapshot(folder) == before
