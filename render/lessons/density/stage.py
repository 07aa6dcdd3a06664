"""The points at one radius or another, and beside them the curve or the crowds' ranges."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.core.topic import Study
from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import Dots, Group, Mark, Rects
from clusterreel.render.lessons.density.analysis import Analysis
from clusterreel.render.lessons.density.ranges import ranges
from clusterreel.render.lessons.density.shot import CROWDS, CURVE, NARROW, RANGES, SWEEP, WIDE, Shot
from clusterreel.render.parts.kinds import crosses
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import between, during, lerp
from clusterreel.render.parts.plot import CORNER
from clusterreel.render.parts.recolor import Recolor, narrowed
from clusterreel.render.story.kit import (
    BaseShot,
    Names,
    Plot,
    Reading,
    Rect,
    ScatterStage,
    Style,
    View,
)
from clusterreel.render.story.reach import circles
from clusterreel.render.story.tiles import GAP, Heading, TiledStage

_MOST_DISCS, _MOST_SIGNED, _MOST_NAMED = 1000, 5000, 26
_TINT = 0.24
_LEAD = 0.62  # of the stage, for the points


def has_discs(view: View) -> bool:
    """Whether a circle is true in the picture, at any size of it."""
    spans = view.x.high - view.x.low, view.y.high - view.y.low
    is_even = 0.31 * spans[1] < spans[0] < 7 * spans[1] and not (view.x.fixed or view.y.fixed)
    return view.kind == "plane" and is_even and len(view.xy) <= _MOST_DISCS


@dataclass(frozen=True)
class Level(BaseShot):
    rung: float | None = None  # with none, the picture is of the crowds
    shown: float = 1.0
    named: float = 0.0
    own: float = 0.0  # the discs of each crowd's own radius


class Points(ScatterStage[Level, Analysis]):
    def __init__(self, study: Study, analysis: Analysis) -> None:
        super().__init__(study, analysis)
        self._labels = [*analysis.tints, narrowed(study.result.clusters)]
        self._splits = np.append(study["hdbscan"].result.split_distances, 0)  # the last for noise
        self._middles = analysis.view.middles(study.result.clusters)

    def layers(self, shot: Level, plot: Plot) -> list[Mark]:
        theme, last = plot.style.theme, len(self._labels) - 1
        before, after, t = (last, last, 0) if shot.rung is None else between(shot.rung, last)
        table, pick = self._recolor(before, after, plot.style).at(t)
        if len(plot.xy) > _MOST_SIGNED:
            table, _ = self._recolor(before, after, plot.style).at(t, fade(theme.neutral, 0.35))
            return [plot.dots(lerp(np.array(theme.neutral), table, shot.shown), pick)]
        was, now = (self._labels[index] < 0 for index in (before, after))
        noise = lerp(1.0 * was, 1.0 * now, t) * shot.shown
        colors = lerp(np.array(theme.neutral), table[pick], shot.shown)
        colors[:, 3] *= 1 - noise
        marks: list[Mark] = []
        if shot.shown and plot.equal and has_discs(plot.view):
            if shot.rung is not None:
                marks.append(self._discs(before, after, t, shot.shown, plot))
            elif shot.own:
                marks.append(self._own_discs(shot.own, plot))
        for alpha in np.unique(noise[noise > 0]).tolist():
            marks.append(Group([crosses(plot.xy[noise == alpha], plot.radius, theme.muted)], alpha))
        return [plot.clipped(marks), plot.dots(colors)]

    def overlay(self, shot: Level, plot: Plot, rect: Rect) -> list[Mark]:
        return circles(shot, plot)

    def names(self, shot: Level, plot: Plot) -> Names | None:
        if not (shot.named and 0 < len(self._middles) <= _MOST_NAMED):
            return None
        return Names(plot.to_screen(self._middles), range(len(self._middles)), opacity=shot.named)

    def reading(self, shot: Level, rect: Rect, style: Style) -> Reading:
        raise NotImplementedError("a tile has no chart panel")

    def _discs(self, before: int, after: int, t: float, shown: float, plot: Plot) -> Mark:
        """Half of eps in radius, so that two touch just when their points are neighbours."""
        radii, cores, style = self.analysis.radii, self.analysis.cores, plot.style
        rows: Ints = np.flatnonzero((cores <= radii[after]) & (self._labels[after] >= 0))
        is_old = cores[rows] <= radii[before]
        sizes: Floats = lerp(radii[before] * is_old, radii[after], t) / 2 * abs(plot.scale[0])
        old, new = (style.table[style.pick(self._labels[i][rows])] for i in (before, after))
        colors = lerp(np.where(is_old[:, None], old, new), new, t)
        tints = lerp(np.array(style.theme.panel), colors, _TINT * shown)
        return Dots(plot.xy[rows][sizes > 0], sizes[sizes > 0], tints[sizes > 0])

    def _own_discs(self, grown: float, plot: Plot) -> Mark:
        style, crowds = plot.style, self._labels[-1]
        radii = self._splits[crowds]
        rows = np.flatnonzero(self.analysis.cores < radii)
        tints = lerp(np.array(style.theme.panel), style.table, _TINT)
        sizes = grown * radii[rows] / 2 * abs(plot.scale[0])
        return Dots(plot.xy[rows], sizes, tints, style.pick(crowds[rows]))

    @remembered
    def _recolor(self, before: int, after: int, style: Style) -> Recolor:
        return Recolor(self._labels[before], self._labels[after], style)


class DensityStage(TiledStage[Shot]):
    def __init__(self, study: Study, analysis: Analysis) -> None:
        self.analysis, self.view, self._points = analysis, analysis.view, Points(study, analysis)
        self._crowds = study.result.k, study.result.noise
        found = analysis.dilemma
        self._rungs = {NARROW: found.narrow, WIDE: found.wide} if found else {}

    def cells(self, tiles: tuple[Hashable, ...], rect: Rect) -> list[Rect]:
        if len(tiles) == 1 or tiles[-1] not in (CURVE, RANGES):
            return super().cells(tiles, rect)
        if len(tiles) == 2 and rect.width >= 1.8 * rect.height:
            return list(rect.split_x(_LEAD * (rect.width - GAP), GAP))
        above, below = rect.split_y((0.55 if len(tiles) > 2 else 0.58) * rect.height, GAP / 2)
        return [*above.grid(len(tiles) - 1, 1, GAP), below]

    def heading(self, tile: str, shot: Shot, style: Style) -> Heading:
        words, analysis = style.words, self.analysis
        if tile in (CURVE, RANGES):
            status = words("density.tile.solid") if tile == RANGES else ""
            return Heading(words(f"density.tile.{tile}"), status)
        if tile == CROWDS:
            title = words("hdbscan.title" if shot.credited > 0.5 else "density.tile.crowds")
            status = words("density.tile.outcome", count=self._crowds[0], noise=self._crowds[1])
            return Heading(title, status, shot.credited)
        if tile == SWEEP and not shot.judged:
            return Heading(words("density.tile.data"))
        rung = self._rungs.get(tile, round(shot.rung))
        count, noise = int(analysis.curve.y[rung]), analysis.noise[rung]
        title = words("density.tile.eps", eps=float(analysis.radii[rung]))
        return Heading(title, words("density.tile.outcome", count=count, noise=noise), shot.judged)

    def tile(self, tile: str, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        if tile not in (CURVE, RANGES):
            level = shot.part(lambda each: self._level(tile, each), tile == SWEEP)
            return self._points.draw(level, rect, style)
        ground = Rects([rect], style.theme.panel, radius=CORNER)
        inside = rect.inset(24, 18) if rect.height > 300 and not style.page else rect.inset(14, 4)
        if tile == CURVE:
            return [ground, *self.analysis.curve.marks(inside, style, shot.charted)]
        cursor = (SWEEP in shot.tiles) * during(shot.ranged, 0, 0.5)
        return [ground, *ranges(self.analysis, shot, cursor, inside, style)]

    def _level(self, tile: str, shot: Shot) -> Level:
        if tile == CROWDS:
            return Level(shown=shot.marked, named=shot.marked, own=shot.own)
        if tile == SWEEP:
            return Level(rung=shot.rung, shown=shot.judged, named=shot.window)
        return Level(rung=self._rungs[tile], named=1)
