"""The heads of the columns, and what ties each column to its place on the number line."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clusterreel.render.draw.color import Color, fade, legible, mix
from clusterreel.render.draw.marks import BOLD, Group, Mark, Path, Segments, Text
from clusterreel.render.lessons.ckmeans.answer import digits_to_tell
from clusterreel.render.lessons.ckmeans.crowd import Band, Crowd
from clusterreel.render.lessons.ckmeans.grid import Grid
from clusterreel.render.memo import remembered
from clusterreel.render.parts.text import fitted
from clusterreel.render.parts.ticks import round_step
from clusterreel.render.style import SMALLEST

_MOST_LEADERS = 100


class Stretch(NamedTuple):
    """Columns in one colour, with the values that they cover. The ends may be between columns."""

    first: float
    last: float
    band: Band


class Header:
    def __init__(self, grid: Grid, crowd: Crowd) -> None:
        self.grid, self.crowd, self.tables, self.style = grid, crowd, grid.tables, grid.style

    def stretch(self, first: float, last: float, color: Color, alpha: float) -> Stretch:
        columns = np.arange(1, self.tables.columns + 1)
        low, high = (
            np.interp(first, columns, self.tables.lows),
            np.interp(last, columns, self.tables.highs),
        )
        return Stretch(first, last, Band(float(low), float(high), color, alpha))

    @remembered
    def fixed(self, opened: float) -> Mark:
        """The names of the rows, the positions, and a line from each column to its value."""
        grid, tables, words, theme = self.grid, self.tables, self.style.words, self.style.theme
        names = (("value", grid.values), ("position" if grid.is_wide else "index", grid.positions))
        marks: list[Mark] = []
        for key, row in names:
            name = Text(words(f"ckmeans.{key}"), grid.gutter.x, row.cy, SMALLEST, theme.muted)
            marks.append(fitted(name, grid.gutter.width - 4, self.style))
        for column, label in self._positions[0].items():
            x = grid.middle(column, opened)
            marks.append(Text(label, x, grid.positions.cy, SMALLEST, theme.muted, "middle"))
        tied = range(1, tables.columns + 1) if tables.columns <= _MOST_LEADERS else self._values[0]
        tops = [(self.crowd.x(tables.highs[c - 1], grid.line), grid.fan.y + 1) for c in tied]
        feet = [(grid.middle(column, opened), grid.fan.bottom - 2) for column in tied]
        ends = np.reshape(tops, (-1, 2)), np.reshape(feet, (-1, 2))
        return Group([Segments(*ends, 1.2, fade(theme.neutral, 0.4)), *marks])

    def marks(self, stretches: Sequence[Stretch], opened: float) -> list[Mark]:
        """The values, and a wash from each stretch of the line down to its columns."""
        grid, theme = self.grid, self.style.theme
        labels, size = self._values
        marks: list[Mark] = []
        inks = dict.fromkeys(labels, theme.ink)
        for first, last, (low, high, color, alpha) in stretches:
            left, right = grid.span(first, last, opened)
            top, middle, bottom = grid.fan.y, grid.fan.bottom, grid.values.bottom
            outline = [(self.crowd.x(value, grid.line), top) for value in (low, high)]
            outline += [(right, middle), (right, bottom), (left, bottom), (left, middle)]
            marks.append(Path(outline, fill=fade(color, 0.16 * alpha)))
            ink = self._ink(color)
            for column in labels:
                if (inside := min(column - first + 1, last + 1 - column, 1)) > 0:
                    inks[column] = mix(inks[column], ink, inside * alpha)
        for column, label in labels.items():
            x = grid.middle(column, opened)
            marks.append(Text(label, x, grid.values.cy, size, inks[column], "middle", BOLD))
        return marks

    @remembered
    def _ink(self, color: Color) -> Color:
        return legible(color, mix(self.style.theme.background, color, 0.16))

    @cached_property
    def _values(self) -> tuple[dict[int, str], int]:
        highs = self.tables.highs
        digits = digits_to_tell(highs[:: max(len(highs) // 20, 1)].tolist())
        return self._spaced(lambda column: self.style.words.number(highs[column - 1], digits))

    @cached_property
    def _positions(self) -> tuple[dict[int, str], int]:
        return self._spaced(lambda column: self.style.words.number(self.tables.positions[column]))

    def _spaced(self, label: Callable[[int], str]) -> tuple[dict[int, str], int]:
        """Labels for every column, or for evenly spaced ones, and the size that they fit at."""
        grid, columns, face = self.grid, self.tables.columns, self.style.typeface
        stride = max(int(round_step(columns, _MOST_LEADERS)), 1)
        while True:
            labels = {column: label(column) for column in range(stride, columns + 1, stride)}
            em = max((face.width(text, 1, BOLD) for text in labels.values()), default=1)
            size = min(int((stride * grid.pitch - (4 if stride == 1 else 30)) / em), 25)
            if size >= SMALLEST:
                break
            stride = int(round_step(1.5 * stride, 1))
        return {
            column: text
            for column, text in labels.items()
            if (half := face.width(text, size, BOLD) / 2) <= grid.pitch / 2
            or grid.body.x + half <= grid.middle(column) <= grid.body.right - half
        }, size
