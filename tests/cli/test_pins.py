"""The pinned versions that `make` installs."""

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
