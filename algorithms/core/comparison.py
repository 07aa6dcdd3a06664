"""Several algorithms on the same data, as one algorithm."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.loading import find_algorithm
from clusterreel.algorithms.core.run import Run, record
from clusterreel.algorithms.core.step import Outcome, Step, Steps
from clusterreel.data.dataset import Dataset, Needs
from clusterreel.data.settings import DataSettings
from clusterreel.errors import InputError, OptionError, suggestion
from clusterreel.options import as_typed
lazy from clusterreel.algorithms.selection.agreement import adjusted_rand_index

FEWEST, MOST = 2, 6

Entry = str | Algorithm | type[Algorithm]


def split_entries(text: str) -> list[str]:
    """Split "a,b@k-range=2,5" at the commas that do not lie between two numbers."""
    return [part.strip() for part in re.split(r",(?!\s*[-+]?\.?\d[^:,@]*(?:[,@]|$))", text)]


def compare(entries: str | Iterable[Entry], data: Any, **options: Any) -> Run:
    """Run two to six algorithms on the same data, for a `Lesson` that shows them side by side.

    An entry is an algorithm, its class, or text such as "kmeans@init=worst". Each option goes to
    the data reader or to the entries that take it and do not set it themselves.
    """
    reading = {item.name for item in fields(DataSettings)}
    shared = {name: value for name, value in options.items() if name not in reading}
    comparison = Comparison.of_entries(entries, shared)
    return comparison.record(data, **{name: options[name] for name in options if name in reading})


@dataclass(frozen=True)
class Comparison(Algorithm):
    """Several algorithms side by side. The result's own labels are the first entry's."""

    name: ClassVar[str] = "compare"
    lesson: ClassVar[str] = "compare"
    flagship: ClassVar[Flagship] = Flagship("moons")

    entries: tuple[Algorithm, ...] = ()

    def __post_init__(self) -> None:
        if not FEWEST <= len(self.entries) <= MOST:
            count = len(self.entries)
            raise InputError(f"A comparison takes {FEWEST} to {MOST} algorithms, not {count}.")

    @classmethod
    def of_entries(
        cls,
        entries: str | Iterable[Entry],
        options: Mapping[str, Any],
        typed: bool = False,
        base: Path = Path(),
    ) -> Self:
        listed = split_entries(entries) if isinstance(entries, str) else entries
        algorithms = tuple(_algorithm(entry, options, typed, base) for entry in listed)
        comparison = cls(algorithms)
        taken = {item.name for algorithm in algorithms for item in fields(algorithm)}
        for name in options:
            if name not in taken:
                problem = f"belongs to none of the compared algorithms.{suggestion(name, taken)}"
                raise OptionError(name, problem)
        return comparison

    def specs(self) -> list[str]:
        """Text that `of_entries` turns back into these entries."""
        return [
            "@".join([entry.spec(), *(_setting(*item) for item in entry.changed().items())])
            for entry in self.entries
        ]

    def titles(self) -> list[tuple[str, str]]:
        """Each entry's name, and the settings that tell it from entries of the same name."""
        titles = []
        for entry in self.entries:
            twins = [other.changed() for other in self.entries if other.name == entry.name]
            own = [i for i in entry.changed().items() if any(i not in t.items() for t in twins)]
            titles.append((entry.name, ", ".join(_setting(*item) for item in own)))
        return titles

    def needs(self) -> Needs:
        each = [entry.needs() for entry in self.entries]
        weights = [need.weights for need in each if need.weights is not None]
        if any(other is not weights[0] and str(other) != str(weights[0]) for other in weights):
            raise OptionError("weights", "must be the same for every entry that has them.")
        return Needs(any(need.one_column for need in each), weights[0] if weights else None)

    def start(self, data: Dataset) -> Steps:
        entries = [entry.resolved(data) for entry in self.entries]
        runs, notes = [], []
        names = [f"{name}@{own}" if own else name for name, own in self.titles()]
        for number, (entry, name) in enumerate(zip(entries, names, strict=True), 1):
            weighted = entry.needs().weights is not None
            run = record(entry, data if weighted else replace(data, weights=None))
            runs.append(run)
            notes += [f"{name}: {note}" for note in run.result.notes[len(data.notes) :]]
            yield Step("entry", stats={"entry": number}, state={"run": run})
            for step in run.steps:
                yield Step(step.phase, stats={"entry": number, **step.stats})
        results = [run.result for run in runs]
        return Outcome(
            results[0].clusters,
            None if results[0].centers is None else data.to_points(results[0].centers),
            iterations=max(result.iterations for result in results),
            converged=all(result.converged for result in results),
            backend="gpu" if any(result.backend == "gpu" for result in results) else "cpu",
            notes=tuple(notes),
            labellings=tuple(zip(names, (result.clusters for result in results), strict=True)),
            details={
                "agreement": [
                    [adjusted_rand_index(a.clusters, b.clusters) for b in results] for a in results
                ],
                "entries": [
                    {"name": n, **r.to_dict()} for n, r in zip(names, results, strict=True)
                ],
            },
        )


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


def _setting(name: str, value: Any) -> str:
    return f"{name.replace('_', '-')}={as_typed(name, value)}"
