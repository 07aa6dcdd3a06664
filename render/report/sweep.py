"""Help in choosing k for any algorithm that has one: the same algorithm at other k, on a sample.

The work is bounded by counts and never by the clock, so that the report's bytes repeat.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields, replace
from itertools import count
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from clusterreel.algorithms.core.algorithm import Algorithm
from clusterreel.algorithms.core.result import Result, cluster_means
from clusterreel.algorithms.core.run import Run, drain
from clusterreel.algorithms.core.step import Step
from clusterreel.data.dataset import Dataset
from clusterreel.errors import InputError
from clusterreel.render.parts.chart import Chart
from clusterreel.render.report.sampling import sample
from clusterreel.words import Words

Score = tuple[str, Callable[[Result], float]]

_LARGEST_K = 100
_MOST_ROWS, _FEWEST_ROWS = 1000, 200
_MOST_CELLS = 10_000
_MOST_STEPS = 3000
_RESTARTS = 3
# A lesson may start badly or go slowly on purpose, which would say nothing about k.
_RESET = {"init", "max_iter", "solver", "backend"}


class Advice(NamedTuple):
    sentences: list[str]
    charts: list[Chart]


class _TooLong(InputError):
    """This k takes more steps than a report can spend."""


def sweep(run: Run, words: Words, own_score: Score | None = None) -> Advice | None:
    """Each k is judged by the lesson's own score, or else by its silhouette and its elbow."""
    k, data = run.result.k, run.data
    if "k" not in {item.name for item in fields(run.algorithm)} or not 0 < k <= _LARGEST_K:
        return None
    size = min(max(_MOST_CELLS // len(data.columns), _FEWEST_ROWS, 10 * k), _MOST_ROWS)
    rows = sample(data.n, size)
    weights = None if data.weights is None else data.weights[rows]
    is_whole = len(rows) == data.n
    part = data if is_whole else Dataset(data.points[rows], data.columns, weights=weights)
    results = {result.k: result for result in _fits(run.algorithm, part, k)}
    if is_whole and not run.algorithm.changed().keys() & _RESET:
        results[k] = run.result
    name, measure = own_score or (words("report.k.silhouette"), attrgetter("silhouette"))
    scores = {each: s for each, result in results.items() if (s := measure(result)) is not None}
    if len(scores) < 2:
        return None
    best = max(sorted(scores), key=scores.__getitem__)
    facts = {"name": name, "low": min(scores), "high": max(scores), "best": best, "k": k}
    sentences = [
        words("report.k.agrees" if best == k else "report.k.differs", **facts),
        words("report.k.whole" if is_whole else "report.k.sampled", count=len(rows)),
    ]
    if own_score:
        chart = _chart(name, words("report.k.score_note"), scores, k)
        return Advice(sentences, [replace(chart, from_zero=False)])
    spreads = {each: _sum_of_squares(result) for each, result in results.items()}
    silhouettes = _chart(name, words("report.k.silhouette_note"), scores, k)
    elbow = _chart(words("report.k.elbow"), words("report.k.elbow_note"), spreads, k)
    return Advice(sentences, [silhouettes, elbow])


def _fits(algorithm: Algorithm, data: Dataset, k: int) -> Iterator[Result]:
    """A k that the algorithm refuses, or takes too long over, is left out."""
    quick: dict[str, Any] = {}
    if is_ours := type(algorithm).__module__.startswith("clusterreel."):
        defaults = {item.name: item.default for item in fields(algorithm)}
        quick = {name: defaults[name] for name in _RESET if name in defaults}
        quick |= {"restarts": _RESTARTS} if "restarts" in defaults else {}
    stride = max(round(k / 10), 1)
    for each in range(1, 9) if k <= 5 else range(k - 3 * stride, k + 4 * stride, stride):
        with suppress(InputError if is_ours else Exception):
            yield _bounded_fit(replace(algorithm, **quick | {"k": each}), data)


def _bounded_fit(algorithm: Algorithm, data: Dataset) -> Result:
    numbers = count()

    def visit(step: Step) -> None:
        if next(numbers) >= _MOST_STEPS:
            raise _TooLong

    return drain(algorithm, data, visit)


def _sum_of_squares(result: Result) -> float:
    points, labels = result.data.points, result.clusters
    gaps = points[labels >= 0] - cluster_means(points, labels)[labels[labels >= 0]]
    return math.fsum((gaps * gaps).sum(axis=1))


def _chart(title: str, note: str, values: dict[int, float], k: int) -> Chart:
    ks = sorted(values)
    x, y = np.array(ks, float), np.array([values[each] for each in ks])
    return Chart(title, x, y, "k", marked=ks.index(k) if k in ks else None, note=note)
