"""The picture: the graph, its points in the colours of the moment, and what is laid over them."""

from itertools import pairwise

import numpy as np

from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.render.draw.color import WHITE, fade
from clusterreel.render.draw.marks import Dots, Group, Mark, Path, Segments
from clusterreel.render.lessons.spectral.analysis import Analysis, KMeansResult
from clusterreel.render.lessons.spectral.closeup import close_up
from clusterreel.render.lessons.spectral.colors import PointColors
from clusterreel.render.lessons.spectral.network import SHADES, WAVES
from clusterreel.render.lessons.spectral.panels import Panels, cut_bars
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.lessons.spectral.strip import strip
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, stagger
from clusterreel.render.parts.plot import plot_in
from clusterreel.render.parts.pose import towards
from clusterreel.render.parts.tags import TOP_RIGHT
from clusterreel.render.parts.voronoi import regions
from clusterreel.render.story.kit import Names, Plot, Reading, Rect, Run, ScatterStage, Style, View
from clusterreel.words import Words

_DENSE = 3_000  # more points than this hide the edges, and leave no room for rings
_USUAL_EDGES = 5  # for each point
_BARE_NODE = 0.5  # of a point's radius


class SpectralStage(ScatterStage[Shot, Analysis]):
    tag_corner = TOP_RIGHT

    def __init__(self, run: Run, analysis: Analysis, words: Words) -> None:
        super().__init__(run, analysis)
        self.panels, self.colors = Panels.of(run, analysis, words), PointColors(analysis)
        self._cut_weight: float = run.result.cut_weight

    def plot(self, shot: Shot, rect: Rect, style: Style) -> Plot:
        return self._pose(rect, style, 0.0 if style.compact else shot.room, shot.embedded)

    def layers(self, shot: Shot, plot: Plot) -> list[Mark]:
        values, table, pick = self._colors(shot, plot.style)
        marks = self._graph(shot, values, Dots(plot.xy, plot.radius, table, pick), plot)
        if shot.kmeans and self.analysis.kmeans:
            marks += self._kmeans(self.analysis.kmeans, shot, plot)
        return [plot.clipped(marks)]

    def names(self, shot: Shot, plot: Plot) -> Names | None:
        clusters, kmeans = range(len(self.sizes)), self.analysis.kmeans
        if not shot.named:
            return None
        if shot.kmeans and kmeans:
            return Names(plot.to_screen(kmeans.centers), clusters, 1, shot.named, centers=1)
        return Names(plot.xy[self.analysis.label_rows].astype(float), clusters, 1, shot.named)

    def overlay(self, shot: Shot, plot: Plot, rect: Rect) -> list[Mark]:
        style, trace = plot.style, self.analysis.trace
        if style.compact:
            return []
        below = _split(rect)[1]
        marks = close_up(self.analysis, self.colors, shot, plot, below)
        values, table, pick = self._colors(shot, style)
        alpha = during(shot.room, 0.8, 1) * during(shot.closer, 0.5, 0)
        if alpha and trace and values is not None:
            bars = trace.bars
            drawn = strip(self.analysis, trace, shot, values[bars], table[pick[bars]], below, style)
            marks.append(Group(drawn, alpha))
        return marks

    def reading(self, shot: Shot, rect: Rect, style: Style) -> Reading:
        return self.panels.reading(self.analysis, shot, style)

    def panel(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        if shot.kmeans > 0.3 and (kmeans := self.analysis.kmeans):
            bars = cut_bars(self._cut_weight, kmeans.cut_weight, shot.kmeans, rect, style)
            return [Group(bars, during(shot.kmeans, 0.3, 0.6))]
        arrow = self.panels.arrow(self.reading(shot, rect, style), rect, style)
        marks = [*super().panel(shot, rect, style), Group([arrow], during(shot.sizes, 0.3, 0))]
        return [Group(marks, during(shot.kmeans, 0.3, 0))]

    @remembered
    def _colors(self, shot: Shot, style: Style) -> tuple[Floats | None, Floats, Ints]:
        """The vector if it shows, a colour table, and each point's row of that."""
        shows = (shot.tint and shot.grouped < 1) or (shot.room and not style.compact)
        values = self.colors.values(shot.at) if shows else None
        return values, *self.colors.at(shot, values, style)

    def _graph(self, shot: Shot, values: Floats | None, dots: Dots, plot: Plot) -> list[Mark]:
        """The edges and the points, with what stands still first."""
        is_dense, theme = len(plot.xy) > _DENSE, plot.style.theme
        if plot.radius > 3 and not is_dense and not plot.style.page:
            # In the embedding, the rims of so many piled dots would wash them out.
            dots = dots._replace(edge=fade(theme.panel, 1 - shot.embedded))
        if plot.style.page and shot.edges and not (shot.tint or shot.grouped):
            # The edges are the subject here, and in print grey dots would swallow them.
            dots = Dots(plot.xy, _BARE_NODE * plot.radius, theme.ink)
        layers = [self._cut_edges(shot, values, plot), Group([dots], plot.opacity)]
        marks: list[Mark] = [Group(self._edges(plot, shot.edges), 1 - 0.55 * shot.kmeans)]
        marks += layers[::-1] if is_dense else layers
        if shot.added:
            starts, ends = (xy[self.analysis.network.added] for xy in self._ends(plot))
            rings = Dots(starts, plot.radius + 4, theme.accent, ring=2.5)
            marks.append(Group([Segments(starts, ends, 3, theme.accent), rings], shot.added))
        return marks

    @remembered
    def _at_rest(self, view: View, rect: Rect, style: Style) -> Plot:
        """With smaller dots than usual, or they would hide the edges between them."""
        plot = plot_in(view, rect, style)
        radius = plot.radius * (1 if len(plot.xy) <= 60 else 0.68 if style.page else 0.85)
        return plot.moved(radius=radius)

    @remembered
    def _pose(self, rect: Rect, style: Style, room: float, embedded: float) -> Plot:
        view = self.analysis.view
        plot = self._at_rest(view, rect, style)
        if room:
            plot = towards(plot, self._at_rest(view, _split(rect)[0], style), room)
        if embedded and self.analysis.embedding:
            plot = towards(plot, self._at_rest(self.analysis.embedding, rect, style), embedded)
        return plot

    @remembered
    def _ends(self, plot: Plot) -> tuple[Floats, Floats]:
        network = self.analysis.network
        return plot.xy.take(network.heads, axis=0), plot.xy.take(network.tails, axis=0)

    @remembered
    def _edges(self, plot: Plot, spread: float) -> list[Mark]:
        if not spread:
            return []
        network, (starts, ends) = self.analysis.network, self._ends(plot)
        table = np.tile(plot.style.theme.muted, (WAVES * SHADES, 1))
        shades = np.linspace(0.1, 1, SHADES) ** 1.5 * 0.62 + 0.04
        crowding = len(starts) / len(plot.xy) / _USUAL_EDGES
        shades /= max(crowding, 1) ** 0.7  # or the edges would outshine the points' colours
        table[:, 3] = np.outer(stagger(spread, np.linspace(0, 1, WAVES), 0.2), shades).ravel()
        width = min(max(0.24 * plot.radius, 1), 2.4)
        return [Segments(starts, ends, width, table, network.looks)]

    def _cut_edges(self, shot: Shot, values: Floats | None, plot: Plot) -> Mark:
        analysis = self.analysis
        marks = []
        if alpha := shot.cut * (1 - shot.kmeans):
            sides = analysis.clusters if values is None else self.colors.sides(shot, values)
            marks.append(Group([self._between(sides, plot)], alpha))
        if shot.kmeans and analysis.kmeans:
            marks.append(Group([self._between(analysis.kmeans.clusters, plot)], shot.kmeans))
        return Group(marks)

    def _between(self, sides: Bools | Ints, plot: Plot) -> Segments:
        """The edges between sides, the bolder the fewer they are."""
        network, (starts, ends) = self.analysis.network, self._ends(plot)
        cut = network.between(sides)
        rarity = 1 / (1 + len(cut) / min(150, len(starts) / 6 + 1))
        theme = plot.style.theme  # on white, the accent is too like the orange of a cluster
        table = np.tile(theme.ink if theme.background == WHITE else theme.accent, (SHADES, 1))
        table[:, 3] = np.linspace(0.1 + 0.3 * rarity**2, 0.6 + 0.4 * rarity, SHADES)
        pick = network.looks[cut] % SHADES
        return Segments(starts[cut], ends[cut], 1.2 + 2.4 * rarity, table, pick)

    def _kmeans(self, kmeans: KMeansResult, shot: Shot, plot: Plot) -> list[Mark]:
        missed = plot.xy[kmeans.missed & (kmeans.missed.sum() <= _DENSE)]
        marked = Dots(missed, max(plot.radius + 1, 3), plot.style.theme.ink, ring=1.8)
        return [Group(self._borders(kmeans, plot), shot.kmeans), Group([marked], shot.missed)]

    @remembered
    def _borders(self, kmeans: KMeansResult, plot: Plot) -> list[Mark]:
        """The dashed borders of k-means, where they are true in the picture."""
        borders: list[Mark] = []
        for polygon in regions(kmeans.centers, plot) if plot.view.faithful else ():
            corners = [(x, y) for x, y in polygon.round(3).tolist()]
            # Two regions run along their shared border in opposite ways: draw one of them.
            sides = [side for side in pairwise(corners + corners[:1]) if side[0] < side[1]]
            borders += [Path(side, plot.style.theme.ink, 2.5, dash=(10, 11)) for side in sides]
        return borders


def _split(rect: Rect) -> tuple[Rect, Rect]:
    """The picture, and the strip under it."""
    return rect.split_y(rect.height - min(0.25 * rect.height, 156) - 12, 12)
