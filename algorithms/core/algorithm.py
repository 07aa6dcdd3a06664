"""The contract that every algorithm meets, built in or not."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from clusterreel.algorithms.core.parameters import required_k
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run, drain, record
from clusterreel.algorithms.core.step import Steps
from clusterreel.arrays import Floats
from clusterreel.data import load
from clusterreel.data.dataset import Dataset, Needs
from clusterreel.errors import InputError
from clusterreel.options import Options


@dataclass(frozen=True)
class Flagship:
    """The built-in set and the options that an algorithm uses when it is given no data."""

    data: str = "blobs"
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Algorithm(Options):
    """A frozen dataclass of options with a generator of steps.

    `steps` must be deterministic: a long run is replayed to capture the states that a film shows.
    """

    name: ClassVar[str] = ""  # in result.json; a subclass gets its own name in lower case
    flagship: ClassVar[Flagship] = Flagship()
    # A package under `render/lessons/`, a function like its `tell`, or None for the default.
    lesson: ClassVar[Any] = None
    title: ClassVar[str] = ""  # for the default lesson, which otherwise uses the class's name
    pseudocode: ClassVar[Mapping[str, str]] = {}  # for the default lesson: a line for each phase
    source: ClassVar[Path | None] = None  # the file, for a class loaded as file.py:Class
    step_limit: ClassVar[int] = 10_000  # stops a user's generator that never ends

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__.lower()

    @classmethod
    def summary(cls) -> str:
        """The first line of the docstring."""
        line = (cls.__doc__ or "").strip().partition("\n")[0]
        # A dataclass without a docstring is given its signature as one.
        return "" if line.startswith(f"{cls.__name__}(") else line

    @classmethod
    def spec(cls) -> str:
        """What the command line calls this algorithm."""
        return f"{cls.source.name}:{cls.__name__}" if cls.source else cls.name

    def steps(self, points: Floats) -> Steps:
        """Yield each step on an (n, d) array. Return an `Outcome`, or the last labels stand."""
        raise InputError(f"{type(self).__name__} needs a method steps(self, points).")

    def start(self, data: Dataset) -> Steps:
        """Begin a run. Override this to see more than the points, such as weights or units."""
        return self.steps(data.points)

    def needs(self) -> Needs:
        return Needs()

    def fit(self, data: Any, **options: Any) -> Result:
        """Cluster an array, list, data frame, file or built-in set. Options are `load`'s."""
        dataset = load(data, self.needs(), **options)
        return drain(self.resolved(dataset), dataset)

    def record(self, data: Any, **options: Any) -> Run:
        """Like `fit`, but keep the steps, for a `Lesson`."""
        dataset = load(data, self.needs(), **options)
        return record(self.resolved(dataset), dataset)

    def resolved(self, data: Dataset) -> Self:
        """This algorithm with a missing `k` taken from a built-in set."""
        if getattr(self, "k", 0) is not None:
            return self
        known: dict[str, Any] = {"k": required_k(data.k)}
        return replace(self, **known)
