"""Whatever the package imports, pyproject.toml asks for."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from cli_support import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def imports():
    for path in (p for top in ("src", "algorithms", "render") for p in (ROOT / top).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((alias.name, path) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module, path


def test_every_imported_package_is_declared():
    extras = PROJECT["optional-dependencies"]
    lines = PROJECT["dependencies"] + [x for name in extras.keys() - {"dev"} for x in extras[name]]
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    makers = packages_distributions()
    ours = {"clusterreel", *sys.stdlib_module_names}
    packages = {name.partition(".")[0] for name, _ in imports()} - ours
    assert "numpy" in packages
    undeclared = {
        package
        for package in packages
        if declared.isdisjoint(map(canonicalize_name, makers.get(package, [package])))
    }
    assert undeclared == set()


def test_numbas_private_parts_stay_in_one_file():
    users = {
        path.name for name, path in imports() if name.startswith(("numba.core", "numba.cpython"))
    }
    assert users == {"kernel_cache.py"}
