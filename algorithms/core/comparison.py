"""Several algorithms on the same rows: a collection of runs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.drive import with_true_notes
from clusterreel.algorithms.core.entries import Entry, algorithms_of, distinct_settings
from clusterreel.algorithms.core.procedure import Procedure
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run, record
from clusterreel.algorithms.core.step import Outcome, Step
from clusterreel.algorithms.selection.agreement import adjusted_rand_index
from clusterreel.data import load
from clusterreel.data.dataset import Dataset, Needs
from clusterreel.data.settings import DataSettings
from clusterreel.errors import OptionError
from clusterreel.words import Phrase

COMPARE = "compare"  # the `algorithm` of its result.json and its recipe
FLAGSHIP = Flagship("moons")


def compare(entries: str | Iterable[Entry], data: Any, **options: Any) -> Comparison:
    """Run two to six algorithms on the same data, for a `Lesson` that shows them side by side.

    An entry is an algorithm, its class, or text such as "kmeans@init=worst". Each option goes to
    the data reader or to the entries that take it and do not set it themselves.
    """
    reading = {i.name: options.pop(i.name) for i in fields(DataSettings) if i.name in options}
    return Comparison.of(algorithms_of(entries, options), data, reading)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Run):
    """Runs on the same rows, each with its own `Dataset`.

    Taken as one run, it has the first's algorithm and labels, and the steps of each in turn.
    """

    runs: tuple[Run, ...]
    entries: tuple[Procedure, ...]  # as they were given, before the data filled in a k

    @classmethod
    def of(
        cls, entries: Sequence[Algorithm], source: Any, options: Mapping[str, Any]
    ) -> Comparison:
        data = load(source, _needs(entries), **options)
        unweighted = data if data.weights is None else replace(data, weights=None)
        datasets = [unweighted if entry.needs().weights is None else data for entry in entries]
        algorithms = [entry.resolved(own) for entry, own in zip(entries, datasets, strict=True)]
        runs = tuple(map(record, algorithms, datasets, strict=True))
        steps = []
        for number, run in enumerate(runs, 1):
            for step in (Step("entry"), *run.steps):
                steps.append(Step(step.phase, stats={"entry": number, **step.stats}))
        result = _joined(entries, [run.result for run in runs], data)
        return cls(runs[0].algorithm, data, tuple(steps), result, len(steps), runs, tuple(entries))

    @property
    def algorithms(self) -> tuple[Procedure, ...]:
        return self.entries

    @property
    def lesson(self) -> str:
        return COMPARE


def named_results(content: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """Each run in a result.json, with a `name`: a comparison's entries, or else the one."""
    is_one = content["algorithm"] != COMPARE
    return [{**content, "name": content["algorithm"]}] if is_one else content["entries"]


def _needs(entries: Sequence[Algorithm]) -> Needs:
    each = [entry.needs() for entry in entries]
    weights = [need.weights for need in each if need.weights is not None]
    if any(other is not weights[0] and str(other) != str(weights[0]) for other in weights):
        raise OptionError("weights", "must be the same for every entry that has them.")
    return Needs(any(need.one_column for need in each), weights[0] if weights else None)


def _joined(entries: Sequence[Algorithm], results: Sequence[Result], data: Dataset) -> Result:
    names = ["@".join(filter(None, [e.name, distinct_settings(e, entries)])) for e in entries]
    named, first = list(zip(names, results, strict=True)), results[0]
    outcome = Outcome(
        first.clusters,
        None if first.centers is None else data.to_points(first.centers),
        iterations=max(result.iterations for result in results),
        converged=all(result.converged for result in results),
        backend="gpu" if any(result.backend == "gpu" for result in results) else "cpu",
        notes=tuple(
            Phrase("compare.note", name=name, note=note)
            for name, result in named
            for note in result.phrases
            if note not in data.notes
        ),
        labellings=tuple((name, result.clusters) for name, result in named),
        details={
            "agreement": [
                [adjusted_rand_index(a.clusters, b.clusters) for b in results] for a in results
            ],
            "entries": [{"name": name, **result.to_dict()} for name, result in named],
        },
    )
    return with_true_notes(Result.of(COMPARE, data, outcome), entries)
