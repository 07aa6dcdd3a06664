"""A topic: an idea, taught by several real runs that it chooses."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from clusterreel.algorithms import EXPLAIN
from clusterreel.algorithms.core.algorithm import Algorithm
from clusterreel.algorithms.core.comparison import Comparison, in_turn
from clusterreel.algorithms.core.drive import drain
from clusterreel.algorithms.core.procedure import Procedure
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.core.step import Step, Steps
from clusterreel.data import load
from clusterreel.data.dataset import Dataset
from clusterreel.errors import InputError, OptionError


@dataclass(frozen=True, eq=False, repr=False)
class Study(Comparison):
    """A topic's runs. Taken as one run, it has the result of that which the topic recommends."""

    topic: Topic
    names: tuple[str, ...]

    def __getitem__(self, name: str) -> Run:
        return self.runs[self.names.index(name)]

    @property
    def algorithms(self) -> tuple[Procedure, ...]:
        return (self.topic,)

    @property
    def lesson(self) -> str:
        return self.topic.name.replace("-", "_")

    def with_each(self, changed: Callable[[Run, str | None], Run]) -> Study:
        """Only the result that it recommends has names of the user's."""
        lead = Run(self.topic, self.data, (), self.result, 0)
        return replace(self, result=changed(lead, None).result)


@dataclass(frozen=True)
class Topic(Algorithm):
    """Its fields are its options, its flagship is its default data, and `study` makes its runs."""

    metrics: ClassVar[tuple[str, ...]] = ("euclidean",)
    is_topic = True

    def __init_subclass__(cls) -> None:
        cls.name = cls.__module__.rpartition(".")[2].replace("_", "-")

    @classmethod
    def spec(cls) -> str:
        return EXPLAIN + cls.name

    def study(self, data: Dataset) -> Study:
        """Make the runs, and return them through `gathered`."""
        raise NotImplementedError

    def gathered(self, runs: Mapping[str, Run], lead: str, data: Dataset, **details: Any) -> Study:
        """`lead` names the run for result.json, which gains `details`. `data` is as it was given.

        Each run on that table has a column in labels.csv, under its name.
        """
        first, steps = runs[lead], in_turn(list(runs.values()))
        own = replace(first.data, settings=data.settings)
        alike = {name: run.result for name, run in runs.items() if run.data.values is data.values}
        entries = [_summary(name, run.result) for name, run in runs.items()]
        about = {"topic": self.name, "lead": lead}
        result = replace(
            first.result,
            data=own,
            labellings=tuple((name, each.labels) for name, each in alike.items()),
            details={**first.result.details, **about, **details, "entries": entries},
        )
        made = tuple(runs.values())
        algorithms = tuple(run.algorithm for run in made)
        scale = data.preparation.scale
        is_own = [n in alike and run.data.preparation.scale != scale for n, run in runs.items()]
        preparing = tuple(
            {"scale": run.data.preparation.scale} if differs else {}
            for run, differs in zip(made, is_own, strict=True)
        )
        whole = first.algorithm, own, steps, result, len(steps)
        return Study(*whole, made, algorithms, preparing, self, tuple(runs))

    def record(self, data: Any, **options: Any) -> Study:
        loaded = load(data, self.needs(), **options)
        if loaded.metric not in self.metrics:
            problem = f"is {loaded.metric} here, but the topic {self.name} needs"
            raise OptionError("metric", f"{problem} {' or '.join(self.metrics)}.")
        if loaded.weights is not None:
            raise OptionError("weights", "cannot be used: a topic counts every row the same.")
        return self.resolved(loaded).study(loaded)

    def fit(self, data: Any, **options: Any) -> Result:
        return self.record(data, **options).result

    def start(self, data: Dataset) -> Steps:
        raise InputError(f"{self.name} is a topic, and no algorithm. Use 'clusterreel explain'.")

    def resolved(self, data: Dataset) -> Self:
        """A missing `k` is that of a built-in set, or else is chosen from the data."""
        known: dict[str, Any] = {"k": data.k or "auto"}
        return replace(self, **known) if getattr(self, "k", 0) is None else self


def in_brief(algorithm: Procedure, data: Dataset) -> Run:
    """A run that keeps no arrays of its steps, for a topic that makes many. It can replay them."""
    steps: list[Step] = []
    result = drain(algorithm, data, lambda step: steps.append(Step(step.phase, stats=step.stats)))
    return Run(algorithm, data, tuple(steps), result, 0)


def _summary(name: str, result: Result) -> dict[str, Any]:
    fields = ("algorithm", "n", "k", "noise", "objective", "iterations", "converged", "ari")
    summary = {field: getattr(result, field) for field in fields}
    return {"name": name, **summary, "sizes": result.sizes.tolist()}
