"""Small signs that sit on a stage."""

import numpy as np

from clusterreel.arrays import Ints
from clusterreel.render.draw.color import Color, fade
from clusterreel.render.draw.marks import BOLD, Group, Mark, Path, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.motion import during
from clusterreel.render.parts.text import fitted, shortened
from clusterreel.render.style import SMALL, SMALLEST, Style


def tag(
    text: str,
    rect: Rect,
    style: Style,
    alpha: float = 1,
    color: Color | None = None,
    fast_forward: bool = False,
) -> Group:
    """A pill in the top right corner of `rect`, such as "converged". Figures leave it out."""
    if style.page or style.compact:
        return Group([])
    color, icon = color or style.theme.accent, 34 * fast_forward
    text = shortened(text, rect.width - 70 - icon, SMALL, style, BOLD)
    width = style.typeface.width(text, SMALL, BOLD) + 36 + icon
    box = Rect(rect.right - 16 - width, rect.y + 16, width, 44)
    marks: list[Mark] = [
        Rects([box], fade(style.theme.background, 0.92), radius=22),
        Rects([box], color, radius=22, ring=2),
        Text(text, box.x + 18 + icon, box.cy, SMALL, color, weight=BOLD),
    ]
    for x in (box.x + 18, box.x + 31) if fast_forward else ():
        marks.append(Path([(x, box.cy - 8), (x + 13, box.cy), (x, box.cy + 8)], fill=color))
    return Group(marks, alpha, box.inset(-3))


def time_lapse(rect: Rect, style: Style, alpha: float) -> Group:
    return tag(style.words("film.time_lapse"), rect, style, alpha, fast_forward=True)


def verdict(converged: bool, rect: Rect, style: Style, alpha: float) -> Group:
    return tag(style.words("film.converged" if converged else "film.stopped"), rect, style, alpha)


def chart_then_sizes(
    chart: list[Mark], sizes: Ints, t: float, rect: Rect, style: Style
) -> list[Mark]:
    """The panel's chart, giving way to the clusters' sizes as `t` goes from 0 to 1."""
    if t <= 0.3:
        return [Group(chart, 1 - during(t, 0, 0.3))]
    return [Group(size_bars(sizes, rect, style, during(t, 0.3, 1)), during(t, 0.3, 0.6))]


def size_bars(sizes: Ints, rect: Rect, style: Style, grown: float = 1) -> list[Mark]:
    """A panel of the clusters' sizes: named rows while they fit, and columns after that."""
    theme, count = style.theme, len(sizes)
    heading = Text(style.words("film.cluster_sizes"), rect.x, rect.y + 12, SMALL, theme.muted)
    marks: list[Mark] = [fitted(heading, rect.width, style)]
    body, shares = rect.trim(top=42), grown * sizes / max(sizes.max(initial=0), 1)
    if count * 30 > body.height:
        width = body.width / count
        heights = np.maximum(shares * body.height, 2)
        xs, widths = body.x + np.arange(count) * width, np.full(count, 0.8 * width)
        boxes = np.column_stack([xs, body.bottom - heights, widths, heights])
        return [*marks, Rects(boxes, style.table, style.pick(np.arange(count)), radius=2)]
    names = [shortened(style.name(i), body.width / 3, SMALL, style, BOLD) for i in range(count)]
    values = [style.words.number(size) for size in sizes]
    left = max((style.typeface.width(name, SMALL, BOLD) for name in names), default=0) + 16
    right = max((style.typeface.width(value, SMALLEST) for value in values), default=0) + 14
    pitch = min(body.height / max(count, 1), 84)
    for i, (name, value, share) in enumerate(zip(names, values, shares.tolist(), strict=True)):
        y, length = body.y + (i + 0.5) * pitch, max(share * (body.width - left - right), 3)
        bar = Rect(body.x + left, y - 0.28 * pitch, length, 0.56 * pitch)
        marks += [
            Text(name, body.x, y, SMALL, style.ink(i), weight=BOLD),
            Rects([bar], style.color(i), radius=5),
            Text(value, bar.right + 12, y, SMALLEST, theme.ink),
        ]
    return marks
