"""Which earlier night a lesson follows, given where it is and where the lesson is going."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from clusterreel.algorithms.core.baseline import BASELINE, RESULT, Baseline
from clusterreel.errors import InputError
from clusterreel.output.files import write_file
from clusterreel.output.manifest import MANIFEST, Manifest
from clusterreel.output.recipe import Recipe
from clusterreel.render.look.settings import FilmSettings

_CLUSTERED = ("data", "algorithm", "helper")  # the inputs that decide a result


def is_at(baseline: Path, folder: Path) -> bool:
    """Whether the baseline is the lesson in this folder."""
    return (baseline.parent if baseline.name == RESULT else baseline).resolve() == folder.resolve()


def settled(
    film: FilmSettings, output: Path | None = None, tonight: Callable[[], Recipe] | None = None
) -> FilmSettings:
    """The settings with their baseline read, and with only what a private lesson may keep of it."""
    if (baseline := film.baseline) is None:
        return film
    if isinstance(baseline, Path):
        is_output = output and tonight and is_at(baseline, output)
        baseline = _night_at(baseline, tonight() if tonight and is_output else None)
    return replace(film, baseline=baseline.without_rows() if film.private else baseline)


def mark(folder: Path, missed: bool) -> None:
    """Record whether a lesson missed its expectations, so that no later night follows it."""
    if (manifest := Manifest.read(folder)).missed != missed:
        write_file(folder / MANIFEST, replace(manifest, missed=missed).to_json().encode())


def _night_at(path: Path, tonight: Recipe | None) -> Baseline:
    """The night at `path`, or the one before it if that missed its expectations.

    `tonight` is given if it is about to be written there. It may be there already, or be the first.
    """
    folder = path.parent if path.name == RESULT else path
    if tonight and not (folder / RESULT).exists() and not (folder / MANIFEST).exists():
        return Baseline()
    with suppress(InputError):  # a result.json may have been kept without the rest
        manifest = Manifest.read(folder)
        if manifest.missed or (tonight and _cluster_alike(manifest.recipe, tonight)):
            if BASELINE not in manifest.files:
                return Baseline()
            path = folder / BASELINE
    return Baseline.of(path)


def _cluster_alike(recorded: Recipe | None, tonight: Recipe) -> bool:
    """The same rows and the same algorithm, whatever the file is called or the film looks like."""

    def facts(recipe: Recipe) -> tuple[object, ...]:
        digests = sorted(item.sha256 for item in recipe.inputs if item.role in _CLUSTERED)
        built_in = "" if recipe.input("data") else recipe.data
        options = recipe.options, recipe.data_options
        return recipe.algorithm, recipe.entries, options, built_in, digests

    return recorded is not None and facts(recorded) == facts(tonight.seen_from(recorded))
