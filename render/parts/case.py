"""One case worked by hand: its subject lit, its measures as lines, and a card of its numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import Color, fade, legible, mix
from clusterreel.render.draw.marks import (
    BOLD,
    REGULAR,
    Dots,
    Group,
    Mark,
    Path,
    Rects,
    Segments,
    Text,
)
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import BODY, SMALL, SMALLEST, Style
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp, smooth
from clusterreel.render.parts.plot import Plot
from clusterreel.render.parts.tags import plate
from clusterreel.render.parts.text import filled, fitted

MOST_MEASURES = 6
_PAD, _ROW, _LINE = 28, 56, 32
_SHORT_LABEL = 9  # characters
_RISE = 64
_SPARED = 500  # points of the subject that the numbers keep off
_FEW = 12  # a subject of no more points is drawn large


class Measure(NamedTuple):
    """A row of the card."""

    label: str
    text: str  # the number as it is written, or the working
    bar: float | None = None  # drawn in proportion to the largest
    cluster: int | None = None  # gives the colour
    line: Floats | None = None  # (2, 2) in the view: drawn from the first end, with `text` on it
    then: tuple[str, float] | None = None  # the text and the bar once the case is decided
    is_lit: bool = False  # in the accent, as the caption speaks of it


@dataclass(frozen=True, eq=False)
class Case:
    closest: ClassVar[float] = 40  # the most that the camera may magnify

    title: str
    subject: Sequence[int] | Ints  # the rows that stay lit; with none, nothing is dimmed
    measures: Sequence[Measure] = ()  # at most `MOST_MEASURES`
    about: str = ""  # under the title
    heading: str = ""  # over the measures
    winner: int | None = None  # one of the measures
    verdict: str = ""  # a word beside the winner, such as "nearest"
    conclusion: str = ""  # the card's last line
    cluster: int | Ints | None = None  # of the subject, or of each of its rows
    joins: int | None = None  # the cluster whose colour the subject takes once it is decided
    framed: Floats | None = None  # more places of the view to keep in sight
    ringed: int | None = None  # a row to single out; by default, a subject of one

    def places(self, xy: Floats) -> Floats:
        """All that the camera must show."""
        more = [*(measure.line for measure in self.measures), self.framed]
        own = xy[np.asarray(self.subject)] if len(self.subject) else xy
        return np.vstack([own.min(axis=0), own.max(axis=0), *(m for m in more if m is not None)])


def card_box(case: Case, rect: Rect, style: Style) -> tuple[Rect, Rect]:
    """Where in the plot's rectangle the card goes, and what is left for the subject."""
    is_beside = rect.width >= 1.1 * rect.height
    width = min(max(0.32 * rect.width, 400), 540) if is_beside else rect.width - 48
    lines = sum(len(_lines(text, width, style)) for text in (case.about, case.conclusion))
    height: float = (
        2 * _PAD + 40 + _LINE * lines + 48 * bool(case.heading) + 14 * bool(case.conclusion)
    )
    height = min(height + (_ROW + 14 * _is_stacked(case)) * len(case.measures), rect.height - 48)
    box = Rect(rect.right - 24 - width, rect.y + 24, width, height)
    return box, rect.trim(right=width + 24) if is_beside else rect.trim(top=height + 24)


def card(case: Case, box: Rect, style: Style, worked: float, decided: float) -> list[Mark]:
    theme, inside = style.theme, box.inset(_PAD)
    title = Text(case.title, inside.x, inside.y + 16, 32, theme.ink, weight=BOLD)
    marks: list[Mark] = [Rects([box], theme.background, radius=12)]
    marks.append(fitted(title, inside.width, style))
    y = inside.y + 40
    for line in _lines(case.about, box.width, style):
        marks.append(Text(line, inside.x, y + 18, SMALL, theme.muted))
        y += _LINE
    if case.heading:
        heading = Text(case.heading, inside.x, y + 32, SMALL, theme.muted)
        marks.append(fitted(heading, inside.width, style))
        y += 48
    last = _lines(case.conclusion, box.width, style)
    bottom = inside.bottom - _LINE * len(last) - 14 * bool(last)
    if case.measures:
        marks += _rows(
            case, Rect(inside.x, y + 4, inside.width, bottom - y), style, worked, decided
        )
    for number, line in enumerate(last):
        text = Text(line, inside.x, bottom + 32 + _LINE * number, SMALL, theme.accent)
        marks.append(Group([text], decided))
    return marks


def subject(case: Case, plot: Plot, decided: float) -> list[Mark]:
    """The subject's points at full strength, with a ring if there is only one."""
    style, xy = plot.style, plot.xy.take(case.subject, axis=0)
    table = style.table.copy()
    table[-1] = style.theme.ink
    if case.joins is not None:
        table = lerp(table, np.array(style.color(case.joins)), decided)
    pick = _picks(case, style)
    radius = plot.radius if len(xy) > _FEW else max(plot.radius + 2, 8)
    opacity = plot.opacity if len(xy) > _FEW else 1
    marks: list[Mark] = [Group([Dots(xy, radius, table, pick)], opacity)]
    if (row := case.subject[0] if len(xy) == 1 else case.ringed) is not None:
        at = np.asarray(case.subject) == row
        marks.append(Dots(xy[at], 12, table, pick[at], edge=style.theme.background))
        marks.append(Dots(xy[at], 22, style.theme.accent, ring=3.5))
    return marks


@remembered
def _picks(case: Case, style: Style) -> Ints:
    clusters = -1 if case.cluster is None else case.cluster
    return style.pick(np.broadcast_to(clusters, len(case.subject)))


def measured(
    case: Case, plot: Plot, area: Rect, clear: list[Rect], worked: float, decided: float
) -> tuple[list[Mark], list[Mark]]:
    """The measures' lines, and the numbers on them, which keep off the ends and off `clear`."""
    style, lines, labels = plot.style, list[Mark](), list[Mark]()
    drawn = {i: plot.to_screen(m.line) for i, m in enumerate(case.measures) if m.line is not None}
    if plot.view.kind == "line" and drawn:
        # They would lie on one another, so each is lifted to a height of its own.
        rise = min(_RISE, (area.height / 2 - 30) / len(drawn))
        for level, (index, ends) in enumerate(drawn.items(), 1):
            drawn[index] = np.column_stack([ends[:, 0], np.full(2, area.cy - level * rise)])
            drops = Segments(ends, drawn[index], 1.5, style.theme.muted)
            lines.append(Group([drops], during(worked, index, index + 0.7)))
    taken = [Rect(x - 27, y - 27, 54, 54) for ends in drawn.values() for x, y in ends.tolist()]
    taken += clear
    lit = plot.xy[np.asarray(case.subject[:: len(case.subject) // _SPARED + 1], int)]
    for index, (start, end) in drawn.items():
        measure, grown = case.measures[index], during(worked, index, index + 1)
        color, won = _color(measure, style), decided * (index == case.winner)
        way = np.array([start, lerp(start, end, smooth(during(grown, 0, 0.7)))])
        dashed: list[Mark] = [Path(way, color, 2.6, dash=(8, 9)), Dots(way[1:], 6, color)]
        lines.append(Group(dashed, during(grown, 0, 0.1)))
        lines.append(Group([Path(way, color, 6)], won))
        width = style.typeface.width(measure.text, BODY, BOLD) + 30
        if box := _free_box(start, end, width, taken, area, lit):
            taken.append(box.inset(-3))
            ink = legible(color, style.theme.panel)
            number = Text(measure.text, box.cx, box.cy, BODY, ink, "middle", BOLD)
            marks = [*plate(box, 9, color, 2, style, 1), number]
            labels.append(Group(marks, during(grown, 0.5, 0.9)))
    return lines, labels


def _free_box(
    start: Floats, end: Floats, width: float, taken: list[Rect], area: Rect, lit: Floats
) -> Rect | None:
    along = (end - start) / max(float(np.hypot(*(end - start))), 1e-9)
    aside = np.array([-along[1] * (width / 2 + 30), along[0] * 52])
    free = []
    for side in (0, 1, -1, 1.7, -1.7):
        for share in (0.5, 0.62, 0.38, 0.74, 0.26):
            x, y = (lerp(start, end, share) + side * aside).tolist()
            box = Rect(x - width / 2, y - 22, width, 44)
            is_inside = area.holds(box)
            if is_inside and not any(all(box.overlap(other)[2:]) for other in taken):
                free.append(box)

    def hidden(box: Rect) -> int:
        return int((np.abs(lit - (box.cx, box.cy)) < (width / 2 + 8, 30)).all(axis=1).sum())

    return min(free, key=hidden, default=None)


def _rows(case: Case, rect: Rect, style: Style, worked: float, decided: float) -> list[Mark]:
    theme, width, pitch = style.theme, style.typeface.width, rect.height / len(case.measures)
    is_stacked = _is_stacked(case) and pitch >= _ROW
    widest = max(width(measure.label, BODY, BOLD) for measure in case.measures)
    left = 0 if is_stacked else min(widest, 0.38 * rect.width) + 18
    verdict = width(f"  {case.verdict}", SMALL, BOLD) if case.verdict else 0
    longest = max(measure.bar or 0 for measure in case.measures) or 1
    # The longest bars that leave room for each number, and for the verdict after the winner's.
    unit = min(
        (rect.width - left - 14 - width(m.text, BODY, BOLD) - verdict * (i == case.winner))
        / max((m.bar or 0) / longest, 1e-9)
        for i, m in enumerate(case.measures)
    )
    marks: list[Mark] = []
    for index, measure in enumerate(case.measures):
        y, grown = rect.y + (index + 0.5) * pitch, smooth(during(worked, index, index + 0.7))
        color, has_won = _color(measure, style), index == case.winner
        lost = decided * (case.winner is not None and not has_won)
        label = Text(measure.label, rect.x, y, BODY, legible(color, theme.panel), weight=BOLD)
        if is_stacked:
            label, y = label._replace(y=y - 15, size=SMALLEST), y + 13
        row: list[Mark] = [fitted(label, left - 18 if left else rect.width, style)]
        x, (text, length) = rect.x + left, measure.then or (measure.text, measure.bar or 0)
        if measure.bar is not None:
            share = grown * lerp(measure.bar, length, decided) / longest
            bar = Rect(x, y - 11, max(share * max(unit, 0), 2), 22)
            fill = theme.neutral if color == theme.ink else color
            row.append(Rects([bar], fade(fill, 1 - 0.6 * lost), radius=3))
            x = bar.right + 12
        text, ink = text if decided > 0.5 else measure.text, mix(theme.ink, theme.muted, lost)
        number = Text(text, x, y, BODY, ink, weight=BOLD if has_won and decided > 0.5 else REGULAR)
        changing = abs(2 * decided - 1) if measure.then else 1
        row.append(Group([fitted(number, rect.right - x, style)], changing))
        x += width(f"{text}  ", BODY, BOLD) - 2
        if has_won and case.verdict and rect.right - x > 2 * SMALLEST:
            word = Text(case.verdict, x, y, SMALL, theme.accent, weight=BOLD)
            row.append(Group([fitted(word, rect.right - x, style)], decided))
        marks.append(Group(row, during(worked, index, index + 0.3)))
    return marks


def _is_stacked(case: Case) -> bool:
    """A long label stands over its number, and not beside it."""
    return any(len(measure.label) > _SHORT_LABEL for measure in case.measures)


def _color(measure: Measure, style: Style) -> Color:
    plain = style.theme.accent if measure.is_lit else style.theme.ink
    return plain if measure.cluster is None else style.color(measure.cluster)


def _lines(text: str, width: float, style: Style) -> list[str]:
    return filled(text, width - 2 * _PAD, SMALL, style)
