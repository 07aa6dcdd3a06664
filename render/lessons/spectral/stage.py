"""The picture: the graph, its points in the colours of the moment, and what is laid over them."""

from dataclasses import dataclass

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import Color, fade
from clusterreel.render.draw.marks import Dots, Group, Mark, Path, Segments
from clusterreel.render.draw.rect import Rect
from clusterreel.render.lessons.spectral import closeup
from clusterreel.render.lessons.spectral.analysis import Analysis, Rival
from clusterreel.render.lessons.spectral.network import SHADES, WAVES
from clusterreel.render.lessons.spectral.panels import Panels
from clusterreel.render.lessons.spectral.pose import Pose
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.lessons.spectral.strip import strip
from clusterreel.render.memo import remembered
from clusterreel.render.motion import between, during, lerp, stagger
from clusterreel.render.parts.badges import badges
from clusterreel.render.parts.labels import tag, time_lapse
from clusterreel.render.parts.plot import CORNER, Plot
from clusterreel.render.parts.recolor import Recolor
from clusterreel.render.parts.voronoi import regions
from clusterreel.render.style import Style

_LEVELS = 24  # of brightness, for each sign
_CROWD = 3_000  # more points than this hide the edges, and leave no room for rings


@dataclass(frozen=True, eq=False)
class SpectralStage:
    analysis: Analysis
    panels: Panels

    def panel(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        return [Group(self.panels.draw(self.analysis, shot, rect, style), shot.panel_alpha)]

    def draw(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        analysis, trace = self.analysis, self.analysis.trace
        room = 0.0 if style.compact else shot.room
        pose = self._pose(rect, style, room, shot.zoom, shot.embedded)
        values = self._values(shot.at) if shot.tint and shot.grouped < 1 or room else None
        table, pick = self._colors(shot, values, style)
        dots: Mark = Group([self._dots(pose, table, pick, style)], pose.opacity)
        if shot.points < 1:
            dots = self._appearing(shot.points, pose, style)
        layers = [self._cut_edges(shot, values, pose, style), dots]
        is_crowded = len(pose.xy) > _CROWD and not shot.close_up
        inside = [*self._edges(pose, shot.edges, shot.rival, style)]
        if shot.close_up:
            inside.append(Group(closeup.beneath(analysis, shot, pose, style), shot.close_up))
        inside += layers[::-1] if is_crowded else layers
        if shot.close_up:
            inside.append(Group(closeup.above(analysis, shot, pose, style), shot.close_up))
        if shot.rival and analysis.rival:
            inside += self._rival(analysis.rival, shot, self._plot(rect, style), pose, style)
        marks = [pose.backdrop, pose.axes, Group(inside, 1, pose.rect, CORNER * (not style.page))]
        if alpha := shot.named * during(shot.rival, 0.5, 0):
            marks.append(Group(self._names(pose, shot.embedded, style), alpha))
        if room > 0.8 and trace and values is not None:
            bars, below = trace.bars, _split(rect)[1]
            drawn = strip(analysis, trace, shot, values[bars], table[pick[bars]], below, style)
            marks.append(Group(drawn, during(room, 0.8, 1)))
        return [*marks, _tag(shot, pose.rect, style)]

    @remembered
    def _plot(self, rect: Rect, style: Style) -> Plot:
        return Plot(self.analysis.view, rect, style)

    @remembered
    def _embedding(self, rect: Rect, style: Style) -> Pose:
        return Pose.of(Plot(self.analysis.embedding or self.analysis.view, rect, style))

    @remembered
    def _pose(self, rect: Rect, style: Style, room: float, zoom: float, embedded: float) -> Pose:
        pose = Pose.of(self._plot(rect, style))
        if room:
            pose = pose.towards(Pose.of(self._plot(_split(rect)[0], style)), room, style)
        if embedded:
            pose = pose.towards(self._embedding(rect, style), embedded, style)
        return pose.zoomed(self.analysis.focus, zoom, self.analysis.view.kind == "line")

    @remembered
    def _values(self, at: float) -> Floats | None:
        if (trace := self.analysis.trace) is None:
            return None
        before, after, t = between(at, len(trace.vectors))
        first, second = trace.vectors[[before, after]].astype(np.float32)
        values: Floats = lerp(first, second, t)
        return values

    def _colors(self, shot: Shot, values: Floats | None, style: Style) -> tuple[Floats, Ints]:
        """A colour table, and each point's row of it."""
        theme, analysis = style.theme, self.analysis
        if values is None or not shot.tint:
            return self._recolor(style, shot.rival > 0).at(shot.rival or shot.grouped)
        low, high = map(style.color, analysis.sides) if analysis.sides else (theme.heat, theme.ink)
        # With two clusters the sign matters however small the value. With more, zero is a colour.
        faintest = 0.36 if analysis.sides else 0.0
        strength = np.linspace(faintest, 1, _LEVELS)[:, None]
        ground = (
            np.array(theme.panel)
            if analysis.sides
            else lerp(np.array(theme.panel), theme.neutral, 0.4)
        )
        by_sign = np.vstack([lerp(ground, np.array(color), strength) for color in (low, high)])
        by_sign = lerp(np.array(theme.neutral), by_sign, shot.tint)
        levels = (np.sqrt(np.abs(values)) * (_LEVELS - 0.51) + 0.5).astype(np.int32)
        levels += np.int32(_LEVELS) * (values > 0)
        if not (shot.split or shot.grouped):
            return by_sign, levels
        ends, end = np.array([low, high]), self._sides(shot, values).astype(np.int32)
        if not shot.split:
            ends, end = style.table, style.pick(analysis.clusters)
        table = lerp(by_sign[None], ends[:, None], shot.split or shot.grouped)
        return table.reshape(-1, 4), end * np.int32(len(by_sign)) + levels

    def _sides(self, shot: Shot, values: Floats) -> np.ndarray:
        thresholds = self.analysis.thresholds
        return thresholds.places > shot.threshold if shot.split and thresholds else values > 0

    @remembered
    def _recolor(self, style: Style, to_rival: bool) -> Recolor:
        clusters, rival = self.analysis.clusters, self.analysis.rival
        if to_rival and rival:
            return Recolor(clusters, rival.clusters, style)
        return Recolor(np.full(len(clusters), -1), clusters, style)

    def _dots(self, pose: Pose, table: Floats, pick: Ints, style: Style) -> Dots:
        return Dots(pose.xy, pose.radius, table, pick, edge=_rim(pose, style))

    def _appearing(self, t: float, pose: Pose, style: Style) -> Mark:
        across = np.clip((pose.xy[:, 0] - pose.rect.x) / pose.rect.width, 0, 1)
        table = np.tile(style.theme.neutral, (WAVES, 1))
        table[:, 3] = stagger(t, np.linspace(0, 1, WAVES))
        waves = (across * (WAVES - 1)).astype(np.int32)
        return Group([self._dots(pose, table, waves, style)], pose.opacity)

    @remembered
    def _ends(self, pose: Pose) -> tuple[Floats, Floats]:
        network = self.analysis.network
        return pose.xy.take(network.heads, axis=0), pose.xy.take(network.tails, axis=0)

    @remembered
    def _edges(self, pose: Pose, spread: float, hidden: float, style: Style) -> list[Mark]:
        if not spread or hidden == 1:
            return []
        network, (starts, ends) = self.analysis.network, self._ends(pose)
        table = np.tile(style.theme.muted, (WAVES * SHADES, 1))
        shades = np.linspace(0.1, 1, SHADES) ** 1.5 * (0.8 if len(starts) < 4000 else 0.55) + 0.04
        table[:, 3] = np.outer(stagger(spread, np.linspace(0, 1, WAVES), 0.2), shades).ravel()
        width = min(max(0.24 * pose.radius, 1), 2.4)
        return [Group([Segments(starts, ends, width, table, network.looks)], 1 - hidden)]

    def _cut_edges(self, shot: Shot, values: Floats | None, pose: Pose, style: Style) -> Mark:
        if not shot.cut or shot.rival == 1:
            return Group([])
        network, (starts, ends) = self.analysis.network, self._ends(pose)
        sides = self.analysis.clusters if values is None else self._sides(shot, values)
        cut = np.flatnonzero(sides.take(network.heads) != sides.take(network.tails))
        # The fewer there are, the more each one matters.
        rarity = 1 / (1 + len(cut) / 150)
        color, width = fade(style.theme.accent, 0.35 + 0.65 * rarity), 1.2 + 2.4 * rarity
        return Group([Segments(starts[cut], ends[cut], width, color)], shot.cut * (1 - shot.rival))

    @remembered
    def _names(self, pose: Pose, embedded: float, style: Style) -> list[Mark]:
        xy, rect = pose.xy[self.analysis.label_rows].astype(np.float64), pose.rect
        # A cluster of the embedding is so small that its name would hide it.
        inward = (rect.cx, rect.cy) - xy
        xy += 52 * embedded * inward / np.maximum(np.hypot(*inward.T), 1)[:, None]
        if len(pose.xy) <= 12 * len(xy) and not embedded:
            xy[:, 1] += np.where(xy[:, 1] > rect.y + 70, -40, 40)
        return badges(xy, range(len(xy)), rect, style)

    def _rival(self, rival: Rival, shot: Shot, plot: Plot, pose: Pose, style: Style) -> list[Mark]:
        theme, missed = style.theme, pose.xy[rival.missed]
        marked = Dots(missed, pose.radius + 3.5, theme.accent, ring=2.2)
        if len(pose.xy) > _CROWD:
            marked = Dots(missed, pose.radius, fade(theme.accent, pose.opacity))
        borders, names = self._rival_map(rival, plot, style)
        return [
            Group(borders, shot.rival),
            Group([marked], shot.missed),
            Group(names, during(shot.rival, 0.5, 1)),
        ]

    @remembered
    def _rival_map(self, rival: Rival, plot: Plot, style: Style) -> tuple[list[Mark], list[Mark]]:
        """The dashed borders of k-means, where they are true in the picture, and its centres."""
        borders: list[Mark] = []
        for polygon in regions(rival.centers, plot) if plot.view.faithful else ():
            corners = [(x, y) for x, y in polygon.round(3).tolist()]
            # Two regions run along their shared border in opposite ways: draw one of them.
            sides = [
                side
                for side in zip(corners, corners[1:] + corners[:1], strict=True)
                if side[0] < side[1]
            ]
            borders += [Path(side, style.theme.ink, 2.5, dash=(10, 11)) for side in sides]
        centers = plot.to_screen(rival.centers)
        return borders, badges(centers, range(len(centers)), plot.rect, style)


def _split(rect: Rect) -> tuple[Rect, Rect]:
    """The picture, and the strip under it."""
    return rect.split_y(rect.height - min(0.25 * rect.height, 170) - 12, 12)


def _rim(pose: Pose, style: Style) -> Color | None:
    return style.theme.panel if len(pose.xy) <= _CROWD and pose.radius > 3 else None


def _tag(shot: Shot, rect: Rect, style: Style) -> Mark:
    if not shot.tag_alpha:
        return Group([])
    if shot.tag == "time_lapse":
        return time_lapse(rect, style, shot.tag_alpha)
    return tag(style.words(f"film.{shot.tag}"), rect, style, shot.tag_alpha)
