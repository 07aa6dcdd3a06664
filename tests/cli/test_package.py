"""The names of `import clusterreel`, and what importing costs."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import clusterreel as cr


def lazy_names(path):
    lines = [line for line in ast.parse(path.read_bytes()).body if getattr(line, "is_lazy", 0)]
    return {name.asname or name.name for line in lines for name in line.names}


def test_every_public_name_loads():
    starred = {}
    exec("from clusterreel import *", starred)
    assert starred.keys() - {"__builtins__"} == lazy_names(Path(cr.__file__)) - {"__version__"}
    assert all(callable(starred[name]) for name in cr.__all__)


def test_no_lazy_name_is_also_a_submodule():
    """Importing the submodule would silently rebind the name."""
    inits = [*Path(cr.__file__).parent.rglob("__init__.py", recurse_symlinks=True)]
    assert len(inits) > 20
    for init in inits:
        assert not lazy_names(init) & {path.stem for path in init.parent.iterdir()}, init


@pytest.mark.parametrize(
    ("argv", "unwanted"),
    [
        (["--help"], {"numpy"}),
        (["render", "--help"], {"numba", "scipy", "cairo", "polars", "av"}),
        (["fit", "kmeans", "-q"], {"cairo", "av", "jinja2", "wgpu", "scipy.linalg"}),
    ],
)
def test_a_command_loads_only_what_it_uses(argv, unwanted):
    code = f"import sys; from clusterreel.cli import main; main({argv}); print(*sys.modules)"
    for _ in range(2):  # compiling a kernel, as the first run may, loads more
        out = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not unwanted & set(out.decode().splitlines()[-1].split())
