"""The pinned versions that `make` installs."""

import os
import shutil
import subprocess
import tomllib

import pytest
from cli_support import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = [line for lines in PROJECT["optional-dependencies"].values() for line in lines]


def by_name(lines):
    return {canonicalize_name(r.name): r.specifier for r in map(Requirement, lines)}


@pytest.mark.parametrize(("file", "extras"), [("run.txt", []), ("test.txt", EXTRAS)])
def test_the_pins_meet_pyproject(file, extras):
    pins = by_name((ROOT / "requirements" / file).read_text().splitlines())
    wanted = by_name(PROJECT["dependencies"] + extras)
    wanted.pop("clusterreel", None)
    assert wanted.keys() <= pins.keys(), "Run 'make pins'."
    for name, allowed in wanted.items():
        [pin] = pins[name]
        assert pin.version in allowed, f"{name}: run 'make pins'."


def test_every_file_names_the_same_python_and_pycairo():
    python = (ROOT / ".python-version").read_text().strip()
    assert PROJECT["requires-python"] == f">={python}"
    conda = (ROOT / "environment.yml").read_text()
    [pycairo] = by_name((ROOT / "requirements/run.txt").read_text().splitlines())["pycairo"]
    assert f"- python={python}\n" in conda
    assert f"- pycairo={pycairo.version} " in conda
    assert f'python-version: "{python}"' in (ROOT / "examples/ci/github-actions.yml").read_text()
    assert f"image: python:{python}\n" in (ROOT / "examples/ci/gitlab-ci.yml").read_text()


@pytest.mark.parametrize("has_venv", [False, True])
def test_an_older_python_is_refused_before_anything_is_installed(tmp_path, has_venv):
    for name in ("Makefile", ".python-version", "pyproject.toml", "setup.py"):
        shutil.copy(ROOT / name, tmp_path)
    for name in ("scripts", "requirements"):
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "scripts/system-packages.sh").write_text("touch installed")
    old = tmp_path / (".venv/bin/python" if has_venv else "python")
    old.parent.mkdir(parents=True, exist_ok=True)
    old.write_text("#!/bin/sh\nexit 1\n")
    old.chmod(0o755)
    command = ["make", "demo", f"PYTHON={old}"]
    path = {"PATH": os.environ["PATH"]}
    done = subprocess.run(command, cwd=tmp_path, env=path, capture_output=True, text=True)
    [message] = [line for line in done.stderr.splitlines() if not line.startswith("make")]
    assert message.startswith("clusterreel needs Python 3.15")
    assert done.returncode
    assert not (tmp_path / "installed").exists()
