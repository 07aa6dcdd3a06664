"""The files beside a user's algorithm that it imports. An edit to one must cause a rebuild."""

import ast
from collections.abc import Iterator
from pathlib import Path


def imported_neighbours(script: Path) -> set[Path]:
    """Found from the import statements, so that the answer does not depend on what has run."""
    script = script.resolve()
    found, waiting = {script}, [script]
    while waiting:
        for module in _imported(waiting.pop(), script.parent):
            for path in (module.with_name(f"{module.name}.py"), module / "__init__.py"):
                if path not in found and path.is_file():
                    found.add(path)
                    waiting.append(path)
    return found - {script}


def _imported(path: Path, root: Path) -> Iterator[Path]:
    """Where each module that this file imports would lie, less its suffix."""
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError, ValueError:
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = getattr(node, "module", None) or ""
            level = getattr(node, "level", 0)
            for alias in node.names:
                place = path.parent.joinpath(*[".."] * (level - 1)).resolve() if level else root
                for part in f"{package}.{alias.name}".strip(".").split("."):
                    place /= part
                    yield place
