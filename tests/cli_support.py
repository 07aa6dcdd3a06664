"""Running the command line in this process, on small inputs."""

import io
import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from clusterreel.cli import main

ROOT = Path(__file__).parent.parent
TINY = ["--size", "320x180", "--fps", "2", "--duration", "2", "--jobs", "1"]
# Two groups of four, with a within-cluster sum of squares of 2 each.
TABLE = "x,y\n0,0\n0,1\n1,0\n1,1\n10,10\n10,11\n11,10\n11,11\n"
OWN_ALGORITHM = '''
from dataclasses import dataclass
import clusterreel as cr

print("loading")

@dataclass(frozen=True)
class Split(cr.Algorithm):
    """Split on the first column."""

    edge: float = cr.option(5.0, "where to split")
    strict: bool = True

    def steps(self, points):
        print("splitting")
        x = points[:, 0]
        yield cr.Step("split", labels=x > self.edge if self.strict else x >= self.edge)
'''


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def result(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


def clusterreel(*arguments):
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = main([str(argument) for argument in arguments])
    return Done(status, out.buffer.getvalue().decode(), err.getvalue())


def succeeds(*arguments):
    done = clusterreel(*arguments)
    assert done.status == 0, done.err
    return done


def heavy_imports(*arguments):
    """The slow libraries that a command loads, in a process of its own."""
    command = [sys.executable, "-X", "importtime", "-m", "clusterreel", *map(str, arguments)]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "numpy" in loaded
    return loaded & {"av", "jinja2", "loky", "numba", "polars", "scipy", "uharfbuzz", "wgpu"}


def contents(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def stamps(folder):
    """What changes when anything under `folder` is written, even with the same bytes."""
    return {p: (p.stat().st_ino, p.stat().st_mtime_ns) for p in [folder, *folder.rglob("*")]}


def enter(folder, monkeypatch):
    """Work in `folder`, with a table and an algorithm of the user's."""
    monkeypatch.chdir(folder)
    Path("table.csv").write_text(TABLE)
    Path("own.py").write_text(OWN_ALGORITHM)
