"""The picture of the k-means film, with a pane in which the rows are drawn as themselves."""

from dataclasses import replace

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.render.draw.marks import Group, Mark
from clusterreel.render.lessons.kmeans.analysis import Analysis
from clusterreel.render.lessons.kmeans.shot import Shot
from clusterreel.render.lessons.kmeans.stage import KMeansStage
from clusterreel.render.parts.cards import ground
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import between, during, lerp, smooth
from clusterreel.render.parts.tags import Corner
from clusterreel.render.story.kit import (
    FilmSettings,
    Plot,
    Rect,
    Run,
    Style,
)
from clusterreel.render.story.layout import PADDING
from clusterreel.render.story.panes import Now, Pane, PhotoPane

_CHART = 264


class PairedStage(KMeansStage):
    """A figure has no room for the pane."""

    def __init__(self, run: Run, analysis: Analysis, pane: Pane, settings: FilmSettings) -> None:
        super().__init__(run, analysis)
        self._pane, self._order = pane, np.argsort(analysis.clusters)
        self._own = [run.data.preparation.unscaled(scene.whole) for scene in self.scenes]
        self._hides_chart = "chart" in settings.hide
        pane.labellings = [scene.beside for scene in self.scenes]

    def draw(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        marks, present = super().draw(shot, rect, style), self._presence(shot, style)
        if not present:
            return marks
        own, beside = self._pane.split(rect, present)
        beside = Rect(*(lerp(a, b, shot.alone) for a, b in zip(beside, rect, strict=True)))
        marks = [Group(marks, during(shot.alone, 0.25, 0))] if shot.alone else marks
        if isinstance(self._pane, PhotoPane) and 0 < shot.appear < 1:
            marks.append(self._pane.flying(shot.appear, beside, self.plot(shot, own, style)))
        aside = self._pane.draw(self._now(shot), beside, style)
        if chart := self._split_off_chart(shot, rect, style)[1]:
            aside += [ground(chart, style), *self.panel(shot, chart.inset(PADDING, 14), style)]
        return [Group(aside, clip=rect.inset(-2)), *marks]

    def room(self, shot: Shot, rect: Rect, style: Style) -> Rect:
        left = super().room(shot, rect, style)
        return left.overlap(self._split_off_chart(shot, rect, style)[0])

    def _split_off_chart(self, shot: Shot, rect: Rect, style: Style) -> tuple[Rect, Rect | None]:
        """What the pane leaves, for the points and, with no panel, for the chart below them."""
        present = self._presence(shot, style)
        own, t = self._pane.split(rect, present)[0], present * max(shot.charted, shot.choosing)
        if self.has_panel or self._hides_chart or own.height < 2.5 * _CHART or not t:
            return own, None
        own = own.trim(bottom=t * (_CHART + 12))
        return own, own._replace(y=own.bottom + 12, height=_CHART)

    def appearing(self, shot: Shot, plot: Plot) -> list[Mark]:
        if not isinstance(self._pane, PhotoPane):
            return super().appearing(shot, plot)
        return []

    def overlay(self, shot: Shot, plot: Plot, rect: Rect) -> list[Mark]:
        marks = super().overlay(shot, plot, rect)
        if shot.case and len(shot.case.subject) == 1:
            itself = self._pane.subject(int(shot.case.subject[0]), plot)
            marks.append(plot.clipped(itself, shot.closer))
        return marks

    def panel(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        """A photograph's sizes wait for its palette: a dark bar would not show on the panel."""
        is_photo = isinstance(self._pane, PhotoPane)
        return super().panel(replace(shot, sizes=0) if is_photo else shot, rect, style)

    def tags(self, shot: Shot, plot: Plot) -> list[Group]:
        if (home := plot.style.home) and not plot.style.page:
            plot = plot.moved()
            plot.corner = self._corner(home, plot.style)
        return super().tags(shot, plot)

    @remembered
    def _corner(self, home: Rect, style: Style) -> Corner:
        """The emptiest, in the room that the pane and the chart leave."""
        room = self.room(Shot(arrived=1, charted=1), home, style)
        return Plot(self.analysis.view, room, replace(style, home=None, widest=None)).corner

    def points(self, shot: Shot, plot: Plot) -> list[Mark]:
        if not isinstance(self._pane, PhotoPane):
            return super().points(shot, plot)
        weighted = super().points(replace(shot, weighted=1), plot) if shot.weighted else []
        own = Group([plot.dots(self._pane.colors)], shot.weighted < 1)
        return [own, Group(weighted, shot.weighted)]

    def _presence(self, shot: Shot, style: Style) -> float:
        leaving = shot.sheet_in, shot.beside, shot.away, smooth(shot.closer) * self._pane.is_wide
        arrived = 1 if self._pane.is_wide else shot.arrived
        return 0 if style.page or style.compact else arrived * (1 - max(leaving))

    def _now(self, shot: Shot) -> Now:
        centers: Floats = self.moved(shot, self._own)
        placed = smooth(np.clip(shot.seeded - np.arange(len(centers)), 0, 1))
        scenes = between(shot.scene, len(self._own))
        return Now(centers[self._order], placed[self._order], *scenes, shot.painted)


class WideStage(PairedStage):
    has_panel = False
