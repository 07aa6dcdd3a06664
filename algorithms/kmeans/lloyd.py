"""Lloyd's algorithm: the one outer loop that the CPU and the GPU share."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, Protocol

import numpy as np

from clusterreel.algorithms.core.step import Step
from clusterreel.algorithms.kmeans.tally import own_distances
from clusterreel.arrays import Floats, Ints
from clusterreel.errors import InputError


class Backend(Protocol):
    """Holds the points, and the labels and centres of one run at a time."""

    points: Floats
    on_sphere: bool  # the points are unit vectors, and so must the centres be

    @property
    def centers(self) -> Floats: ...

    @property
    def counts(self) -> Floats: ...

    @property
    def inertia(self) -> float: ...

    def labels(self) -> Ints:
        """The labels now. The next call of another method may change them in place."""

    def begin(self, centers: Floats) -> None:
        """Start a run in which no point has a label yet."""

    def assign(self) -> int:
        """Give each point its nearest centre, the first in a tie, and count the switches."""

    def move(self) -> None:
        """Move each centre to the mean of its points."""

    def reseed(self, row: int, centers: Floats, cluster: int) -> None:
        """Take these centres, and hand one point to a cluster that was empty."""

    def first_pass(self) -> dict[str, Any]:
        """How the work of the first assignment was shared out, for the film."""


@dataclass(frozen=True)
class Ending:
    rounds: int
    converged: bool
    reseeds: int


def lloyd(
    backend: Backend, start: Floats, max_iter: int, *, watched: bool, settled: int = 0
) -> Generator[Step, None, Ending]:
    """Assign and move until at most `settled` points switch, or for `max_iter` moves.

    The run ends on an assignment with no empty cluster, so its labels belong to its centres.
    Unless it is `watched`, it yields no assignments or moves, and a GPU keeps its labels to itself.
    """
    backend.begin(start)
    reseeds = 0
    for number in count(1):
        with np.errstate(over="ignore", invalid="ignore"):
            switches = backend.assign()
        require_finite(backend.inertia)
        if watched:
            stats = {"round": number, "inertia": backend.inertia, "switches": switches}
            state = backend.first_pass() if number == 1 else {}
            yield Step("assign", backend.labels(), backend.centers, stats=stats, state=state)
        if not backend.counts.all():
            for step in _reseed(backend, number):
                reseeds += 1
                yield step
        elif switches <= settled or number > max_iter:
            break
        if number <= max_iter:
            before = backend.centers
            backend.move()
            if watched:
                movement = math.sqrt(np.square(backend.centers - before).sum(axis=1).max())
                stats = {"round": number, "inertia": backend.inertia, "movement": movement}
                yield Step("move", centers=backend.centers, stats=stats)
    return Ending(min(number, max_iter), switches == 0 and number <= max_iter + 1, reseeds)


def _reseed(backend: Backend, number: int) -> Iterator[Step]:
    """Give each empty cluster the point that is furthest from its centre and has company."""
    points = backend.points
    costs = own_distances(points, backend.labels(), backend.centers)
    for cluster in np.flatnonzero(backend.counts == 0).tolist():
        costs[(backend.counts < 2)[backend.labels()]] = 0.0
        row = int(costs.argmax())
        require_apart(costs[row])
        centers = backend.centers.copy()
        centers[cluster] = points[row]
        backend.reseed(row, centers, cluster)
        # Otherwise the next empty cluster could take a copy of the same point.
        to_new = own_distances(points, np.full(len(points), cluster, dtype=np.int32), centers)
        np.minimum(costs, to_new, out=costs)
        stats = {"round": number, "inertia": backend.inertia}
        state = {"cluster": cluster, "point": row}
        yield Step("reseed", backend.labels(), centers, stats=stats, state=state)


def require_finite(squares: float) -> None:
    if not math.isfinite(squares):
        raise InputError(
            "The points and centres are so far apart that their squared distances overflow. "
            "Divide the values by a power of ten."
        )


def require_apart(squares: float) -> None:
    if squares == 0:
        raise InputError(
            "The points are so close together that their squared distances round to zero. "
            "Multiply the values by a power of ten, or ask for fewer clusters."
        )


def finish[T](run: Generator[Step, None, T]) -> T:
    """Run a generator of steps to its end, for what it returns."""
    while True:
        try:
            next(run)
        except StopIteration as stop:
            value: T = stop.value
            return value
