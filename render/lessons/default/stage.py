"""Points that change colour or move, and centres that follow."""

from itertools import pairwise

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import fade, mix
from clusterreel.render.draw.marks import Group, Mark, Segments
from clusterreel.render.lessons.default.analysis import Analysis
from clusterreel.render.lessons.default.shot import Shot
from clusterreel.render.parts.badges import trails
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import between, during, lerp
from clusterreel.render.parts.recolor import Recolor
from clusterreel.render.story.kit import Names, Plot, Reading, Rect, Run, ScatterStage, Style

_MOST_TRAILS = 2000


class DefaultStage(ScatterStage[Shot, Analysis]):
    def __init__(self, run: Run, analysis: Analysis) -> None:
        super().__init__(run, analysis)
        self.scenes = analysis.scenes

    def layers(self, shot: Shot, plot: Plot) -> list[Mark]:
        style = plot.style
        marks: list[Mark] = []
        before, after, t = between(shot.scene, len(self.scenes))
        old, new = self.scenes[before], self.scenes[after]
        color, pick = self._recolor(before, after, style).at(t)
        xy = None
        if self.analysis.points_move:
            xy = plot.to_screen(lerp(old.xy, new.xy, t))
            away = min(shot.scene, len(self.scenes) - 1 - shot.scene, 1)
            marks.append(Group(self._traces(before, xy, color, pick, plot), away))
            # Points in no cluster light up while they are on the move.
            lit = mix(style.theme.neutral, style.theme.accent, away)
            color, _ = self._recolor(before, after, style).at(t, lit)
        marks.append(plot.dots(color, pick, xy))
        if not self.analysis.points_move and before and shot.sizes < 0.3:
            ways = self._center_trails(before, after, t, plot)
            marks.append(plot.clipped(ways, 1 - during(shot.sizes, 0, 0.3)))
        return marks

    def places(self, rows: list[int], shot: Shot, plot: Plot) -> tuple[Floats, float]:
        if not self.analysis.points_move:
            return super().places(rows, shot, plot)
        before, after, t = between(shot.scene, len(self.scenes))
        return plot.to_screen(lerp(self.scenes[before].xy[rows], self.scenes[after].xy[rows], t)), 1

    def names(self, shot: Shot, plot: Plot) -> Names | None:
        """A centre glides if its cluster is in both scenes, and otherwise fades."""
        before, after, t = between(shot.scene, len(self.scenes))
        old, new = (
            dict(zip(scene.center_clusters.tolist(), scene.centers, strict=True))
            for scene in (self.scenes[before], self.scenes[after])
        )
        if not (clusters := sorted(old.keys() | new.keys())):
            return None
        start, end = (np.array([(b | a)[c] for c in clusters]) for a, b in ((old, new), (new, old)))
        alpha = np.array([lerp(float(c in old), float(c in new), t) for c in clusters])
        ends = [float(s.is_centered) for s in self.scenes[before : after + 1] if len(s.centers)]
        xy = plot.to_screen(lerp(start, end, t))
        return Names(xy, clusters, alpha, centers=lerp(ends[0], ends[-1], t))

    def reading(self, shot: Shot, rect: Rect, style: Style) -> Reading:
        chart, words = self.analysis.charts[0], style.words
        before, after, t = between(shot.scene, len(self.scenes))
        places = np.searchsorted(chart.x, [self.scenes[i].step + 1.5 for i in (before, after)]) - 1
        upto = float(lerp(places[0], places[1], t))
        if (now := int(upto + 1.5) - 1) < 0:
            return Reading(chart, upto)
        label = words("default.reading", name=chart.title, step=int(chart.x[now]))
        return Reading(chart, upto, words.number(chart.y[now]), label)

    @remembered
    def _recolor(self, before: int, after: int, style: Style) -> Recolor:
        return Recolor(self.scenes[before].clusters, self.scenes[after].clusters, style)

    def _traces(
        self, reached: int, xy: Floats, color: Floats, pick: Ints, plot: Plot
    ) -> list[Mark]:
        """Where the moving points began, and the way that they have come."""
        neutral = plot.style.theme.neutral
        origins = Group([plot.dots(color, pick)], 0.3)
        if len(xy) > _MOST_TRAILS:
            return [origins]
        stops = self._stops(reached, plot)
        faint = fade(neutral, min(0.16 * (1000 / len(xy)) ** 0.3, 0.5))
        lines: list[Mark] = [Segments(stops[: -len(xy)], stops[len(xy) :], 1.2, faint)]
        if reached < len(self.scenes) - 2:  # the way back leaves no trail
            lines.append(Segments(stops[-len(xy) :], xy, 1.2, faint))
        return [origins, plot.clipped(lines)]

    @remembered
    def _stops(self, reached: int, plot: Plot) -> Floats:
        return plot.to_screen(np.vstack([scene.xy for scene in self.scenes[: reached + 1]]))

    def _center_trails(self, before: int, after: int, t: float, plot: Plot) -> list[Mark]:
        """The way that the centres have come, through scenes that have the same ones."""
        moves = [
            (old.centers, lerp(old.centers, new.centers, t if at == before else 1))
            for at, (old, new) in enumerate(pairwise(self.scenes[: after + 1]))
            if np.array_equal(old.center_clusters, new.center_clusters)
        ]
        if not moves:
            return []
        start, end = (plot.to_screen(np.vstack(ends)) for ends in zip(*moves, strict=True))
        return trails(start, end, len(self.scenes[before].centers), plot.style)
