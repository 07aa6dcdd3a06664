"""How well each cluster comes back when the rows are drawn again."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.selection.profiles import MOST_CLUSTERS
from clusterreel.algorithms.selection.sampling import largest
from clusterreel.algorithms.selection.stability import DISSOLVED, STABLE, Stability
from clusterreel.render.charts.axes import NAMED_BELOW, across, axis_below, dashed
from clusterreel.render.charts.diagram import Diagram, Drawn, Unfit, largest_note, noted
from clusterreel.render.charts.strips import Strips
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import Dots, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALLEST, Style
from clusterreel.render.parts.chart import Scale
from clusterreel.render.parts.text import fitted

_SCALE = Scale(0, 1)
_WORDS_ABOVE, _THICKEST = 30, 64


def shown_mean(mean: float) -> float | None:
    """Rounded down, so that it never seems to reach a threshold that it misses."""
    return None if math.isnan(mean) else math.floor(100 * mean) / 100


@dataclass(frozen=True, eq=False)
class Stabilities(Diagram):
    """A bar for each cluster's mean, and a dot for each resample."""

    stability: Stability
    clusters: list[int]
    sampled: bool

    @classmethod
    def of(cls, run: Run, style: Style) -> Self:
        if (found := run.stability) is None:
            raise Unfit("this run's clusters cannot be found again on resampled rows")
        return cls(found, largest(run.result.sizes, MOST_CLUSTERS), found.rows < run.data.n)

    def draw(self, rect: Rect, style: Style) -> Drawn:
        words, scores, means = style.words, self.stability.scores, self.stability.means
        key = "figure.stability." + ("sampled" if self.sampled else "whole")
        notes = [
            words(key, count=len(scores), rows=self.stability.rows),
            largest_note(len(self.clusters), len(means), style),
        ]
        rect, marks = noted(notes, rect, style)
        values = [words.score(shown_mean(means[c])) for c in self.clusters]
        inner = rect.trim(top=_WORDS_ABOVE, bottom=NAMED_BELOW)
        area, bands, labels = Strips.of(self.clusters, values, inner, style)
        for cluster, band in zip(self.clusters, bands, strict=True):
            if len(own := scores[np.isfinite(scores[:, cluster]), cluster]):
                thick, color = min(0.8 * band.height, _THICKEST), style.color(cluster)
                bar = Rect(band.x, band.cy - thick / 2, band.width * means[cluster], thick)
                ys = band.cy + 0.8 * thick * ((np.arange(len(own)) + 0.5) / len(own) - 0.5)
                xy = np.column_stack([across(_SCALE, own, area), ys])
                marks += [Rects([bar], fade(color, 0.35)), Dots(xy, min(thick / 5, 3.5), color)]
        low, high = across(_SCALE, [DISSOLVED, STABLE], area).tolist()
        marks += [dashed((x, area.y - 24), (x, area.bottom), style) for x in (low, high)]
        muted, y = style.theme.muted, area.y - 17
        dissolved = Text(words("figure.stability.dissolved"), low - 10, y, SMALLEST, muted, "end")
        stable = Text(words("figure.stability.stable"), high + 10, y, SMALLEST, muted)
        marks += [fitted(dissolved, low - 10 - rect.x, style)]
        marks += [fitted(stable, rect.right - high - 10, style)]
        axis = axis_below(_SCALE, words("figure.stability.axis"), area, rect, style)
        return Drawn([*marks, *axis, *labels], area)
