"""A table worked cell by cell beside the points, as on a blackboard."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.render.draw.color import fade, legible, mix
from clusterreel.render.draw.marks import BOLD, REGULAR, Dots, Group, Mark, Path, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import BODY, SMALLEST, Style
from clusterreel.render.parts.motion import during
from clusterreel.render.parts.outlines import CIRCLE
from clusterreel.render.parts.plot import CORNER, Plot
from clusterreel.render.parts.text import fitted, shortened

MOST_ROWS = 12
_PAD, _GAP, _TITLE = 22, 26, 62
_LONGEST_TAG = 170
_BAND = 0.12  # the tint under the row in hand


class Entry(NamedTuple):
    text: str
    cluster: int | None = None  # gives the colour
    marked: bool = False  # boxed once its row is complete, as the smallest of the row would be
    to: Floats | None = None  # a place in the view, tied to the row's point as this is written


@dataclass(frozen=True, eq=False)
class Worksheet:
    title: str
    headers: Sequence[Entry]
    rows: Sequence[Sequence[Entry]]  # at most `MOST_ROWS`, each with an entry for every header
    points: Sequence[int] = ()  # the data's row that each row is about, if it is about one
    given: int = 1  # columns that are there from the start

    @property
    def blanks(self) -> int:
        """The cells to fill in each row."""
        return len(self.headers) - self.given


def split(rect: Rect, t: float) -> tuple[Rect, Rect]:
    """The room of the points, and the place of a sheet that has slid this far in."""
    if rect.width >= 1.1 * rect.height:
        width = min(max(0.44 * rect.width, 560), 0.57 * rect.width)
        points = rect.trim(right=t * (width + 24))
        return points, Rect(points.right + 24, rect.y, width, rect.height)
    height = min(0.55 * rect.height, 700)
    points = rect.trim(bottom=t * (height + 16))
    return points, Rect(rect.x, points.bottom + 16, rect.width, height)


def table(sheet: Worksheet, box: Rect, style: Style, filled: float) -> list[Mark]:
    theme, inside = style.theme, box.inset(_PAD, 12)
    pitch = min((inside.height - _TITLE) / (len(sheet.rows) + 1), 68)
    size, cells = _columns(sheet, inside, min(BODY, max(0.62 * pitch, SMALLEST)), style)
    title = Text(sheet.title, inside.x + _GAP / 2, inside.y + 32, BODY, theme.ink, weight=BOLD)
    top = inside.y + _TITLE + pitch
    marks: list[Mark] = [Rects([box], theme.panel, radius=CORNER)]
    marks.append(fitted(title, inside.width - _GAP, style))
    marks.append(Path([(inside.x, top), (inside.right, top)], theme.muted, 1.5))

    band_color = mix(theme.panel, theme.accent, _BAND)

    def written(entry: Entry, column: int, y: float, is_header: bool = False) -> Text:
        cell, plain = cells[column], theme.muted if is_header else theme.ink
        ink = plain if entry.cluster is None else legible(style.color(entry.cluster), band_color)
        weight = REGULAR if entry.cluster is None else BOLD
        text = Text(entry.text, cell.cx, y, size, ink, "middle", weight)
        text = text if column else text._replace(x=cell.x + _GAP / 2, anchor="start")
        return fitted(text, cell.width - (8 if column else _GAP / 2 + 4), style)

    marks += [written(entry, at, top - pitch / 2, True) for at, entry in enumerate(sheet.headers)]
    for number, row in enumerate(sheet.rows):
        done, band = filled - number * sheet.blanks, Rect(inside.x, top + number * pitch, 0, pitch)
        band = band._replace(width=inside.width).inset(0, 2)
        if lit := _current(sheet, number, filled):
            marks.append(Rects([band], fade(theme.accent, _BAND * lit), radius=7))
        for column, entry in enumerate(row):
            if entry.marked and (ringed := during(done, sheet.blanks - 1, sheet.blanks - 0.5)):
                ring = cells[column]._replace(y=band.y, height=band.height).inset(3, 2)
                marks.append(Rects([ring], fade(theme.accent, ringed), radius=8, ring=2))
            turn = column - sheet.given
            shown = 1 if turn < 0 else during(done, turn, turn + 0.6)
            marks.append(Group([written(entry, column, band.cy)], shown))
    return marks


def pointers(sheet: Worksheet, plot: Plot, filled: float) -> list[Mark]:
    """Each point takes its row's colour. The one in hand has a ring, and its cells' lines."""
    style, marks = plot.style, list[Mark]()
    for number, point in enumerate(sheet.points):
        at, drawn = plot.xy[point], list[Mark]()
        for turn, entry in enumerate(sheet.rows[number][sheet.given :], number * sheet.blanks):
            if entry.cluster is not None:
                dot = Dots(at[None], plot.radius, style.color(entry.cluster))
                marks.append(Group([dot], during(filled, turn, turn + 0.6)))
        if not (lit := _current(sheet, number, filled)):
            continue
        for turn, entry in enumerate(sheet.rows[number][sheet.given :], number * sheet.blanks):
            if entry.to is not None:
                color = sheet.headers[sheet.given + turn % sheet.blanks].cluster
                ink = style.theme.ink if color is None else style.color(color)
                end = at + (plot.to_screen(entry.to) - at) * during(filled, turn, turn + 0.6)
                drawn.append(Path(np.array([at, end]), ink, 2.5, dash=(8, 9)))
        ring = Dots(at[None], plot.radius + 8, style.theme.accent, ring=3)
        marks.append(Group([*drawn, ring], lit))
    return marks


def point_names(sheet: Worksheet, plot: Plot, clear: Sequence[Rect]) -> list[Mark]:
    """Each row's first cell beside its point, where there is room outside `clear`."""
    style, reach, marks = plot.style, plot.radius + 9, list[Mark]()
    taken = [Rect(x - 12, y - 12, 24, 24) for x, y in plot.xy[list(sheet.points)].tolist()]
    taken += clear
    for point, row in zip(sheet.points, sheet.rows, strict=False):
        name = shortened(row[0].text, _LONGEST_TAG, SMALLEST, style)
        half = np.array([style.typeface.width(name, SMALLEST) / 2 + 2, 13])
        for way in CIRCLE[:: len(CIRCLE) // 8]:
            x, y = (plot.xy[point] + way * reach + np.round(way) * half).tolist()
            box = Rect(x - half[0], y - half[1], *(2 * half))
            is_inside = plot.rect.holds(box)
            if is_inside and not any(all(box.overlap(other)[2:]) for other in taken):
                taken.append(box)
                marks.append(Text(name, x, y, SMALLEST, style.theme.muted, "middle"))
                break
    return marks


def _current(sheet: Worksheet, row: int, filled: float) -> float:
    """How strongly this is the row in hand. It stays so while the writing rests at its end."""
    done = filled - row * sheet.blanks
    is_last = row == len(sheet.rows) - 1
    leaving = sheet.blanks - 0.3 * is_last
    return during(done, 0, 0.3) * during(done, leaving + 0.3, leaving) if done > 0 else 0


def _columns(sheet: Worksheet, rect: Rect, size: float, style: Style) -> tuple[float, list[Rect]]:
    """The size of the text, and columns that share the spare width. The first gives way."""
    columns = zip(sheet.headers, *sheet.rows, strict=True)
    ems = np.array([max(style.typeface.width(e.text, 1, BOLD) for e in c) for c in columns])
    size = max(min(size, int((rect.width - _GAP * len(ems)) / max(ems.sum(), 1))), SMALLEST)
    widths = ems * size + _GAP
    if widths.sum() > rect.width:
        widths[1:] -= _GAP / 2
        widths[0] = max(rect.width - widths[1:].sum(), min(widths[0], 110))
    widths = widths + max(rect.width - widths.sum(), 0) / len(widths)
    widths *= rect.width / widths.sum()
    lefts = rect.x + np.cumsum(widths) - widths
    return size, [Rect(x, 0, w, 0) for x, w in zip(lefts.tolist(), widths.tolist(), strict=True)]
