"""Driving an algorithm's generator to its result."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from clusterreel.algorithms.core.guard import guarded
from clusterreel.algorithms.core.metrics import require_metric
from clusterreel.algorithms.core.procedure import Procedure
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.step import Outcome, Step, Steps
from clusterreel.data.dataset import Dataset
from clusterreel.watch import checkpoint, watched
from clusterreel.words import Phrase

# With fewer values, no kernel runs long enough to keep Ctrl-C waiting.
_WATCHED_VALUES = 10_000


def begin(algorithm: Procedure, data: Dataset) -> Steps:
    require_metric(algorithm, data)
    return algorithm.start(data) if algorithm.is_built_in() else guarded(algorithm, data)


def drain(
    algorithm: Procedure, data: Dataset, visit: Callable[[Step], None] = lambda step: None
) -> Result:
    """Run to the end, showing each step to `visit`."""

    def run() -> Result:
        steps = begin(algorithm, data)
        while True:
            try:
                step = next(steps)
            except StopIteration as stop:
                return result_of(algorithm, data, stop.value)
            visit(step)
            checkpoint(steps=1)

    return watched(run) if data.values.size >= _WATCHED_VALUES else run()


def result_of(algorithm: Procedure, data: Dataset, outcome: Outcome) -> Result:
    result = replace(Result.of(algorithm.name, data, outcome), rule=type(algorithm).labelling_rule)
    return with_true_notes(result, [algorithm])


def with_true_notes(result: Result, algorithms: Sequence[Procedure]) -> Result:
    """The reader warns of a column that swamps the distances, not knowing if any are measured."""
    if any(algorithm.measures_distance for algorithm in algorithms):
        return result
    warnings = [
        p for p in result.phrases if isinstance(p, Phrase) and p.key == "data.note.swamping"
    ]
    return replace(result, phrases=tuple(p for p in result.phrases if p not in warnings))
