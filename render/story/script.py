"""What a lesson says and does, in order, before it is given a length.

A shot is a frozen dataclass that holds everything a stage needs to draw one picture. A script
only says where its fields go next: float fields glide there, so motion cannot jump, and any other
field switches as the beat begins.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

from clusterreel.render.parts.motion import linear, smooth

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
    ease: Callable[[float], float] = smooth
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
    aside: bool
    beats: list[Beat] = field(default_factory=list)


class Script:
    def __init__(self, opening: Any) -> None:
        self.opening = self.shot = opening  # `shot` is where the script has got to
        self.chapters: dict[str, str] = {}
        self.passages: list[Passage] = []
        self._lines: tuple[int, ...] = ()

    def chapter(self, key: str, title: str) -> None:
        """Begin a chapter. The key names its figure and its clip."""
        self.chapters[key] = title

    def say(self, caption: str, priority: Priority = Priority.NORMAL, aside: bool = False) -> None:
        """Begin a passage. Its beats slow down to fill the time that the caption takes to read.

        A short film drops the caption and keeps the beats. It drops an `aside` whole, so an aside
        must leave the picture as it found it.
        """
        self.passages.append(Passage(next(reversed(self.chapters)), caption, priority, aside))

    def light(self, *lines: int) -> None:
        """Light a run of pseudocode lines, from 0, or none, from the next beat on."""
        self._lines = lines

    def play(
        self,
        seconds: float,
        /,
        *,
        ease: Callable[[float], float] = smooth,
        steps: Sequence[int] = (),
        **changes: Any,
    ) -> None:
        """Move fields of the shot to new values. `steps` are the run's steps that this shows."""
        glides = {name for name in changes if isinstance(getattr(self.opening, name), float)}
        changes |= {name: float(changes[name]) for name in glides}
        self.shot = replace(self.shot, **changes)
        beat = Beat(seconds, changes, ease, self._lines, tuple(map(int, steps)))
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

    def silent_until_result(self) -> Script:
        """The action alone, without captions, asides or waits, as far as the result."""
        silent = Script(self.opening)
        silent.chapters = self.chapters
        for passage in self.passages:
            if not passage.aside:
                silent.passages.append(replace(passage, caption="", beats=[]))
                for beat in passage.beats:
                    seconds = beat.seconds if beat.changes else 0
                    silent.passages[-1].beats.append(replace(beat, seconds=seconds))
                    if RESULT in beat.stills:
                        return silent
        return silent
