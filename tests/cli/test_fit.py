"""`fit`, and how the command behaves as a process."""

import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from cli_support import OWN_ALGORITHM, TABLE, clusterreel, heavy_imports

COMMAND = [sys.executable, "-m", "clusterreel"]


def test_the_result_goes_to_standard_output_and_notes_to_standard_error():
    Path("gaps.csv").write_text(TABLE + "NA,3\n")
    done = clusterreel("fit", "kmeans", "gaps.csv", "-k", 2)
    assert done.result["labels"] == [0] * 4 + [1] * 4 + [None]
    assert done.result["notes"]
    assert done.err.splitlines() == done.result["notes"]
    assert clusterreel("fit", "kmeans", "gaps.csv", "-k", 2, "--quiet") == (0, done.out, "")
    assert not Path("outputs").exists()


def test_a_minus_reads_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TABLE.encode())))
    assert clusterreel("fit", "kmeans", "-", "-k", 2).result["sizes"] == [4, 4]


def test_the_ckmeans_flagship():
    assert clusterreel("fit", "ckmeans").result["sizes"] == [8, 4, 3, 4]


def test_a_users_fields_are_options_and_their_prints_stay_out_of_the_json():
    done = clusterreel("fit", "own.py:Split", "table.csv", "--edge", 10)
    assert done.result["sizes"] == [6, 2]
    assert {"loading", "splitting"} <= set(done.err.split())
    loose = clusterreel("fit", "own.py:Split", "table.csv", "--edge", 10, "--no-strict")
    assert loose.result["sizes"] == [4, 4]


def test_each_option_of_a_comparison_goes_to_those_that_take_it():
    entries = "kmeans,kmeans@k=3,own.py:Split"
    result = clusterreel("fit", entries, "table.csv", "-k", 2, "--edge", 20).result
    assert [entry["k"] for entry in result["entries"]] == [2, 3, 1]


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_ends_the_command_without_a_traceback(number, status):
    waiting = OWN_ALGORITHM.replace('print("splitting")', 'print("ready", flush=True); input()')
    Path("own.py").write_text(waiting)
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [*COMMAND, "fit", "own.py:Split", "blobs"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's & ignores it
        **pipes,
    ) as process:
        assert "ready\n" in iter(process.stderr.readline, "")
        process.send_signal(number)
        assert process.wait() == status
        assert "Traceback" not in process.stderr.read()


def test_a_closed_pipe_ends_the_command_in_silence():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "--help"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_behind_standard_output_is_reported():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, "--help"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr.endswith("No space left on device\n")


def test_help_loads_no_heavy_library():
    for command in ("render", "figure"):
        assert not heavy_imports(command, "--help")
