"""The cache of compiled kernels. These fail if numba changes the private parts that it uses."""

import importlib
import sys

import numba
import pytest
from numba.core.caching import CompileResultCacheImpl

SOURCES = {
    "far_constants": "BONUS = 100\nSCALE = 1\n",
    "far_helper": """
from clusterreel.jit import inline
from far_constants import BONUS

@inline
def helper(x):
    return x + 10 + BONUS
""",
    "far_kernel": """
import far_constants
from clusterreel.jit import kernel
from far_helper import helper

@kernel
def outer(x):
    return helper(x) * far_constants.SCALE

def adding(amount):
    @kernel
    def add(x):
        return x + amount
    return add
""",
}


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Imports the kernels as a new process would."""
    for name, source in SOURCES.items():
        (tmp_path / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")

    def load():
        importlib.import_module("clusterreel.kernel_cache")._file_digest.cache_clear()
        return importlib.import_module("far_kernel")

    def forget():
        for name in SOURCES:
            sys.modules.pop(name, None)

    yield lambda: forget() or load()
    forget()


def answer_and_hits(kernel):
    return kernel(1), sum(kernel.stats.cache_hits.values())


def test_a_kernel_is_compiled_once(fresh):
    assert answer_and_hits(fresh().outer) == (111, 0)
    assert answer_and_hits(fresh().outer) == (111, 1)
    assert fresh().outer(0.5) == 110.5


def test_kernels_of_one_name_keep_a_file_each(fresh):
    for hits in (0, 1):
        assert [answer_and_hits(fresh().adding(n)) for n in (1, 2)] == [(2, hits), (3, hits)]


@pytest.mark.parametrize(
    ("name", "old", "new", "answer"),
    [
        ("far_helper", "10", "20", 121),
        ("far_constants", "100", "200", 211),
        ("far_constants", "SCALE = 1", "SCALE = 2", 222),
    ],
)
def test_a_change_in_another_file_is_compiled(fresh, tmp_path, name, old, new, answer):
    assert fresh().outer(1) == 111
    (tmp_path / f"{name}.py").write_text(SOURCES[name].replace(old, new))
    assert answer_and_hits(fresh().outer) == (answer, 0)


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:900] + bytes(200) + b[1100:]],
    ids=["empty", "cut", "overwritten"],
)
def test_a_damaged_file_is_made_again(fresh, tmp_path, damage):
    fresh().outer(1)
    [path] = tmp_path.glob("__pycache__/*.kernel")
    path.write_bytes(damage(path.read_bytes()))
    assert answer_and_hits(fresh().outer) == (111, 0)
    assert answer_and_hits(fresh().outer) == (111, 1)


def test_a_file_that_cannot_be_written_costs_only_time(fresh, tmp_path):
    fresh().outer(1)
    [path] = tmp_path.glob("__pycache__/*.kernel")
    path.unlink()
    path.mkdir()
    assert answer_and_hits(fresh().outer) == (111, 0)


def test_a_kernel_runs_with_no_writable_folder_at_all(fresh, monkeypatch):
    monkeypatch.setattr(CompileResultCacheImpl, "_locator_classes", [])
    kernel = fresh().outer
    assert (kernel(1), kernel.stats.cache_path) == (111, None)
