"""What an algorithm yields as it works, and what it returns at the end."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from typing import Any

from clusterreel.arrays import Floats, Ints
from clusterreel.words import Wording


@dataclass(frozen=True, eq=False, slots=True)
class Step:
    """One moment of a run. Coordinates are in the space of the points that were passed in.

    `Algorithm.record` copies the arrays, those in `state` too, so they may be changed in place
    after the yield.
    """

    phase: str
    labels: Ints | None = None  # (n,) cluster of each point, -1 for none
    centers: Floats | None = None  # (k, d), row j for label j
    positions: Floats | None = None  # (n, d), for an algorithm that moves its points
    stats: Mapping[str, float] = field(default_factory=dict)  # a row of steps.csv
    state: Mapping[str, Any] = field(default_factory=dict)  # whatever else its lesson draws
    caption: str | None = None  # shown by the default lesson


@dataclass(frozen=True, eq=False)
class Outcome:
    """The end of a run, with the same cluster ids as its steps."""

    labels: Ints
    centers: Floats | None = None
    objective: float | None = None
    iterations: int = 0
    converged: bool = True
    backend: str = "cpu"
    notes: tuple[Wording, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)  # more keys of result.json
    per_cluster: Mapping[str, Any] = field(default_factory=dict)  # more keys, indexed by cluster id
    labellings: tuple[tuple[str, Ints], ...] = ()  # more columns of labels.csv: name, (n,) labels
    names: tuple[str, ...] = ()  # by cluster id. Named clusters keep their order


Steps = Generator[Step, None, Outcome | None]
