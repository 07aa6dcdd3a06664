"""The cases and tables that the film works with the run's own numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.lessons.spectral.analysis import Analysis, Thresholds
from clusterreel.render.lessons.spectral.trace import Trace
from clusterreel.render.story.cases import row_title
from clusterreel.render.story.kit import MOST_MEASURES, Case, Entry, Measure, Style, Worksheet
from clusterreel.render.story.reach import Circle
from clusterreel.words import Words

_STEP_COLUMNS, _COORDINATES = 5, 4


class Joining(Case):
    """One point finds its neighbours."""


class Pulling(Case):
    """Its value moves toward theirs."""


def signed(value: float, words: Words) -> str:
    return "+" * (round(value, 2) > 0) + words.fixed(value, 2)


def joining(analysis: Analysis, style: Style) -> Joining:
    focus, words, count = analysis.focus, style.words, len(analysis.focus.neighbors)
    listed = np.unique(np.linspace(0, count - 1, MOST_MEASURES - 1).round().astype(int)).tolist()
    measures = [
        Measure(words.number(i + 1), words.number(focus.weights[i], 2), float(focus.weights[i]))
        for i in listed
    ]
    for end in (0, -1):
        measures[end] = measures[end]._replace(is_lit=True)
    return Joining(
        row_title(focus.row, style),
        [focus.row],
        measures,
        words("spectral.case.nearest_first" + "_some" * (len(listed) < count), count=count),
        words("spectral.case.weight"),
        framed=_frame(analysis, focus.neighbors),
    )


def pulling(analysis: Analysis, trace: Trace, style: Style) -> Pulling:
    words, pull, row = style.words, trace.pull, analysis.focus.row
    labels = [words(f"spectral.case.{key}") for key in ("own", "average")]
    labels.append(words("spectral.case.pulled", share=words.percent(pull.share[row])))
    values = float(pull.before[row]), float(pull.average[row]), pull.after(row)
    measures = [
        Measure(label, signed(value, words), is_lit=is_own)
        for label, value, is_own in zip(labels, values, (True, False, True), strict=True)
    ]
    framed = analysis.view.xy[analysis.focus.linked]
    return Pulling(row_title(row, style), [row], measures, framed=framed)


def _frame(analysis: Analysis, others: Ints) -> Floats:
    focus = analysis.focus
    if 2 * len(others) > len(analysis.clusters):  # the whole circle would dwarf the data
        return analysis.view.xy[others]
    circle = Circle(np.append(focus.row, others), focus.distances, [focus.distances[-1] / 1.1])
    return circle.frame(analysis.view)


@dataclass(frozen=True)
class Sheets:
    """The whole run as tables, with a line for each row of the data."""

    analysis: Analysis
    trace: Trace
    style: Style

    def pull(self, is_step: bool) -> Worksheet:
        """If the pull is the run's first step, its rescaled result is the last column."""
        pull, rows = self.trace.pull, self._rows
        columns = [pull.before.tolist(), pull.average.tolist(), [pull.after(row) for row in rows]]
        columns += [self._values(1)] * is_step
        keys = ("value", "average", "pulled", "rescaled")[: len(columns)]
        cells = [self._signed(column) for column in columns]
        return self._sheet("pull", [self._word(key) for key in keys], cells, rows, given=2)

    def steps(self) -> list[tuple[int, Worksheet]]:
        """Some of the shown steps after the start, each with a sheet that adds its column."""
        last, words = len(self.trace.vectors) - 1, self.style.words
        shown = sorted(
            {0, 1, *np.linspace(1, last, _STEP_COLUMNS - 1).round().astype(int).tolist()}
        )
        headers = [self._word("start"), self._word("end")]
        if not self.trace.is_imagined:
            headers[1:] = [
                words("spectral.table.step", step=self.trace.steps[at]) for at in shown[1:]
            ]
        cells, blank = (
            [self._signed(self._values(at)) for at in shown],
            [Entry("")] * len(self._rows),
        )
        title, sheets = "settled" if self.trace.is_imagined else "steps", []
        for place, at in enumerate(shown[1:], 1):
            so_far = cells[: place + 1] + [blank] * (len(shown) - place - 1)
            sheets.append((at, self._sheet(title, headers, so_far, self._rows, place + 1)))
        return sheets

    def thresholds(self, thresholds: Thresholds) -> Worksheet:
        """The rows by value, and the cost of a cut under each. Equal rows are never parted."""
        rows, words = np.argsort(thresholds.places, kind="stable").tolist(), self.style.words
        ranks = (thresholds.places * thresholds.count).astype(int)
        costs = [Entry("")] * len(rows)
        for row, following in pairwise(rows):
            if (rank := ranks[row]) < ranks[following]:
                text = words.number(thresholds.scores[rank], 2)
                costs[row] = Entry(text, marked=rank == thresholds.best)
        cells = [self._signed(self._values(-1)), costs]
        return self._sheet("cuts", [self._word("value"), self._word("cost")], cells, rows, given=2)

    def clusters(self) -> Worksheet:
        """Each row's final values, and the cluster that they put it in."""
        style, places = self.style, self.analysis.coordinates
        columns = [self._values(-1)] if places is None else list(places.T[:_COORDINATES])
        headers = [style.words("spectral.table.nth", number=i + 1) for i in range(len(columns))]
        headers = [self._word("value")] if places is None else headers
        names = [Entry(style.name(cluster), cluster) for cluster in self.analysis.clusters.tolist()]
        key = self._values(-1) if places is None else self.analysis.clusters
        rows = np.argsort(key, kind="stable").tolist()
        cells = [*map(self._signed, columns), names]
        title = "clusters" if places is None or places.shape[1] <= _COORDINATES else "clusters_some"
        return self._sheet(title, [*headers, self._word("cluster")], cells, rows, len(cells))

    @property
    def _rows(self) -> range:
        return range(len(self.analysis.clusters))

    def _values(self, at: int) -> list[float]:
        return [self.trace.value(at, row) for row in self._rows]

    def _signed(self, values: Floats | Sequence[float]) -> list[Entry]:
        return [Entry(signed(float(value), self.style.words)) for value in values]

    def _word(self, key: str) -> str:
        return self.style.words(f"spectral.table.{key}")

    def _sheet(
        self,
        title: str,
        headers: list[str],
        columns: list[list[Entry]],
        rows: Sequence[int],
        given: int,
    ) -> Worksheet:
        lines = [[Entry(self.style.row_name(r)), *(column[r] for column in columns)] for r in rows]
        top = [Entry(header) for header in ["", *headers]]
        return Worksheet(self._word(f"title.{title}"), top, lines, list(rows), given)
