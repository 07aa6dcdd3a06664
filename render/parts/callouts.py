"""Name tags on leaders, in places where they hide no point and no other tag."""

from collections.abc import Sequence

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.render.draw.color import Color, legible
from clusterreel.render.draw.marks import Dots, Group, Mark, Segments, Text, flatten
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALLEST, Style
from clusterreel.render.parts.clearings import clearings
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.plot import Plot
from clusterreel.render.parts.tags import plate
from clusterreel.render.parts.text import shortened

_HEIGHT, _PADDING, _WIDEST = 34, 11, 260


def tag_boxes(
    xy: Floats, texts: Sequence[str], plot: Plot, taken: Sequence[Rect] = ()
) -> list[Rect]:
    """A box for each text, as near to its position as it can be while clear of `taken` too."""
    boxes: list[Rect] = []
    avoided = [*taken, *(Rect(x - 12, y - 12, 24, 24) for x, y in xy.tolist())]
    for at, text in zip(xy, texts, strict=True):
        size = tag_size(text, plot.style)
        ((x, y),) = clearings(at[None], size, plot, plot.rect, False, avoided).tolist()
        boxes.append(Rect(x - size[0] / 2, y - size[1] / 2, *size))
        avoided += room_of(at, boxes[-1])
    return boxes


def room_of(at: Floats, box: Rect) -> list[Rect]:
    """What a tag takes: its box, and spots along its leader."""
    way = (box.cx, box.cy) - at
    spots = at + way * np.linspace(0, 1, int(np.hypot(*way) / _HEIGHT) + 2)[:-1, None]
    return [box, *(Rect(x - 2, y - 2, 4, 4) for x, y in spots.tolist())]


def tag_size(text: str, style: Style) -> tuple[float, float]:
    return min(style.typeface.width(text, SMALLEST), _WIDEST) + 2 * _PADDING, _HEIGHT


def callout(
    text: str, at: Floats, box: Rect, style: Style, color: Color | None = None, ring: float = 0
) -> Group:
    """A tag in its box, tied to a position, which has a ring of this radius round it."""
    theme, middle = style.theme, np.array([box.cx, box.cy])
    rim, ink = color or theme.ink, legible(color, theme.background) if color else theme.ink
    way = np.clip(at, box[:2], (box.right, box.bottom)) * 0.8 + middle * 0.2 - at
    length = max(float(np.hypot(*way)), 1e-9)
    start = at + way * min(ring / length, 1)
    marks: list[Mark] = [Segments(start[None], (at + way)[None], 1.8, rim)]
    if ring:
        marks.append(Dots(at[None], ring, rim, ring=2.5))
    label = Text(shortened(text, _WIDEST, SMALLEST, style), box.cx, box.cy, SMALLEST, ink, "middle")
    return Group([*marks, *plate(box, 8, rim, 1.6, style, 1), label])


@remembered
def _followed_boxes(plot: Plot) -> list[Rect]:
    """Where the rows of --highlight are named in this plot."""
    rows = list(plot.style.followed)
    xy = np.clip(plot.xy[rows], plot.rect[:2], (plot.rect.right, plot.rect.bottom))
    return tag_boxes(xy.astype(float), [plot.style.row_name(row) for row in rows], plot)


def followed_room(plot: Plot) -> list[Rect]:
    """What the highlighted rows' tags take. Whatever else is placed gives way to them."""
    xy = plot.xy[list(plot.style.followed)].astype(float)
    xy = np.clip(xy, plot.rect[:2], (plot.rect.right, plot.rect.bottom))
    return [
        part for at, box in zip(xy, _followed_boxes(plot), strict=True) for part in room_of(at, box)
    ]


def followed(
    xy: Floats, offsets: Floats, plot: Plot, pulse: float = 0, above: Sequence[Mark] = ()
) -> list[Mark]:
    """The highlighted rows at these positions, with their tags at these offsets from them.

    A tag fades while any text of the marks `above` needs its place.
    """
    style, rect, marks = plot.style, plot.rect, list[Mark]()
    ring = max(plot.radius + 5, 9) + 9 * pulse
    for row, at, offset in zip(style.followed, xy.astype(float), offsets, strict=True):
        # A row fades as the camera leaves it behind.
        outside = np.maximum(rect[:2] - at, at - (rect.right, rect.bottom)).max()
        size = np.array(tag_size(name := style.row_name(row), style))
        corner = np.clip(at + offset - size / 2, rect[:2], (rect.right, rect.bottom) - size)
        box = Rect(*corner.tolist(), *size.tolist())
        alpha = float(np.clip(1 - outside / 12, 0, 1)) * (1 - _covered(box, above, style))
        marks.append(plot.clipped([callout(name, at, box, style, ring=ring)], alpha))
    return marks


def _covered(box: Rect, marks: Sequence[Mark], style: Style) -> float:
    """Wholly once a text touches the box, and in part as one comes near or fades in."""
    shares = [0.0]
    for shape, alpha, *_ in flatten(marks):
        if isinstance(shape, Text):
            near = style.typeface.bounds(shape).inset(-_PADDING).overlap(box)
            shares.append(min(3 * alpha, 1) * min(min(near[2:]) / _PADDING, 1))
    return max(shares)


def followed_offsets(plot: Plot) -> Floats:
    middles = [(box.cx, box.cy) for box in _followed_boxes(plot)]
    return np.asarray(np.reshape(middles, (-1, 2)) - plot.xy[list(plot.style.followed)])
