"""Help in choosing k for any algorithm that has one: the same algorithm at other k, on a sample.

The work is bounded by counts and never by the clock, so that the outcome repeats.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields, replace
from itertools import count
from operator import attrgetter, itemgetter
from typing import Any

from clusterreel.algorithms.core.drive import drain
from clusterreel.algorithms.core.procedure import Procedure
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.step import Step
from clusterreel.algorithms.numerics.labels import cluster_means
from clusterreel.algorithms.selection.sampling import sample
from clusterreel.algorithms.selection.sweep import Sweep, ks_around, sum_of_squares
from clusterreel.data.dataset import Dataset
from clusterreel.errors import InputError

_LARGEST_K = 100
_MOST_ROWS, _FEWEST_ROWS = 1000, 200
_MOST_CELLS = 10_000
_MOST_STEPS = 3000
_RESTARTS = 3
# A lesson may start badly or go slowly on purpose, which would say nothing about k.
_RESET = {"init", "max_iter", "solver", "backend"}


def k_sweep(algorithm: Procedure, result: Result) -> Sweep | None:
    """Each k is judged by the algorithm's `k_score` and silhouette, or that and the "elbow"."""
    k, data = result.k, result.data
    if len(curve := result.details.get("k_curve", ())) > 1 and algorithm.is_built_in():
        # The run chose on all rows, which a sample could only contradict by chance.
        columns = {"silhouette": "silhouette", algorithm.k_score: "score", "elbow": "inertia"}
        known = {name: itemgetter(key) for name, key in columns.items() if key in curve[0]}
        return Sweep.of({entry["k"]: entry for entry in curve}, known)
    if not algorithm.has_k() or not 0 < k <= _LARGEST_K:
        return None
    size = min(max(_MOST_CELLS // data.points.shape[1], _FEWEST_ROWS, 10 * k), _MOST_ROWS)
    if data.n > size:
        data = data.subset(sample(data.n, size))
    fits: dict[float, Result] = {fit.k: fit for fit in _fits(algorithm, data, k)}
    if data is result.data and not algorithm.changed().keys() & _RESET:
        fits[k] = result
    score = algorithm.k_score
    measures: dict[str, Callable[[Result], float | None]] = {
        score: lambda fit: getattr(fit, score, None)  # Ckmeans has a BIC only if it can choose
    }
    measures.setdefault("silhouette", attrgetter("silhouette"))
    if score == "silhouette" and not data.is_matrix:
        measures["elbow"] = _elbow
    sweep = Sweep.of(fits, measures, None if data is result.data else size)
    return sweep if len(sweep.scores[score]) > 1 else None


def _fits(algorithm: Procedure, data: Dataset, k: int) -> Iterator[Result]:
    """A k that the algorithm refuses, or takes too long over, is left out."""
    for each in ks_around(k):
        with suppress(refusal(algorithm)):
            yield bounded_fit(quick(algorithm, each), data)


def quick(algorithm: Procedure, k: int) -> Procedure:
    """The algorithm at this k, with a few ordinary starts."""
    changes: dict[str, Any] = {}
    if algorithm.is_built_in():
        defaults = {item.name: item.default for item in fields(algorithm)}
        changes = {name: defaults[name] for name in _RESET if name in defaults}
        changes |= {"restarts": _RESTARTS} if "restarts" in defaults else {}
    return replace(algorithm, **changes | {"k": k})


def refusal(algorithm: Procedure) -> type[Exception]:
    """What it may raise on other data or at another k."""
    return InputError if algorithm.is_built_in() else Exception


def bounded_fit(algorithm: Procedure, data: Dataset) -> Result:
    numbers = count()

    def visit(step: Step) -> None:
        if next(numbers) >= _MOST_STEPS + data.n:
            raise InputError("This k takes more steps than a sweep can spend.")

    return drain(algorithm, data, visit)


def _elbow(fit: Result) -> float:
    points = fit.data.points
    return sum_of_squares(points, fit.clusters, cluster_means(points, fit.clusters))
