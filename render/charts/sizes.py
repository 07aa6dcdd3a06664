"""The clusters' sizes, as bars."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.arrays import Ints
from clusterreel.render.charts.axes import NAMED_BELOW, axis_below
from clusterreel.render.charts.diagram import LINE, Diagram, Drawn, Unfit
from clusterreel.render.charts.strips import Strips
from clusterreel.render.draw.marks import Mark, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALL, SMALLEST, Style
from clusterreel.render.parts.chart import Scale
from clusterreel.render.parts.text import fitted

_ROW, _TALLEST_ROW, _THICKEST = 30, 120, 68
_NARROWEST_LIST = 200
_MOST_LISTED = 60  # in a figure, which grows to hold them


@dataclass(frozen=True, eq=False)
class Sizes(Diagram):
    """Named rows while they fit, and plain columns after that."""

    sizes: Ints
    noise: int = 0

    @classmethod
    def of(cls, run: Run, style: Style) -> Self:
        if not run.result.k:
            raise Unfit("this run found no clusters")
        return cls(run.result.sizes, run.result.noise)

    def wanted_height(self, style: Style) -> float:
        rows = len(self._counts)
        return ((LINE + 2) * rows + NAMED_BELOW + 8) * (rows <= _MOST_LISTED)

    def draw(self, rect: Rect, style: Style) -> Drawn:
        """Over an axis, with each cluster's share."""
        words, counts, body = style.words, self._counts, rect.trim(top=4, bottom=NAMED_BELOW)
        if LINE * len(counts) > body.height:
            return Drawn(self.panel(rect, style))
        total = sum(counts.values())
        values = {
            cluster: words("figure.size", count=count, share=words.percent(count / total))
            for cluster, count in counts.items()
        }
        area, bars = self._rows(values, body, style)
        scale, name = Scale(0, max(counts.values())), words("film.cluster_sizes")
        return Drawn([*bars, *axis_below(scale, name, area, rect, style, whole=True)], area)

    def panel(self, rect: Rect, style: Style, grown: float = 1) -> list[Mark]:
        """Under a heading, in as many lists as a film's panel needs."""
        title, counts = style.words("film.cluster_sizes"), self._counts
        heading = Text(title, rect.x, rect.y + 12, SMALL, style.theme.muted)
        marks: list[Mark] = [fitted(heading, rect.width, style)]
        if not len(self.sizes):
            return marks
        body = rect.trim(top=42)
        lists = math.ceil(len(counts) / max(body.height // _ROW, 1))
        if lists > 1 and body.width / lists < _NARROWEST_LIST:
            return marks + self._columns(body, style, grown)
        rows = math.ceil(len(counts) / lists)
        pitch, clusters = min(body.height / rows, _TALLEST_ROW), list(counts)
        spare = (body.height - rows * pitch) / 2
        marks = [fitted(heading._replace(y=heading.y + spare), rect.width, style)]
        for number, cell in enumerate(body.trim(top=spare).grid(lists, 1, 24)):
            listed = clusters[number * rows : (number + 1) * rows]
            values = {cluster: style.words.number(counts[cluster]) for cluster in listed}
            place = cell._replace(height=pitch * len(listed))
            marks += self._rows(values, place, style, grown)[1] if listed else []
        return marks

    @property
    def _counts(self) -> dict[int, int]:
        return dict(enumerate(self.sizes.tolist())) | ({-1: self.noise} if self.noise else {})

    def _rows(
        self, values: dict[int, str], rect: Rect, style: Style, grown: float = 1
    ) -> tuple[Rect, list[Mark]]:
        counts = self._counts
        area, bands, marks = Strips.of(list(values), list(values.values()), rect, style)
        for cluster, band in zip(values, bands, strict=True):
            length = max(grown * band.width * counts[cluster] / max(counts.values()), 2)
            thick = min(0.7 * band.height, _THICKEST)
            bar = Rect(band.x, band.cy - thick / 2, length, thick)
            marks.append(Rects([bar], style.color(cluster), radius=0 if style.page else 5))
        return area, marks

    def _columns(self, rect: Rect, style: Style, grown: float) -> list[Mark]:
        sizes, body = self.sizes, rect.trim(bottom=34)
        width = body.width / len(sizes)
        heights = np.maximum(grown * sizes / sizes.max() * body.height, 2)
        xs, widths = body.x + np.arange(len(sizes)) * width, np.full(len(sizes), 0.8 * width)
        boxes = np.column_stack([xs, body.bottom - heights, widths, heights])
        extremes = style.words("film.size_range", low=sizes.min(), high=sizes.max())
        scale = Text(extremes, rect.x, rect.bottom - 10, SMALLEST, style.theme.ink)
        bars = Rects(boxes, style.table, style.pick(np.arange(len(sizes))), radius=2)
        return [bars, fitted(scale, rect.width, style)]
