"""The contract that every algorithm meets, built in or not."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from clusterreel.algorithms.core.baseline import Baseline
from clusterreel.algorithms.core.continuity import Continuity
from clusterreel.algorithms.core.drive import drain
from clusterreel.algorithms.core.parameters import required_k
from clusterreel.algorithms.core.procedure import Procedure
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run, record
from clusterreel.data import load
from clusterreel.data.dataset import Dataset, Needs
from clusterreel.errors import OptionError


@dataclass(frozen=True)
class Flagship:
    """The built-in set and the options that an algorithm uses when it is given no data."""

    data: str = "blobs"
    options: Mapping[str, Any] = frozendict()


@dataclass(frozen=True)
class Algorithm(Procedure):
    """A frozen dataclass of options with a generator of steps.

    `steps` must be deterministic: a long run is replayed to capture the states that a film shows.
    """

    flagship: ClassVar[Flagship] = Flagship()

    def needs(self) -> Needs:
        return Needs()

    def fit(self, data: Any, *, baseline: Any = None, **options: Any) -> Result:
        """Cluster an array, list, data frame, file or built-in set. Options are `load`'s.

        The clusters keep the numbers and names of `baseline`, an earlier folder or result.json.
        """
        continuity = _following(baseline)
        return continuity.of_result(drain(*self._with_data(data, options)), self)

    def record(self, data: Any, *, baseline: Any = None, **options: Any) -> Run:
        """Like `fit`, but keep the steps, for a `Lesson`."""
        return _following(baseline).of_run(record(*self._with_data(data, options)))

    def _with_data(self, source: Any, options: Mapping[str, Any]) -> tuple[Self, Dataset]:
        """The loaded data, and this algorithm with the weights and the k that it brings."""
        data = load(source, self.needs(), **options)
        known: dict[str, Any] = {}
        if data.weights is not None and hasattr(self, "weights"):
            choices = (options.get("weights"), self.weights, data.weights_column)
            known["weights"] = next((given for given in choices if given is not None), None)
        elif data.weights is not None and self.needs().weights is None:
            problem = f"cannot be used: {self.name} counts every row the same. Ckmeans takes them."
            raise OptionError("weights", problem)
        return (replace(self, **known) if known else self).resolved(data), data

    def resolved(self, data: Dataset) -> Self:
        """This algorithm with a missing `k` taken from a built-in set."""
        if getattr(self, "k", 0) is not None:
            return self
        known: dict[str, Any] = {"k": required_k(data.k)}
        return replace(self, **known)


def _following(baseline: Any) -> Continuity:
    return Continuity(None if baseline is None else Baseline.of(baseline))
