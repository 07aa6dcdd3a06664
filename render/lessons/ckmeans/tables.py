"""What the run did to its tables, in the form that the film shows. Nothing here draws.

A column is a distinct value, or a bin if the run used bins. Column i, from 1, stands for the first
i of them, and a cut c starts the last cluster at column c + 1.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from clusterreel.algorithms.ckmeans.line import Line
from clusterreel.algorithms.ckmeans.solver import cost_unit
from clusterreel.algorithms.ckmeans.table import retrace
from clusterreel.algorithms.core.step import Step
from clusterreel.arrays import Floats, Ints
from clusterreel.errors import InputError
from clusterreel.render.story.kit import Run

MOST_CELLS = 20_000_000
MOST_STRIPES = 480  # in a wider table, each stripe shows the first of its cells to be filled
MOST_CANDIDATES = 120
FIRST_CELLS = 5  # of the second row, filled slowly


class Visit(NamedTuple):
    """A cell as it was filled."""

    row: int
    column: int
    cut: int
    low: int  # the cuts tried
    high: int
    cost: float
    before: float  # the part of the cost that came from the row above
    tries: int  # by the whole run, up to and with this cell

    @property
    def possible(self) -> int:
        """The starts that a search with no pruning would try."""
        return self.column - self.row + 1

    @property
    def skipped(self) -> int:
        return self.possible - (self.high - self.low + 1)


class Trial(NamedTuple):
    """A visit with the cuts that it tried, or an even sample of them that includes the best."""

    visit: int  # its place among the visits
    cuts: Ints
    before: Floats
    spreads: Floats
    bounds: tuple[int, ...]  # the columns whose starts narrowed the search

    @property
    def totals(self) -> Floats:
        return self.before + self.spreads


class Hop(NamedTuple):
    """The backtrack reads one cell, which gives one cluster."""

    row: int
    column: int
    cut: int
    start: int  # positions among the distinct values, from 1
    end: int


@dataclass(frozen=True, eq=False)
class Tables:
    binned: bool
    positions: Ints  # (columns + 1,) the distinct values in the first i columns
    lows: Floats  # (columns,) the smallest value in each
    highs: Floats
    masses: Floats  # (2, columns + 1) running weight, and weight times distance above lows[0]
    stripes: Ints  # the last column of each
    visits: list[Visit]  # of the stripes and of the trials, in the true order
    row_ends: list[int]  # the visits made when each row is done
    trials: list[Trial]  # the first search, then one that was pruned if any, then the last
    hops: list[Hop]
    windows: list[tuple[int, int, int]]  # row, first and last column refined after binning

    @property
    def rows(self) -> int:
        return len(self.row_ends)

    @property
    def columns(self) -> int:
        return len(self.lows)

    def mean(self, cut: float, column: float) -> float:
        """Of the columns after `cut`, up to `column`. It is only good enough to draw."""
        edges = np.arange(self.columns + 1)
        weight, moment = (np.diff(np.interp([cut, column], edges, sums))[0] for sums in self.masses)
        return float(self.lows[0] + moment / weight) if weight > 0 else math.nan

    @classmethod
    def of(cls, run: Run, line: Line, most_trials: int) -> Self:
        rows = run.find("row")
        if sum(run.steps[i].stats["cells"] for i in rows) > MOST_CELLS:
            raise InputError(
                f"A film can show a table of up to {MOST_CELLS:,} cells. Ask for fewer clusters."
            )
        steps = list(dict(sorted(run.states(range(len(run.steps))).items())).values())
        bins = steps[0].state["bins"]
        positions = bins.edges if bins else np.arange(len(line) + 1)
        size = len(positions) - 1
        count = min(size, MOST_STRIPES)
        stripes = np.arange(1, count + 1) * size // count
        filled = [steps[i] for i in rows]
        visits, row_ends, examples = _visits(filled, stripes)
        shown, unit = bins.line if bins else line, cost_unit(run.data)

        masses = [shown.weights, shown.weights * (shown.values - line.values[0])]

        def column(position: int) -> int:
            return int(np.searchsorted(positions, position))

        ends = reversed(list(enumerate(pairwise(steps[-1].state["edges"]), 1)))
        spans = [steps[i].state["span"] for i in run.find("refine")]
        return cls(
            binned=bins is not None,
            positions=positions,
            lows=line.values[positions[:-1]],
            highs=line.values[positions[1:] - 1],
            masses=np.pad(np.cumsum(masses, axis=1), ((0, 0), (1, 0))),
            stripes=stripes,
            visits=visits,
            row_ends=row_ends,
            trials=[_trial(i, visits[i], filled, shown, unit) for i in examples[:most_trials]],
            hops=[Hop(row, column(end), column(cut), cut + 1, end) for row, (cut, end) in ends],
            windows=[(q, column(s.first), column(s.last)) for q, s in enumerate(spans[1:], 2)],
        )


def _searches(step: Step) -> tuple[Ints, Ints, Ints]:
    span = step.state["span"]
    if step.stats["clusters"] > 1:
        return retrace(span, step.state["cuts"])
    cells = np.arange(span.first, span.last + 1)  # the first row is one running sum
    return cells, np.zeros_like(cells), np.zeros_like(cells)


def _visits(rows: list[Step], stripes: Ints) -> tuple[list[Visit], list[int], list[int]]:
    """The visits to show, where each row ends among them, and which of them to explain."""
    visits: list[Visit] = []
    row_ends, examples, tries = [], [], 0
    for row, step in enumerate(rows, 1):
        cells, low, high = _searches(step)
        wanted = _examples(row, len(rows), cells, low, high)
        firsts = np.unique(np.searchsorted(stripes, cells), return_index=True)[1]
        kept = np.union1d(firsts, list(wanted)).astype(int)
        examples += [len(visits) + int(np.searchsorted(kept, i)) for i in sorted(wanted)]
        cuts, costs = step.state["cuts"][cells], step.state["costs"][cells]
        before = rows[row - 2].state["costs"][cuts] if row > 1 else 0 * costs
        so_far = tries + np.cumsum(high - low + 1)
        fields = (field[kept].tolist() for field in (cells, cuts, low, high, costs, before, so_far))
        visits += [Visit(row, *values) for values in zip(*fields, strict=True)]
        row_ends.append(len(visits))
        tries = int(so_far[-1])
    return visits, row_ends, examples


def _examples(row: int, rows: int, cells: Ints, low: Ints, high: Ints) -> set[int]:
    """The first search of all, one in its row that shows pruning, and the last."""
    if row != 2:
        return {0} if row == rows > 2 else set()
    tried = high - low + 1
    # A clear example has plenty to try and to skip, and comes after the order has been seen.
    clarity = np.minimum(tried, cells - row + 1 - tried)
    if clarity[FIRST_CELLS:].any():
        clarity[:FIRST_CELLS] = 0
    return {0, int((clarity >= 0.7 * clarity.max()).argmax())}


def _trial(index: int, visit: Visit, rows: list[Step], line: Line, unit: float) -> Trial:
    count = min(visit.high - visit.low + 1, MOST_CANDIDATES)
    cuts = np.union1d(np.linspace(visit.low, visit.high, count).round().astype(int), [visit.cut])
    spreads = np.array([line.moments(cut, visit.column)[2] * unit for cut in cuts])
    before = rows[visit.row - 2].state["costs"][cuts]
    return Trial(index, cuts, before, spreads, tuple(_bounds(visit, rows[visit.row - 1])))


def _bounds(visit: Visit, step: Step) -> Iterator[int]:
    """The nearest cell on each side that was filled earlier, if its start ruled anything out."""
    cells = _searches(step)[0]
    earlier = cells[: np.flatnonzero(cells == visit.column)[0]]
    if visit.low > visit.row - 1:
        yield int(earlier[earlier < visit.column].max())
    if visit.high < visit.column - 1:
        yield int(earlier[earlier > visit.column].min())
