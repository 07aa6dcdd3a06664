"""Telling the kinds of source apart, and holding each to the options that apply to it."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from clusterreel.data.assembly import assemble
from clusterreel.data.builtin import SETS
from clusterreel.data.choice import several_columns
from clusterreel.data.dataset import Dataset, Needs
from clusterreel.data.memory import frame_origin, table_of
from clusterreel.data.orientation import oriented
from clusterreel.data.preparing import about_steps
from clusterreel.data.settings import DataSettings
from clusterreel.data.table import Column, Table
from clusterreel.data.truth_and_weights import (
    given_column,
    names_a_column,
    with_weights,
)
from clusterreel.errors import InputError, OptionError
lazy from clusterreel.data.files import read_file


def dataset_of(source: Any, needs: Needs, settings: DataSettings) -> Dataset:
    return opened(source, settings)(needs, settings)


def opened(source: Any, settings: DataSettings) -> Callable[[Needs, DataSettings], Dataset]:
    """Read the source once, for datasets whose settings differ only in how they are prepared."""
    if isinstance(source, Dataset):
        return partial(_reused, source)
    if isinstance(source, str) and source in SETS:
        return partial(_built_in, source)
    table, origin = table_in(source, settings)
    return lambda needs, own: replace(assemble(table, needs, own), **origin)


def table_in(source: Any, settings: DataSettings) -> tuple[Table, dict[str, Any]]:
    """The table with a sample to a row, and the fields of `Dataset` that say where it is from."""
    if isinstance(source, str | os.PathLike):
        table, name, sha256 = read_file(source, settings)
        return oriented(table, settings), {"name": name, "sha256": sha256}
    settings.allow("data in memory", "decimal")
    table = oriented(table_of(source, settings), settings)
    return table, frame_origin(source, settings, table.rows)


def _built_in(name: str, needs: Needs, settings: DataSettings) -> Dataset:
    if os.path.isfile(name):  # noqa: PTH113 - this one never raises, whatever the folder's rights
        raise InputError(
            f"{name!r} is both a built-in set and a file in this folder. "
            f"Write ./{name} for the file, or rename the file to use the set."
        )
    settings.allow("a built-in set", "n", "noise", "data_seed")
    if names_a_column(settings.truth):
        raise OptionError("truth", "does not apply to a built-in set, which brings its classes.")
    if names_a_column(settings.names) or settings.describe:
        option = "describe" if settings.describe else "names"
        raise OptionError(option, "does not apply to a built-in set, which has no other columns.")
    if settings.samples == "columns":
        raise OptionError("samples", "does not apply to a built-in set. Leave it out.")
    made = SETS[name]
    points, truth = made.sample(settings.n, settings.noise, settings.data_seed)
    columns = [Column(*named, named[1]) for named in zip(made.columns, points.T, strict=True)]
    data = assemble(Table(columns, matrix=points), needs, settings)
    if truth is not None and data.truth is None:
        kept = truth if data.used is None else truth[data.used]
        data = replace(data, truth=kept, truth_names=tuple(map(str, range(made.k))))
    is_cut = data.skipped or settings.columns or settings.exclude
    notes = data.notes if is_cut else tuple(about_steps(data.preparation, data.columns))
    return replace(data, name=name, built_in=True, k=made.k, notes=notes)


def _reused(data: Dataset, needs: Needs, settings: DataSettings) -> Dataset:
    recorded = settings.recorded()
    for name in settings.changed():
        if name not in recorded or recorded[name] != data.settings.get(name):
            raise OptionError(name, "cannot change data that is already loaded. Give it to load().")
    if needs.one_column and len(data.columns) > 1:
        raise several_columns(data.columns)
    if names_a_column(needs.weights):
        if (data.weights_column or "").casefold() != str(needs.weights).casefold():
            raise OptionError(
                "weights", "names a column, but the data is already loaded. Give the source itself."
            )
    elif needs.weights is not None:
        column = given_column("weights", needs.weights, data.n + data.skipped)
        return with_weights(data, column)
    return data
