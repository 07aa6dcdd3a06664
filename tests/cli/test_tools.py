"""`list`, `text` and `doctor`."""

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


def test_doctor_gives_the_fix_for_a_broken_part(monkeypatch):
    monkeypatch.setitem(sys.modules, "cairo", None)
    done = clusterreel("doctor")
    assert done.status == 1
    assert "FAILED  cairo" in done.out
    assert "libcairo2-dev" in done.out


def test_a_missing_gpu_is_no_failure(monkeypatch):
    monkeypatch.setitem(sys.modules, "clusterreel.algorithms.kmeans.device", None)
    report = succeeds("doctor").out
    assert "absent  GPU" in report
    assert "mesa-vulkan-drivers" in report
