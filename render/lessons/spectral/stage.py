"""The picture: the graph, its points in the colours of the moment, and what is laid over them."""

from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.core.result import cluster_means
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.render.draw.color import WHITE, fade
from clusterreel.render.draw.marks import Dots, Group, Mark, Path, Segments
from clusterreel.render.draw.rect import Rect
from clusterreel.render.lessons.spectral.analysis import Analysis, KMeansResult
from clusterreel.render.lessons.spectral.closeup import close_up
from clusterreel.render.lessons.spectral.colors import PointColors
from clusterreel.render.lessons.spectral.network import SHADES, WAVES
from clusterreel.render.lessons.spectral.panels import Panels
from clusterreel.render.lessons.spectral.pose import Pose
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.lessons.spectral.strip import strip
from clusterreel.render.look.style import Style
from clusterreel.render.parts.badges import badges
from clusterreel.render.parts.labels import tag, time_lapse
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp, stagger
from clusterreel.render.parts.plot import CORNER, Plot, plot_in
from clusterreel.render.parts.voronoi import regions

_DENSE = 3_000  # more points than this hide the edges, and leave no room for rings
_BARE_NODE = 0.5  # of a point's radius


@dataclass(frozen=True, eq=False)
class SpectralStage:
    analysis: Analysis
    panels: Panels
    colors: PointColors

    def panel(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        return [Group(self.panels.draw(self.analysis, shot, rect, style), shot.panel_alpha)]

    def draw(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        analysis, trace = self.analysis, self.analysis.trace
        room, zoom = (0.0, 0.0) if style.compact else (shot.room, shot.zoom)
        pose = self._pose(rect, style, room, zoom, shot.embedded)
        values = self.colors.values(shot.at) if (shot.tint and shot.grouped < 1) or room else None
        table, pick = self.colors.at(shot, values, style)
        inside = self._graph(shot, values, Dots(pose.xy, pose.radius, table, pick), pose, style)
        if shot.kmeans and analysis.kmeans:
            plot = plot_in(analysis.view, rect, style)
            inside += self._kmeans(analysis.kmeans, shot, plot, pose, style)
        marks = [pose.backdrop, pose.axes, Group(inside, 1, pose.rect, CORNER * (not style.page))]
        if alpha := shot.named * during(shot.kmeans, 0.5, 0):
            marks.append(Group(self._names(pose, shot.embedded, style), alpha))
        if room > 0.8 and trace and values is not None:
            bars, below = trace.bars, _split(rect)[1]
            drawn = strip(analysis, trace, shot, values[bars], table[pick[bars]], below, style)
            marks.append(Group(drawn, during(room, 0.8, 1)))
        return [*marks, _tag(shot, pose.rect, style)]

    def _graph(
        self, shot: Shot, values: Floats | None, dots: Dots, pose: Pose, style: Style
    ) -> list[Mark]:
        """The edges and the points, with what stands still first."""
        is_crowded, theme = len(pose.xy) > _DENSE, style.theme
        if pose.radius > 3 and not is_crowded and not style.page:
            # In the embedding, the rims of so many piled dots would wash them out.
            dots = dots._replace(edge=fade(theme.panel, 1 - shot.embedded))
        if style.page and shot.edges and not (shot.tint or shot.grouped or shot.zoom):
            # The edges are the subject here, and in print grey dots would swallow them.
            dots = Dots(pose.xy, _BARE_NODE * pose.radius, theme.ink)
        if shot.points < 1:
            dots = _appearing(dots, shot.points, pose.rect, style)
        layers = [
            self._cut_edges(shot, values, pose, style),
            Group([dots], pose.opacity * (1 - 0.45 * shot.close_up)),
        ]
        marks: list[Mark] = [Group(self._edges(pose, shot.edges, style), 1 - 0.55 * shot.kmeans)]
        marks += layers[::-1] if is_crowded else layers
        if shot.close_up:
            marks.append(Group(close_up(self.analysis, shot, dots, pose, style), shot.close_up))
        if shot.added:
            starts, ends = (xy[self.analysis.network.added] for xy in self._ends(pose))
            rings = Dots(starts, pose.radius + 4, theme.accent, ring=2.5)
            marks.append(Group([Segments(starts, ends, 3, theme.accent), rings], shot.added))
        return marks

    @remembered
    def _embedding(self, rect: Rect, style: Style) -> Pose:
        return Pose.of(Plot(self.analysis.embedding or self.analysis.view, rect, style))

    @remembered
    def _pose(self, rect: Rect, style: Style, room: float, zoom: float, embedded: float) -> Pose:
        pose = Pose.of(plot_in(self.analysis.view, rect, style))
        if room:
            above = plot_in(self.analysis.view, _split(rect)[0], style)
            pose = pose.towards(Pose.of(above), room, style)
        if embedded:
            pose = pose.towards(self._embedding(rect, style), embedded, style)
        return pose.zoomed(self.analysis.focus, zoom, self.analysis.view.kind == "line")

    @remembered
    def _ends(self, pose: Pose) -> tuple[Floats, Floats]:
        network = self.analysis.network
        return pose.xy.take(network.heads, axis=0), pose.xy.take(network.tails, axis=0)

    @remembered
    def _edges(self, pose: Pose, spread: float, style: Style) -> list[Mark]:
        if not spread:
            return []
        network, (starts, ends) = self.analysis.network, self._ends(pose)
        table = np.tile(style.theme.muted, (WAVES * SHADES, 1))
        shades = np.linspace(0.1, 1, SHADES) ** 1.5 * (0.62 if len(starts) < 4000 else 0.5) + 0.04
        table[:, 3] = np.outer(stagger(spread, np.linspace(0, 1, WAVES), 0.2), shades).ravel()
        width = min(max(0.24 * pose.radius, 1), 2.4)
        return [Segments(starts, ends, width, table, network.looks)]

    def _cut_edges(self, shot: Shot, values: Floats | None, pose: Pose, style: Style) -> Mark:
        analysis = self.analysis
        marks = []
        if alpha := shot.cut * (1 - shot.kmeans):
            sides = analysis.clusters if values is None else self.colors.sides(shot, values)
            marks.append(Group([self._between(sides, pose, style)], alpha))
        if shot.kmeans and analysis.kmeans:
            marks.append(Group([self._between(analysis.kmeans.clusters, pose, style)], shot.kmeans))
        return Group(marks)

    def _between(self, sides: Bools | Ints, pose: Pose, style: Style) -> Segments:
        """The edges between sides, the bolder the fewer they are."""
        network, (starts, ends) = self.analysis.network, self._ends(pose)
        cut = network.between(sides)
        rarity = 1 / (1 + len(cut) / 150)
        theme = style.theme  # on white, the accent is too like the orange of a cluster
        table = np.tile(theme.ink if theme.background == WHITE else theme.accent, (SHADES, 1))
        table[:, 3] = np.linspace(0.1 + 0.5 * rarity**2, 0.6 + 0.4 * rarity, SHADES)
        return Segments(
            starts[cut], ends[cut], 1.2 + 2.4 * rarity, table, network.looks[cut] % SHADES
        )

    @remembered
    def _names(self, pose: Pose, embedded: float, style: Style) -> list[Mark]:
        xy, rect = pose.xy[self.analysis.label_rows].astype(np.float64), pose.rect
        if embedded:
            # A cluster of the embedding is so small that its name would hide it.
            spots = cluster_means(pose.xy.astype(np.float64), self.analysis.clusters)
            inward = spots.mean(axis=0) - spots
            xy = lerp(xy, spots + inward * max(min(1 / len(xy), 0.3), 0.17), embedded)
        if len(pose.xy) <= 12 * len(xy):  # with so few points, none may be hidden
            inward = (rect.cx, rect.cy) - xy
            xy += 44 * (1 - embedded) * inward / np.maximum(np.hypot(*inward.T), 1)[:, None]
        return badges(xy, range(len(xy)), rect, style)

    def _kmeans(
        self, kmeans: KMeansResult, shot: Shot, plot: Plot, pose: Pose, style: Style
    ) -> list[Mark]:
        missed = pose.xy[kmeans.missed & (kmeans.missed.sum() <= _DENSE)]
        marked = Dots(missed, max(pose.radius + 1, 3), style.theme.ink, ring=1.8)
        borders, names = self._kmeans_map(kmeans, plot, style)
        return [
            Group(borders, shot.kmeans),
            Group([marked], shot.missed),
            Group(names, during(shot.kmeans, 0.5, 1)),
        ]

    @remembered
    def _kmeans_map(
        self, kmeans: KMeansResult, plot: Plot, style: Style
    ) -> tuple[list[Mark], list[Mark]]:
        """The dashed borders of k-means, where they are true in the picture, and its centres."""
        borders: list[Mark] = []
        for polygon in regions(kmeans.centers, plot) if plot.view.faithful else ():
            corners = [(x, y) for x, y in polygon.round(3).tolist()]
            # Two regions run along their shared border in opposite ways: draw one of them.
            sides = [
                side
                for side in zip(corners, corners[1:] + corners[:1], strict=True)
                if side[0] < side[1]
            ]
            borders += [Path(side, style.theme.ink, 2.5, dash=(10, 11)) for side in sides]
        centers = plot.to_screen(kmeans.centers)
        return borders, badges(centers, range(len(centers)), plot.rect, style)


def _split(rect: Rect) -> tuple[Rect, Rect]:
    """The picture, and the strip under it."""
    return rect.split_y(rect.height - min(0.25 * rect.height, 156) - 12, 12)


def _appearing(dots: Dots, t: float, rect: Rect, style: Style) -> Dots:
    """Fading in from left to right."""
    table = np.tile(style.theme.neutral, (WAVES, 1))
    table[:, 3] = stagger(t, np.linspace(0, 1, WAVES))
    across = np.clip((dots.xy[:, 0] - rect.x) / rect.width, 0, 1)
    return dots._replace(color=table, pick=(across * (WAVES - 1)).astype(np.int32))


def _tag(shot: Shot, rect: Rect, style: Style) -> Mark:
    if not shot.tag_alpha:
        return Group([])
    if shot.tag == "time_lapse":
        return time_lapse(rect, style, shot.tag_alpha)
    return tag(style.words(f"film.{shot.tag}"), rect, style, shot.tag_alpha)
