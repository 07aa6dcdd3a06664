"""An algorithm as a run sees it: its options, its steps, and what a lesson may ask of it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, ClassVar

from clusterreel.algorithms.core.prediction import nearest_row
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.step import Steps
from clusterreel.algorithms.selection.gap import Gap
from clusterreel.algorithms.selection.sweep import Sweep
from clusterreel.arrays import Floats
from clusterreel.data.dataset import Dataset
from clusterreel.errors import InputError
from clusterreel.options import Options
from clusterreel.words import Phrase


@dataclass(frozen=True)
class Procedure(Options):
    """`Algorithm` adds the reading of data and the running."""

    name: ClassVar[str] = ""  # in result.json; a subclass gets its own name in lower case
    # A package under `render/lessons/`, a function like its `tell`, or None for the default.
    lesson: ClassVar[Any] = None
    title: ClassVar[str] = ""  # for the default lesson, which otherwise uses the class's name
    pseudocode: ClassVar[Mapping[str, str]] = frozendict()  # for that too: a line for each phase
    source: ClassVar[Path | None] = None  # the file, for a class loaded as file.py:Class
    step_limit: ClassVar[int] = 10_000  # stops a user's generator that never ends
    # Those that it honours. Its points are then unit vectors, or rows of a distance matrix.
    metrics: ClassVar[tuple[str, ...]] = ("euclidean",)
    k_score: ClassVar[str] = "silhouette"  # the field of a result that is highest at the best k
    labelling_rule: ClassVar[Any] = staticmethod(nearest_row)  # a `Rule`, for new rows
    is_topic: ClassVar[bool] = False  # it makes several runs to teach an idea
    orders_clusters: ClassVar[bool] = False  # they lie along a line, and stay listed in its order
    is_resampled: ClassVar[bool] = True  # false if a new run on other rows would prove nothing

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

    @classmethod
    def is_built_in(cls) -> bool:
        return cls.__module__.startswith("clusterreel.")

    @classmethod
    def has_k(cls) -> bool:
        return any(item.name == "k" for item in fields(cls))

    @property
    def measures_distance(self) -> bool:
        """Whether it goes by plain distances, so that a column with a wide range has more say."""
        return True

    def steps(self, points: Floats) -> Steps:
        """Yield each step on an (n, d) array. Return an `Outcome`, or the last labels stand."""
        raise InputError(f"{type(self).__name__} needs a method steps(self, points).")

    def start(self, data: Dataset) -> Steps:
        """Begin a run. Override this to see more than the points, such as weights or units."""
        return self.steps(data.points)

    def own_sweep(self, result: Result) -> Sweep | None:
        """Override this to try other settings in a better way than by running again at each k."""
        return None

    def own_verdict(self, result: Result) -> Phrase | None:
        """Override this to judge the run's k by something other than a sweep."""
        return None

    def null_test(self, result: Result) -> Gap | None:
        """Override this to test whether the data is clustered at all."""
        return None
