"""The entries of a comparison, between text such as "kmeans@init=worst" and algorithms."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from clusterreel.algorithms.core.algorithm import Algorithm
from clusterreel.algorithms.core.loading import find_algorithm
from clusterreel.algorithms.core.procedure import Procedure
from clusterreel.errors import InputError, OptionError, suggestion
from clusterreel.options import as_typed

FEWEST, MOST = 2, 6

type Entry = str | Algorithm | type[Algorithm]


def split_entries(text: str) -> list[str]:
    """Split "a,b@k-range=2,5" at the commas that do not lie between two numbers."""
    return [part.strip() for part in re.split(r",(?!\s*[-+]?\.?\d[^:,@]*(?:[,@]|$))", text)]


def algorithms_of(
    entries: str | Iterable[Entry],
    options: Mapping[str, Any],
    typed: bool = False,
    base: Path = Path(),
) -> tuple[Algorithm, ...]:
    """Each of `options` goes to the entries that take it and do not set it themselves."""
    listed = split_entries(entries) if isinstance(entries, str) else entries
    algorithms = tuple(_algorithm(entry, options, typed, base) for entry in listed)
    if not FEWEST <= (count := len(algorithms)) <= MOST:
        raise InputError(f"A comparison takes {FEWEST} to {MOST} algorithms, not {count}.")
    taken = {item.name for algorithm in algorithms for item in fields(algorithm)}
    for name in options:
        if name not in taken:
            problem = f"belongs to none of the compared algorithms.{suggestion(name, taken)}"
            raise OptionError(name, problem)
    return algorithms


def as_entry(algorithm: Procedure) -> str:
    """Text that `algorithms_of` turns back into this algorithm."""
    return "@".join([algorithm.spec(), *as_settings(algorithm.changed())])


def as_settings(options: Mapping[str, Any]) -> list[str]:
    return [f"{name.replace('_', '-')}={as_typed(name, value)}" for name, value in options.items()]


def distinct_settings(entry: Procedure, entries: Sequence[Procedure]) -> str:
    """The settings that tell an entry from the others of its name."""
    twins = [other.changed().items() for other in entries if other.name == entry.name]
    own = (item for item in entry.changed().items() if any(item not in twin for twin in twins))
    return ", ".join(as_settings(dict(own)))


def _algorithm(entry: Entry, shared: Mapping[str, Any], typed: bool, base: Path) -> Algorithm:
    own: dict[str, Any] = {}
    if isinstance(entry, str):
        spec, *settings = entry.split("@")
        kind = find_algorithm(spec.strip(), base)
        for setting in settings:
            name, equals, value = setting.partition("=")
            if not equals:
                raise InputError(f"In {entry!r}, write each setting as @name=value.")
            own[name.strip().replace("-", "_")] = value
    elif isinstance(entry, Algorithm):
        kind, own = type(entry), entry.changed()
    elif isinstance(entry, type) and issubclass(entry, Algorithm):
        kind = entry
    else:
        raise InputError(f"An entry is an algorithm or its name, not {entry!r}.")
    taken = {item.name: shared[item.name] for item in fields(kind) if item.name in shared}
    return kind.of(taken | own, typed=typed or isinstance(entry, str))
