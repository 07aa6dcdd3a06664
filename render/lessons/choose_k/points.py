"""The tile in which the points are clustered at one k after another."""

import numpy as np

from clusterreel.algorithms.selection.sampling import sample
from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.marks import Dots, Mark, Segments
from clusterreel.render.lessons.choose_k.analysis import Analysis
from clusterreel.render.lessons.choose_k.shot import Shot
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp, smooth
from clusterreel.render.parts.recolor import Recolor
from clusterreel.render.story.kit import Names, Plot, Reading, Rect, ScatterStage, Style
from clusterreel.render.story.replay import discs

MOST_SPOKES = 1000


class Points(ScatterStage[Shot, Analysis]):
    def layers(self, shot: Shot, plot: Plot) -> list[Mark]:
        table, pick = self._recolor(shot.was, shot.k, plot.style).at(shot.turned)
        marks = [plot.dots(table, pick)]
        if shot.spokes and shot.k:
            rows = self._spoked()
            old, new = (self._ends(k or shot.k) for k in (shot.was, shot.k))
            ends = plot.to_screen(lerp(old, new, shot.turned))
            spokes = Segments(plot.xy[rows], ends, 1.3, table, pick[rows])
            marks.insert(0, plot.clipped([spokes], 0.5 * shot.spokes))
        if shot.named < 1 and (at := self._centers(shot, plot)):
            moving = discs(at.xy, list(at.clusters), at.alpha, plot.style)
            marks.append(plot.clipped(moving, 1 - shot.named))
        return marks

    def names(self, shot: Shot, plot: Plot) -> Names | None:
        """Letters would only distract while the cost is the subject."""
        centers = self._centers(shot, plot) if shot.named else None
        return centers and centers._replace(opacity=shot.named)

    def _centers(self, shot: Shot, plot: Plot) -> Names | None:
        levels, t = self.analysis.levels, shot.turned
        old, new = (levels[k].centers if k else {} for k in (shot.was if t < 1 else 0, shot.k))
        if not (clusters := sorted(old | new)):
            return None
        start, end = (np.array([(a | b)[c] for c in clusters]) for a, b in ((new, old), (old, new)))
        alpha = np.array([lerp(float(c in old), float(c in new), t) for c in clusters])
        return Names(plot.to_screen(lerp(start, end, t)), clusters, alpha, centers=True)

    def overlay(self, shot: Shot, plot: Plot, rect: Rect) -> list[Mark]:
        """The lines whose lengths a silhouette averages."""
        if not (shot.case and (probe := self.analysis.probe)) or plot.style.compact:
            return []
        style, start = plot.style, plot.xy[[probe.row]]
        marks: list[Mark] = []
        for index, (cluster, rows) in enumerate(zip(probe.clusters, probe.fans, strict=True)):
            if grown := smooth(during(shot.worked, index, index + 1)):
                starts, ends = np.repeat(start, len(rows), 0), lerp(start, plot.xy[rows], grown)
                marks.append(plot.clipped([Segments(starts, ends, 1.4, style.color(cluster))], 0.6))
        dot = Dots(start, 12, style.color(probe.clusters[0]), edge=style.theme.background)
        ring = Dots(start, 22, style.theme.accent, ring=3.5)
        return [plot.clipped([*marks, dot, ring], shot.card)]

    def reading(self, shot: Shot, rect: Rect, style: Style) -> Reading:
        raise NotImplementedError("a tile has no chart panel")

    @remembered
    def _spoked(self) -> Ints:
        return sample(len(self.analysis.view.xy), MOST_SPOKES)

    @remembered
    def _ends(self, k: int) -> Floats:
        level = self.analysis.levels[k]
        return np.array([level.centers[c] for c in level.labels[self._spoked()].tolist()])

    @remembered
    def _recolor(self, before: int, after: int, style: Style) -> Recolor:
        levels, none = self.analysis.levels, np.full(len(self.analysis.view.xy), -1, np.int8)
        old, new = (levels[k].labels if k else none for k in (before, after))
        return Recolor(old, new, style)
