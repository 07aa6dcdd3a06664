"""Where the number line, the columns and the two tables go in a rectangle."""

from bisect import bisect_left

import numpy as np

from clusterreel.render.lessons.ckmeans.tables import Tables
from clusterreel.render.look.style import SMALLEST
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.story.kit import Rect, Style

COST, START = 0, 1
TEXT_LINE = 28
_WIDEST_CELL, _TALLEST_CELL = 300, 58
_TAG_ROOM = 36  # over the number line, for the names of highlighted rows


class Grid:
    """`opened` counts the gaps between clusters that are open, from the right.

    While it is `early`, the rows that have not come yet leave their room to one cell's working.
    """

    def __init__(self, tables: Tables, rect: Rect, style: Style, early: float = 0) -> None:
        self.early = early
        self.tables, self.rect, self.style = tables, rect, style
        self.is_wide, self.is_low = rect.width >= 1500, rect.height < 640
        self.gutter, body = rect.split_x(140 if self.is_wide else 84)
        body = body.trim(right=0 if self.is_wide else 14)  # the last label may overhang its cell
        self._cuts = [hop.cut for hop in reversed(tables.hops[:-1])]
        gaps = len(self._cuts)
        self.gap = min(20, 0.036 * body.width / max(gaps, 1))
        self.pitch = min((body.width - gaps * self.gap) / tables.columns, _WIDEST_CELL)
        self.body = body.inset((body.width - self.pitch * tables.columns) / 2, 0)

        # Each part has a height that it needs, and a share of whatever the rows leave over.
        low = self.is_low
        heading, formula = (27, 40) if low else (38, 50)
        dots, fan, search = (36, 12, 34) if low else (58, 26, 80 if tables.rows < 6 else 56)
        dots += _TAG_ROOM * bool(style.followed and not low)
        # Narrow columns can still all be named, by turns on two lines.
        self.value_lines = 2 if 30 <= self.pitch < 58 and rect.height >= 470 else 1
        fixed = (2 + self.value_lines) * TEXT_LINE + dots + fan + search + 2 * heading + formula
        room = max(rect.height - fixed, 40)
        self.row_pitch = min(room / (2 * tables.rows), 42)
        spare = room - 2 * tables.rows * self.row_pitch
        self.row_pitch = min(self.row_pitch + 0.4 * spare / (2 * tables.rows), _TALLEST_CELL)
        spare = room - 2 * tables.rows * self.row_pitch

        rest = body._replace(x=self.body.x, width=self.body.width)
        self.ticks, rest = rest.split_y(TEXT_LINE)
        line, rest = rest.split_y(dots + 0.5 * spare)
        self.line = line._replace(x=body.x, width=body.width)
        self.fan, rest = rest.split_y(fan + 0.15 * spare)
        self.values, rest = rest.split_y(self.value_lines * TEXT_LINE)
        self.positions, rest = rest.split_y(TEXT_LINE)
        first_rows, working = min(tables.rows, 2), 84 if low else 130
        tall_pitch = max(self.row_pitch, 34 if low else 52)
        tall_search = min(rest.height - heading - first_rows * tall_pitch - working, 300)
        self.working = rect.trim(
            top=rest.y - rect.y + tall_search + heading + first_rows * tall_pitch
        )
        self.working = self.working._replace(height=min(self.working.height, 1.4 * working))
        self.row_pitch = lerp(self.row_pitch, tall_pitch, min(early, 1))
        heights = search + 0.35 * spare, tall_search, 20  # the first row has no search to show
        self.search, rest = rest.split_y(float(np.interp(early, (0, 1, 2), heights)))
        self.headings, self.areas, top = [], [], rest.y
        for _ in (COST, START):
            self.headings.append(Rect(rect.x, top, rect.width, heading))
            self.areas.append(rest._replace(y=top + heading, height=tables.rows * self.row_pitch))
            top = self.areas[-1].bottom
        self.formula_line = Rect(rect.x, top + 12, rect.width, max(rect.bottom - top - 12, 28))

    def presence(self, table: int, row: int) -> float:
        """How far this row has come. The last to come wait until the others have made room."""
        if table == START or row > 2:
            return during(self.early, 0.15, 0)
        return during(self.early, 2, 1) if row == 2 else 1

    def span(self, first: float, last: float, opened: float = 0) -> tuple[float, float]:
        """The left of column `first` and the right of column `last`."""
        left, right = self.body.x + (first - 1) * self.pitch, self.body.x + last * self.pitch
        if not opened:
            return left, right
        return left + self._shift(first, opened), right + self._shift(last, opened)

    def middle(self, column: float, opened: float = 0) -> float:
        return sum(self.span(column, column, opened)) / 2

    def over(self, area: Rect, first: float, last: float, opened: float = 0) -> Rect:
        left, right = self.span(first, last, opened)
        return Rect(left, area.y, right - left, area.height)

    def cell(self, table: int, row: float, column: float, opened: float = 0) -> Rect:
        left, right = self.span(column, column, opened)
        top = self.areas[table].y + (row - 1) * self.row_pitch
        return Rect(left, top, right - left, self.row_pitch)

    def ring(self, table: int, row: float, column: float, opened: float = 0) -> Rect:
        """A box round a cell that can be seen however small the cell is."""
        cell = self.cell(table, row, column, opened)
        return cell.inset(min(cell.width - 12, 2) / 2, min(cell.height - 12, 2) / 2)

    def fits(self, labels: list[str]) -> int | None:
        """The largest type in which each of these fits in a cell."""
        em = max(self.style.typeface.width(label, 1) for label in labels)
        across = (self.pitch - min(9, 0.13 * self.pitch)) / em
        down = min(self.row_pitch - 3, 0.4 * self.row_pitch + 12)
        size = int(min(across, down, max(0.3 * self.pitch, SMALLEST)))
        return size if size >= SMALLEST else None

    def _shift(self, column: float, opened: float) -> float:
        """Each open gap pushes what is on either side of it by half its width."""
        opened, (whole, part) = min(opened, len(self._cuts)), divmod(column, 1)
        beyond = (len(self._cuts) - bisect_left(self._cuts, c) for c in (whole, whole + 1))
        here, further = (max(opened - count, 0) for count in beyond)
        return self.gap * (lerp(here, further, part) - opened / 2)
