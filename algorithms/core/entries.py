"""The entries of a comparison, between text such as "kmeans@init=worst" and algorithms."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from clusterreel.algorithms import BUILT_IN
from clusterreel.algorithms.core.algorithm import Algorithm
from clusterreel.algorithms.core.loading import find_algorithm, user_file
from clusterreel.algorithms.core.procedure import Procedure
from clusterreel.arrays import digest_of
from clusterreel.data.settings import PREPARING, DataSettings
from clusterreel.errors import InputError, OptionError, suggestion
from clusterreel.options import as_typed

FEWEST, MOST = 2, 6
_OPEN_LIST = re.compile(r"@\s*(columns|exclude|log)\s*=[^@]*$")
_NONE = "none"  # undoes a step that the other entries share

type Entry = str | Algorithm | type[Algorithm]
type Preparing = Mapping[str, Any]


def split_entries(text: str) -> list[str]:
    """Split "a,b@k-range=2,5" at the commas that do not lie within numbers or columns."""
    entries: list[str] = []
    for part in re.split(r",(?!\s*[-+]?\.?\d[^:,@]*(?:[,@]|$))", text):
        spec = part.partition("@")[0].strip()
        if entries and _OPEN_LIST.search(entries[-1]) and not (spec in BUILT_IN or user_file(spec)):
            entries[-1] += f",{part.strip()}"
        else:
            entries.append(part.strip())
    return entries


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


def preparing_of(entries: str | Iterable[Entry]) -> tuple[Preparing, ...]:
    """The data options that each entry sets for itself, as in "kmeans@scale=standard"."""
    found = []
    for entry in split_entries(entries) if isinstance(entries, str) else entries:
        own = {name: text for name, text in _settings(entry).items() if name in PREPARING}
        checked = DataSettings.of({n: text for n, text in own.items() if text != _NONE}, typed=True)
        found.append({name: getattr(checked, name) for name in PREPARING if name in own})
    return tuple(found)


def as_entry(algorithm: Procedure, preparing: Preparing = frozendict()) -> str:
    """Text that `algorithms_of` and `preparing_of` turn back into these."""
    return "@".join([algorithm.spec(), *as_settings({**algorithm.changed(), **preparing})])


def as_settings(options: Mapping[str, Any]) -> list[str]:
    return [f"{name.replace('_', '-')}={_text(name, value)}" for name, value in options.items()]


def _text(name: str, value: Any) -> str:
    if name in ("labels", "weights") and not isinstance(value, str | int):
        return f"sha256:{digest_of(value)[:12]}"
    return _NONE if value is None else as_typed(name, value) or _NONE


def distinct_settings(entry: Procedure, entries: Sequence[Procedure], preparing: Preparing) -> str:
    """The settings that tell an entry from the others of its name, and its own data options."""
    twins = [other.changed().items() for other in entries if other.name == entry.name]
    own = (item for item in entry.changed().items() if any(item not in twin for twin in twins))
    return ", ".join(as_settings({**dict(own), **preparing}))


def _settings(entry: Entry) -> dict[str, str]:
    settings = {}
    for setting in entry.split("@")[1:] if isinstance(entry, str) else ():
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"In {entry!r}, write each setting as @name=value.")
        settings[name.strip().replace("-", "_")] = value
    return settings


def _algorithm(entry: Entry, shared: Mapping[str, Any], typed: bool, base: Path) -> Algorithm:
    own: dict[str, Any] = {}
    if isinstance(entry, str):
        kind = find_algorithm(entry.partition("@")[0].strip(), base)
        own = {name: text for name, text in _settings(entry).items() if name not in PREPARING}
    elif isinstance(entry, Algorithm):
        kind, own = type(entry), entry.changed()
    elif isinstance(entry, type) and issubclass(entry, Algorithm):
        kind = entry
    else:
        raise InputError(f"An entry is an algorithm or its name, not {entry!r}.")
    taken = {item.name: shared[item.name] for item in fields(kind) if item.name in shared}
    return kind.of(taken | own, typed=typed or isinstance(entry, str))
