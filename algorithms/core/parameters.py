"""Options and checks that several algorithms share."""

from typing import Literal

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.errors import OptionError
from clusterreel.limits import MAX_K
from clusterreel.options import option

ClusterCount = int | Literal["auto"] | None


def k_option(help: str = "number of clusters, or 'auto'") -> ClusterCount:
    return option(None, help, minimum=1, maximum=MAX_K)


def k_range_option() -> tuple[int, int]:
    return option((1, 9), "the k that 'auto' tries", minimum=1, maximum=MAX_K, metavar="LOW,HIGH")


def seed_option() -> int:
    return option(0, "seed of the random choices", minimum=0)


def count_distinct(points: Floats, enough: int) -> int:
    """The number of distinct rows, or `enough` as soon as there are that many."""
    size = 4 * enough
    while True:
        count = len(np.unique(points[:size] + 0.0, axis=0))  # adding zero turns -0.0 into 0.0
        if count >= enough or size >= len(points):
            return min(count, enough)
        size *= 8


def required_k(k: ClusterCount) -> int | Literal["auto"]:
    if k is None:
        raise OptionError("k", "is needed: say how many clusters to find.")
    return k


def candidate_ks(k: ClusterCount, k_range: tuple[int, int], distinct: int) -> range:
    """The k to try on this many distinct points: the one given, or for 'auto' those that fit."""
    if (k := required_k(k)) != "auto":
        if k > distinct:
            points = "point" if distinct == 1 else "points"
            raise OptionError("k", f"is {k}, but the data has only {distinct} distinct {points}.")
        return range(k, k + 1)
    low, high = k_range
    if low > high:
        raise OptionError("k_range", f"must rise, as in {high},{low}.")
    if low > distinct:
        raise OptionError("k_range", f"starts at {low}, above the {distinct} distinct points.")
    return range(low, min(high, distinct) + 1)


def candidate_ks_on(k: ClusterCount, k_range: tuple[int, int], points: Floats) -> range:
    """`candidate_ks`, counting no more distinct points than it needs."""
    most = k if isinstance(k, int) else k_range[1]
    return candidate_ks(k, k_range, count_distinct(points, most))


def check_given_start(count: int, noun: str, k: ClusterCount, restarts: int | None) -> None:
    """A start of `count` given places settles both k and the number of runs."""
    if k not in (None, count):
        raise OptionError("init", f"has {count:,} {noun}, but k is {k}.")
    if restarts not in (None, 1):
        raise OptionError("restarts", f"must be 1 with given {noun}: each run would be alike.")
