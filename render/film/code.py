"""The pseudocode's panel. A long line wraps and a long listing scrolls, so none of it is lost."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clusterreel.render.draw.color import fade, mix
from clusterreel.render.draw.marks import Group, Mark, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.film.frame import card
from clusterreel.render.look.style import SMALLEST, Style
from clusterreel.render.parts.motion import during
from clusterreel.render.parts.text import filled
from clusterreel.render.story.layout import PADDING
from clusterreel.render.story.timeline import Light

_INDENT, _HANG = 26, 18
_LEFT, _RIGHT = PADDING + 8, 22
_TIGHTEST = 30


class Row(NamedTuple):
    text: str
    indent: float
    line: int


def rows_of(lines: Sequence[str], width: float, style: Style) -> list[Row]:
    """The lines as they stand in a panel of this width."""
    rows = []
    for number, line in enumerate(lines):
        indent, text = _INDENT * line.startswith(" "), line.strip()
        room = width - _LEFT - _RIGHT - indent
        is_whole = style.typeface.width(text, SMALLEST) <= room
        parts = [text] if is_whole else filled(text, room - _HANG, SMALLEST, style)
        rows += [Row(part, indent + _HANG * (i > 0), number) for i, part in enumerate(parts)]
    return rows


def pseudocode(rows: Sequence[Row], light: Light, rect: Rect, style: Style) -> list[Mark]:
    theme, body = style.theme, rect.inset(14, 18 if rect.height > 44 * len(rows) else 12)
    pitch = min(max(body.height / len(rows), _TIGHTEST), 56)
    starts = np.searchsorted([row.line for row in rows], np.arange(rows[-1].line + 2))
    first, end = np.interp([light.first, light.last + 1], np.arange(len(starts)), starts).tolist()
    top, excess = body.cy - pitch * len(rows) / 2, pitch * len(rows) - body.height
    marks = [card(rect, style)]
    if excess > 1:
        scrolled = min(max(pitch * (first + end) / 2 - body.height / 2, 0), excess)
        top, share = body.y - scrolled, body.height / (body.height + excess)
        track = Rect(rect.right - 12, body.y, 5, body.height)
        thumb = track._replace(y=body.y + scrolled * share, height=body.height * share)
        marks += [Rects([track], theme.grid, radius=3), Rects([thumb], theme.muted, radius=3)]
    band = Rect(body.x, top + first * pitch, body.width, (end - first) * pitch).overlap(body)
    highlight: list[Mark] = [
        Rects([band], fade(theme.accent, 0.15), radius=7),
        Rects([band._replace(width=5)], theme.accent, radius=2),
    ]
    marks.append(Group(highlight, light.alpha))
    room = rect.width - _LEFT - _RIGHT
    fitting = [(room - row.indent) / max(style.typeface.width(row.text, 1), 1) for row in rows]
    size = max(int(min(27, pitch * 0.72, *fitting)), SMALLEST)
    for i, (text, indent, line) in enumerate(rows):
        lit = light.alpha * min(max(min(line - light.first, light.last - line) + 1, 0), 1)
        y, color = top + (i + 0.5) * pitch, mix(theme.muted, theme.ink, lit)
        shown = during(min(y - body.y, body.bottom - y), 2, _TIGHTEST / 2 - 1)
        marks.append(Group([Text(text, rect.x + _LEFT + indent, y, size, color)], shown))
    return marks
