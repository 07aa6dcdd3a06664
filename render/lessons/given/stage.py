"""The picture of a given clustering."""

import numpy as np

from clusterreel.render.draw.marks import Dots, Group, Mark
from clusterreel.render.lessons.given.analysis import Analysis
from clusterreel.render.lessons.given.shot import Shot
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.recolor import Recolor
from clusterreel.render.story.kit import Chart, Names, Plot, Reading, Rect, ScatterStage, Style


class GivenStage(ScatterStage[Shot, Analysis]):
    def layers(self, shot: Shot, plot: Plot) -> list[Mark]:
        doubtful = plot.xy[self.analysis.doubtful]
        rings = Dots(doubtful, plot.radius + 4, plot.style.theme.accent, ring=2)
        points = plot.dots(*self._coloring(plot.style).at(shot.labelled))
        return [points, plot.clipped([rings], shot.doubted)]

    def names(self, shot: Shot, plot: Plot) -> Names:
        middles = self.analysis.middles
        return Names(plot.to_screen(middles), range(len(middles)), shot.labelled)

    def reading(self, shot: Shot, rect: Rect, style: Style) -> Reading:
        """Nothing is measured on the way, so the panel is empty until the sizes come."""
        return Reading(Chart("", np.empty(0), np.empty(0), ""), 0)

    def panel(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        if shot.judging > 0.5 and (silhouettes := self.analysis.silhouettes):
            return [Group(silhouettes.draw(rect, style, shot.grown).marks, 2 * shot.judging - 1)]
        sizes = super().panel(shot, rect, style) if shot.sizes > 0.3 else []
        return [Group(sizes, 1 - 2 * shot.judging)]

    @remembered
    def _coloring(self, style: Style) -> Recolor:
        clusters = self.analysis.clusters
        return Recolor(np.full_like(clusters, -1), clusters, style)
