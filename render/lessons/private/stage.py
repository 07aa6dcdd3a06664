"""The density of the rows, which takes on the clusters' colours."""

from dataclasses import dataclass

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.render.charts.sizes import Sizes
from clusterreel.render.draw.marks import Group, Mark
from clusterreel.render.lessons.private.run import PrivateRun
from clusterreel.render.parts.badges import badges
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during
from clusterreel.render.parts.plot import plot_in
from clusterreel.render.story.kit import BaseShot, Plot, Rect, Stage, Style
from clusterreel.render.story.recap import clear_offsets


@dataclass(frozen=True)
class Shot(BaseShot):
    colored: float = 0.0


class DensityStage(Stage[Shot]):
    has_panel = True

    def __init__(self, run: PrivateRun) -> None:
        self.density, self.sizes = run.density, run.result.sizes
        self.centers = run.journeys.end[: run.result.k]

    def draw(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        plot = plot_in(self.density.view, rect, style)
        xy, clusters = plot.to_screen(self.centers), np.arange(len(self.sizes))
        home = plot_in(self.density.view, style.home_for(rect), style)
        offsets = self._offsets(home) * plot.scale / home.scale
        named = badges(xy, clusters, plot.rect, style, offsets=offsets, crossed=True)
        names = Group(named, during(shot.colored, 0.5, 1))
        cells = self.density.marks(plot, shot.colored, shot.appear)
        return [plot.backdrop, plot.axes, cells, names]

    @remembered
    def _offsets(self, plot: Plot) -> Floats:
        return clear_offsets(plot.to_screen(self.centers), np.arange(len(self.sizes)), plot)

    def panel(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        return [Group(Sizes(self.sizes).panel(rect, style, shot.sizes), during(shot.sizes, 0, 0.4))]
