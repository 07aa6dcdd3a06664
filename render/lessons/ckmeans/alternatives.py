"""The usual other ways to cut a column into k classes, scored by the same cost."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from clusterreel.algorithms.ckmeans.line import Line, column_of
from clusterreel.algorithms.ckmeans.solver import cost_unit
from clusterreel.arrays import Ints
from clusterreel.render.story.kit import Run

LLOYD_STARTS = 21  # odd, so that one run is the median
MOST_ROUNDS = 100_000  # a guard against rounding making a run cycle
SAME_COST = 1e-9


class Method(NamedTuple):
    key: str
    classes: list[tuple[int, float, float]]  # number, lowest and highest value of each in use
    cost: float


@dataclass(frozen=True)
class Alternatives:
    entries: list[Method]  # Ckmeans, equal intervals, quantiles, and the median run of Lloyd's
    lloyd_hits: int  # the starts that reached the optimum

    @classmethod
    def of(cls, run: Run, line: Line) -> Self:
        k, values, unit = run.result.k, line.values, cost_unit(run.data)

        def scored(key: str, cuts: Ints) -> Method:
            ends = enumerate(pairwise([0, *cuts.tolist(), len(line)]))
            used = [(number, first, end) for number, (first, end) in ends if first < end]
            cost = math.fsum(line.moments(first, end)[2] * unit for _, first, end in used)
            classes = [(i, float(values[a]), float(values[b - 1])) for i, a, b in used]
            return Method(key, classes, cost)

        shares = np.arange(1, k) / k
        intervals = np.searchsorted(values, values[0] + (values[-1] - values[0]) * shares)
        middles = np.cumsum(line.weights) - line.weights / 2
        quantiles = np.searchsorted(middles, line.weights.sum() * shares)
        runs = sorted((scored("lloyd", cuts) for cuts in _lloyd(line, k)), key=lambda r: r.cost)
        best = scored(
            "ckmeans",
            np.searchsorted(values, np.sort(column_of(run.data))[np.cumsum(run.result.sizes[:-1])]),
        )
        entries = [best, scored("intervals", intervals), scored("quantiles", quantiles)]
        hits = sum(one.cost <= best.cost * (1 + SAME_COST) for one in runs)
        return cls([*entries, runs[len(runs) // 2]], hits)

    def ties(self, method: Method) -> bool:
        return method.cost <= self.entries[0].cost * (1 + SAME_COST)


def _lloyd(line: Line, k: int) -> Ints:
    """The final cuts of each random start. `KMeans` has no weights, and visits every row."""
    rng, values = np.random.default_rng(0), line.values - line.values[len(line) // 2]
    mass, moment = (np.append(0, np.cumsum(part)) for part in (line.weights, line.weights * values))
    # Rows are drawn, so a repeated value is a likelier start.
    chance = None if line.counts.max() == 1 else line.counts / line.counts.sum()
    picks = [rng.choice(len(line), k, replace=False, p=chance) for _ in range(LLOYD_STARTS)]
    means = values[np.sort(picks)]
    edges = np.zeros((LLOYD_STARTS, k + 1), np.intp)
    edges[:, -1], moving = len(line), np.arange(LLOYD_STARTS)
    for _ in range(MOST_ROUNDS):
        cuts = np.searchsorted(values, (means[moving, 1:] + means[moving, :-1]) / 2)
        changed = (cuts != edges[moving, 1:-1]).any(axis=1)
        edges[moving, 1:-1], moving = cuts, moving[changed]
        if not len(moving):
            break
        weights, sums = np.diff(mass[edges[moving]]), np.diff(moment[edges[moving]])
        means[moving] = np.sort(np.divide(sums, weights, out=means[moving], where=weights > 0))
    return edges[:, 1:-1]
