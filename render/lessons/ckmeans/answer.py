"""The clusters and breaks of a run, with their numbers written out."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple, Self

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.selection.disclosure import Statistic, may_quote, may_show
from clusterreel.words import Words

FEW_DIGITS, ALL_DIGITS = 4, 17


class Cluster(NamedTuple):
    """Its values are places on the number line: see `Answer.value`."""

    lower: float
    upper: float
    mean: float
    size: int
    spread: float  # NaN if it would give the values away


@dataclass(frozen=True)
class Answer:
    clusters: list[Cluster]
    breaks: list[float]  # the inner ones, in the data's own units
    digits: int
    logged: bool  # a value's place on the number line is log(1 + value)
    quoted: bool  # single values may be written out

    @classmethod
    def of(cls, result: Result) -> Self:
        assert result.centers is not None
        fields = (result.lower, result.upper, result.centers[:, 0], result.sizes, result.withinss)
        clusters = [Cluster(*row) for row in zip(*(f.tolist() for f in fields), strict=True)]
        breaks = result.breaks[1:-1]
        # In dense data, the two sides of a gap are allowed to round to the same number.
        across_gaps = min(digits_to_tell([*result.lower, *result.upper]), FEW_DIGITS)
        within = [digits_to_tell(cluster[:2]) for cluster in clusters]
        digits = max(across_gaps, digits_to_tell(result.lower), *within)
        if logged := bool(result.data.preparation.logged):
            clusters = [Cluster._make([*np.log1p(c[:3]).tolist(), *c[3:]]) for c in clusters]
        clusters = [
            c if may_show(Statistic.SPREAD, c.size, result.data) else c._replace(spread=math.nan)
            for c in clusters
        ]
        return cls(clusters, breaks, digits, logged, may_quote(result.data))

    def place(self, value: float) -> float:
        return math.log1p(value) if self.logged else value

    def value(self, place: float, words: Words) -> str:
        return words.number(math.expm1(place) if self.logged else float(place), self.digits)

    def extent(self, cluster: Cluster, words: Words, short: bool = False) -> str:
        """From its least value to its greatest or, as those are cells, between its breaks."""
        if not self.quoted:
            return self._between_breaks(
                bisect_right(self.breaks, cluster.lower, key=self.place), words
            )
        low, high = (self.value(end, words) for end in (cluster.lower, cluster.upper))
        key = "ckmeans.range_short" if short and cluster.lower >= 0 else "ckmeans.range"
        return low if low == high else words(key, low=low, high=high)

    def _between_breaks(self, index: int, words: Words) -> str:
        near = [in_full(value, words) for value in self.breaks[max(index - 1, 0) : index + 1]]
        if len(near) == 2:
            return words("ckmeans.range", low=near[0], high=near[1])
        if not near:
            return words("ckmeans.all_values")
        return words("ckmeans.above" if index else "ckmeans.below", value=near[0])


def digits_to_tell(values: Iterable[float]) -> int:
    """The significant digits, three at least, at which no two of the values look the same."""
    distinct = set(values)
    enough = (
        d for d in range(3, ALL_DIGITS) if len({f"{v:.{d}g}" for v in distinct}) == len(distinct)
    )
    return next(enough, ALL_DIGITS)


def in_full(value: float, words: Words) -> str:
    """A break must not be rounded, or it could leave its gap."""
    return words.number(value, len(Decimal(repr(float(value))).normalize().as_tuple().digits))


def cost_text(cost: float, words: Words, total: float = 0) -> str:
    """A part of a `total` has no more decimals than that, so that the sum can be checked."""
    smaller = math.floor(math.log10(total)) - math.floor(math.log10(cost)) if cost and total else 0
    # Two ways of adding up differ in the last bits, and must not round a half differently.
    return words.number(float(f"{cost:.13g}"), max(FEW_DIGITS - smaller, 1))
