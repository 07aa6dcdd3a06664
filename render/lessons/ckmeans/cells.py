"""The two tables: cells with numbers while those fit, and heat maps after that."""

from functools import cached_property
from itertools import pairwise, product

import numpy as np

from clusterreel.arrays import Bytes, Floats
from clusterreel.render.draw.color import fade, mix
from clusterreel.render.draw.marks import BOLD, Group, Image, Mark, Rects, Segments, Text
from clusterreel.render.lessons.ckmeans.grid import COST, START, Grid
from clusterreel.render.look.style import SMALL, SMALLEST
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.text import fitted
from clusterreel.render.parts.ticks import round_step
from clusterreel.render.story.kit import Rect

# Costs span many orders of magnitude, so their colour follows this power of the cost.
POWER = 0.3
_MOST_NUMBERED = 80  # columns; no frame has room for more numbers than this
_MOST_GLOWING = 40
_COUNTER = 360  # its width


class Cells:
    def __init__(self, grid: Grid) -> None:
        self.grid, self.tables, self.style = grid, grid.tables, grid.style
        self._visits = np.array([(v.row, v.column, v.cut, v.cost) for v in self.tables.visits])
        self._dearest = float(self._visits[:, 3].max())
        self._numbers = [self._numbers_that_fit(table) for table in (COST, START)]
        self._blank = mix(self.style.theme.background, self.style.theme.grid, 0.36)

    def marks(self, written: int, opened: float) -> list[Mark]:
        """In the order of writing, so that a frame paints only the cells that are new."""
        blanks, cells = self._cells(opened)
        maps = [t for t in (COST, START) if self._numbers[t] is None]
        heat = [self._present(table, self._heat_map(table, written, opened)) for table in maps]
        return [self._labels, *blanks, *cells[:written], *heat]

    def _present(self, table: int, heat_map: Mark) -> Mark:
        """The rows of a heat map that have come."""
        grid, area = self.grid, self.grid.areas[table].inset(-40, 0)
        if not grid.early:
            return heat_map
        first, second = (
            area._replace(y=area.y + i * grid.row_pitch, height=grid.row_pitch) for i in (0, 1)
        )
        parts = enumerate((first, second, area.trim(top=min(2 * grid.row_pitch, area.height))), 1)
        return Group([Group([heat_map], grid.presence(table, row), box) for row, box in parts])

    def flashes(self, written: int, clock: float, glow: float) -> Mark:
        """The cells written last, lit and fading."""
        tail = min(max(len(self.tables.visits) / 40, 2.5), _MOST_GLOWING)
        boxes, colors = [], []
        # What was written before the film last stopped to explain has long gone out.
        paused = max((t.visit for t in self.tables.trials if t.visit < written), default=0)
        for index in range(max(int(clock - tail) - 1, paused), written if glow else 0):
            row, column = self.tables.visits[index][:2]
            heat = glow * min(max(1 - (clock - index - 1) / tail, 0), 1)
            for table in (COST, START):
                cell = self.grid.cell(table, row, column)
                boxes.append(cell.inset(min(cell.width - 3, 4) / 2, min(cell.height / 8, 2)))
                # Text must stay readable, most of all on the cells that are bright already.
                strength = 0.32 - 0.26 * self._shares[table][index] if self._numbers[table] else 0.8
                colors.append(
                    fade(self.style.theme.accent, strength * heat * self.grid.presence(table, row))
                )
        return Rects(boxes, np.reshape(colors, (-1, 4)), radius=4)

    def _numbers_that_fit(self, table: int) -> tuple[list[str], int] | None:
        words, visits = self.style.words, self.tables.visits
        if self.tables.columns > _MOST_NUMBERED:
            return None
        if table == COST:
            return cost_labels([visit.cost for visit in visits], self.grid)
        labels = [words.number(visit.cut + 1) for visit in visits]
        return (labels, size) if (size := self.grid.fits(labels)) else None

    def _ramp(self, table: int, shares: Floats) -> Floats:
        """Colours for shares from 0 to 1. With no text on it, a scale can run further."""
        theme = self.style.theme
        blank, numbered = self._blank, self._numbers[table]
        if table == START:
            shades = (0.14, 0.4) if numbered else (0.3, 1)
            stops = [mix(blank, theme.neutral, shade) for shade in shades]
        elif numbered:
            stops = [mix(blank, theme.heat, 0.2), theme.heat]
        else:
            stops = [mix(blank, theme.heat, 0.3), theme.heat, mix(theme.heat, theme.ink, 0.6)]
        at = np.linspace(0, 1, len(stops))
        return np.column_stack([np.interp(shares, at, channel) for channel in np.transpose(stops)])

    @cached_property
    def _shares(self) -> list[Floats]:
        # Python's own power, since numpy's differs between processors.
        heat = np.array([(v.cost / (self._dearest or 1)) ** POWER for v in self.tables.visits])
        return [heat, self._visits[:, 2] / self.tables.columns]

    @cached_property
    def _colors(self) -> list[Floats]:
        return [self._ramp(table, shares) for table, shares in enumerate(self._shares)]

    @remembered
    def _cells(self, opened: float) -> tuple[list[Mark], list[Mark]]:
        """The empty cells of the numbered tables, and a mark for each visit."""
        grid, tables, ink = self.grid, self.tables, self.style.theme.ink
        numbered = [(table, found) for table, found in enumerate(self._numbers) if found]
        if not numbered:
            return [], []
        lefts = [grid.span(c, c, opened)[0] for c in range(1, tables.columns + 1)]

        def box(table: int, row: int, column: int) -> Rect:
            return grid.cell(table, row, column)._replace(x=lefts[column - 1]).inset(2)

        blanks: list[Mark] = []
        for (table, _), row in product(numbered, range(1, tables.rows + 1)):
            if alpha := grid.presence(table, row):
                boxes = [box(table, row, column) for column in range(row, tables.columns + 1)]
                blanks.append(Group([Rects(boxes, self._blank, radius=5)], alpha))
        cells: list[Mark] = []
        for index, visit in enumerate(tables.visits):
            marks: list[Mark] = []
            for table, (labels, size) in numbered:
                if not (alpha := grid.presence(table, visit.row)):
                    continue
                cell, color = box(table, visit.row, visit.column), self._colors[table][index]
                ground = Rects([cell], tuple(color.tolist()), radius=5)
                number = Text(labels[index], cell.cx, cell.cy, size, ink, "middle")
                marks.append(Group([ground, number], alpha))
            cells.append(Group(marks))
        return blanks, cells

    @cached_property
    def _pixels(self) -> tuple[Floats, list[Bytes], Bytes]:
        """For each stripe of each row: its visit, its colour in each table, and its blank."""
        tables, stripes = self.tables, self.tables.stripes
        rows, columns = self._visits[:, :2].astype(int).T
        places = (rows - 1) * len(stripes) + np.searchsorted(stripes, columns)
        places, shown = np.unique(places, return_index=True)
        at = np.divmod(places, len(stripes))
        when = np.full((tables.rows, len(stripes)), np.inf)
        when[at] = shown
        exists = stripes > np.arange(tables.rows)[:, None]
        blank = _bytes(np.where(exists[..., None], self._blank, self.style.theme.background))
        filled = [blank.copy(), blank.copy()]
        for table in (COST, START):
            filled[table][at] = _bytes(self._colors[table][shown])
        return when, filled, blank

    @remembered
    def _heat_map(self, table: int, written: int, opened: float) -> Mark:
        grid, tables, area = self.grid, self.tables, self.grid.areas[table]
        when, filled, blank = self._pixels
        pixels = np.where((when < written)[..., None], filled[table], blank)
        cuts = {hop.cut for hop in tables.hops[: int(np.ceil(opened))]}
        marks: list[Mark] = []
        for cut, end in pairwise(sorted({0, *cuts, tables.columns})):
            first, last = np.searchsorted(tables.stripes, [cut + 1, end])
            part = pixels[:, min(first, last) : last + 1]
            marks.append(Image(part, grid.over(area, cut + 1, end, opened)))
        left, right = grid.span(1, tables.columns, opened)
        lines = []
        if grid.row_pitch >= 9:
            tops = area.y + grid.row_pitch * np.arange(tables.rows + 1)
            lines += [(left, y, right, y) for y in tops]
        if grid.pitch >= 9:
            sides = (grid.span(c, c, opened)[0] for c in range(1, tables.columns + 1))
            lines += [(x, area.y, x, area.bottom) for x in sides]
        ends = np.reshape(lines, (-1, 4))
        return Group([*marks, Segments(ends[:, :2], ends[:, 2:], 2, self.style.theme.background)])

    @cached_property
    def _labels(self) -> Mark:
        grid, style, theme = self.grid, self.style, self.style.theme
        marks: list[Mark] = []
        stride = max(int(round_step(25 / grid.row_pitch, 1)), 1)
        for table, key in ((COST, "cost"), (START, "start")):
            box = grid.headings[table]
            legend, room = self._legend(table)
            name = Text(style.words(f"ckmeans.{key}"), box.x, box.cy, SMALL, theme.ink, weight=BOLD)
            name = fitted(name, room / 2, style)
            x = max(style.typeface.bounds(name).right + 14, grid.gutter.right)
            meaning = Text(style.words(f"ckmeans.{key}_meaning"), x, box.cy, SMALLEST, theme.muted)
            fits = style.typeface.bounds(meaning).right <= box.x + room
            marks.append(Group([*legend, name, *[meaning] * fits], grid.presence(table, 1)))
            for row in range(stride, self.tables.rows + 1, stride):
                area, y = grid.areas[table], grid.cell(table, row, 1).cy
                key = "ckmeans.row" if grid.is_wide else "ckmeans.row_short"
                text = style.words(key, count=row)
                label = Text(text, box.x, min(y, area.bottom - 10), SMALLEST, theme.muted)
                label = fitted(label, grid.gutter.width - 4, style)
                marks.append(Group([label], grid.presence(table, row)))
        return Group(marks)

    def counter(self, written: int) -> list[Mark]:
        """The starts tried so far, beside the heading of the start table."""
        if not (self.grid.is_wide and written):
            return []
        box, style = self.grid.headings[START], self.style
        text = style.words("ckmeans.tries", count=self.tables.visits[written - 1].tries)
        right = box.x + self._legend(START)[1] + _COUNTER
        counter = Text(text, right, box.cy, SMALLEST, style.theme.muted, "end")
        return [fitted(counter, _COUNTER - 20, style)]

    @remembered
    def _legend(self, table: int) -> tuple[list[Mark], float]:
        """The scale of a table that shows no numbers, and the room that is left for the heading."""
        words, box = self.style.words, self.grid.headings[table]
        counter = _COUNTER if table == START and self.grid.is_wide else 0
        if self._numbers[table]:
            return [], box.width - counter
        least, most = words.number(0), words.compact(self._dearest, 2)
        if table == START:
            least, most = words.number(1), words.number(self.tables.positions[-1])
        high = Text(most, box.right, box.cy, SMALLEST, self.style.theme.muted, "end")
        bar = Rect(self.style.typeface.bounds(high).x - 130, box.cy - 7, 120, 14)
        low = high._replace(text=least, x=bar.x - 10)
        ramp = Image(_bytes(self._ramp(table, np.linspace(0, 1, 40)))[None], bar)
        return [low, ramp, high], bar.x - 60 - box.x - counter


def cost_labels(costs: list[float], grid: Grid) -> tuple[list[str], int] | None:
    """Costs short enough for a cell, and their type size."""
    compact = grid.style.words.compact
    full = [compact(cost, 3) for cost in costs]
    short = [
        text if len(text) < 5 else compact(cost, 2) for cost, text in zip(costs, full, strict=True)
    ]
    if (size := grid.fits(full)) and size > SMALL:
        return full, size
    return (short, size) if (size := grid.fits(short)) else None


def _bytes(colors: Floats) -> Bytes:
    return np.round(255 * colors).astype(np.uint8)
