"""Ruling out most of a very wide table before it is filled, without risking the optimum.

The values are gathered into a few thousand bins. The best clustering of whole bins is a real
clustering, so its cost is a ceiling on the optimum. Letting every break drop the bin that it falls
in gives a floor on the cost of any first or last stretch of the values. A cell can lie on the
backtrack only if the floors on its two sides add up to no more than the ceiling.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from clusterreel.algorithms.ckmeans import table
from clusterreel.algorithms.ckmeans.line import Line
from clusterreel.arrays import Bools, Floats, Ints

MANY_VALUES = 20_000  # up to here, the whole table is filled
FEWEST_BINS = 2048
BINS_PER_CLUSTER = 8
ROUNDING = 1e-6  # far more than the relative error of any cost


def worth_binning(size: int, clusters: int) -> bool:
    return size > max(MANY_VALUES, 4 * BINS_PER_CLUSTER * clusters)


@dataclass(frozen=True, eq=False)
class Bins:
    edges: Ints  # bin b holds the values edges[b]:edges[b + 1]
    line: Line  # one value for each bin, at its mean

    @classmethod
    def of(cls, line: Line, clusters: int) -> Self:
        """Bins that are narrow both in count and in width, so that long tails get their share."""
        count = max(FEWEST_BINS, BINS_PER_CLUSTER * clusters) + 1
        by_width = np.searchsorted(line.values, np.linspace(line.values[0], line.values[-1], count))
        edges = np.union1d(np.arange(count) * len(line) // (count - 1), by_width)
        firsts, lower = edges[:-1], line.values[edges[:-1]]
        weights = np.add.reduceat(line.weights, firsts)
        distances = line.values - np.repeat(lower, np.diff(edges))
        distances *= line.weights
        means = lower + np.add.reduceat(distances, firsts) / weights
        means = np.minimum(means, line.values[edges[1:] - 1])
        return cls(edges, Line(means, weights, np.add.reduceat(line.counts, firsts), weighted=True))


def windows(
    line: Line, bins: Bins, guesses: Mapping[int, list[int]]
) -> tuple[list[tuple[int, int]], int, int]:
    """The first and last cell needed in each row from the second, and the cells and tries spent.

    `guesses` holds, for each k that is wanted, the edges of the best clustering of the bins.
    """
    count, values, weights = max(guesses), bins.line.values, bins.line.weights
    divisible = np.diff(bins.edges) > 1
    before, tried_before = _floors(values, weights, divisible, count - 1)
    after, tried_after = _floors(-values[::-1], weights[::-1].copy(), divisible[::-1], count - 1)
    # A bin's mean is rounded, and the root of a cost moves no further than the points do.
    blur = math.sqrt((weights * np.spacing(values) ** 2)[divisible].sum())

    firsts, lasts = [len(line)] * (count + 1), [0] * (count + 1)
    for k, edges in guesses.items():
        cost = sum(line.moments(*ends)[2] for ends in pairwise(bins.edges[edges]))
        ceiling = (math.sqrt(cost) + blur) ** 2 * (1 + ROUNDING)
        lasts[k] = len(line)
        for row in range(2, k):
            possible = np.flatnonzero(before[row - 1][:-1] + after[k - row - 1][-2::-1] <= ceiling)
            firsts[row] = min(firsts[row], int(bins.edges[possible[0]]))
            lasts[row] = max(lasts[row], int(bins.edges[possible[-1] + 1]))
    cells = 2 * len(before) * len(values)
    return list(zip(firsts[2:], lasts[2:], strict=True)), cells, tried_before + tried_after


def _floors(
    values: Floats, weights: Floats, divisible: Bools, count: int
) -> tuple[list[Floats], int]:
    """For 1 to `count` clusters, a floor on the cost of the values in the first i bins."""
    size = len(values)
    floors, evaluations = [table.first_row(values, weights).costs], size
    for clusters in range(2, count + 1):
        above = floors[-1].copy()
        above[1:] = np.where(divisible, np.minimum(above[:-1], above[1:]), above[1:])
        row = table.next_row(values, weights, above, clusters, table.Span(1, size, 0, size - 1))
        floors.append(np.minimum(row.costs, above))  # the last cluster may hold no whole bin
        evaluations += row.evaluations
    return floors, evaluations
