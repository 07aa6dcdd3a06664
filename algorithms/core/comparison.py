"""Several algorithms on the same table: a collection of runs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.entries import (
    Entry,
    Preparing,
    algorithms_of,
    distinct_settings,
    preparing_of,
)
from clusterreel.algorithms.core.metrics import require_metric
from clusterreel.algorithms.core.procedure import Procedure
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run, record
from clusterreel.algorithms.core.step import Step
from clusterreel.algorithms.selection.agreement import adjusted_rand_index
from clusterreel.arrays import Ints
from clusterreel.data.dataset import Dataset, Needs
from clusterreel.data.settings import DataSettings
from clusterreel.errors import OptionError
from clusterreel.words import Phrase
lazy from clusterreel.data.sources import opened

COMPARE = "compare"  # the `algorithm` of its result.json and its recipe
FLAGSHIP = Flagship("moons")


def compare(entries: str | Iterable[Entry], data: Any, **options: Any) -> Comparison:
    """Run two to six algorithms on the same data, for a `Lesson` that shows them side by side.

    An entry is an algorithm, its class, or text such as "kmeans@init=worst@scale=standard".
    Each option goes to the data reader or to the entries that take it and do not set it themselves.
    """
    reading = {i.name: options.pop(i.name) for i in fields(DataSettings) if i.name in options}
    entries = entries if isinstance(entries, str) else list(entries)
    return Comparison.of(algorithms_of(entries, options), data, reading, preparing_of(entries))


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Run):
    """Runs on the same table, each with its own `Dataset`, whose used rows may differ.

    Taken as one run, it has the first's algorithm, data and labels, and the steps of each in turn.
    """

    runs: tuple[Run, ...]
    entries: tuple[Procedure, ...]  # as they were given, before the data filled in a k
    preparing: tuple[Preparing, ...]  # the data options that each set for itself

    @classmethod
    def of(
        cls,
        entries: Sequence[Algorithm],
        source: Any,
        options: Mapping[str, Any],
        preparing: tuple[Preparing, ...],
    ) -> Comparison:
        shared, needs = DataSettings.of(options), _needs(entries)
        settings = [replace(shared, **own) for own in preparing]
        assemble = opened(source, shared)
        loaded: list[Dataset] = []
        for number, own in enumerate(settings):
            twin = preparing.index(preparing[number])
            loaded.append(loaded[twin] if twin < number else assemble(needs, own))
        data = replace(loaded[0], settings=shared.recorded()) if preparing[0] else loaded[0]
        datasets = [
            own
            if own.weights is None or entry.needs().weights is not None
            else replace(own, weights=None)
            for entry, own in zip(entries, loaded, strict=True)
        ]
        for entry, dataset in zip(entries, datasets, strict=True):
            require_metric(entry, dataset)
        algorithms = [entry.resolved(own) for entry, own in zip(entries, datasets, strict=True)]
        runs = tuple(map(record, algorithms, datasets, strict=True))
        steps = in_turn(runs)
        names = [
            "@".join(filter(None, [entry.name, distinct_settings(entry, entries, own)]))
            for entry, own in zip(entries, preparing, strict=True)
        ]
        result = _joined(names, [run.result for run in runs], data)
        first = runs[0].algorithm
        return cls(first, data, steps, result, len(steps), runs, tuple(entries), preparing)

    @property
    def algorithms(self) -> tuple[Procedure, ...]:
        return self.entries

    @property
    def lesson(self) -> str:
        return COMPARE

    def with_each(self, changed: Callable[[Run, str | None], Run]) -> Comparison:
        names = [name for name, _ in self.result.labellings]
        runs = tuple(map(changed, self.runs, [None, *names[1:]], strict=True))
        result = _joined(names, [run.result for run in runs], self.data)
        return replace(self, runs=runs, result=result)


def in_turn(runs: Sequence[Run]) -> tuple[Step, ...]:
    """The steps of one run after another, each with its run's number and without its arrays."""
    return tuple(
        Step(step.phase, stats={"entry": number, **step.stats})
        for number, run in enumerate(runs, 1)
        for step in (Step("entry"), *run.steps)
    )


def named_results(content: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """Each run in a result.json, with a `name`: a comparison's entries, or else the one."""
    is_one = content["algorithm"] != COMPARE
    return [{**content, "name": content["algorithm"]}] if is_one else content["entries"]


def _needs(entries: Sequence[Algorithm]) -> Needs:
    each = [entry.needs() for entry in entries]
    weights = [need.weights for need in each if need.weights is not None]
    if any(other is not weights[0] and str(other) != str(weights[0]) for other in weights):
        raise OptionError("weights", "must be the same for every entry that has them.")
    labels = tuple(asked for need in each for asked in need.labels)
    return Needs(any(need.one_column for need in each), weights[0] if weights else None, labels)


def on_common_rows(one: Result, other: Result) -> tuple[Ints, Ints]:
    """The labels of two results on the rows that both used."""
    if one.data.used is other.data.used:
        return one.clusters, other.clusters
    _, here, there = np.intersect1d(one.data.rows, other.data.rows, True, return_indices=True)
    return one.clusters[here], other.clusters[there]


def _agreement(one: Result, other: Result) -> float:
    labels = on_common_rows(one, other)
    return adjusted_rand_index(*labels) if len(labels[0]) else 0.0


def _joined(names: Sequence[str], results: Sequence[Result], data: Dataset) -> Result:
    named, first = list(zip(names, results, strict=True)), results[0]
    kept = [note for note in data.notes if any(note in result.phrases for result in results)]
    shared = [note for note in kept if all(note in result.data.notes for result in results)]
    own = (
        Phrase("compare.note", name=name, note=note)
        for name, result in named
        for note in result.phrases
        if note not in shared
    )
    return replace(
        first,
        algorithm=COMPARE,
        data=data,
        numbering=np.arange(first.k, dtype=np.int32),
        objective=None,
        per_cluster=(),
        rule=None,
        iterations=max(result.iterations for result in results),
        converged=all(result.converged for result in results),
        backend="gpu" if any(result.backend == "gpu" for result in results) else "cpu",
        phrases=(*shared, *own),
        labellings=tuple((name, result.labels) for name, result in named),
        details={
            "agreement": [[_agreement(a, b) for b in results] for a in results],
            "entries": [{"name": name, **result.to_dict()} for name, result in named],
        },
    )
