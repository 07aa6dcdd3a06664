"""Small signs that sit on a stage, on a ground of their own."""

from typing import NamedTuple

from clusterreel.render.draw.color import Color, fade
from clusterreel.render.draw.marks import BOLD, Group, Mark, Path, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALL, Style
from clusterreel.render.parts.text import shortened


class Corner(NamedTuple):
    left: bool
    low: bool
    slim: bool = False  # the corner has points, so the tag keeps to the plot's margin


TOP_RIGHT = Corner(left=False, low=False)


def plate(
    box: Rect, radius: float, rim: Color, width: float, style: Style, opacity: float = 0.92
) -> list[Mark]:
    """A ground with a rim, for text that lies over the points."""
    ground = Rects([box], fade(style.theme.background, opacity), radius=radius)
    return [ground, Rects([box], rim, radius=radius, ring=width)]


def tag(
    text: str,
    rect: Rect,
    style: Style,
    alpha: float = 1,
    corner: Corner = TOP_RIGHT,
    color: Color | None = None,
    fast_forward: bool = False,
) -> Group:
    """A pill in a corner of `rect`, such as "converged". Figures leave it out."""
    if style.page or style.compact:
        return Group([])
    color, icon = color or style.theme.accent, 34 * fast_forward
    text = shortened(text, rect.width - 70 - icon, SMALL, style, BOLD)
    width = style.typeface.width(text, SMALL, BOLD) + 36 + icon
    left = rect.x + 16 if corner.left else rect.right - 16 - width
    gap, height = (1, 30) if corner.slim else (16, 44)
    box = Rect(left, rect.bottom - gap - height if corner.low else rect.y + gap, width, height)
    label = Text(text, box.x + 18 + icon, box.cy, SMALL, color, weight=BOLD)
    marks = [*plate(box, 22, color, 2, style), label]
    for x in (box.x + 18, box.x + 31) if fast_forward else ():
        marks.append(Path([(x, box.cy - 8), (x + 13, box.cy), (x, box.cy + 8)], fill=color))
    return Group(marks, alpha, box.inset(-3))


def time_lapse(rect: Rect, style: Style, alpha: float, corner: Corner = TOP_RIGHT) -> Group:
    return tag(style.words("film.time_lapse"), rect, style, alpha, corner, fast_forward=True)
