"""The picture of the k-means film."""

from dataclasses import dataclass

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import fade, mix
from clusterreel.render.draw.marks import Dots, Group, Mark, Path, Segments
from clusterreel.render.draw.rect import Rect
from clusterreel.render.lessons.kmeans.analysis import WEIGHT_LEVELS, Analysis
from clusterreel.render.memo import remembered
from clusterreel.render.motion import between, during, lerp, smooth
from clusterreel.render.parts.badges import badges
from clusterreel.render.parts.chart import live_chart
from clusterreel.render.parts.labels import chart_then_sizes, tag, time_lapse, verdict
from clusterreel.render.parts.plot import Plot
from clusterreel.render.parts.recolor import Recolor
from clusterreel.render.parts.voronoi import regions
from clusterreel.render.style import Style

_MOST_REGIONS = 200
_MOST_SPOKES = 1000
_MOST_RINGS = 250
_PROBE_LINES = 6


@dataclass(frozen=True)
class Shot:
    """A field runs from 0 (absent) to 1 (shown) unless its comment says otherwise."""

    appear: float = 0.0
    seeded: float = 0.0  # how many centres have been placed
    weighted: float = 0.0
    weights: float = 0.0  # a place in `Analysis.weights`
    probe: float = 0.0
    chosen: float = 0.0
    probe_fade: float = 0.0
    scene: float = 0.0  # a place in `Analysis.scenes`
    spokes: float = 0.0
    emphasis: float = 0.0
    regions: float = 0.0
    ringed: int = 1  # the scene whose switching points the rings mark
    rings: float = 0.0
    trails: float = 1.0
    away: float = 0.0  # the plane gives way to the workgroups
    tiled: float = 0.0
    partial: float = 0.0
    reduced: float = 0.0
    sums_fade: float = 0.0
    lapse: float = 0.0
    converged: bool = True
    verdict: float = 0.0
    sizes: float = 0.0


class KMeansStage:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.scenes = analysis, analysis.scenes
        self._numbers = np.append(analysis.clusters, -1)  # so that label -1 stays -1
        n = len(analysis.view.xy)
        self._spoked = np.linspace(0, n - 1, min(n, _MOST_SPOKES)).astype(int)

    def draw(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        plot, present = self._plot(rect, style), 1 - shot.away
        before, after, t = between(shot.scene, len(self.scenes))
        centers = lerp(self.scenes[before].centers, self.scenes[after].centers, t)
        xy = plot.to_screen(centers)
        marks = [plot.backdrop, Group([plot.axes], present)]
        if shot.regions and present and plot.view.faithful and 1 < len(xy) <= _MOST_REGIONS:
            marks.append(
                plot.clipped(self._regions(centers.tobytes(), plot), shot.regions * present)
            )
        if shot.spokes:
            marks.append(plot.clipped([self._spokes(shot, xy, plot)]))
        marks += self._points(shot, plot)
        if shot.rings:
            marks.append(plot.clipped([self._switching(shot.ringed, plot)], shot.rings))
        if shot.trails and before:
            marks.append(plot.clipped(self._trails(before, xy, plot), shot.trails * present))
        if shot.probe and shot.probe_fade < 1:
            marks.append(plot.clipped(self._probe(shot, xy, plot), 1 - shot.probe_fade))
        placed = smooth(np.clip(shot.seeded - np.arange(len(xy)), 0, 1))
        landing = (placed > 0) & (placed < 1)
        ripples = np.tile(style.theme.ink, (landing.sum(), 1))
        ripples[:, 3] = 4 * placed[landing] * (1 - placed[landing])
        marks.append(
            plot.clipped([Dots(xy[landing], 90 - 68 * placed[landing], ripples, ring=2.5)])
        )
        tags = [
            time_lapse(plot.rect, style, shot.lapse),
            verdict(shot.converged, plot.rect, style, shot.verdict),
        ]
        if len(self._spoked) < len(plot.xy):
            sample = style.words("kmeans.spoke_sample", count=len(self._spoked))
            tags.append(tag(sample, plot.rect, style, shot.spokes, style.theme.muted))
        named = badges(xy, self.analysis.clusters, plot.rect, style, placed, tags)
        return [*marks, Group(named, present), *tags]

    def panel(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        before, after, t = between(shot.scene, len(self.scenes))
        upto = lerp(float(self.scenes[before].reading), self.scenes[after].reading, t)
        chart, now, words = self.analysis.chart, int(upto + 1.5) - 1, style.words
        label, value = words("kmeans.inertia"), "–"
        if now >= 0:
            label = words("kmeans.inertia_now", round=int(chart.x[now]))
            value = words.number(chart.y[now])
        live = live_chart(chart, upto, label, value, rect, style)
        return chart_then_sizes(live, self.analysis.sizes, shot.sizes, rect, style)

    @remembered
    def _plot(self, rect: Rect, style: Style) -> Plot:
        return Plot(self.analysis.view, rect, style)

    @remembered
    def _recolor(self, before: int, after: int, style: Style) -> Recolor:
        old, new = (self._numbers.take(self.scenes[i].labels) for i in (before, after))
        return Recolor(old, new, style)

    def _colors(self, shot: Shot, style: Style) -> tuple[Floats, Ints]:
        before, after, t = between(shot.scene, len(self.scenes))
        if t == 0 or self.scenes[before].labels is self.scenes[after].labels:
            after, t = before, 0
        return self._recolor(before, after, style).at(t)

    def _points(self, shot: Shot, plot: Plot) -> list[Mark]:
        if shot.appear < 1:
            return [plot.appearing(shot.appear, plot.style.theme.neutral)]
        if shot.weighted:
            return [self._weighted(shot, plot)]
        color, pick = self._colors(shot, plot.style)
        if shot.tiled and (gpu := self.analysis.gpu):
            sums = shot.partial, shot.reduced, 1 - shot.sums_fade
            return gpu.marks(plot, self.analysis.clusters, color, pick, shot.tiled, *sums)
        return [plot.dots(color, pick)]

    def _weighted(self, shot: Shot, plot: Plot) -> Mark:
        theme = plot.style.theme
        before, after, t = between(shot.weights, len(self.analysis.weights))
        levels = np.linspace(0, 1, WEIGHT_LEVELS)
        shares = lerp(levels[:, None], levels[None, :], t).reshape(-1, 1) ** 0.5
        glow = lerp(np.array(fade(theme.neutral, 0.3)), np.array(theme.accent), shares)
        table = lerp(np.array(theme.neutral), glow, shot.weighted)
        return plot.dots(table, self._weight_pairs(before, after))

    @remembered
    def _weight_pairs(self, before: int, after: int) -> Ints:
        weights = self.analysis.weights
        return weights[before].astype(np.int32) * WEIGHT_LEVELS + weights[after]

    @remembered
    def _regions(self, centers: bytes, plot: Plot) -> list[Mark]:
        style, theme = plot.style, plot.style.theme
        cells = regions(np.frombuffer(centers).reshape(-1, 2), plot)
        tints = [mix(theme.panel, style.color(cluster), 0.11) for cluster in self.analysis.clusters]
        corners = np.vstack(cells), np.vstack([np.roll(cell, 1, axis=0) for cell in cells])
        fills: list[Mark] = [Path(cell, fill=tint) for cell, tint in zip(cells, tints, strict=True)]
        return [*fills, Segments(*corners, 1.5, mix(theme.panel, theme.muted, 0.75))]

    def _spokes(self, shot: Shot, xy: Floats, plot: Plot) -> Mark:
        """A line from each point to its centre: their squared lengths are the inertia."""
        labels = self.scenes[max(round(shot.scene), 1)].labels[self._spoked]
        start = plot.xy[self._spoked]
        grown = min(shot.scene, 1)
        table = plot.style.table.copy()
        faint = min(0.16 * (1000 / len(start)) ** 0.35, 0.6)
        table[:, 3] = faint * (1 + 1.2 * shot.emphasis) * during(shot.spokes, 0, grown or 1)
        pick = plot.style.pick(self._numbers[labels])
        return Segments(start, lerp(start, xy[labels], grown), 1.3, table, pick)

    @remembered
    def _switching(self, scene: int, plot: Plot) -> Mark:
        xy = plot.xy[self.scenes[scene].labels != self.scenes[scene - 1].labels]
        ink = plot.style.theme.ink
        if len(xy) > _MOST_RINGS or plot.radius < 2:
            # So many rings would merge into a blot, so the points light up instead.
            return Dots(xy, plot.radius, fade(ink, 0.55 * plot.opacity))
        strength = min(0.9 * (30 / max(len(xy), 1)) ** 0.4, 0.9)
        return Dots(xy, plot.radius + 4, fade(ink, strength), ring=1.5)

    def _trails(self, reached: int, xy: Floats, plot: Plot) -> list[Mark]:
        moved = [s.centers for s in self.scenes[1 : reached + 1]]
        stops = plot.to_screen(np.array(moved))
        start, end = stops.reshape(-1, 2), np.vstack([stops[1:], xy[None]]).reshape(-1, 2)
        theme, weight = plot.style.theme, 1 if len(xy) <= 12 and not plot.style.compact else 0.65
        return [
            Segments(start, end, 6.5 * weight, fade(theme.background, 0.8)),
            Segments(start, end, 2.6 * weight, theme.ink),
            Dots(start, 4.2 * weight, theme.ink),
        ]

    def _probe(self, shot: Shot, xy: Floats, plot: Plot) -> list[Mark]:
        theme, row = plot.style.theme, self.analysis.probe
        assert row is not None
        point, own = plot.xy[row], self.scenes[1].labels[row]
        color = mix(theme.ink, plot.style.color(self.analysis.clusters[own]), shot.chosen)
        marks: list[Mark] = []
        for center in np.argsort(((xy - point) ** 2).sum(axis=1), kind="stable")[:_PROBE_LINES]:
            line = np.array([point, lerp(point, xy[center], shot.probe)])
            if center == own:
                marks.append(Path(line, color, 2.5 + 3.5 * shot.chosen))
            else:
                marks.append(Path(line, fade(theme.ink, 1 - 0.65 * shot.chosen), 2.5))
        shown = during(shot.probe, 0, 0.3)
        return [
            Group(marks, shown),
            Dots(point[None], 10, fade(color, shown), edge=theme.background),
            Dots(point[None], 18, fade(theme.accent, shown), ring=3),
        ]
