"""`list`, `text` and `doctor`."""

import subprocess
import sys
from pathlib import Path

from cli_support import clusterreel, succeeds

from clusterreel.algorithms import BUILT_IN
from clusterreel.data.builtin import SETS
from clusterreel.words import Words


def test_list_names_every_algorithm_and_set():
    first_words = {line.split()[0] for line in succeeds("list").out.splitlines() if line}
    assert {*BUILT_IN, *SETS} <= first_words


def test_what_text_prints_is_a_whole_wording_file():
    Path("words.toml").write_text(succeeds("text").out, encoding="utf-8")
    assert Words.load(Path("words.toml")).entries == Words().entries


def test_doctor_finds_every_part_here():
    verdicts = dict(line.split()[1::-1] for line in succeeds("doctor").out.splitlines())
    assert [verdicts[part] for part in ("cairo", "encoder", "font", "GPU")] == ["ok"] * 4


def doctor_without(module):
    """In a process of its own, since a lazy import that has succeeded is never tried again."""
    script = f"import sys; sys.modules[{module!r}] = None; from clusterreel.cli import main; "
    command = [sys.executable, "-c", script + "sys.exit(main())", "doctor"]
    return subprocess.run(command, capture_output=True, text=True)


def test_doctor_gives_the_fix_for_a_broken_part():
    done = doctor_without("cairo")
    assert done.returncode == 1
    assert "FAILED  cairo" in done.stdout
    assert "libcairo2-dev" in done.stdout
    assert "ok      compiler" in done.stdout


def test_a_missing_gpu_is_no_failure():
    done = doctor_without("wgpu")
    assert done.returncode == 0
    assert "absent  GPU" in done.stdout
    assert "mesa-vulkan-drivers" in done.stdout


def test_doctor_plays_back_what_it_encodes(monkeypatch):
    monkeypatch.setattr("clusterreel.render.encode.h264.update_planes", lambda *_: True)
    done = clusterreel("doctor")
    assert done.status == 1
    assert "FAILED  encoder   a short clip does not play back" in done.out
