"""manifest.json: how a lesson was made, and the hash of each file that belongs to it."""

import json
import re
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, get_origin

from clusterreel.errors import InputError
from clusterreel.installed import installed_versions
from clusterreel.output.files import has_digest, sha256_of
from clusterreel.output.recipe import InputFile, Recipe
from clusterreel.threads import in_threads

FORMAT = 1
MANIFEST = "manifest.json"
# We write only such names. With no leading dot, drive or backslash, none can leave its folder.
_PART = r"\w[\w.+-]*"
_RELATIVE_PATH = re.compile(f"{_PART}(/{_PART})*")


@dataclass(frozen=True)
class Manifest:
    recipe: Recipe | None  # None for the index of several lessons
    versions: dict[str, str]
    files: dict[str, str]  # relative path to SHA-256
    blurb: dict[str, str] = field(default_factory=dict)  # what its report says of it, for a gallery
    missed: bool = False  # its build's expectations, so it is no baseline for a later night

    @classmethod
    def of(cls, folder: Path, recipe: Recipe | None) -> Manifest:
        """The manifest of every file now under `folder`."""
        names = files_under(folder)
        digests = in_threads(sha256_of, [folder / name for name in names])
        return cls(recipe, installed_versions(), dict(zip(names, digests, strict=True)))

    @classmethod
    def read(cls, folder: Path, name: str = MANIFEST) -> Manifest:
        """Read and check a manifest. Every path in the result stays inside `folder`."""
        path = folder / name
        if not path.is_file():
            raise InputError(f"{folder} has no {name}, so it is not a lesson's folder.")
        try:
            manifest = cls._parsed(json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError, RecursionError) as error:
            raise InputError(
                f"{path} is not a manifest that this clusterreel can use: {error}. "
                "Move it away, or choose another folder."
            ) from error
        if link := first_link(folder, list(manifest.files)):
            raise InputError(
                f"{link} is a link, which could lead outside the lesson's folder. "
                "Move it away, or choose another folder."
            )
        return manifest

    @classmethod
    def _parsed(cls, content: Any) -> Manifest:
        if not isinstance(content, dict) or "format" not in content:
            raise ValueError("it has no format version")
        if content["format"] != FORMAT:
            raise ValueError(f"its format is {content['format']!r}, and only {FORMAT} is known")
        recipe = None if content.get("recipe") is None else _recipe(content["recipe"])
        tables = (content.get(key, {}) for key in ("versions", "files", "blurb"))
        manifest = _checked(cls(recipe, *tables))
        manifest = replace(manifest, missed=content.get("missed") is True)
        for name in manifest.files:
            if not _RELATIVE_PATH.fullmatch(name):
                raise ValueError(f"the path {name!r} is not a plain one inside the folder")
        return manifest

    def to_json(self) -> str:
        recipe = self.recipe and self.recipe.to_dict()
        content = {"format": FORMAT, "recipe": recipe, "versions": self.versions}
        content |= {"blurb": self.blurb} if self.blurb else {}
        content |= {"missed": True} if self.missed else {}
        return json.dumps(content | {"files": self.files}, indent=2) + "\n"

    def faults(self, folder: Path) -> dict[str, str]:
        """The listed files that are "missing" or "altered"."""
        faults = {}
        for name, digest in self.files.items():
            if not (folder / name).is_file():
                faults[name] = "missing"
            elif not has_digest(folder / name, digest):
                faults[name] = "altered"
        return faults


def is_current(folder: Path, recipe: Recipe) -> bool:
    """Whether `folder` holds, unaltered, the lesson that `recipe` would give here."""
    try:
        manifest = Manifest.read(folder)
    except InputError:
        return False
    same = manifest.recipe is not None and manifest.recipe == recipe.seen_from(manifest.recipe)
    return same and manifest.versions == installed_versions() and not manifest.faults(folder)


def files_under(folder: Path) -> list[str]:
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def subfolders(names: list[str]) -> list[Path]:
    """The folders that these relative paths pass through, deepest first."""
    nearest = map(Path, {name.rpartition("/")[0] for name in names})
    return sorted({path for near in nearest for path in (near, *near.parents)[:-1]}, reverse=True)


def first_link(folder: Path, names: list[str]) -> Path | None:
    """A symbolic link at, or on the way to, one of these relative paths."""
    paths = (folder / name for group in (subfolders(names), names) for name in group)
    return next((path for path in paths if path.is_symlink()), None)


def _recipe(content: dict[str, Any]) -> Recipe:
    recipe = _checked(Recipe(**content))
    inputs = [_checked(InputFile(**item, path=None)) for item in content["inputs"]]
    for name in (recipe.data, *(item.name for item in inputs)):
        if Path(name).name != name or name == "..":
            raise ValueError(f"the input {name!r} is not a base name")
    if not all(isinstance(text, str) for text in recipe.entries + recipe.formats):
        raise ValueError("its entries and formats must be text")
    return replace(recipe, inputs=inputs)


def _checked[Record: ("Manifest", Recipe, InputFile)](record: Record) -> Record:
    for item in fields(record):
        kind: Any = get_origin(item.type) or item.type
        if kind in (str, list, dict) and not isinstance(getattr(record, item.name), kind):
            raise ValueError(f"its {item.name!r} is of the wrong kind")
    return record
