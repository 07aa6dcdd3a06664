"""The clusters' portraits as cards or, when there are too many for that, as a list."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clusterreel.nouns import capitalized
from clusterreel.render.draw.color import fade, ink_on
from clusterreel.render.draw.marks import BOLD, REGULAR, Dots, Mark, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import BODY, SMALL, SMALLEST, Style
from clusterreel.render.parts.portraits import Gauge, Portrait, footnotes
from clusterreel.render.parts.text import fitted, shortened

_GAP, _MARGIN, _LEGEND = 12, 22, 34
_HEAD, _ROW, _ROOMY_ROW, _FOOT, _BELOW = 54, 31, 44, 32, 10
_LINE, _TWO_LINES, _TALLEST_LINE = 35, 66, 124  # heights of an entry in a list
_TWO_ACROSS = 840  # the width that two gauges, or two lists, need side by side
_SEPARATOR = "  ·  "


class Card(NamedTuple):
    cluster: int
    box: Rect
    marks: list[Mark]


class Sheet(NamedTuple):
    cards: list[Card]
    legend: list[Mark]


def sheet(portraits: Sequence[Portrait], k: int, noise: int, rect: Rect, style: Style) -> Sheet:
    """Of `k` clusters, as many of the largest as there is room for."""
    words, area = style.words, rect.trim(bottom=_LEGEND)
    remarks = [words("meaning.card.noise", count=noise)] * bool(noise)
    height = (area.height + _GAP) / len(portraits) - _GAP
    if height >= _HEAD + _ROW + _FOOT + _BELOW:
        cards = _cards(portraits, area, height, style)
        remarks += [words("meaning.card.legend")] * any(p.gauges for p in portraits)
    else:
        cards = _list(portraits, area if remarks or k > 8 else rect, style)
        remarks[:0] = [words("meaning.card.more", count=k - len(cards))] * (len(cards) < k)
    text = _as_many_as_fit(remarks, _SEPARATOR, rect.width, SMALLEST, style)
    y = max(card.box.bottom for card in cards) + _LEGEND - 12
    return Sheet(cards, [Text(text, rect.right, y, SMALLEST, style.theme.muted, "end")])


def _cards(portraits: Sequence[Portrait], area: Rect, height: float, style: Style) -> list[Card]:
    width, most = area.width - 2 * _MARGIN, max(len(p.gauges) for p in portraits)
    lines = max(len(_foot(p, width, 3, style)) for p in portraits)
    lines = min(lines, int((height - _HEAD - _BELOW - _ROW * bool(most)) // _FOOT))
    room = height - _HEAD - _BELOW - lines * _FOOT
    longest = max(
        (style.typeface.width(g.label, SMALLEST) for p in portraits for g in p.gauges), default=0
    )
    is_split = most > max(room // _ROOMY_ROW, 1) and (longest <= width / 5 or room < 3 * _ROW)
    across = 2 if is_split and area.width >= _TWO_ACROSS else 1
    rows = min(int(room // _ROW), math.ceil(most / across))
    pitch = min(room / max(rows, 1), _ROOMY_ROW)
    height -= max(room - rows * pitch - 40, 0)
    used = area._replace(height=len(portraits) * (height + _GAP) - _GAP)
    shown = [sorted(p.gauges[: rows * across]) for p in portraits]
    cells = _Columns.of([gauge for own in shown for gauge in own], width / across, style)
    cards = []
    for portrait, gauges, box in zip(portraits, shown, used.grid(1, len(shown), _GAP), strict=True):
        inside = box.inset(_MARGIN, 0)
        head, body = inside.trim(
            top=(height - _HEAD - rows * pitch - lines * _FOOT - _BELOW) / 2
        ).split_y(_HEAD)
        marks = [ground(box, style), *_head(portrait, head, style)]
        for index, gauge in enumerate(gauges):
            cell = body.grid(across, 1, 48)[index // rows]
            row = cell._replace(y=cell.y + index % rows * pitch, height=pitch)
            marks += _gauge(gauge, portrait.cluster, row, cells, style)
        for index, text in enumerate(_foot(portrait, width, lines, style)):
            y = body.y + rows * pitch + (index + 0.5) * _FOOT + 1
            marks.append(Text(text, body.x, y, SMALLEST, style.ink(portrait.cluster)))
        cards.append(Card(portrait.cluster, box, marks))
    return cards


class _Columns(NamedTuple):
    """The widths of every gauge's label and value, so that the tracks line up."""

    label: float
    value: float

    @classmethod
    def of(cls, gauges: Sequence[Gauge], width: float, style: Style) -> _Columns:
        def widest(texts: Sequence[str], share: float) -> float:
            needed = (style.typeface.width(text, SMALLEST) + 1 for text in texts)
            return min(max(needed, default=0), share * width)

        return cls(widest([g.label for g in gauges], 0.4), widest([g.value for g in gauges], 0.33))


def _gauge(gauge: Gauge, cluster: int, row: Rect, columns: _Columns, style: Style) -> list[Mark]:
    theme, color = style.theme, style.color(cluster)
    track = row.trim(left=columns.label + 22, right=columns.value + 22)
    low, high, center, overall = (track.x + share * track.width for share in gauge[3:7])
    ink = theme.ink if gauge.is_trait else theme.muted
    return [
        fitted(Text(gauge.label, row.x, row.cy, SMALLEST, ink), columns.label, style),
        Rects([Rect(track.x, row.cy - 2, track.width, 4)], theme.grid, radius=2),
        Rects([Rect(low - 7, row.cy - 7, high - low + 14, 14)], fade(color, 0.5), radius=7),
        Rects([Rect(overall - 1, row.cy - 12, 2, 24)], theme.ink),
        Dots(np.array([[center, row.cy]]), 10, color),
        fitted(Text(gauge.value, row.right, row.cy, SMALLEST, ink, "end"), columns.value, style),
    ]


def _head(portrait: Portrait, line: Rect, style: Style) -> list[Mark]:
    words, theme = style.words, style.theme
    marks, rest = chip(portrait.cluster, line, 40, style)
    traits = [words.say(trait) for trait in portrait.traits or [portrait.plain]]
    count = words("film.points", count=portrait.size)
    if style.typeface.width(traits[0] + count, SMALL, BOLD) + 24 > rest.width:
        count = words.number(portrait.size)
    room = rest.width - style.typeface.width(count, SMALL) - 24
    title = capitalized(_as_many_as_fit(traits, ", ", room - 6, SMALL, style, BOLD))
    heading = fitted(Text(title, rest.x, line.cy, BODY, theme.ink, weight=BOLD), room, style)
    return [*marks, heading, Text(count, line.right, line.cy, SMALL, theme.muted, "end")]


def _foot(portrait: Portrait, width: float, most: int, style: Style) -> list[str]:
    """The typical member and the notes, on at most this many lines."""
    typical = "" if portrait.typical is None else style.row_name(portrait.typical)
    lines: list[str] = []
    for note in footnotes(portrait, typical, style.words):
        if lines and style.typeface.width(lines[-1] + _SEPARATOR + note, SMALLEST) <= width:
            lines[-1] += _SEPARATOR + note
        elif len(lines) < most:
            lines.append(shortened(note, width, SMALLEST, style))
    return lines


def _list(portraits: Sequence[Portrait], area: Rect, style: Style) -> list[Card]:
    down = max(int(area.height // _LINE), 1)
    across = 2 if len(portraits) > down and area.width >= _TWO_ACROSS else 1
    kept = sorted(
        sorted(portraits, key=lambda p: -p.size)[: down * across], key=lambda p: p.cluster
    )
    down = math.ceil(len(kept) / across)
    pitch = min(area.height / down, _TALLEST_LINE)
    gap, cards = min(pitch / 10, _GAP), []
    for index, portrait in enumerate(kept):
        cell = area.grid(across, 1, _GAP)[index // down]
        box = cell._replace(y=cell.y + index % down * pitch, height=pitch - gap)
        cards.append(Card(portrait.cluster, box, _entry(portrait, box, pitch >= _TWO_LINES, style)))
    return cards


def _entry(portrait: Portrait, box: Rect, has_notes: bool, style: Style) -> list[Mark]:
    words, theme, line = style.words, style.theme, box.inset(min(box.height / 4, _MARGIN), 0)
    name, rest = chip(portrait.cluster, line, min(box.height - 3, 40), style)
    count = words("film.points", count=portrait.size) if has_notes else words.number(portrait.size)
    foot = _foot(portrait, rest.width, has_notes, style)
    y, size = box.cy - 0.22 * min(box.height, 76) * len(foot), SMALL if has_notes else SMALLEST
    traits = [
        words("meaning.card.valued", trait=trait, value=gauge.value)
        for trait, gauge in zip(portrait.traits, portrait.gauges, strict=False)
    ] or [words.say(portrait.plain)]
    room = rest.width - style.typeface.width(count, SMALLEST) - 18
    title = capitalized(_as_many_as_fit(traits, ", ", room - 6, SMALLEST, style))
    return [
        ground(box, style),
        *name,
        fitted(Text(title, rest.x, y, size, theme.ink), room, style),
        Text(count, line.right, y, SMALLEST, theme.muted, "end"),
        *(
            Text(text, rest.x, 2 * box.cy - y, SMALLEST, style.ink(portrait.cluster))
            for text in foot
        ),
    ]


def ground(box: Rect, style: Style) -> Mark:
    if style.page:
        return Rects([box], style.theme.grid, radius=8, ring=1.2)
    return Rects([box], style.theme.panel, radius=min(box.height / 5, 12))


def chip(cluster: int, line: Rect, height: float, style: Style) -> tuple[list[Mark], Rect]:
    """The cluster's name on its colour, and the rest of the line."""
    name, color = (
        shortened(style.name(cluster), line.width / 4, SMALLEST, style, BOLD),
        style.color(cluster),
    )
    width = max(style.typeface.width(name, SMALLEST, BOLD) + 18 * (len(name) > 1), height)
    box = Rect(line.x, line.cy - height / 2, width, height)
    label = Text(name, box.cx, box.cy, SMALLEST, ink_on(color), "middle", BOLD)
    return [Rects([box], color, radius=height / 2), label], line.trim(left=width + 14)


def _as_many_as_fit(
    texts: Sequence[str], joint: str, width: float, size: float, style: Style, weight: int = REGULAR
) -> str:
    """Whole items only, unless even the first is too long."""
    for count in range(len(texts), 1, -1):
        if style.typeface.width(joint.join(texts[:count]), size, weight) <= width:
            return joint.join(texts[:count])
    return shortened("".join(texts[:1]), width, min(size, SMALLEST), style, weight)
