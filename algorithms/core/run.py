"""A run: all that passes from an algorithm to its film, figures and report."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from clusterreel.algorithms.core.drive import begin, drain
from clusterreel.algorithms.core.procedure import Procedure
from clusterreel.algorithms.core.refitting import k_sweep
from clusterreel.algorithms.core.resampling import bootstrap
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.step import Step
from clusterreel.algorithms.selection.gap import Gap
from clusterreel.algorithms.selection.stability import Stability
from clusterreel.algorithms.selection.sweep import Sweep
from clusterreel.arrays import Ints
from clusterreel.data.dataset import Dataset
from clusterreel.watch import checkpoint
lazy from clusterreel.algorithms.core.lopsided import Lopsided, lopsided

# Past this many bytes, a run keeps only statistics and `Run.states` replays it.
STATE_BUDGET = 256 * 2**20


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """A finished run: every step's phase and statistics, and the result."""

    algorithm: Procedure
    data: Dataset
    steps: tuple[Step, ...]
    result: Result
    whole_steps: int  # this many steps at the start still hold their arrays

    def __repr__(self) -> str:
        return f"Run of {len(self.steps):,} steps\n{self.result!r}"

    @property
    def algorithms(self) -> tuple[Procedure, ...]:
        """What was asked to run, which for a comparison is several."""
        return (self.algorithm,)

    @property
    def lesson(self) -> Any:
        """The name of the lesson that tells this run, or a user's own function."""
        return type(self.algorithm).lesson or "default"

    @cached_property
    def sweep(self) -> Sweep | None:
        """How the algorithm fares at other k, or at other values of what it has in place of k."""
        return self.algorithm.own_sweep(self.result) or k_sweep(self.algorithm, self.result)

    @cached_property
    def gap(self) -> Gap | None:
        """How much better each k fits the data than a shape with no clusters."""
        return self.algorithm.null_test(self.result)

    @cached_property
    def stability(self) -> Stability | None:
        """How well each cluster comes back when the data is resampled."""
        return bootstrap(self.algorithm, self.result)

    @cached_property
    def lopsided(self) -> Lopsided | None:
        """Set if a few far rows have made the clustering trivial."""
        return lopsided(self.algorithm, self.result) if len(self.algorithms) == 1 else None

    def with_each(self, changed: Callable[[Run, str | None], Run]) -> Run:
        """Change this run, or each of a comparison's. Those after the first come with a name."""
        return changed(self, None)

    def find(self, *phases: str) -> list[int]:
        """The indices of the steps in these phases."""
        return [i for i, step in enumerate(self.steps) if step.phase in phases]

    def states(self, indices: Iterable[int], rows: Ints | None = None) -> dict[int, Step]:
        """These steps with their arrays. Ask once: a run too large to keep is run again.

        With `rows`, only those rows' labels are kept.
        """

        def cut(step: Step) -> Step:
            if rows is None or step.labels is None:
                return step
            return replace(step, labels=step.labels[rows])

        wanted = {int(index) for index in indices}
        found = {i: cut(self.steps[i]) for i in wanted if i < self.whole_steps}
        if len(found) < len(wanted):
            for index, step in enumerate(begin(self.algorithm, self.data)):
                checkpoint()
                if index in wanted and index not in found:
                    found[index] = _copied(cut(step))[0]
                if len(found) == len(wanted):
                    break
        return found


def record(algorithm: Procedure, data: Dataset) -> Run:
    steps: list[Step] = []
    kept_bytes = whole_steps = 0

    def keep(step: Step) -> None:
        nonlocal kept_bytes, whole_steps
        if kept_bytes < STATE_BUDGET:
            step, size = _copied(step)
            kept_bytes, whole_steps = kept_bytes + size, whole_steps + 1
        else:
            step = Step(step.phase, stats=dict(step.stats), caption=step.caption)
        steps.append(step)

    result = drain(algorithm, data, keep)
    return Run(algorithm, data, tuple(steps), result, whole_steps)


def _copied(step: Step) -> tuple[Step, int]:
    """A step that owns its arrays, and their size in bytes."""
    size = 0

    def own(values: Mapping[str, Any]) -> dict[str, Any]:
        nonlocal size
        arrays = {name: v.copy() for name, v in values.items() if isinstance(v, np.ndarray)}
        size += sum(array.nbytes for array in arrays.values())
        return {**values, **arrays}

    shown = own({"labels": step.labels, "centers": step.centers, "positions": step.positions})
    copy = replace(step, **shown, stats=dict(step.stats), state=own(step.state))
    return copy, size
