"""The measures of each k, one above another or side by side, with a ring on the run's own."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.selection.gap import Gap
from clusterreel.render.charts.diagram import Diagram, Drawn, Unfit, noted
from clusterreel.render.draw.marks import Mark, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALL, Style
from clusterreel.render.parts.chart import BARE_BELOW, BELOW, Chart
from clusterreel.render.parts.text import fitted
from clusterreel.words import Words

_MEASURES = ("elbow", "cost", "silhouette", "bic")
_TITLE, _BETWEEN = 26, 28
_NARROWEST = 330  # of charts that stand side by side
_SHORTEST = 150  # of those that need not


def sweep_chart(
    scores: Mapping[float, float], own: float, title: str, x_label: str, note: str
) -> Chart:
    """One measure of a sweep, with a ring on the run's own value."""
    x, y = np.array(list(scores.items()), float).T
    marked = list(scores).index(own) if own in scores else None
    return Chart(title, x, y, x_label, marked=marked, note=note)


def gap_chart(gap: Gap, k: int, words: Words, most: float = math.inf) -> Chart:
    values = {float(at): v for at, v in zip(gap.ks, gap.values.tolist(), strict=True) if at <= most}
    chart = sweep_chart(values, k, words("figure.k.gap"), "k", "")
    return replace(chart, errors=gap.errors[: len(values)], from_zero=False, level=0.0)


@dataclass(frozen=True, eq=False)
class ChooseK(Diagram):
    charts: dict[str, Chart]  # by measure, over one range of k
    sample: int | None = None

    @classmethod
    def of(cls, run: Run, style: Style) -> Self:
        sweep, k, words = run.sweep, run.result.k, style.words
        if sweep is None or not (measures := [m for m in _MEASURES if sweep.scores.get(m)]):
            raise Unfit("this run has no other k to set beside its own")
        charts = {
            name: sweep_chart(sweep.scores[name], k, words(f"figure.k.{name}"), "k", "")
            for name in measures
        }
        ks = np.concatenate([chart.x for chart in charts.values()])
        if run.gap and sum(each <= ks.max() for each in run.gap.ks) > 1:
            charts["gap"] = gap_chart(run.gap, k, words, float(ks.max()))
            ks = np.append(ks, charts["gap"].x)
        span = float(ks.min()) - 0.3, float(ks.max()) + 0.3
        for name, chart in charts.items():
            charts[name] = replace(chart, x_range=span, from_zero=name in ("elbow", "cost"))
        return cls(charts, sweep.sample)

    def draw(self, rect: Rect, style: Style, upto: Mapping[str, float] = frozendict()) -> Drawn:
        """`upto` stops a measure's series at a fractional index, as in `Chart.marks`."""
        sampled = style.words("figure.sample", count=self.sample) if self.sample else ""
        rect, marks = noted([sampled], rect, style)
        if style.page:  # a palette colour would be taken for a cluster's
            style = replace(style, theme=replace(style.theme, accent=style.theme.muted))
        areas = []
        for name, (chart, cell) in zip(self.charts, self._cells(rect, style), strict=True):
            areas.append(area := chart.area(cell.trim(top=_TITLE), style))
            title = Text(chart.title, area.x, cell.y + 13, SMALL, style.theme.ink)
            series: list[Mark] = chart.marks(cell.trim(top=_TITLE), style, upto.get(name))
            marks += [fitted(title, cell.right - area.x, style), *series]
        first, last = areas[0], areas[-1]
        return Drawn(marks, Rect(*first[:2], last.right - first.x, last.bottom - first.y))

    def _cells(self, rect: Rect, style: Style) -> list[tuple[Chart, Rect]]:
        charts, count = list(self.charts.values()), len(self.charts)
        each = (rect.height - BELOW + BARE_BELOW) / count
        if rect.width >= _NARROWEST * count and (
            rect.width > 1.9 * rect.height or each < _SHORTEST
        ):
            return list(zip(charts, rect.grid(count, 1, _BETWEEN), strict=True))
        charts[:-1] = [replace(chart, bare_x=True) for chart in charts[:-1]]
        cells = [Rect(rect.x, rect.y + i * each, rect.width, each) for i in range(count)]
        cells[-1] = cells[-1].trim(bottom=BARE_BELOW - BELOW)
        lefts = [c.area(r.trim(top=_TITLE), style).x for c, r in zip(charts, cells, strict=True)]
        cells = [cell.trim(left=max(lefts) - x) for cell, x in zip(cells, lefts, strict=True)]
        return list(zip(charts, cells, strict=True))
