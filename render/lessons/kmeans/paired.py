"""The k-means film of rows that have a form: the points, beside what they stand for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clusterreel.algorithms.selection.sampling import sample
from clusterreel.arrays import Floats
from clusterreel.data.forms import Curves, Glyphs, Photo
from clusterreel.render.draw.marks import Group, Mark
from clusterreel.render.lessons.kmeans.analysis import Analysis, analyse
from clusterreel.render.lessons.kmeans.narration import KMeansNarrator
from clusterreel.render.lessons.kmeans.shot import Shot
from clusterreel.render.lessons.kmeans.stage import KMeansStage
from clusterreel.render.parts.cards import ground
from clusterreel.render.parts.motion import between, during, lerp, smooth
from clusterreel.render.story.kit import (
    FilmSettings,
    Plot,
    Priority,
    Rect,
    Run,
    Style,
    View,
    linear,
)
from clusterreel.render.story.layout import PADDING
from clusterreel.render.story.panes import CurvePane, GlyphPane, Now, Pane, PhotoPane
from clusterreel.words import Phrase

_CLOUD = 6000  # pixels
_CHART = 264


def is_paired(run: Run, style: Style) -> bool:
    """A centre can be drawn as a row only if it has the rows' columns."""
    return bool(run.data.form) and run.data.preparation.keeps_columns and not style.compact


def paired(run: Run, style: Style, settings: FilmSettings) -> tuple[PairedNarrator, PairedStage]:
    data, cloud = run.data, None
    pane: Pane
    match form := data.form:
        case Photo():
            pane = PhotoPane(form, data, cloud := sample(data.n, _CLOUD))
        case Glyphs():
            pane = GlyphPane(form, data, run.result.sizes)
        case _:
            assert form
            pane = CurvePane(form, data, style.followed)
    analysis = analyse(run, settings, style.words, rows=cloud, beside=pane.rows)
    if isinstance(pane, GlyphPane):
        analysis = replace(analysis, lead=None)  # the sums of a few corner pixels teach nothing
    narrator = PairedNarrator(run, style, settings, analysis, Shot(alone=float(pane.is_wide)))
    if isinstance(pane, GlyphPane) and (row := narrator.assignment(1).clearest()) is not None:
        pane.subjects[row] = data.values[row]
    return narrator, (WideStage if pane.is_wide else PairedStage)(run, analysis, pane, settings)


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

    def points(self, shot: Shot, plot: Plot) -> list[Mark]:
        if not isinstance(self._pane, PhotoPane):
            return super().points(shot, plot)
        weighted = super().points(replace(shot, weighted=1), plot) if shot.weighted else []
        own = Group([plot.dots(self._pane.colors)], shot.weighted < 1)
        return [own, Group(weighted, shot.weighted)]

    def _presence(self, shot: Shot, style: Style) -> float:
        leaving = shot.sheet_in, shot.beside, shot.away, shot.closer * self._pane.is_wide
        arrived = 1 if self._pane.is_wide else shot.arrived
        return 0 if style.page or style.compact else arrived * (1 - max(leaving))

    def _now(self, shot: Shot) -> Now:
        centers: Floats = self.moved(shot, self._own)
        placed = smooth(np.clip(shot.seeded - np.arange(len(centers)), 0, 1))
        scenes = between(shot.scene, len(self._own))
        return Now(centers[self._order], placed[self._order], *scenes, shot.painted)


class WideStage(PairedStage):
    has_panel = False


class PairedNarrator(KMeansNarrator):
    def code(self) -> list[str]:
        return super().code() if isinstance(self.run.data.form, Glyphs) else []

    def show_data(self, view: View, seconds: float, steps: Sequence[int] = ()) -> None:
        script, form = self.script, self.run.data.form
        script.play(seconds, appear=isinstance(form, Glyphs), ease=linear)
        match form:
            case Photo():
                self._say_of_form("cloud" if len(self.run.data.columns) > 1 else "cloud_grey")
            case Glyphs(width, height):
                self._say_of_form("glyphs", width=width, height=height, count=width * height)
            case Curves():
                first, *_, last = (form.labels[i] for i in np.argsort(form.places))
                if self.style.typeface.covers(first + last):
                    self._say_of_form("curves", first=first, last=last)
        if script.shot.alone:
            script.play(1.2, alone=0)
            script.play(4 if isinstance(form, Photo) else seconds, appear=1, ease=linear)
        self.say_how_data_is_shown(view)

    def say_goal(self) -> None:
        if isinstance(self.run.data.form, Photo) and "k_curve" not in self.result.details:
            self._say_of_form("goal", count=self.result.k)
        else:
            super().say_goal()

    def before_start(self) -> None:
        if isinstance(self.run.data.form, Glyphs):
            self.script.play(0.7, arrived=1)

    def after_first_assignment(self) -> None:
        if isinstance(self.run.data.form, Photo):
            self._say_of_form("paint")
            self.script.play(1.6, painted=1)

    def after_first_move(self) -> None:
        form, data = self.run.data.form, self.run.data
        if isinstance(form, Glyphs) and len(self.run.find("move")) > 1:
            self._say_of_form("blurred", optional=True)
        elif isinstance(form, Curves) and data.preparation.only_rescales:
            self._say_of_form("bold", optional=True)

    def _say_of_form(self, key: str, optional: bool = False, **values: object) -> None:
        self.script.say(Phrase(f"forms.say.{key}", **values), Priority.NORMAL, optional)
