"""What a lesson says and does, in order, before it is given a length.

A script only says where the shot's fields go next: float fields glide there, so motion cannot
jump, and any other field switches as the beat begins.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

from clusterreel.render.parts.motion import Ease, linear, smooth
from clusterreel.render.story.caption import Caption
from clusterreel.render.story.shot import BaseShot
from clusterreel.words import Phrase, Wording, Words

RESULT = "result"


class Priority(IntEnum):
    """Which captions a short film keeps."""

    DETAIL = 0
    NORMAL = 1
    KEY = 2
    ANSWER = 3


@dataclass
class Beat:
    seconds: float
    changes: Mapping[str, Any]
    ease: Ease = smooth
    lines: tuple[int, ...] = ()  # of the pseudocode, lit
    steps: tuple[int, ...] = ()  # of the run, reached at even intervals, the last at the end
    stills: list[str] = field(default_factory=list)  # figures taken at the end
    pause: bool = False  # a lecturer may stop at its end
    written_after: BaseShot | None = None  # the shot before it, if no passage is dropped


@dataclass
class Passage:
    """The beats that play under one caption."""

    chapter: str
    caption: str
    priority: Priority
    optional: bool
    beats: list[Beat] = field(default_factory=list)
    sentences: tuple[Wording, ...] = ()  # the caption, before it was put into words
    short: str = ""  # said in place of the caption when time is short
    tied: bool = False  # kept or dropped with the passage before
    panels: tuple[bool | None, bool | None] = None, None  # the code and the chart, if insisted on


class Script[S: BaseShot = BaseShot]:
    def __init__(self, opening: S, words: Words | None = None) -> None:
        self._words = words or Words()
        self.opening = self.shot = opening  # `shot` is where the script has got to
        self.chapters: dict[str, str] = {}
        self.passages: list[Passage] = []
        self.tempo = 1.0  # beats take this share of the seconds that they ask for
        self._lines: tuple[int, ...] = ()
        self._panels: tuple[bool | None, bool | None] = None, None
        self._leader: Passage | None = None

    def chapter(self, key: str, title: str) -> None:
        """Begin a chapter. The key names its figure and its clip."""
        self.chapters[key] = title

    def say(
        self,
        caption: Wording | list[Wording],
        priority: Priority = Priority.NORMAL,
        optional: bool = False,
    ) -> None:
        """Begin a passage. Its beats slow down to fill the time that the caption takes to read.

        A short film drops the caption and keeps the beats. It drops an `optional` passage whole,
        so the passages after one must not count on what it changes. A phrase whose key has a twin
        ending in `_short` is essential: a short film keeps it first, in that form.
        """
        sentences = tuple(caption) if isinstance(caption, list) else (caption,) * bool(caption)
        text = Caption.of(sentences, self._words)
        passage = Passage(next(reversed(self.chapters)), text, priority, optional, [], sentences)
        if (brief := [self._brief(sentence) for sentence in sentences]) != list(sentences):
            passage.short = Caption.of(brief, self._words)
        if leader := self._leader:
            passage.priority, passage.optional, passage.tied = (
                leader.priority,
                leader.optional,
                True,
            )
        passage.panels = self._panels
        self.passages.append(passage)

    def panels(self, code: bool | None = None, chart: bool | None = None) -> None:
        """Keep a panel in or out, from the passage just begun. With None it comes when needed."""
        self._panels = code, chart
        if self.passages and not self.passages[-1].beats:
            self.passages[-1].panels = self._panels

    @contextmanager
    def full_width(self) -> Iterator[None]:
        """No panels, from the passage just begun to the last that begins inside."""
        before = self._panels
        self.panels(False, False)
        yield
        self._panels = before

    @contextmanager
    def together(self) -> Iterator[None]:
        """Passages begun inside are kept or dropped with the one just begun."""
        before, self._leader = self._leader, self.passages[-1]
        yield
        self._leader = before

    def _brief(self, sentence: Wording) -> Wording:
        if isinstance(sentence, Phrase) and (key := self._words.twin(sentence.key, "short")):
            return Phrase(key, **sentence.values)
        return sentence

    def light(self, *lines: int) -> None:
        """Light a run of pseudocode lines, from 0, or none, from the next beat on."""
        self._lines = lines

    def play(
        self,
        seconds: float,
        /,
        *,
        ease: Ease = smooth,
        steps: Sequence[int] = (),
        **changes: Any,
    ) -> None:
        """Move fields of the shot to new values. `steps` are the run's steps that this shows."""
        glides = {name for name in changes if isinstance(getattr(self.opening, name), float)}
        changes |= {name: float(changes[name]) for name in glides}
        beat = Beat(seconds * self.tempo, changes, ease, self._lines, tuple(map(int, steps)))
        beat.written_after, self.shot = self.shot, replace(self.shot, **changes)
        self.passages[-1].beats.append(beat)

    def set(self, **changes: Any) -> None:
        """Change fields at once. Use it for what is out of sight."""
        self.play(0, ease=linear, **changes)

    def wait(self, seconds: float) -> None:
        self.play(seconds)

    def still(self) -> None:
        """Take the chapter's figure here, and not at its end."""
        self.passages[-1].beats[-1].stills.append(self.passages[-1].chapter)

    def pause(self) -> None:
        """Give the step keys and the slides a place to stop that is no step of the run."""
        self.passages[-1].beats[-1].pause = True

    def result(self) -> None:
        """Take the `result` figure and the poster here. A comparison plays up to this point."""
        self.passages[-1].beats[-1].stills.append(RESULT)

    def silent_until_result(self) -> Script[S]:
        """The action alone, as far as the result: no captions, waits or optional passages."""
        silent = Script(self.opening, self._words)
        silent.chapters = self.chapters
        for passage in self.passages:
            if not passage.optional:
                silent.passages.append(
                    replace(passage, caption="", short="", beats=[], sentences=())
                )
                for beat in passage.beats:
                    seconds = beat.seconds if beat.changes else 0
                    silent.passages[-1].beats.append(replace(beat, seconds=seconds))
                    if RESULT in beat.stills:
                        return silent
        return silent
