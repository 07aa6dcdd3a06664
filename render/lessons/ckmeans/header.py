"""The heads of the columns, and what ties each column to its place on the number line."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clusterreel.render.draw.color import Color, fade, legible, mix
from clusterreel.render.draw.marks import BOLD, Group, Mark, Path, Segments, Text
from clusterreel.render.lessons.ckmeans.answer import digits_to_tell
from clusterreel.render.lessons.ckmeans.grid import TEXT_LINE, Grid
from clusterreel.render.lessons.ckmeans.number_line import Band, NumberLine
from clusterreel.render.look.style import SMALL, SMALLEST
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.text import fitted
from clusterreel.render.parts.ticks import round_step

_MOST_LEADERS = 100


class Stretch(NamedTuple):
    """Columns in one colour, with the values that they cover. The ends may be between columns."""

    first: float
    last: float
    band: Band


class Labels(NamedTuple):
    texts: dict[int, str]  # by column
    size: int
    lines: int = 1


class Header:
    def __init__(self, grid: Grid, number_line: NumberLine) -> None:
        self.grid, self.number_line = grid, number_line
        self.tables, self.style = grid.tables, grid.style

    def stretch(self, first: float, last: float, color: Color, alpha: float) -> Stretch:
        columns = np.arange(1, self.tables.columns + 1)
        low = float(np.interp(first, columns, self.tables.lows))
        high = float(np.interp(last, columns, self.tables.highs))
        band = Band(low, high, color, alpha, self.tables.mean(first - 1, last))
        return Stretch(first, last, band)

    @remembered
    def fixed(self, opened: float) -> Mark:
        """The names of the rows, the positions, and a line from each column to its value."""
        grid, tables, words, theme = self.grid, self.tables, self.style.words, self.style.theme
        names = (("value", grid.values), ("position" if grid.is_wide else "index", grid.positions))
        marks: list[Mark] = []
        for key, row in names if self.number_line.quoted else names[1:]:
            name = Text(words(f"ckmeans.{key}"), grid.gutter.x, row.cy, SMALLEST, theme.muted)
            marks.append(fitted(name, grid.gutter.width - 4, self.style))
        for column, label in self._positions.texts.items():
            x = grid.middle(column, opened)
            marks.append(Text(label, x, grid.positions.cy, SMALLEST, theme.muted, "middle"))
        is_few = tables.columns <= _MOST_LEADERS
        tied = (
            range(1, tables.columns + 1) if is_few else self._values.texts or self._positions.texts
        )
        tops = [(self.number_line.x(tables.highs[c - 1], grid.line), grid.fan.y + 1) for c in tied]
        feet = [(grid.middle(column, opened), grid.fan.bottom - 2) for column in tied]
        ends = np.reshape(tops, (-1, 2)), np.reshape(feet, (-1, 2))
        return Group([Segments(*ends, 1.2, fade(theme.neutral, 0.4)), *marks])

    def marks(self, stretches: Sequence[Stretch], opened: float) -> list[Mark]:
        """The values, and a wash from each stretch of the line down to its columns."""
        grid, theme = self.grid, self.style.theme
        labels, size, lines = self._values
        marks: list[Mark] = []
        inks = dict.fromkeys(labels, theme.ink)
        for first, last, (low, high, color, alpha, _) in stretches:
            left, right = grid.span(first, last, opened)
            top, middle, bottom = grid.fan.y, grid.fan.bottom, grid.values.bottom
            outline = [(self.number_line.x(value, grid.line), top) for value in (low, high)]
            outline += [(right, middle), (right, bottom), (left, bottom), (left, middle)]
            marks.append(Path(outline, fill=fade(color, 0.16 * alpha)))
            ink = self._ink(color)
            for column in labels:
                if (inside := min(column - first + 1, last + 1 - column, 1)) > 0:
                    inks[column] = mix(inks[column], ink, inside * alpha)
        for column, label in labels.items():
            x = grid.middle(column, opened)
            y = grid.values.cy + TEXT_LINE * ((column - 1) % lines - (lines - 1) / 2)
            marks.append(Text(label, x, y, size, inks[column], "middle", BOLD))
        return marks

    @remembered
    def _ink(self, color: Color) -> Color:
        return legible(color, mix(self.style.theme.background, color, 0.16))

    @cached_property
    def _values(self) -> Labels:
        """Every value if it can be done, on two lines if need be, or else evenly spaced ones."""
        grid, highs, words = self.grid, self.tables.highs, self.style.words
        highs = np.expm1(highs) if self.number_line.logged else highs
        if not self.number_line.quoted:
            return Labels({}, SMALL)
        digits = digits_to_tell(highs[:: max(len(highs) // 20, 1)].tolist())

        def label(column: int) -> str:
            return words.number(highs[column - 1], digits)

        if self.tables.columns <= _MOST_LEADERS:
            grouped = {column: label(column) for column in range(1, len(highs) + 1)}
            mark = words("language.thousands")
            plain = {column: text.replace(mark, "") for column, text in grouped.items()}
            for texts, lines in ((grouped, 1), (plain, 1), (plain, grid.value_lines)):
                if (
                    size := self._size(texts, min(lines * grid.pitch - 5, grid.pitch + 28))
                ) >= SMALLEST:
                    return Labels(texts, size, lines)
        return self._spaced(label)

    @cached_property
    def _positions(self) -> Labels:
        return self._spaced(lambda column: self.style.words.number(self.tables.positions[column]))

    def _size(self, texts: dict[int, str], room: float) -> int:
        em = max((self.style.typeface.width(text, 1, BOLD) for text in texts.values()), default=1)
        return min(int(room / em), SMALL)

    def _spaced(self, label: Callable[[int], str]) -> Labels:
        grid, columns = self.grid, self.tables.columns
        stride = max(int(round_step(columns, _MOST_LEADERS)), 1)
        while True:
            texts = {column: label(column) for column in range(stride, columns + 1, stride)}
            size = self._size(texts, stride * grid.pitch - (4 if stride == 1 else 30))
            if size >= SMALLEST:
                break
            stride = int(round_step(1.5 * stride, 1))

        def is_inside(column: int) -> bool:
            spill = (self.style.typeface.width(texts[column], size, BOLD) - grid.pitch) / 2
            return spill <= grid.pitch * min(column - 1, columns - column)

        return Labels({column: texts[column] for column in filter(is_inside, texts)}, size)
