"""Small signs that sit on a stage."""

import math
from typing import NamedTuple

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import Color, fade
from clusterreel.render.draw.marks import BOLD, Group, Mark, Path, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALL, SMALLEST, Style
from clusterreel.render.parts.motion import during
from clusterreel.render.parts.text import fitted, shortened

_ROW = 30
_NARROWEST_LIST = 200


class Corner(NamedTuple):
    left: bool
    low: bool


TOP_RIGHT = Corner(left=False, low=False)


def tag(
    text: str,
    rect: Rect,
    style: Style,
    alpha: float = 1,
    color: Color | None = None,
    fast_forward: bool = False,
    corner: Corner = TOP_RIGHT,
) -> Group:
    """A pill in a corner of `rect`, such as "converged". Figures leave it out."""
    if style.page or style.compact:
        return Group([])
    color, icon = color or style.theme.accent, 34 * fast_forward
    text = shortened(text, rect.width - 70 - icon, SMALL, style, BOLD)
    width = style.typeface.width(text, SMALL, BOLD) + 36 + icon
    left = rect.x + 16 if corner.left else rect.right - 16 - width
    box = Rect(left, rect.bottom - 60 if corner.low else rect.y + 16, width, 44)
    marks: list[Mark] = [
        Rects([box], fade(style.theme.background, 0.92), radius=22),
        Rects([box], color, radius=22, ring=2),
        Text(text, box.x + 18 + icon, box.cy, SMALL, color, weight=BOLD),
    ]
    for x in (box.x + 18, box.x + 31) if fast_forward else ():
        marks.append(Path([(x, box.cy - 8), (x + 13, box.cy), (x, box.cy + 8)], fill=color))
    return Group(marks, alpha, box.inset(-3))


def time_lapse(rect: Rect, style: Style, alpha: float, corner: Corner = TOP_RIGHT) -> Group:
    return tag(style.words("film.time_lapse"), rect, style, alpha, fast_forward=True, corner=corner)


def verdict(
    converged: bool, rect: Rect, style: Style, alpha: float, corner: Corner = TOP_RIGHT
) -> Group:
    text = style.words("film.converged" if converged else "film.stopped")
    return tag(text, rect, style, alpha, corner=corner)


def chart_then_sizes(
    chart: list[Mark], sizes: Ints, t: float, rect: Rect, style: Style
) -> list[Mark]:
    """The panel's chart, giving way to the clusters' sizes as `t` goes from 0 to 1."""
    if t <= 0.3:
        return [Group(chart, 1 - during(t, 0, 0.3))]
    return [Group(size_bars(sizes, rect, style, during(t, 0.3, 1)), during(t, 0.3, 0.6))]


def size_bars(sizes: Ints, rect: Rect, style: Style, grown: float = 1) -> list[Mark]:
    """A panel of the clusters' sizes: named rows while they fit, and plain columns after that."""
    heading = Text(style.words("film.cluster_sizes"), rect.x, rect.y + 12, SMALL, style.theme.muted)
    marks: list[Mark] = [fitted(heading, rect.width, style)]
    if not (count := len(sizes)):
        return marks
    body, shares = rect.trim(top=42), grown * sizes / sizes.max()
    lists = math.ceil(count / max(body.height // _ROW, 1))
    if lists > 1 and body.width / lists < _NARROWEST_LIST:
        return marks + _size_columns(sizes, shares, body, style)
    rows, cells = math.ceil(count / lists), body.grid(lists, 1, 24)
    names = [shortened(style.name(i), cells[0].width / 3, SMALL, style, BOLD) for i in range(count)]
    values = [style.words.number(size) for size in sizes]
    left = max(style.typeface.width(name, SMALL, BOLD) for name in names) + 16
    right = max(style.typeface.width(value, SMALLEST) for value in values) + 14
    pitch = min(body.height / rows, 84)
    for i, (name, value, share) in enumerate(zip(names, values, shares.tolist(), strict=True)):
        cell, y = cells[i // rows], body.y + (i % rows + 0.5) * pitch
        length = max(share * (cell.width - left - right), 3)
        bar = Rect(cell.x + left, y - 0.28 * pitch, length, 0.56 * pitch)
        marks += [
            Text(name, cell.x, y, SMALL, style.ink(i), weight=BOLD),
            Rects([bar], style.color(i), radius=5),
            Text(value, bar.right + 12, y, SMALLEST, style.theme.ink),
        ]
    return marks


def _size_columns(sizes: Ints, shares: Floats, rect: Rect, style: Style) -> list[Mark]:
    count, body = len(sizes), rect.trim(bottom=34)
    width, heights = body.width / count, np.maximum(shares * body.height, 2)
    xs, widths = body.x + np.arange(count) * width, np.full(count, 0.8 * width)
    boxes = np.column_stack([xs, body.bottom - heights, widths, heights])
    extremes = style.words("film.size_range", low=sizes.min(), high=sizes.max())
    scale = Text(extremes, rect.x, rect.bottom - 10, SMALLEST, style.theme.ink)
    bars = Rects(boxes, style.table, style.pick(np.arange(count)), radius=2)
    return [bars, fitted(scale, rect.width, style)]
