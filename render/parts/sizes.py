"""A panel of the clusters' sizes."""

import math

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.marks import BOLD, Mark, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALL, SMALLEST, Style
from clusterreel.render.parts.text import fitted, shortened

_ROW = 30
_NARROWEST_LIST = 200


def size_bars(sizes: Ints, rect: Rect, style: Style, grown: float = 1) -> list[Mark]:
    """Named rows while they fit, and plain columns after that."""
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
    pitch = min(body.height / rows, 120)
    spare = (body.height - rows * pitch) / 2
    body, marks = (
        body.inset(0, spare),
        [fitted(heading._replace(y=heading.y + spare), rect.width, style)],
    )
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
