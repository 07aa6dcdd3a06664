"""One cut of the sorted values, with its cost worked out. Nothing here draws."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from clusterreel.algorithms.ckmeans.line import Line
from clusterreel.algorithms.ckmeans.solver import cost_unit
from clusterreel.algorithms.selection.disclosure import may_quote
from clusterreel.arrays import Floats
from clusterreel.render.story.kit import Run

_MOST_RUNGS, _MOST_TERMS, _MOST_STOPS = 40, 4, 12
_FAR_ALONG = 0.7  # of the range: where many values are first cut


class Side(NamedTuple):
    mean: float
    cost: float


class Cut(NamedTuple):
    place: float  # on the number line
    left: Side | None  # with k = 1 there is only a right
    right: Side

    @property
    def cost(self) -> float:
        return self.right.cost + (self.left.cost if self.left else 0)


class Term(NamedTuple):
    """What one value adds to the cost of the right side."""

    value: float
    distance: float
    weight: float

    @property
    def cost(self) -> float:
        return self.weight * self.distance**2


@dataclass(frozen=True, eq=False)
class Cutting:
    stops: list[Cut]  # the one that is worked, then some on the way to a cheaper one
    rungs: Floats  # the distinct values, or evenly spaced ones
    count: int  # of all the distinct values
    terms: list[Term]
    others: int  # distinct values on the right that have no term

    @classmethod
    def of(cls, run: Run, line: Line, edges: set[int]) -> Self | None:
        """`edges` are the answer's cuts."""
        count, unit = len(line), cost_unit(run.data)
        if count < 3:
            return None
        # Distances from a mean that is published would give the values away.
        barred = set() if may_quote(run.data) else edges
        first = _first_cut(line, barred) if run.result.k > 1 else 0
        last = _cheapest_cut(line) if first else 0
        cuts = dict.fromkeys(np.linspace(first, last, _MOST_STOPS).round().astype(int).tolist())

        def side(start: int, end: int) -> Side:
            _, offset, spread = line.moments(start, end)
            return Side(float(line.values[start]) + offset, spread * unit)

        def place(cut: int) -> float:
            return float(line.values[cut - 1 : cut + 1].mean()) if cut else -math.inf

        stops = [Cut(place(c), side(0, c) if c else None, side(c, count)) for c in cuts]
        listed = _spaced(first, count, _MOST_TERMS) if first not in barred else []
        offsets = line.values[listed] - line.values[first] - line.moments(first, count)[1]
        fields = line.values[listed], np.abs(offsets) * math.sqrt(unit), line.weights[listed]
        terms = [Term(*row) for row in zip(*(field.tolist() for field in fields), strict=True)]
        rungs = line.values[sorted({*_spaced(0, count, _MOST_RUNGS), *listed})]
        return cls(stops, rungs, count, terms, count - first - len(terms))


def _spaced(start: int, end: int, most: int) -> list[int]:
    return sorted(set(np.linspace(start, end - 1, most).round().astype(int).tolist()))


def _first_cut(line: Line, barred: set[int]) -> int:
    """Few enough values on its right to list, if that leaves a cut that can be seen."""
    values, count = line.values, len(line)
    wanted = count - min(_MOST_TERMS, (count + 1) // 2)
    if count > _MOST_RUNGS:
        far = values[0] + _FAR_ALONG * (values[-1] - values[0])
        wanted = min(max(int(np.searchsorted(values, far)), 1), wanted)
    near = (wanted + step for step in (0, 1, -1, 2, -2, -3))
    return next((cut for cut in near if 0 < cut < count - 1 and cut not in barred), wanted)


def _cheapest_cut(line: Line) -> int:
    """Good enough to head for: the film gives its exact cost, and does not call it the best."""
    moments = line.weights * (line.values - np.average(line.values, weights=line.weights))
    below, above = np.cumsum(line.weights)[:-1], np.cumsum(line.weights[::-1])[-2::-1]
    return int((np.abs(np.cumsum(moments)[:-1]) / np.sqrt(below * above)).argmax()) + 1
