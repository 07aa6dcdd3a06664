"""What comes between a fit and its outputs: withholding, following a baseline, and naming."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from clusterreel.algorithms.core.baseline import Baseline
from clusterreel.algorithms.core.following import followed, named
from clusterreel.algorithms.core.private import PrivateResult
from clusterreel.algorithms.core.procedure import Procedure
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run
from clusterreel.errors import OptionError


@dataclass(frozen=True)
class Continuity:
    baseline: Baseline | None = None
    names: Sequence[str] = ()
    private: bool = False

    def of_result(self, result: Result, algorithm: Procedure) -> Result:
        if algorithm.is_topic and (self.private or self.baseline is not None):
            name = "private" if self.private else "baseline"
            raise OptionError(name, "is for one algorithm's lesson, and not for a topic.")
        if self.private and not isinstance(getattr(algorithm, "init", None), str | None):
            problem = "cannot go with centres in --init, which may be rows and would be recorded."
            raise OptionError("private", problem)
        if self.private:
            result = PrivateResult.withholding(result)
        if self.baseline is not None:
            result = followed(result, self.baseline, algorithm.orders_clusters)
        return named(result, self.names)

    def of_run(self, run: Run) -> Run:
        """In a comparison, the names are for the first entry, and each entry follows its own."""
        if self == Continuity():
            return run
        if len(run.algorithms) > 1 and self.private:
            raise OptionError("private", "cannot be used for a comparison. Render each on its own.")

        def changed(one: Run, entry: str | None) -> Run:
            own = (
                self if entry is None else Continuity(self.baseline and self.baseline.entry(entry))
            )
            return replace(one, result=own.of_result(one.result, one.algorithm))

        return run.with_each(changed)
