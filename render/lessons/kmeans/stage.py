"""The picture of the k-means film."""

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import fade, mix
from clusterreel.render.draw.marks import Dots, Group, Mark, Path, Segments
from clusterreel.render.lessons.kmeans.analysis import WEIGHT_LEVELS, Analysis
from clusterreel.render.lessons.kmeans.shot import Shot
from clusterreel.render.parts.badges import trails
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import between, during, lerp, smooth
from clusterreel.render.parts.outlines import ringed
from clusterreel.render.parts.recolor import Recolor
from clusterreel.render.parts.tags import tag
from clusterreel.render.parts.voronoi import regions
from clusterreel.render.story.kit import Names, Plot, Reading, Rect, Run, ScatterStage, Style

_MOST_REGIONS = 200
_MOST_SPOKES = 1000
_DENSE = 20_000  # so many points would bury lines drawn under them
_DENSE_SPOKES = 300


class KMeansStage(ScatterStage[Shot, Analysis]):
    def __init__(self, run: Run, analysis: Analysis) -> None:
        super().__init__(run, analysis)
        self.scenes = analysis.scenes
        self._numbers = np.append(analysis.clusters, -1)  # so that label -1 stays -1
        n = len(analysis.view.xy)
        self._is_dense = n > _DENSE
        count = _DENSE_SPOKES if self._is_dense else min(n, _MOST_SPOKES)
        self._spoked = np.linspace(0, n - 1, count).astype(int)

    def backdrop(self, shot: Shot, plot: Plot, rect: Rect) -> list[Mark]:
        return [plot.backdrop, Group([plot.axes], 1 - shot.away)]

    def layers(self, shot: Shot, plot: Plot) -> list[Mark]:
        style, present, centers = plot.style, 1 - shot.away, self._centers(shot)
        xy = plot.to_screen(centers)
        marks: list[Mark] = []
        if shot.regions and present and plot.view.faithful and 1 < len(xy) <= _MOST_REGIONS:
            cells = self._regions(centers.tobytes(), plot)
            marks.append(plot.clipped(cells, shot.regions * present))
        spokes = [plot.clipped([self._spokes(shot, xy, plot)])] if shot.spokes else []
        points = self._points(shot, plot)
        marks += [*points, *spokes] if self._is_dense else [*spokes, *points]
        if shot.rings:
            # Rings go under the points, or a crowd of them would hide the change of colour.
            switching = self._switching(shot.ringed, plot)
            at = len(marks) - len(points) * bool(switching.ring)
            marks.insert(at, plot.clipped([switching], shot.rings))
        if shot.trails and (before := int(shot.scene)):
            marks.append(plot.clipped(self._trails(before, xy, plot), shot.trails * present))
        names = self.names(shot, plot)
        xy, placed = names.xy, np.asarray(names.alpha)
        if shot.probe and shot.probe_fade < 1:
            marks.append(plot.clipped(self._probe(shot, xy, plot), 1 - shot.probe_fade))
        if shot.empty:
            ring = Dots(xy[[shot.emptied]], 110 - 56 * shot.empty, style.theme.accent, ring=4)
            marks.append(plot.clipped([ring], shot.empty))
        landing = (placed > 0) & (placed < 1)
        inks = np.tile(style.theme.ink, (int(landing.sum()), 1))
        inks[:, 3] = 4 * placed[landing] * (1 - placed[landing])
        ripples = Dots(xy[landing], 90 - 68 * placed[landing], inks, ring=2.5)
        return [*marks, plot.clipped([ripples])]

    def names(self, shot: Shot, plot: Plot) -> Names:
        xy = plot.to_screen(self._centers(shot))
        if not (plot.view.x.fixed or plot.view.y.fixed):
            xy = _drawn_in(xy, plot.rect.inset(6))
        placed = smooth(np.clip(shot.seeded - np.arange(len(xy)), 0, 1))
        return Names(xy, self.analysis.clusters, placed, 1 - shot.away, centers=True)

    def tags(self, shot: Shot, plot: Plot) -> list[Group]:
        tags, style = super().tags(shot, plot), plot.style
        if shot.spokes and len(self._spoked) < len(plot.xy):
            sample = style.words("kmeans.spoke_sample", count=len(self._spoked))
            tags.append(tag(sample, plot.rect, style, shot.spokes, plot.corner, style.theme.muted))
        return tags

    def reading(self, shot: Shot, rect: Rect, style: Style) -> Reading:
        chart, words, alpha = self.analysis.chart, style.words, abs(2 * shot.choosing - 1)
        if shot.choosing > 0.5 and (by_k := self.analysis.by_k):
            upto, best = by_k.best_so_far(shot.tried)
            label = words("kmeans.best_score", k=int(by_k.x[best]))
            return Reading(by_k, upto, words.score(by_k.y[best]), label, alpha)
        before, after, t = between(shot.scene, len(self.scenes))
        upto = lerp(float(self.scenes[before].reading), self.scenes[after].reading, t)
        if (now := int(upto + 1.5) - 1) < 0:
            return Reading(chart, upto, alpha=alpha)
        at_cap = not self.converged and now == len(chart.x) - 1  # this assignment begins no round
        label = words(f"kmeans.inertia_{'at_cap' if at_cap else 'now'}", round=int(chart.x[now]))
        return Reading(chart, upto, words.number(chart.y[now]), label, alpha)

    def _centers(self, shot: Shot) -> Floats:
        before, after, t = between(shot.scene, len(self.scenes))
        return lerp(self.scenes[before].centers, self.scenes[after].centers, t)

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
        if self._is_dense:
            table[:], faint = plot.style.theme.ink, 0.42
        table[:, 3] = faint * (1 + 1.2 * shot.emphasis) * during(shot.spokes, 0, grown or 1)
        pick = plot.style.pick(self._numbers[labels])
        return Segments(start, lerp(start, xy[labels], grown), 1.3, table, pick)

    @remembered
    def _switching(self, scene: int, plot: Plot) -> Dots:
        xy = plot.xy[self.scenes[scene].labels != self.scenes[scene - 1].labels]
        strength = min(0.95 * (50 / max(len(xy), 1)) ** 0.25, 0.95)
        return ringed(xy, plot, gap=4, width=1.5, ink=strength, glow=0.55)

    def _trails(self, reached: int, xy: Floats, plot: Plot) -> list[Mark]:
        moved = [s.centers for s in self.scenes[1 : reached + 1]]
        stops = plot.to_screen(np.array(moved))
        start, end = stops.reshape(-1, 2), np.vstack([stops[1:], xy[None]]).reshape(-1, 2)
        return trails(start, end, len(xy), plot.style)

    def _probe(self, shot: Shot, xy: Floats, plot: Plot) -> list[Mark]:
        theme, row = plot.style.theme, self.analysis.probe
        assert row is not None
        point, own = plot.xy[row], self.scenes[1].labels[row]
        color = mix(theme.ink, plot.style.color(self.analysis.clusters[own]), shot.chosen)
        start, end = np.tile(point, (len(xy), 1)), lerp(point, xy, shot.probe)
        faded = 1 - (0.25 if self._is_dense else 0.65) * shot.chosen
        marks: list[Mark] = [
            Segments(start, end, 6.5, fade(theme.background, 0.8 * self._is_dense)),
            Segments(start, end, 2.5 if len(xy) <= 8 else 1.5, fade(theme.ink, faded)),
            Segments(start[[own]], end[[own]], 2.5 + 3.5 * shot.chosen, color),
        ]
        shown = during(shot.probe, 0, 0.3)
        return [
            Group(marks, shown),
            Dots(point[None], 10, fade(color, shown), edge=theme.background),
            Dots(point[None], 18, fade(theme.accent, shown), ring=3),
        ]


def _drawn_in(xy: Floats, rect: Rect) -> Floats:
    """Positions outside the rectangle, pulled straight towards its middle as far as its edge."""
    offset = xy - (rect.cx, rect.cy)
    beyond = np.abs(offset / (rect.width / 2, rect.height / 2)).max(axis=1, keepdims=True)
    return np.where(beyond > 1, (rect.cx, rect.cy) + offset / np.maximum(beyond, 1), xy)
