"""The picture of the k-means film."""

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import fade, mix
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Path, Segments, Text
from clusterreel.render.lessons.kmeans.analysis import WEIGHT_LEVELS, Analysis
from clusterreel.render.lessons.kmeans.shot import Shot
from clusterreel.render.look.style import BODY
from clusterreel.render.parts.badges import badge_size, badges, trails
from clusterreel.render.parts.clearings import clearings
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import between, during, lerp, smooth
from clusterreel.render.parts.outlines import ringed
from clusterreel.render.parts.plot import plot_in
from clusterreel.render.parts.recolor import Recolor
from clusterreel.render.parts.tags import tag
from clusterreel.render.parts.text import fitted
from clusterreel.render.parts.voronoi import regions
from clusterreel.render.story.kit import Names, Plot, Reading, Rect, Run, ScatterStage, Style

_MOST_REGIONS = 200
_MOST_SPOKES = 1000
_DENSE = 20_000  # so many points would bury lines drawn under them
_DENSE_SPOKES = 300
_HEADING = 48


class KMeansStage(ScatterStage[Shot, Analysis]):
    def __init__(self, run: Run, analysis: Analysis) -> None:
        super().__init__(run, analysis)
        self.scenes = analysis.scenes
        self._numbers = np.append(analysis.clusters, -1)  # so that label -1 stays -1
        n = len(analysis.view.xy)
        self._is_dense = n > _DENSE or analysis.view.is_colored
        count = _DENSE_SPOKES if self._is_dense else min(n, _MOST_SPOKES)
        self._spoked = np.linspace(0, n - 1, count).astype(int)

    def draw(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        marks, better = super().draw(shot, rect, style), self.analysis.better
        if not (shot.beside and better) or style.page or style.compact:
            return marks
        own, other = _halves(rect, shot.beside)
        plot, words = plot_in(self.analysis.view, other.trim(top=_HEADING), style), style.words
        titles = [
            (words("kmeans.this_start", inertia=self.analysis.chart.y[-1]), own),
            (words("kmeans.better_start", inertia=better.inertia), other),
        ]
        for title, box in titles:
            text = Text(title, box.x + 4, box.y + 20, BODY, style.theme.ink, weight=BOLD)
            marks.append(Group([fitted(text, box.width, style)], during(shot.beside, 0.8, 1)))
        return [*marks, Group(self._better(plot), clip=rect.inset(-4))]

    def room(self, shot: Shot, rect: Rect, style: Style) -> Rect:
        if not shot.beside or style.page or style.compact:
            return super().room(shot, rect, style)
        return _halves(rect, shot.beside)[0].trim(top=_HEADING * shot.beside)

    def overlay(self, shot: Shot, plot: Plot, rect: Rect) -> list[Mark]:
        accent, marks = plot.style.theme.accent, list[Mark]()
        if shot.target and (lead := self.analysis.lead) is not None:
            start, end = plot.to_screen(np.array([s.centers[lead] for s in self.scenes[1:3]]))
            way = Path(np.array([start, end]), accent, 3, dash=(2, 9))
            ring = Dots(end[None], 50 - 28 * shot.target, accent, ring=4)
            marks.append(plot.clipped([way, ring], shot.target * shot.card))
        if shot.borders:
            *_, lines = self._regions(self._centers(shot).tobytes(), plot)
            assert isinstance(lines, Segments)
            marks.append(
                plot.clipped([lines._replace(width=4, color=accent)], shot.borders * shot.closer)
            )
        return marks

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
        points = self.points(shot, plot)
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
        if shot.empty:
            ring = Dots(xy[[shot.emptied]], 110 - 56 * shot.empty, style.theme.accent, ring=4)
            marks.append(plot.clipped([ring], shot.empty))
        landing = (placed > 0) & (placed < 1)
        inks = np.tile(style.theme.ink, (int(landing.sum()), 1))
        inks[:, 3] = 4 * placed[landing] * (1 - placed[landing])
        ripples = Dots(xy[landing], 90 - 68 * placed[landing], inks, ring=2.5)
        return [*marks, plot.clipped([ripples])]

    def places(self, rows: list[int], shot: Shot, plot: Plot) -> tuple[Floats, float]:
        return plot.xy[rows], 1 - shot.away

    def names(self, shot: Shot, plot: Plot) -> Names:
        xy = plot.to_screen(self._centers(shot))
        if not (plot.view.x.fixed or plot.view.y.fixed):
            xy = lerp(_drawn_in(xy, plot.rect.inset(6)), xy, during(shot.closer, 0, 0.3))
        placed = smooth(np.clip(shot.seeded - np.arange(len(xy)), 0, 1))
        return Names(xy, self.analysis.clusters, placed, 1 - shot.away, centers=True)

    def tags(self, shot: Shot, plot: Plot) -> list[Group]:
        tags, style = super().tags(shot, plot), plot.style
        if shot.spokes and len(self._spoked) < len(plot.xy):
            sample = style.words("kmeans.spoke_sample", count=len(self._spoked))
            alpha = shot.spokes * (1 - shot.closer)
            tags.append(tag(sample, plot.rect, style, alpha, plot.corner, style.theme.muted))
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
        return self.moved(shot, [scene.centers for scene in self.scenes])

    def moved(self, shot: Shot, stops: list[Floats]) -> Floats:
        """Where the centres have got to, from their places in each scene."""
        before, after, t = between(shot.scene, len(self.scenes))
        shares = np.full((len(self.analysis.clusters), 1), t)
        if before == 1 and self.analysis.lead is not None:
            shares[self.analysis.lead] = max(t, shot.lead)
        return lerp(stops[before], stops[after], shares)

    @remembered
    def _recolor(self, before: int, after: int, style: Style) -> Recolor:
        old, new = (self._numbers.take(self.scenes[i].labels) for i in (before, after))
        return Recolor(old, new, style)

    def _colors(self, shot: Shot, style: Style) -> tuple[Floats, Ints]:
        before, after, t = between(shot.scene, len(self.scenes))
        if t == 0 or self.scenes[before].labels is self.scenes[after].labels:
            after, t = before, 0
        return self._recolor(before, after, style).at(t)

    def points(self, shot: Shot, plot: Plot) -> list[Mark]:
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
    def _better(self, plot: Plot) -> list[Mark]:
        better, style = self.analysis.better, plot.style
        assert better
        marks, clusters = [plot.backdrop, plot.axes], np.arange(len(better.centers))
        if plot.view.faithful and len(clusters) <= _MOST_REGIONS:
            cells = self._regions(better.centers[self.analysis.clusters].tobytes(), plot)
            marks.append(plot.clipped(cells))
        marks.append(plot.dots(style.table, style.pick(better.clusters)))
        xy = plot.to_screen(better.centers)
        # Placed in a rectangle at the origin, so that they hold still as the picture slides in.
        offsets = self._better_offsets(plot.outer._replace(x=0, y=0), style)
        return [*marks, *badges(xy, clusters, plot.rect, style, offsets=offsets, crossed=True)]

    @remembered
    def _better_offsets(self, rect: Rect, style: Style) -> Floats:
        assert self.analysis.better
        plot = plot_in(self.analysis.view, rect, style)
        xy = plot.to_screen(self.analysis.better.centers)
        return clearings(xy, badge_size(range(len(xy)), style), plot, plot.rect, True) - xy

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
        table[:, 3] = min(faint * (1 + 2 * shot.emphasis), 1) * during(shot.spokes, 0, grown or 1)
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


def _halves(rect: Rect, t: float) -> tuple[Rect, Rect]:
    """The run's own part of the stage, and the place of a second picture that slides in."""
    if rect.width >= 1.5 * rect.height:
        own = rect.trim(right=t * (rect.width + 24) / 2)
        return own, rect._replace(x=own.right + 24, width=(rect.width - 24) / 2)
    own = rect.trim(bottom=t * (rect.height + 16) / 2)
    return own, rect._replace(y=own.bottom + 16, height=(rect.height - 16) / 2)


def _drawn_in(xy: Floats, rect: Rect) -> Floats:
    """Positions outside the rectangle, pulled straight towards its middle as far as its edge."""
    offset = xy - (rect.cx, rect.cy)
    beyond = np.abs(offset / (rect.width / 2, rect.height / 2)).max(axis=1, keepdims=True)
    return np.where(beyond > 1, (rect.cx, rect.cy) + offset / np.maximum(beyond, 1), xy)
