"""Each cluster's spread in each column, as boxes in the data's own units."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.selection.disclosure import Statistic, may_show
from clusterreel.algorithms.selection.sampling import largest
from clusterreel.arrays import Floats
from clusterreel.render.charts.axes import TICKS_BELOW, across, axis_below
from clusterreel.render.charts.diagram import LINE, Diagram, Drawn, Unfit, largest_note, noted
from clusterreel.render.charts.strips import Strips
from clusterreel.render.draw.color import mix
from clusterreel.render.draw.marks import Mark, Path, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALLEST, Style
from clusterreel.render.parts.chart import Scale
from clusterreel.render.parts.text import fitted

_MOST_CLUSTERS, _MOST_COLUMNS = 12, 48
_TITLE, _NARROWEST, _BETWEEN, _BELOW, _THICKEST = 28, 190, 24, 8, 34


class Spread(NamedTuple):
    """One column."""

    name: str
    quantiles: Floats  # (clusters, 5): the 5th, 25th, 50th, 75th and 95th percentiles
    deviation: float
    separation: float  # the share of its variance that lies between clusters

    @property
    def scale(self) -> Scale:
        low, high = float(self.quantiles.min()), float(self.quantiles.max())
        margin = max(0.04 * (high - low), 1e-12 * abs(low)) if high > low else abs(low) / 10 or 1
        return Scale(low - margin, high + margin)


@dataclass(frozen=True, eq=False)
class Profile(Diagram):
    """A cluster of a few rows is left out, since its box would give their cells away."""

    names_in_key = True

    clusters: list[int]
    spreads: list[Spread]  # from the column that parts the clusters most
    k: int
    alone: int  # clusters that are too small for a box
    columns: int
    quota: int | None  # the rows that stood for each large cluster, if any was sampled

    @classmethod
    def of(cls, run: Run, style: Style) -> Self:
        return cls.of_result(run.result)

    @classmethod
    def of_result(cls, result: Result) -> Self:
        if (profiles := result.column_profiles) is None:
            raise Unfit("a profile needs clusters, and columns to describe them by")
        sizes = result.sizes
        boxed = [size > 1 and may_show(Statistic.QUANTILES, size, result.data) for size in sizes]
        if not (clusters := [c for c in largest(sizes, _MOST_CLUSTERS) if boxed[c]]):
            raise Unfit("a profile needs a cluster of five rows or more")
        spreads = [
            Spread(
                result.columns[column],
                np.array([profiles.quantiles[cluster][:, column] for cluster in clusters]),
                float(profiles.deviation[column]),
                float(profiles.separation[column]),
            )
            for column in profiles.by_separation()[:_MOST_COLUMNS]
        ]
        quota = profiles.quota if sizes.max() > profiles.quota else None
        return cls(clusters, spreads, result.k, boxed.count(False), len(result.columns), quota)

    def wanted_height(self, style: Style) -> float:
        return min(math.ceil(len(self.spreads) / 3), 2) * self._least_height + 3 * LINE

    def draw(self, rect: Rect, style: Style) -> Drawn:
        """As many columns as fit."""
        shown = len(self.spreads)
        while True:
            inner, marks = noted(self._notes(shown, style), rect, style)
            left = Strips.of(self.clusters, [], inner, style).area.x - inner.x
            body = inner.trim(left=left, bottom=-_BELOW)
            most_across = max(int((body.width + _BETWEEN) / (_NARROWEST + _BETWEEN)), 1)
            most_down = max(int(body.height / self._least_height), 1)
            if shown <= most_across * most_down:
                break
            shown = most_across * most_down
        fair = round(math.sqrt(shown * body.height * 1.3 / body.width))
        down = min(max(fair, math.ceil(shown / most_across)), most_down)
        columns = math.ceil(shown / down)
        rows = body.grid(1, math.ceil(shown / columns))
        for number, row in enumerate(rows):
            plots = row.trim(left=-left, top=_TITLE, bottom=TICKS_BELOW + _BELOW)
            strips = Strips.of(self.clusters, [], plots._replace(width=inner.width), style)
            marks += strips.labels
            spreads = self.spreads[:shown][number * columns : (number + 1) * columns]
            for spread, area in zip(spreads, strips.area.grid(columns, 1, _BETWEEN), strict=False):
                marks += self._facet(spread, area, strips.bands, style)
        return Drawn(marks, body.trim(top=_TITLE, bottom=TICKS_BELOW + _BELOW))

    @property
    def _least_height(self) -> float:
        return _TITLE + (LINE + 2) * len(self.clusters) + TICKS_BELOW + _BELOW

    def _notes(self, shown: int, style: Style) -> list[str]:
        words, some = style.words, shown < self.columns
        return [
            words("figure.columns", shown=shown, count=self.columns) if some else "",
            largest_note(len(self.clusters), self.k, style) * (self.k > _MOST_CLUSTERS),
            words("figure.profile.alone", count=self.alone) if self.alone else "",
            words("figure.profile.sampled", count=self.quota) if self.quota else "",
        ]

    def _facet(self, spread: Spread, area: Rect, bands: list[Rect], style: Style) -> list[Mark]:
        theme, scale = style.theme, spread.scale
        title = Text(spread.name, area.x, area.y - 16, SMALLEST, theme.ink)
        marks = axis_below(scale, "", area, area.inset(-8, 0), style)
        for cluster, quantiles, band in zip(self.clusters, spread.quantiles, bands, strict=True):
            low, lower, median, upper, high = across(scale, quantiles, area).tolist()
            half, color, y = min(0.4 * band.height, _THICKEST / 2), style.color(cluster), band.cy
            box = Rect(lower, y - half, upper - lower, 2 * half)
            marks += [
                Path([(low, y), (high, y)], color, 2),
                Rects([box], mix(color, theme.background, 0.6)),
                Rects([box], color, ring=2),
                Path([(median, y - half), (median, y + half)], theme.ink, 2.5),
            ]
        return [fitted(title, area.width, style), *marks]
