"""Every start as a dot, piled up at the cost where it ended."""

import math

import numpy as np

from clusterreel.algorithms.topics.starts import AS_GOOD, RANDOM, SPREAD
from clusterreel.arrays import Floats
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Path, Rects, Text
from clusterreel.render.lessons.starts.analysis import Analysis
from clusterreel.render.lessons.starts.shot import Shot
from clusterreel.render.look.style import BODY, SMALL, SMALLEST
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, stagger
from clusterreel.render.parts.plot import CORNER
from clusterreel.render.parts.text import fitted
from clusterreel.render.parts.ticks import ticks_across
from clusterreel.render.story.kit import Rect, Style

_AXIS, _TITLE = 66, 44
_ACROSS = 3  # dots in a row of a pile, or a multiple of that if the piles are tall


class Costs:
    def __init__(self, analysis: Analysis) -> None:
        self.costs, self.lowest = analysis.costs, analysis.lowest
        self.reached = {kind: analysis.reached(kind) for kind in self.costs}
        highest = max(float(costs.max()) for costs in self.costs.values())
        span = max(highest - self.lowest, 0.2 * self.lowest) or 1
        self.low, self.high = self.lowest - 0.1 * span, self.lowest + 1.1 * span

    def marks(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        still, bands = self._frame(rect, style)
        theme, marks = style.theme, list(still)
        for number, (kind, band) in enumerate(zip((RANDOM, SPREAD), bands, strict=True)):
            xy, radius = self._piled(kind, band)
            landed = stagger(during(shot.dropped, number, number + 1), np.linspace(0, 1, len(xy)))
            is_good = self.costs[kind] <= AS_GOOD * self.lowest
            colors = np.where(is_good[:, None], theme.accent, theme.neutral)
            colors[:, 3] = landed
            xy = xy - np.column_stack([0 * landed, (1 - landed) * (xy[:, 1] - band.y - _TITLE)])
            count, total = self.reached[kind], len(xy)
            key = "starts.tile.of" if style.compact else "starts.tile.reached"
            text = style.words(key, count=count, total=total)
            tally = Text(text, band.right, band.y + 18, SMALL, theme.accent, "end", BOLD)
            alpha = during(shot.dropped, number + 0.9, number + 1)
            marks += [
                Dots(xy, radius, colors),
                Group([fitted(tally, band.width / 2, style)], alpha),
            ]
        return marks

    def _x(self, costs: Floats, band: Rect) -> Floats:
        return np.asarray(band.x + band.width * (costs - self.low) / (self.high - self.low))

    @remembered
    def _piled(self, kind: str, band: Rect) -> tuple[Floats, float]:
        """Starts that are as good as the best share one pile, and no other start joins it."""
        costs, height = self.costs[kind], band.height - _TITLE - 4
        across = _ACROSS * math.ceil(len(costs) / 36)
        pitch = min(height / math.ceil(len(costs) / across), band.width / 14 / across, 26)
        x, home = self._x(costs, band), float(self._x(np.array(self.lowest), band))
        piles = np.maximum(np.round((x - home) / (pitch * (across + 0.5))), 1)
        piles[costs <= AS_GOOD * self.lowest] = 0
        places = np.array([np.count_nonzero(piles[:i] == pile) for i, pile in enumerate(piles)])
        # A row fills from its middle.
        aside = (places % across + 1) // 2 * (-1) ** (places % across)
        x = home + pitch * (piles * (across + 0.5) + aside)
        return np.column_stack([x, band.bottom - pitch * (places // across + 0.55)]), 0.44 * pitch

    @remembered
    def _frame(self, rect: Rect, style: Style) -> tuple[list[Mark], list[Rect]]:
        theme, words = style.theme, style.words
        inside = rect.inset(8, 4) if style.compact else rect.inset(28, 18)
        bands = inside.trim(bottom=_AXIS).grid(1, 2, 14)
        marks: list[Mark] = [Rects([rect], theme.panel, radius=CORNER)]
        for key, band in zip(("random", "spread"), bands, strict=True):
            name = words(f"starts.tile.{key}")
            title = Text(name, band.x, band.y + 18, BODY, theme.ink, weight=BOLD)
            floor = Path([(band.x, band.bottom), (band.right, band.bottom)], fade(theme.muted, 0.7))
            marks += [fitted(title, band.width / 2 - 8, style), floor]
        for tick in ticks_across(max(self.low, 0), self.high, 0.9 * inside.width, style):
            x, half = self._x(np.array(tick.value), inside), style.typeface.width(tick.label, 11)
            if rect.x < x - half and x + half < rect.right:
                y = bands[1].bottom + 22
                marks.append(Text(tick.label, float(x), y, SMALLEST, theme.muted, "middle"))
        name, y = words("starts.tile.axis"), inside.bottom - 12
        axis = Text(name, inside.cx, y, SMALLEST, theme.muted, "middle")
        return [*marks, fitted(axis, rect.width, style)], bands
