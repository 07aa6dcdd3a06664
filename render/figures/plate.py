"""One or more panels in a rectangle: lettered and aligned if several, over one key."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched
from string import ascii_lowercase
from typing import NamedTuple

from clusterreel.render.charts.diagram import Drawn, Panel
from clusterreel.render.draw.marks import BOLD, Mark, Text, flatten
from clusterreel.render.draw.rect import Rect
from clusterreel.render.figures.key import Key, has_long_names, lettered
from clusterreel.render.look.style import BODY, Style
lazy from clusterreel.render.figures.markers import for_markers, with_markers

SURE_FIT = 700, 490  # layout units that every panel fits
BETWEEN = 36
_LETTER, _ABOVE_KEY = 32, 4
_MOST_SHIFT = 0.14  # of a panel, to align it
_MOST_KEY = 0.2  # of the height


class Laid(NamedTuple):
    marks: list[Mark]
    unnamed: int  # rows whose names found no room


@dataclass(frozen=True, eq=False)
class Plate:
    panels: Sequence[Panel]
    k: int
    markers: bool = False

    def wanted_height(self, width: float, style: Style) -> float:
        """For two panels to a row, each with all the height that it can use."""
        if len(self.panels) == 1:
            return self.panels[0].wanted_height(style) + self._key_height(width, style)
        heights = self._heights(2, style)
        return sum(heights) + BETWEEN / 3 * (len(heights) - 1) + self._key_height(width, style)

    def lay_out(self, rect: Rect, style: Style) -> Laid:
        style = for_markers(style) if self.markers else style
        key, laid = self._key(rect.width, style), None
        if key and key.height <= _MOST_KEY * rect.height:
            above, below = rect.split_y(rect.height - key.height - _ABOVE_KEY, _ABOVE_KEY)
            laid = self._panels(above, letters := lettered(style))
            shown = {p.shape.text for p in flatten(laid.marks) if isinstance(p.shape, Text)}
            is_used = any(letters.name(cluster) in shown for cluster in range(self.k))
            laid = laid._replace(marks=laid.marks + key.marks(below, style)) if is_used else None
        laid = laid or self._panels(rect, style)
        return laid._replace(marks=with_markers(laid.marks, style)) if self.markers else laid

    def _key(self, width: float, style: Style) -> Key | None:
        needs_names = has_long_names(style) and self.panels[0].names_in_key
        if not self.k or not (needs_names or self.markers or len(self.panels) > 1):
            return None
        return Key.of(self.k, width, style)

    def _key_height(self, width: float, style: Style) -> float:
        key = self._key(width, style)
        return key.height + _ABOVE_KEY if key and key.height <= _MOST_KEY * SURE_FIT[1] else 0

    def _heights(self, columns: int, style: Style) -> list[float]:
        wanted = [max(panel.wanted_height(style), SURE_FIT[1]) + _LETTER for panel in self.panels]
        return [max(row) for row in batched(wanted, columns, strict=False)]

    def _panels(self, rect: Rect, style: Style) -> Laid:
        if len(self.panels) == 1:
            drawn = self.panels[0].draw(rect, style)
            return Laid(drawn.marks, drawn.unnamed)
        cells = self._cells(rect, style)
        inner = [cell.trim(top=_LETTER) for cell in cells]
        loose = [panel.draw(cell, style) for panel, cell in zip(self.panels, inner, strict=True)]
        marks: list[Mark] = []
        for i, (panel, cell) in enumerate(zip(self.panels, cells, strict=True)):
            letter = Text(
                ascii_lowercase[i], cell.x, cell.y + 14, BODY, style.theme.ink, weight=BOLD
            )
            room = _aligned(i, inner, loose)
            drawn = loose[i] if room == inner[i] else panel.draw(room, style)
            marks += [letter, *(drawn if drawn.named >= loose[i].named else loose[i]).marks]
        return Laid(marks, 0)

    def _cells(self, rect: Rect, style: Style) -> list[Rect]:
        """In as many columns as leave the panels the most room. A short last row is spread."""
        count = len(self.panels)

        def room(columns: int) -> float:
            across = rect.width / columns / (SURE_FIT[0] + BETWEEN)
            return round(min(across, rect.height / sum(self._heights(columns, style))), 2)

        heights, cells = self._heights(columns := max(range(1, count + 1), key=room), style), []
        unit = (rect.height - BETWEEN / 3 * (len(heights) - 1)) / sum(heights)
        for number, height in enumerate(heights):
            row, rect = rect.split_y(height * unit, BETWEEN / 3)
            cells += row.grid(min(columns, count - number * columns), 1, BETWEEN)
        return cells


def _aligned(index: int, cells: list[Rect], drawn: list[Drawn]) -> Rect:
    """The part of a cell in which its axes line up with those above, below and beside it."""
    cell, own = cells[index], drawn[index].area
    if own is None:
        return cell
    framed = [(other, d.area) for other, d in zip(cells, drawn, strict=True) if d.area]
    row = [area for other, area in framed if math.isclose(other.y, cell.y)]
    column = [area for other, area in framed if math.isclose(other.x, cell.x)]

    def shift(gaps: list[float], side: float) -> float:
        """A panel with a deep margin, as for names, is not let squeeze its neighbours."""
        return max(gap for gap in gaps if gap <= _MOST_SHIFT * side)

    return cell.trim(
        left=shift([area.x - own.x for area in column], cell.width),
        top=shift([area.y - own.y for area in row], cell.height),
        bottom=shift([own.bottom - area.bottom for area in row], cell.height),
    )
