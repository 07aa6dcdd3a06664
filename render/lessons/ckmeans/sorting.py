"""The input as a plot of value against row, which sorting turns into a rising curve."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from clusterreel.algorithms.ckmeans.line import column_of
from clusterreel.algorithms.selection.disclosure import may_quote
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import Dots, Group, Mark, Segments, Text
from clusterreel.render.lessons.ckmeans.answer import digits_to_tell
from clusterreel.render.lessons.ckmeans.grid import Grid
from clusterreel.render.lessons.ckmeans.shot import Shot
from clusterreel.render.lessons.ckmeans.tables import Tables
from clusterreel.render.look.style import SMALL, SMALLEST
from clusterreel.render.parts.axis import Axis
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp, stagger
from clusterreel.render.parts.text import fitted
from clusterreel.render.story.kit import Rect

MOST_POINTS = 5000
_MOST_STEMS = 100


@dataclass(frozen=True, eq=False)
class Sorting:
    rows: int
    values: Floats  # in the order given: all of them, or evenly spaced ones
    columns: Ints  # where each belongs, from 1
    sizes: Floats  # relative radius, by weight
    low: float
    high: float
    logged: bool
    own: Floats | None  # as the data has them, where `values` are logs; None if not to be written

    @classmethod
    def of(cls, data: Dataset, tables: Tables) -> Self:
        count = min(data.n, MOST_POINTS)
        rows = np.arange(count) * data.n // count
        values = column_of(data)[rows]
        weights = np.ones(count) if data.weights is None else data.weights[rows]
        sizes = np.maximum(np.sqrt(weights / weights.max()), 0.35)
        columns = np.searchsorted(tables.highs, values) + 1
        low, high = float(values.min()), float(values.max())
        own = data.values[rows, 0] if may_quote(data) else None
        return cls(data.n, values, columns, sizes, low, high, bool(data.preparation.logged), own)

    def marks(self, shot: Shot, grid: Grid) -> list[Mark]:
        theme, count, area = grid.style.theme, len(self.values), _area(grid)
        given = (np.arange(count) + 0.5) / count
        ordered = (self.columns - 0.5) / grid.tables.columns
        moved, arrived = stagger(shot.ordered, ordered, 0.6), stagger(shot.input, given)
        x = area.x + area.width * lerp(given, ordered, moved)
        y = lerp(np.full(count, area.bottom), self._y(self.values, area), arrived)
        colors = lerp(np.array(theme.neutral), np.array(theme.palette[0]), moved[:, None])
        colors[:, 3] = arrived * (1 if count <= _MOST_STEMS else 0.75)
        xy, radius = np.column_stack([x, y]), min(max(70 / count**0.45, 2.2), 11)
        marks: list[Mark] = [self._axes(grid)]
        if count <= _MOST_STEMS:
            feet = np.column_stack([x, np.full(count, area.bottom)])
            marks.append(Segments(feet, xy, radius / 3, colors * (1, 1, 1, 0.45)))
        marks.append(Dots(xy, radius * self.sizes, colors))
        # Numbers would run into each other as they cross, so they leave for the journey.
        if labels := self._labels(grid):
            stay = 1 - during(shot.ordered, 0, 0.08)
            for label, (at_x, at_y), alpha in zip(
                labels, xy.tolist(), arrived.tolist(), strict=True
            ):
                ink = fade(theme.ink, alpha * stay)
                marks += [Text(label, at_x, at_y - 28, SMALL, ink, "middle")] if stay else []
        key = "ckmeans.given_order" if shot.ordered < 0.5 else "ckmeans.sorted_order"
        name = grid.style.words(key)
        if count < self.rows:
            name += " · " + grid.style.words("ckmeans.sample", shown=count, count=self.rows)
        title = Text(name, area.cx, grid.rect.bottom - 16, SMALL, theme.muted, "middle")
        return [*marks, Group([fitted(title, area.width, grid.style)], abs(2 * shot.ordered - 1))]

    def _y(self, values: Floats, area: Rect) -> Floats:
        span = self.high - self.low
        shares = (values - self.low) / span if span else 0 * values + 0.5
        return area.bottom - 14 - (area.height - 14) * shares

    @remembered
    def _labels(self, grid: Grid) -> list[str]:
        """Each value's number, or nothing where it would touch the one before."""
        if self.own is None or len(self.own) > _MOST_STEMS:
            return []
        digits, style = digits_to_tell(self.own.tolist()), grid.style
        labels = [style.words.number(value, digits) for value in self.own.tolist()]
        widths = [style.typeface.width(label, SMALL) for label in labels]
        pitch, ys = grid.body.width / len(labels), self._y(self.values, _area(grid))
        if max(widths) > 1.5 * pitch or widths[-1] > pitch + 14:
            return []
        for i in range(1, len(labels)):
            is_close = widths[i - 1] + widths[i] > 2 * pitch - 8 and abs(ys[i] - ys[i - 1]) < 28
            labels[i] = "" if is_close and labels[i - 1] else labels[i]
        return labels

    @remembered
    def _axes(self, grid: Grid) -> Mark:
        style, area = grid.style, _area(grid)
        marks: list[Mark] = []
        axis = Axis("", self.low, self.high, kind="log" if self.logged else "plain")
        found = axis.ticks(self.low, self.high, max(int(area.height / 90), 2), style.words)
        for tick in dict.fromkeys(found):
            y = float(self._y(np.array([tick.value]), area)[0])
            label = Text(tick.label, grid.gutter.right - 8, y, SMALLEST, style.theme.muted, "end")
            ends = np.array([[grid.gutter.right, y]]), np.array([[grid.rect.right, y]])
            marks.append(Segments(*ends, 1.5, fade(style.theme.grid, 0.6)))
            if style.typeface.bounds(label).x >= grid.rect.x:
                marks.append(label)
        return Group(marks)


def _area(grid: Grid) -> Rect:
    top = grid.positions.bottom + 44
    return Rect(grid.body.x, top, grid.body.width, grid.rect.bottom - 42 - top)
