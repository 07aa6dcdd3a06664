"""What sets each cluster apart from all other rows, column by column.

Only ranks are used, so neither a column's unit nor a few far values can sway a description.
"""

from typing import Literal, NamedTuple

import numpy as np

from clusterreel.arrays import Floats, Ints

# A member must beat another row in this share of all pairings, or lose as often. For two normal
# clouds, that is a difference of 0.95 standard deviations.
CLEAR = 0.75
_FEW_BETWEEN = 1 / 3  # of the other rows may lie within a cluster that is called mid-range
MOST_TRAITS = 3
_MOST_ROWS, _FEWEST_ROWS = 2000, 60  # sampled from one cluster
_MOST_CELLS = 400_000  # sampled from all


class Trait(NamedTuple):
    column: int
    level: Literal["low", "middle", "high"]


def traits(values: Floats, labels: Ints, sizes: Ints) -> list[tuple[Trait, ...]]:
    """Each cluster's clearest differences, in order. Noise counts among the other rows."""
    if np.count_nonzero(sizes) + (sizes.sum() < len(labels)) < 2:
        return [()] * len(sizes)
    return list(map(_clearest, *standings(values, labels, sizes), strict=True))


def standings(values: Floats, labels: Ints, sizes: Ints) -> tuple[Floats, Floats]:
    """For each cluster and column: its lead over the other rows, and how many lie within it."""
    totals = np.append(sizes, len(labels) - sizes.sum())  # so that label -1 finds the noise
    rows = _some_of_each(labels, totals, values.shape[1])
    groups = labels[rows] % len(totals)
    counts = np.maximum(np.bincount(groups, minlength=len(totals)), 1)
    shares = totals / len(labels)
    weights = (shares / counts)[groups]
    moments = [_rank_moments(column, groups, weights, counts) for column in values[rows].T]
    mean, variance = np.transpose(moments, (1, 2, 0))[:, :-1]
    own = shares[:-1, None]
    # Mann and Whitney's share of pairings won, and the share of the others that a cluster spans.
    lead = ((mean - own / 2) / (1 - own) - 0.5).round(9)
    between = ((np.sqrt(12 * np.maximum(variance, 0)) - own) / (1 - own)).round(9)
    return lead, between


def _some_of_each(labels: Ints, totals: Ints, columns: int) -> Ints:
    quota = min(max(_MOST_CELLS // (len(totals) * columns), _FEWEST_ROWS), _MOST_ROWS)
    chances = (quota / np.maximum(totals, 1)).astype(np.float32)
    draws = np.random.default_rng(0).random(len(labels), np.float32)
    return np.flatnonzero(draws < chances.take(labels))


def _rank_moments(column: Floats, groups: Ints, weights: Floats, counts: Ints) -> list[Floats]:
    """Each group's mean and variance of rank, from 0 to 1. Equal values share a span of ranks."""
    places = np.unique(column, return_inverse=True)[1]
    spans = np.bincount(places, weights)
    middles = np.cumsum(spans) - spans / 2
    mean, square = (
        np.bincount(groups, moment[places], len(counts)) / counts
        for moment in (middles, middles**2 + spans**2 / 12)
    )
    return [mean, square - mean**2]


def _clearest(lead: Floats, between: Floats) -> tuple[Trait, ...]:
    order = np.argsort(-np.abs(lead), kind="stable")[:MOST_TRAITS].tolist()
    if clear := [column for column in order if abs(lead[column]) >= CLEAR - 0.5]:
        return tuple(Trait(column, "high" if lead[column] > 0 else "low") for column in clear)
    order = np.argsort(between, kind="stable")[:MOST_TRAITS].tolist()
    return tuple(Trait(column, "middle") for column in order if between[column] <= _FEW_BETWEEN)
