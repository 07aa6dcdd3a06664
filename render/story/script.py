"""What a lesson says and does, in order, before it is given a length.

A script only says where the shot's fields go next: float fields glide there, so motion cannot
jump, and any other field switches as the beat begins.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

from clusterreel.render.parts.motion import Ease, linear, smooth
from clusterreel.render.story.shot import BaseShot
from clusterreel.words import Wording, Words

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


@dataclass
class Passage:
    """The beats that play under one caption."""

    chapter: str
    caption: str
    priority: Priority
    optional: bool
    beats: list[Beat] = field(default_factory=list)
    sentences: tuple[Wording, ...] = ()  # the caption, before it was put into words


class Script[S: BaseShot = BaseShot]:
    def __init__(self, opening: S, words: Words | None = None) -> None:
        self._words = words or Words()
        self.opening = self.shot = opening  # `shot` is where the script has got to
        self.chapters: dict[str, str] = {}
        self.passages: list[Passage] = []
        self.tempo = 1.0  # beats take this share of the seconds that they ask for
        self._lines: tuple[int, ...] = ()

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
        so the passages after one must not count on what it changes.
        """
        sentences = tuple(caption) if isinstance(caption, list) else (caption,)
        chapter, text = next(reversed(self.chapters)), " ".join(map(self._words.say, sentences))
        self.passages.append(Passage(chapter, text, priority, optional, sentences=sentences))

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
        self.shot = replace(self.shot, **changes)
        beat = Beat(seconds * self.tempo, changes, ease, self._lines, tuple(map(int, steps)))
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
                silent.passages.append(replace(passage, caption="", beats=[], sentences=()))
                for beat in passage.beats:
                    seconds = beat.seconds if beat.changes else 0
                    silent.passages[-1].beats.append(replace(beat, seconds=seconds))
                    if RESULT in beat.stills:
                        return silent
        return silent
