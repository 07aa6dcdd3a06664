"""What the encoders need of a film and of workers, and how its frames are cut into segments."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import pairwise
from typing import NamedTuple, Protocol

from clusterreel.arrays import Bytes
lazy from clusterreel.render.story.timeline import Span

Box = tuple[int, int, int, int]  # left, top, right, bottom; all even

# Each segment starts with a costly key frame, and is the least that one worker can take on.
SEGMENT_SECONDS = 4
_FEWEST_FRAMES, _MOST_FRAMES = 30, 120


class FramePainter(Protocol):
    @property
    def pixels(self) -> Bytes:
        """(height, width, 4) BGRA in C order, reused from frame to frame."""

    def show(self, index: int, /) -> list[Box]:
        """Bring `pixels` to this frame, and return boxes that cover all that changed."""


class Source(Protocol):
    @property
    def size(self) -> tuple[int, int]: ...

    @property
    def fps(self) -> int: ...

    @property
    def frames(self) -> int: ...

    def painter(self) -> FramePainter: ...


class Pool(Protocol):
    def map[T, R](
        self, work: Callable[[T], R], items: Sequence[T], ahead: int = ...
    ) -> AbstractContextManager[Iterator[R]]:
        """Start on the items, in any process, and give their results in order."""


class Cue(NamedTuple):
    """A caption or a chapter's title, from frame `start` until just before frame `end`."""

    text: str
    start: int
    end: int


def cues(spans: Iterable[Span]) -> list[Cue]:
    return [Cue(span.text, span.start, span.end) for span in spans]


def segments(frames: int, fps: int, cuts: Iterable[int] = ()) -> list[range]:
    """Near-equal runs of frames, with one starting at each cut. Workers play no part in this,
    which is why their number cannot change a byte."""
    longest = min(max(SEGMENT_SECONDS * fps, _FEWEST_FRAMES), _MOST_FRAMES)
    starts = []
    for start, end in pairwise(sorted({0, *cuts, frames})):
        count = math.ceil((end - start) / longest)
        starts += [start + (end - start) * i // count for i in range(count)]
    return [range(start, end) for start, end in pairwise([*starts, frames])]
