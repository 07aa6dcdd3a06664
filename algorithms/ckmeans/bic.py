"""Choosing k by the Bayesian information criterion, by the rule of Ckmeans.1d.dp."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from clusterreel.algorithms.ckmeans import kernels
from clusterreel.algorithms.ckmeans.line import Line
from clusterreel.algorithms.numerics.rounding import rounding_step
from clusterreel.threads import in_threads

BLOCK = 65_536
# Below this total weight, ln n would charge next to nothing for a cluster, or even pay for one.
LEAST_TOTAL_WEIGHT = 2.0
# In steps of a rounded column. A narrower Gaussian would be paid for the gaps between the values.
_NARROWEST = 0.6
_FEWEST_LEVELS, _MOST_LEVELS = 5, 500


def observations(line: Line) -> Line:
    """The line as BIC counts it: equal weights say nothing, so each row then counts once."""
    return line if line.weighted else replace(line, weights=line.counts.astype(np.float64))


def can_score(line: Line) -> bool:
    return not line.weighted or float(line.weights.sum()) >= LEAST_TOTAL_WEIGHT


def bic(line: Line, edges: list[int]) -> float:
    """2 ln L - (3k - 1) ln n, with a Gaussian for each cluster of `observations`. Larger wins."""
    if len(line) == 1:
        return math.nan  # one value has no spread, and no neighbour to borrow one from
    total = float(line.weights.sum())
    parts = [_gaussian(line, first, end) for first, end in pairwise(edges)]
    weights, offsets, widths = (np.array(column) for column in zip(*parts, strict=True))
    widths = np.maximum(widths, _NARROWEST * _step(line))
    root = math.sqrt(2 * math.pi)
    peaks = [math.log(w / total) - math.log(root * s) for w, s in zip(weights, widths, strict=True)]
    mixture = line.values[edges[:-1]], offsets, widths, np.array(peaks)

    def block(first: int) -> float:
        part = slice(first, first + BLOCK)
        return kernels.log_likelihood(line.values[part], line.weights[part], *mixture)

    likelihood = math.fsum(in_threads(block, range(0, len(line), BLOCK)))
    return 2 * likelihood - (3 * len(parts) - 1) * math.log(total)


def _step(line: Line) -> float:
    """What the values were rounded to, or 0."""
    if len(line) > _MOST_LEVELS:
        return 0.0
    repeats = np.clip(line.weights, 1, 2 * _MOST_LEVELS // len(line)).astype(np.intp)
    return rounding_step(np.repeat(line.values, repeats)[:, None], _FEWEST_LEVELS)


def _gaussian(line: Line, first: int, end: int) -> tuple[float, float, float]:
    """A cluster's weight, its mean's distance above its first value, and its deviation."""
    weight, offset, spread = line.moments(first, end)
    if spread > 0:
        return weight, offset, math.sqrt(spread / (weight - 1 if weight > 1 else weight))
    gaps = [line.values[i] - line.values[i - 1] for i in (first, end) if 0 < i < len(line)]
    alone = line.counts[first:end].sum() == 1
    return weight, offset, max(float(min(gaps)) / (1 if alone else 6), np.finfo(float).tiny)
