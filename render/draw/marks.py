"""The closed set of shapes that stages return. Marks are plain data, in layout units.

A frame's short side is 1080 units at every resolution. The columnar marks take `color` as one
colour, as an (n, 4) array with a row for each shape, or as a short (m, 4) table with `pick`
holding each shape's row. Never change an array after handing it to a mark.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from clusterreel.arrays import Bytes, Floats, Ints
from clusterreel.render.draw.color import Color
from clusterreel.render.draw.rect import Rect

Anchor = Literal["start", "middle", "end"]

REGULAR, BOLD = 470, 700
INVISIBLE = 1 / 512


class Dots(NamedTuple):
    xy: Floats  # (n, 2)
    radius: float | Floats
    color: Color | Floats
    pick: Ints | None = None
    ring: float = 0  # draw only an outline of this width
    edge: Color | None = None  # a thin rim that tells overlapping dots apart


class Segments(NamedTuple):
    start: Floats  # (n, 2)
    end: Floats
    width: float
    color: Color | Floats
    pick: Ints | None = None


class Rects(NamedTuple):
    boxes: Floats | Sequence[Rect]  # (n, 4): x, y, width, height
    color: Color | Floats
    pick: Ints | None = None
    radius: float = 0
    ring: float = 0


class Path(NamedTuple):
    points: Floats | Sequence[tuple[float, float]]
    stroke: Color | None = None
    width: float = 2
    fill: Color | None = None
    closed: bool = False
    dash: tuple[float, ...] = ()


class Text(NamedTuple):
    """One line, with the middle of its capitals at `y`."""

    text: str
    x: float
    y: float
    size: float
    color: Color
    anchor: Anchor = "start"
    weight: int = REGULAR
    upright: bool = True  # False reads from bottom to top, with the roles of x and y swapped


class Image(NamedTuple):
    pixels: Bytes  # (height, width, 4) RGBA, stretched over the rectangle as sharp cells
    rect: Rect


class Group(NamedTuple):
    """Marks that are faded or clipped together. Dots and segments ignore the corner radius."""

    marks: Sequence[Mark]
    alpha: float = 1
    clip: Rect | None = None
    radius: float = 0


Shape = Dots | Segments | Rects | Path | Text | Image
Mark = Shape | Group


class Placed(NamedTuple):
    """A shape with the fading and clipping of the groups around it."""

    shape: Shape
    alpha: float
    clip: Rect | None
    radius: float

    def looks_like(self, other: Placed) -> bool:
        mine, theirs = self.shape, other.shape
        if self[1:] != other[1:] or type(mine) is not type(theirs):
            return False
        if mine is theirs or isinstance(mine, Text):
            return mine is theirs or mine == theirs
        return all(_equal(a, b) for a, b in zip(mine, theirs, strict=True))


def flatten(
    marks: Iterable[Mark], alpha: float = 1, clip: Rect | None = None, radius: float = 0
) -> Iterator[Placed]:
    """The visible shapes in painting order."""
    for mark in marks:
        if not isinstance(mark, Group):
            yield Placed(mark, alpha, clip, radius)
        elif alpha * mark.alpha > INVISIBLE:
            inner = mark.clip.overlap(clip) if mark.clip and clip else mark.clip or clip
            yield from flatten(mark.marks, alpha * mark.alpha, inner, mark.radius or radius)


def _equal(a: object, b: object) -> bool:
    if a is b:
        return True
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return np.array_equal(a, b)  # type: ignore[arg-type]
    return a == b
