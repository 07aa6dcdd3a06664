"""Threads, forks, Ctrl-C and the bar of a long fit."""

import io
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import clusterreel as cr
from clusterreel import progress, threads
from clusterreel.threads import in_threads
from clusterreel.watch import counted, watched

needs_posix = pytest.mark.skipif(os.name != "posix", reason="forks, and sends signals")


def run(script, *arguments):
    command = [sys.executable, "-W", "ignore", "-c", script, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=170)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_results_keep_their_order_and_calls_may_nest(monkeypatch):
    monkeypatch.setattr(threads, "usable_cores", lambda: 4)
    sums = in_threads(lambda n: sum(in_threads(abs, range(n))), range(40))
    assert sums == [n * (n - 1) // 2 for n in range(40)]


def test_the_first_items_error_is_the_one_raised(monkeypatch):
    def fail(number):
        time.sleep(0.05 * (number == 0))
        raise ValueError(number)

    monkeypatch.setattr(threads, "usable_cores", lambda: 4)
    with pytest.raises(ValueError, match=r"^0$"):
        in_threads(fail, range(9))


FORKING = """
import multiprocessing, signal, sys
import numpy as np
import clusterreel as cr

points = np.random.default_rng(0).normal(size=(100_000, 2))
np.savetxt(sys.argv[1], points[:30_000], delimiter=",")
sources = [points, sys.argv[1], {"x": ["1", "2", "8", "9"], "y": [1, 2, 3, 4]}]

def fit(index):
    signal.alarm(100)
    return cr.KMeans(k=2, max_iter=3).fit(sources[index]).to_json()

def refusal(_):
    try:
        cr.load(sys.argv[1], columns=["absent"])
    except cr.InputError as error:
        return str(error)

here = [fit(index) for index in range(3)]
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.map(fit, range(3)) == here
    assert pool.map(refusal, [0]) == [refusal(0)] != [None]
"""


@needs_posix
def test_a_forked_child_fits_as_its_parent_did(tmp_path):
    run(FORKING, tmp_path / "table.csv")


@needs_posix
def test_a_forked_child_is_told_that_the_gpu_is_its_parents():
    script = """
import os, signal, clusterreel as cr
def fit():
    try:
        cr.KMeans(k=2, backend="gpu").fit([1, 2, 9])
    except cr.MachineError as error:
        print(error, flush=True)
fit()
if not os.fork():
    signal.alarm(100), fit(), os._exit(0)
os.wait()
"""
    if "no graphics adapter" in (said := run(script)):
        pytest.skip("no graphics adapter")
    assert said.count("forked after the gpu back end was used") == 1


@needs_posix
def test_ctrl_c_ends_a_command_that_is_inside_one_endless_kernel(tmp_path):
    (tmp_path / "spin.py").write_text("""
from dataclasses import dataclass
import numba
import clusterreel as cr

@numba.njit(nogil=True)
def spin(x):
    while x > 0:
        x = x * 1.5 % 7 + 1
    return x

@dataclass(frozen=True)
class Spin(cr.Algorithm):
    def steps(self, points):
        spin(0.0)
        print("ready", flush=True)
        yield cr.Step("never", stats={"x": spin(1.0)})
""")
    with subprocess.Popen(
        [sys.executable, "-m", "clusterreel", "render", "spin.py:Spin", "blobs", "--jobs", "1"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        stderr=subprocess.PIPE,
        text=True,
        cwd=tmp_path,
    ) as process:
        try:
            assert "ready\n" in iter(process.stderr.readline, "")
            time.sleep(0.2)
            process.send_signal(signal.SIGINT)
            assert process.wait(10) == 130
        finally:
            process.kill()
    assert not (tmp_path / "outputs").exists()


def interrupt(watch):
    raise KeyboardInterrupt


@pytest.mark.parametrize("loop", [in_threads, lambda work, items: [*map(work, counted(items))]])
def test_abandoned_work_stops_at_its_next_item(loop):
    done, ended = [], threading.Event()

    def work():
        try:
            loop(lambda item: done.append(time.sleep(0.01)), range(10_000))
        finally:
            ended.set()

    with pytest.raises(KeyboardInterrupt):
        watched(work, interrupt)
    assert ended.wait(20)
    assert len(done) < 10_000


def test_a_large_fit_from_python_leaves_the_main_thread_free():
    where = []

    class Telling(cr.Algorithm):
        def steps(self, points):
            where.append(threading.current_thread() is threading.main_thread())
            yield cr.Step("split", labels=points[:, 0] > 5)

    for rows in (10, 10_000):
        Telling().fit(np.arange(rows) + 0.5)
    assert where == [True, False]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_long_work_shows_how_far_it_is(monkeypatch, is_terminal):
    shown = io.StringIO()
    shown.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", shown)
    monkeypatch.setattr(progress, "_SECONDS_UNSEEN", 0)
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)

    def work():
        for item in counted(range(4)):
            while item == 3 and "75%" not in shown.getvalue():
                time.sleep(0.01)
        return "answer"

    assert progress.Progress("geyser").during("Clustering", work) == "answer"
    assert "geyser: Clustering" in shown.getvalue()
    assert ("|###############     |" in shown.getvalue().replace("█", "#")) == is_terminal


def test_short_work_shows_nothing(capsys):
    assert progress.Progress().during("Clustering", lambda: 1) == 1
    assert capsys.readouterr().err == ""
