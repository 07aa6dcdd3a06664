"""The narrator: the shape of every lesson's story, and the passages that they share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import ClassVar

from clusterreel.algorithms.core.run import Run
from clusterreel.data.forms import Photo
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style
from clusterreel.render.parts.case import Case
from clusterreel.render.parts.motion import linear, smooth
from clusterreel.render.parts.view import View
from clusterreel.render.parts.worksheet import Worksheet
from clusterreel.render.story import prepared
from clusterreel.render.story.caption import Lit
from clusterreel.render.story.cases import spreads_case
from clusterreel.render.story.form_closing import closing_for, repaint
from clusterreel.render.story.scatter import ScatterStage
from clusterreel.render.story.script import Priority, Script
from clusterreel.render.story.section import Section
from clusterreel.render.story.shot import BaseShot
from clusterreel.render.story.story import Picture, Stage, Story
from clusterreel.words import Phrase

_LONGEST_NAME = 40
_NAMED_SIZES = 5


class Narrator[S: BaseShot, A](ABC):
    """A lesson gives `introduce`, `explain` and `conclude`, which write the script in turn."""

    lesson: ClassVar[str]  # its table in the catalogue
    captions: ClassVar[str] = ""  # a table inside that, such as "say.", if the captions have one
    lines: ClassVar[Sequence[str]] = ()  # the keys of its pseudocode
    closes: ClassVar[bool] = True  # with the known classes and the clusters' portraits

    def __init__(
        self, run: Run, style: Style, settings: FilmSettings, analysis: A, opening: S
    ) -> None:
        self.run, self.style, self.settings, self.analysis = run, style, settings, analysis
        self.result, self.words = run.result, style.words
        self.script = Script(opening, self.words)

    def story(self, stage: Stage[S], section: Callable[[], Section]) -> Story[S]:
        self._has_camera = isinstance(stage, ScatterStage)
        closing = closing_for(self.result, self.style, self.script)
        self.chapter("data")
        self.warn_of_outliers()
        self.introduce()
        if self.closes:
            closing.introduce_followed()
        self.explain()
        self.conclude()
        self.score()
        closes, form = self.closes and not self.style.compact, self.run.data.form
        if closes and isinstance(form, Photo) and self.result.k:
            stage.closing_picture = repaint(form, self.result, self.style, self.script)
        elif closes:
            view = stage.analysis.view if isinstance(stage, ScatterStage) else None
            view = view or View.of(self.run.data, self.settings, self.words)
            stage.closing_picture = closing.close(view, self.is_intro)
        heading = self.title(), [*self.facts(), *prepared.step_facts(self.run, self.words)]
        return Story(*heading, self.script, stage, section, self.code(), self.picture_of)

    @abstractmethod
    def introduce(self) -> None:
        """The `data` chapter: say the goal, and `show_data`."""

    @abstractmethod
    def explain(self) -> None:
        """The chapters in which the algorithm runs."""

    @abstractmethod
    def conclude(self) -> None:
        """Say the answer, and mark the picture of it, as `show_sizes` does."""

    def score(self) -> None:  # noqa: B027 - most lessons have nothing to add
        """Set the result against those of other methods."""

    def title(self) -> str:
        return self.words(f"{self.lesson}.title")

    def facts(self) -> list[str]:
        return [self.words("film.k", k=self.result.k)]

    def code(self) -> list[str]:
        return [self.words(f"{self.lesson}.code.{line}") for line in self.lines]

    def picture_of(self, step: int) -> Picture[S] | None:
        """For a figure of a step that the script passes over."""
        return None

    @property
    def is_intro(self) -> bool:
        """If so, leave out formulas and unshown terms. Keys ending in `_intro` are used unasked."""
        return self.settings.level == "intro"

    def lit(self, cluster: int) -> Lit:
        """A cluster's name as a caption's value, in its colour."""
        return Lit(self.style.name(cluster), int(cluster))

    def subject(self, row: int) -> Lit:
        """A row as a caption's value: its name, or "one point"."""
        is_named = self.style.rows.name(row)
        return Lit(self.style.row_name(row) if is_named else self.words("case.one_point"))

    def chapter(self, key: str) -> None:
        self.script.chapter(key, self.words(f"{self.lesson}.chapter.{key}"))

    def say(
        self,
        key: str,
        priority: Priority = Priority.NORMAL,
        /,
        optional: bool = False,
        **values: object,
    ) -> None:
        caption = Phrase(f"{self.lesson}.{self.captions}{key}", **values)
        self.script.say(caption, priority, optional)

    def warn_of_outliers(self) -> None:
        """Before all else, since the rest of the film would teach little."""
        for sentence in prepared.lopsided_warning(self.run, self.words, in_caption=True):
            self.script.say(sentence, Priority.ANSWER)
            if not self.script.shot.appear:
                self.script.play(1.2, appear=1, ease=linear)

    def show_data(self, view: View, seconds: float, steps: Sequence[int] = ()) -> None:
        self.script.play(seconds, appear=1, ease=linear, steps=steps)
        self.say_how_data_is_shown(view)

    def say_how_data_is_shown(self, view: View) -> None:
        """Warn the viewer when the picture, or a distance, is not simply the data's."""
        script = self.script
        by_distance = any(algorithm.measures_distance for algorithm in self.run.algorithms)
        for step in prepared.step_captions(self.run, by_distance):
            if step.key == "film.standardized":
                self._show_scaling()
            else:
                script.say(step, optional=True)
        if picture := prepared.picture_caption(self.run.data, view):
            priority = Priority.DETAIL if view.faithful else Priority.NORMAL
            script.say(picture, priority, optional=True)
        if by_distance and (name := view.swamping) is not None:
            # A name that no axis shows would mean nothing, and the font may lack its characters.
            is_shown = 0 < len(name) <= _LONGEST_NAME and name in view.x.label + view.y.label
            key = "film.swamping" if is_shown else "film.swamping_unnamed"
            script.say(Phrase(key, name=name), Priority.KEY, optional=True)

    def _show_scaling(self) -> None:
        """The columns' spreads, and the picture at true scale, before both are evened out."""
        script = self.script
        if not (case := self._has_camera and spreads_case(self.run.data, self.style)):
            script.say(Phrase("film.standardized"), Priority.DETAIL, optional=True)
            return
        widest = case.measures[0].label
        widest = widest if len(widest) <= _LONGEST_NAME else widest[:_LONGEST_NAME] + "…"
        script.say(Phrase("case.unscaled", name=Lit(widest)), optional=True)
        with self.close_up(case):
            script.play(1.2, unscaled=1, worked=len(case.measures))
            script.wait(1.5)
            script.say(Phrase("film.standardized"))
            script.play(1.8, unscaled=0, decided=1)
            script.wait(1.0)

    @contextmanager
    def time_lapse(self, tagged: bool = True) -> Iterator[None]:
        self.script.play(0.2, lapse=tagged)
        yield
        self.script.play(0.2, lapse=0)

    @contextmanager
    def close_up(self, case: Case, card: bool = True, seconds: float = 1.3) -> Iterator[None]:
        """Glide in under the caption just begun, and out at the end. Inside, `work` and `decide`.

        All that is said inside is kept or dropped with that caption. Without `card`, that waits
        for `work`. A deep zoom needs more `seconds`.
        """
        script = self.script
        with script.together(), script.full_width():
            script.set(case=case, worked=0, decided=0)
            script.play(seconds, closer=1)
            if card:
                script.play(0.3, card=1)
            yield
            script.pause()
            script.say("")
            script.play(0.3, card=0)
            script.play(seconds - 0.2, closer=0)
            script.set(case=None, worked=0, decided=0)

    def work(self, upto: int | None = None) -> None:
        """Show the case's measures one by one: all of them, or this many."""
        shot = self.script.shot
        assert shot.case
        if not shot.card:
            self.script.play(0.3, card=1)
        upto = len(shot.case.measures) if upto is None else upto
        self.script.play(min(0.8 * (upto - shot.worked), 3.2), worked=upto, ease=linear)

    def decide(self, **changes: object) -> None:
        """Mark the case's winner and write its conclusion, with any changes of the lesson's own."""
        self.script.play(0.7, ease=smooth, steps=(), decided=1, **changes)
        self.script.wait(1.0)

    @contextmanager
    def blackboard(self) -> Iterator[None]:
        """From the caption just begun, the panels give way to the sheets that `fill` is given."""
        with self.script.full_width():
            yield
            self.script.wait(1.2)
            self.script.say("", self.script.passages[-1].priority)
            self.script.play(1.2, sheet_in=0)
            self.script.set(sheet=None, filled=0)

    def fill(self, sheet: Worksheet, seconds: float, rows: int | None = None) -> None:
        """Write a sheet's cells: all that are left, or to the end of this many rows."""
        script = self.script
        if sheet is not script.shot.sheet:
            if script.shot.filled:
                script.play(0.3, filled=0)
            script.set(sheet=sheet)
        if not script.shot.sheet_in:
            script.play(1.2, sheet_in=1)
        cells = sheet.blanks * (len(sheet.rows) if rows is None else rows)
        script.play(seconds, filled=cells, ease=linear)
        script.wait(0.15 * seconds)
        script.pause()

    def show_sizes(self, seconds: float) -> None:
        self.script.play(seconds, sizes=1)
        self.script.result()

    def listed_sizes(self) -> str:
        """The clusters' sizes for a caption, or nothing if they would be hard to read."""
        # Separators of thousands would run into those of the list.
        if not (1 < self.result.k <= _NAMED_SIZES and 1 < self.result.sizes.max() < 1000):
            return ""
        return self.words.join([self.words.number(size) for size in self.result.sizes])
