"""`assign`: labels for new rows from a lesson's folder. It runs none of the user's code."""

from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any, TextIO

from clusterreel.algorithms import BUILT_IN
from clusterreel.algorithms.core.algorithm import Algorithm
from clusterreel.algorithms.core.loading import find_algorithm
from clusterreel.algorithms.core.prediction import Fitted
from clusterreel.data import load
from clusterreel.data.dataset import Dataset
from clusterreel.data.preparation import Preparation
from clusterreel.data.settings import DataSettings
from clusterreel.errors import InputError
from clusterreel.output.files import has_digest
from clusterreel.output.manifest import Manifest
from clusterreel.output.recipe import Recipe
from clusterreel.output.tables import write_label_rows
from clusterreel.project.rebuild import files_near
from clusterreel.project.status import stored_result

# How the fitted file was written, which the new one is taken to share unless it is told otherwise.
_INHERITED = ("missing", "samples")


def assign(
    folder: Path, source: str, reading: Mapping[str, Any], fitted_file: Path | None, out: TextIO
) -> None:
    manifest, content = Manifest.read(folder), stored_result(folder)
    if (recipe := manifest.recipe) is None or recipe.entries:
        raise InputError(f"{folder} holds no single clustering. Give one algorithm's lesson.")
    if not has_digest(folder / "result.json", manifest.files.get("result.json", "")):
        raise InputError(f"{folder / 'result.json'} has been altered. Render the lesson again.")
    if content.get("private"):
        raise InputError(f"{folder} is private, and holds too little. Render without --private.")
    data = cache(partial(_fitted_data, folder, recipe, content, fitted_file))
    if "preparation" in content:
        preparation = Preparation.from_dict(content["preparation"])
    else:  # of release 0.1.0, which stored none
        preparation = data().preparation if "scale" in recipe.data_options else Preparation()
    fitted = Fitted(content, preparation, data)
    inherited = {name: v for name, v in recipe.data_options.items() if name in _INHERITED}
    rows = fitted.new_rows(source, DataSettings.of(inherited | dict(reading), typed=True))
    kind = find_algorithm(recipe.algorithm) if recipe.algorithm in BUILT_IN else Algorithm
    labels = fitted.predict(kind.labelling_rule, rows)
    names = (profile["name"] for profile in content.get("profiles", ()))
    named = dict(zip(fitted.numbers.tolist(), names, strict=False))
    write_label_rows(out, rows.id_column, rows.ids, [("cluster", labels)], named)


def _fitted_data(
    folder: Path, recipe: Recipe, content: Mapping[str, Any], given: Path | None
) -> Dataset:
    """The folder holds no row of the data, since it may be published."""
    source: Path | str = recipe.data
    if item := recipe.input("data"):
        if not item.name:
            raise InputError(f"{folder} was made from an array. Use result.predict in Python.")
        paths = [given] if given else files_near(folder, item.name)
        if not (found := [path for path in paths if has_digest(path, item.sha256)]):
            raise InputError(
                f"To label new rows, {recipe.algorithm} needs the rows that {folder} was made "
                f"from. Give {item.name}, as it was then, with --fitted FILE."
            )
        source = found[0]
    weights = recipe.options.get("weights")
    options = recipe.data_options | {"columns": content["columns"], "weights": weights}
    return load(source, **options)
