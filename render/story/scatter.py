"""The stage of any lesson that shows its data as points."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.marks import Group, Mark
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import Style
from clusterreel.render.parts.badges import badges
from clusterreel.render.parts.chart import Reading
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during
from clusterreel.render.parts.plot import Plot, plot_in
from clusterreel.render.parts.sizes import size_bars
from clusterreel.render.parts.tags import Corner, tag, time_lapse
from clusterreel.render.parts.view import View
from clusterreel.render.story.shot import BaseShot
from clusterreel.render.story.story import Stage


@dataclass(frozen=True, eq=False)
class BaseAnalysis:
    """What a film shows of its run, worked out once. A lesson's analysis adds to it."""

    view: View


class Names(NamedTuple):
    """Where on the screen these clusters are named."""

    xy: Floats
    clusters: Sequence[int] | Ints
    alpha: float | Floats = 1  # a badge that is coming or going takes less room
    opacity: float = 1  # of them all
    area: Rect | None = None  # to keep to, in place of the plot less its tags


class ScatterStage[S: BaseShot, A: BaseAnalysis](Stage[S]):
    """A lesson gives `layers`, `names` and `reading`, and may replace any other part of `draw`."""

    has_panel = True
    tag_corner: ClassVar[Corner | None] = None  # by default, the one that hides the fewest points

    def __init__(self, run: Run, analysis: A) -> None:
        self.analysis, self.sizes, self.converged = analysis, run.result.sizes, run.result.converged

    def draw(self, shot: S, rect: Rect, style: Style) -> list[Mark]:
        plot = self.plot(shot, rect, style)
        marks = self.backdrop(shot, plot, rect)
        if shot.appear < 1:
            return [*marks, *self.appearing(shot, plot)]
        tags = self.tags(shot, plot)
        marks += self.layers(shot, plot)
        if names := self.names(shot, plot):
            marks.append(self._badges(names, plot, tags))
        return [*marks, *self.overlay(shot, plot, rect), *tags]

    def panel(self, shot: S, rect: Rect, style: Style) -> list[Mark]:
        if shot.sizes > 0.3:
            bars = size_bars(self.sizes, rect, style, during(shot.sizes, 0.3, 1))
            return [Group(bars, during(shot.sizes, 0.3, 0.6))]
        return [Group([self.reading(shot, rect, style).mark(rect, style)], 1 - shot.sizes / 0.3)]

    @abstractmethod
    def layers(self, shot: S, plot: Plot) -> list[Mark]:
        """The points, and what lies under and over them. List what stands still first."""

    @abstractmethod
    def names(self, shot: S, plot: Plot) -> Names | None:
        """The places of the badges, if any show."""

    @abstractmethod
    def reading(self, shot: S, rect: Rect, style: Style) -> Reading:
        """What the panel, which fills `rect`, is measuring."""

    def plot(self, shot: S, rect: Rect, style: Style) -> Plot:
        """Where in the stage's rectangle the points go."""
        return plot_in(self.analysis.view, rect, style)

    def backdrop(self, shot: S, plot: Plot, rect: Rect) -> list[Mark]:
        """What is there before the points are."""
        return [plot.backdrop, plot.axes]

    def appearing(self, shot: S, plot: Plot) -> list[Mark]:
        return [plot.appearing(shot.appear)]

    def overlay(self, shot: S, plot: Plot, rect: Rect) -> list[Mark]:
        """What no badge may cover."""
        return []

    def tags(self, shot: S, plot: Plot) -> list[Group]:
        rect, style, tags = plot.rect, plot.style, []
        if shot.lapse:
            tags.append(time_lapse(rect, style, shot.lapse, self.tag_corner or plot.corner))
        if shot.verdict:
            text = style.words("film.converged" if self.converged else "film.stopped")
            tags.append(tag(text, rect, style, shot.verdict, self.tag_corner or plot.corner))
        return tags

    def _badges(self, names: Names, plot: Plot, tags: list[Group]) -> Mark:
        rows = np.column_stack([names.xy, names.clusters, np.ones(len(names.xy)) * names.alpha])
        taken = () if names.area else tuple(tag._replace(marks=()) for tag in tags)
        placed = self._placed(rows.tobytes(), names.area or plot.rect, plot.style, taken)
        return Group(placed, names.opacity)

    @remembered
    def _placed(self, rows: bytes, area: Rect, style: Style, tags: Sequence[Group]) -> list[Mark]:
        """Parting badges is slow, and in most frames they stand still."""
        table = np.frombuffer(rows).reshape(-1, 4)
        return badges(table[:, :2], table[:, 2].astype(int), area, style, table[:, 3], tags)
