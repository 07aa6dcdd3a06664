"""A run made into a film: any frame, as marks or as pixels, from its index alone."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from clusterreel.algorithms.core.run import Run
from clusterreel.arrays import Bytes
from clusterreel.render.draw.compositor import Window
from clusterreel.render.draw.marks import Group, Mark, Placed, flatten
from clusterreel.render.draw.painter import Box, PixelPainter
from clusterreel.render.draw.rect import Rect
from clusterreel.render.film import frame
from clusterreel.render.film.code import Row, pseudocode, rows_of
from clusterreel.render.lessons import story_of
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style
from clusterreel.render.parts.memo import remembered
from clusterreel.render.story.layout import PADDING, SHORT_SIDE, Layout
from clusterreel.render.story.panels import Panels
from clusterreel.render.story.script import RESULT
from clusterreel.render.story.section import Section
from clusterreel.render.story.shot import BaseShot
from clusterreel.render.story.timeline import Moment, Timeline
from clusterreel.words import Phrase

BLEED = 7  # how far a part of the frame may draw outside its rectangle


class Part(NamedTuple):
    """A part of the frame, which is drawn again only when its state changes."""

    rect: Rect
    state: Callable[[Moment], Any]
    draw: Callable[[Any, Rect], Sequence[Mark]]
    clip: Rect  # what shows of it


class Film:
    """Pickling leaves `run`, `story` and `section` behind: workers need only the stage."""

    def __init__(self, run: Run, settings: FilmSettings) -> None:
        self.run, self.settings = run, settings
        self.size, self.fps = settings.pixels, settings.frame_rate
        self.style = Style.of(run, settings)
        self.story = story_of(run, self.style, settings)
        self.title = self.story.title if settings.title is None else settings.title
        self.stage, self.code = self.story.stage, tuple(self.story.code)
        widest = self.layout.slid(Panels(0, 0, 0)).stage
        self.style = replace(self.style, home=self.layout.stage, widest=widest)
        charted = self._chart_differs if self.layout.panel else None
        script, coded = self.story.script, bool(self.layout.code)
        self.timeline = Timeline(script, self.fps, settings.duration, charted, coded)
        self.frames, self.poster = self.timeline.frames, self.timeline.stills[RESULT].frame
        words, data = self.style.words, run.data
        known = data.built_in and f"data.{data.name}" in words
        name = words(f"data.{data.name}") if known else data.name
        self.data_name = name if self.style.typeface.covers(name) else ""
        self.facts = (words("film.points", count=data.n), *self.story.facts)
        if not self.story.names_data:
            self.data_name, self.facts = "", tuple(self.story.facts)
        self._check_glyphs()

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k not in ("run", "story", "section")}

    @cached_property
    def section(self) -> Section:
        return self.story.section()

    @property
    def notes(self) -> tuple[Phrase, ...]:
        spoken = sum(bool(passage.caption) for passage in self.story.script.passages)
        shown = len(self.timeline.captions)
        if self.settings.duration is None or shown == spoken:
            return ()
        return (Phrase("film.too_short", shown=shown, spoken=spoken),)

    @property
    def layout(self) -> Layout:
        """With every panel in."""
        rows = len(self._code_rows(self.size))
        return Layout.of(self.size, self.settings.hide, rows, self.stage.has_panel)

    def resized(self, size: tuple[int, int]) -> Film:
        other = copy(self)
        vars(other).update(vars(self), size=size, settings=replace(self.settings, size=size))
        return other

    def parts(self, panels: Panels) -> list[Part]:
        layout, style, rows = self.layout.slid(panels), self.style, self._code_rows(self.size)
        chapters = [chapter.text for chapter in self.timeline.chapters]
        heading = self.title, self.data_name, self.facts
        parts: dict[str, tuple[Callable[[Moment], Any], Callable[[Any, Rect], Sequence[Mark]]]] = {
            "title": (lambda now: None, lambda _, rect: frame.heading(*heading, rect, style)),
            "rail": (
                lambda now: (now.chapter, now.progress),
                lambda at, rect: frame.rail(chapters, at[0], at[1], rect, style),
            ),
            "stage": (lambda now: now.shot, lambda shot, rect: self.stage.show(shot, rect, style)),
            "code": (
                lambda now: now.light,
                lambda light, rect: pseudocode(rows, light, rect, style),
            ),
            "panel": (lambda now: now.shot, self._panel),
            "caption": (
                lambda now: (now.caption, now.caption_alpha),
                lambda said, rect: [Group(self._caption(said[0], rect), said[1])],
            ),
        }
        rects = {name: getattr(layout, name) for name in parts}
        sides = dict.fromkeys(("code", "panel"), layout.side)
        return [
            Part(rect, *parts[name], rect.overlap(sides.get(name) or rect).inset(-BLEED))
            for name, rect in rects.items()
            if rect and all(rect.overlap(sides.get(name) or rect)[2:])
        ]

    def marks(self, index: int) -> list[Mark]:
        """The whole frame, without its background."""
        return self.marks_of(self.timeline.at(index))

    def marks_of(self, now: Moment) -> list[Mark]:
        parts = self.parts(now.panels)
        return [Group(part.draw(part.state(now), part.rect), clip=part.clip) for part in parts]

    def painter(self) -> FramePainter:
        return FramePainter(self)

    def frame(self, index: int) -> Bytes:
        """One frame as (height, width, 3) RGB."""
        painter = self.painter()
        painter.show(index)
        return painter.rgb()

    def _panel(self, shot: BaseShot, rect: Rect) -> list[Mark]:
        inside = rect.inset(PADDING, 22 if rect.height > 330 else 14)
        return [frame.card(rect, self.style), *self.stage.panel(shot, inside, self.style)]

    def _chart_differs(self, before: BaseShot, after: BaseShot) -> bool:
        rect = self.layout.panel
        assert rect
        old, new = (list(flatten(self._panel(shot, rect))) for shot in (before, after))
        return len(old) != len(new) or not all(map(Placed.looks_like, old, new, strict=True))

    @remembered
    def _code_rows(self, size: tuple[int, int]) -> list[Row]:
        box = Layout.of(size, self.settings.hide, len(self.code), self.stage.has_panel).code
        return rows_of(self.code, box.width, self.style) if box else []

    @remembered
    def _caption(self, text: str, rect: Rect) -> list[Mark]:
        return frame.caption(text, rect, self.style)

    def _check_glyphs(self) -> None:
        """Refuse now, and not in mid-film, any of the user's text that the font cannot draw."""
        settings, face = self.settings, self.style.typeface
        texts = [self.title, settings.xlabel, settings.ylabel, *self.style.names, *self.code]
        texts += [span.text for span in self.timeline.captions + self.timeline.chapters]
        for text in filter(None, texts):
            if not face.covers(text):
                face.width(text, 1)


class FramePainter:
    """Brings one BGRA array from frame to frame, painting as little as it can."""

    def __init__(self, film: Film) -> None:
        scale = min(film.size) / SHORT_SIDE
        self._surface = PixelPainter(*film.size, scale, film.style.typeface)
        self.pixels, self._film, self._panels = self._surface.pixels, film, Panels()
        self._body = film.layout.slid(Panels(0, 0, 0)).stage.inset(-BLEED)
        self._windows: dict[Rect, Window] = {}
        self._parts: list[Part] = []
        self._states: dict[Rect, Any] = {}

    def show(self, index: int) -> list[Box]:
        """Paint this frame, and return the boxes that changed: none for a held frame."""
        now, is_first = self._film.timeline.at(index), not self._parts
        changed = self._lay_out(now.panels) if is_first or now.panels != self._panels else []
        was_cleared, before = bool(changed), self._states
        self._states = {part.clip: (part.rect, part.state(now)) for part in self._parts}
        for part in self._parts:
            state, window = self._states[part.clip], self._windows[part.clip]
            is_new = before.get(part.clip) != state
            if is_new and window.show(part.draw(state[1], part.rect)):
                is_covered = was_cleared and all(part.clip.overlap(self._body)[2:])
                changed += [window.box] * (not (is_first or is_covered))
        return changed

    def _lay_out(self, panels: Panels) -> list[Box]:
        """Give each part a window. Those of the stage and the panels begin again from nothing."""
        background = self._film.style.theme.background
        box = self._box(self._body) if self._parts else (0, 0, *self._film.size)
        self._surface.confine(box)
        self._surface.clear(background)
        self._panels, self._parts = panels, self._film.parts(panels)
        still = [clip for clip in self._windows if not all(clip.overlap(self._body)[2:])]
        self._states = {clip: self._states[clip] for clip in still}
        self._windows = {
            clip: self._windows[clip]
            if clip in still
            else Window(self._surface, self._box(clip), background)
            for *_, clip in self._parts
        }
        return [box]

    def rgb(self) -> Bytes:
        return self._surface.rgb()

    def _box(self, rect: Rect) -> Box:
        """On even pixels, because video keeps one colour sample for each two by two."""
        half = self._surface.scale / 2
        sides = rect.x, rect.y, rect.right, rect.bottom
        left, top, right, bottom = (2 * round(side * half) for side in sides)
        return left, top, right, bottom
