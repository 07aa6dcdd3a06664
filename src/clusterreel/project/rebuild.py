"""A job from a recipe and the bytes of its inputs: for `verify`, and for workers with no disk."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from clusterreel.algorithms.core.entries import preparing_of
from clusterreel.algorithms.core.loading import user_file
from clusterreel.data.builtin import SETS
from clusterreel.data.settings import DataSettings
from clusterreel.errors import InputError
from clusterreel.job import Job, Specs, make_algorithms
from clusterreel.output.recipe import Recipe
from clusterreel.output.settings import OutputSettings
from clusterreel.render.look.settings import FilmSettings

ROLES = ("data", "font", "text")


def files_near(folder: Path, name: str) -> list[Path]:
    """Where a lesson's input may be, since its manifest holds only the base name."""
    places = [Path(), *folder.absolute().parents[:3]]
    return [path for p in places for sub in ("", "data") if (path := p / sub / name).is_file()]


@contextmanager
def unpacked(
    recipe: Recipe, contents: Mapping[str, bytes], code: Mapping[str, Path] | None = None
) -> Iterator[Job]:
    """`contents` has the recipe's inputs by role, and `code` the files that may be run, by name.

    A recipe may come from anyone, so no file is read, and no code run, on its word alone.
    """
    specs: Specs = _permitted(recipe.algorithm, code or {})
    if recipe.entries:
        parts = (entry.partition("@") for entry in recipe.entries)
        specs = [_permitted(spec.strip(), code or {}) + at + rest for spec, at, rest in parts]
    if "data" not in contents and recipe.data not in SETS:
        raise InputError(f"The recipe's data, {recipe.data!r}, is no file and no built-in set.")
    with TemporaryDirectory() as folder:
        # Under their recorded names, which the film and the report show.
        paths: dict[str, Path] = {}
        for item in recipe.inputs:
            if item.role in (*ROLES, "baseline"):
                path = paths[item.role] = Path(folder, item.role, item.name)
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(contents[item.role])
        files = {role: paths.get(role) for role in ("font", "text", "baseline")}
        yield Job(
            make_algorithms(specs, recipe.options),
            paths.get("data", recipe.data),
            DataSettings.of(recipe.data_options),
            FilmSettings.of(recipe.film_options | files),
            OutputSettings.of({"formats": recipe.formats}),
            preparing_of(recipe.entries),
        )


def _permitted(spec: str, code: Mapping[str, Path]) -> str:
    if (named := user_file(spec)) is None:
        return spec
    if str(named) not in code:
        raise InputError(
            f"This lesson was made by the code in {str(named)!r}, and a rebuild would run it. "
            "If you trust that file, give it with --code FILE."
        )
    return f"{code[str(named)]}:{spec.rpartition(':')[2]}"
