"""The k-means film of rows that have a form: the points, beside what they stand for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clusterreel.algorithms.selection.sampling import sample
from clusterreel.data.forms import Curves, Glyphs, Photo
from clusterreel.render.lessons.kmeans.analysis import analyse
from clusterreel.render.lessons.kmeans.narration import KMeansNarrator
from clusterreel.render.lessons.kmeans.paired_stage import PairedStage, WideStage
from clusterreel.render.lessons.kmeans.shot import Shot
from clusterreel.render.story.kit import (
    FilmSettings,
    Priority,
    Run,
    Style,
    View,
    linear,
)
from clusterreel.render.story.panes import CurvePane, GlyphPane, Pane, PhotoPane
from clusterreel.words import Phrase

_CLOUD = 6000  # pixels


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
