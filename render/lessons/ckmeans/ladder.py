"""One cut by hand: a rung from each value to the mean of its side, and their squares added up."""

from itertools import compress

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Path, Segments, Text
from clusterreel.render.lessons.ckmeans.answer import cost_text, digits_to_tell
from clusterreel.render.lessons.ckmeans.cutting import Cut, Cutting
from clusterreel.render.lessons.ckmeans.grid import Grid
from clusterreel.render.lessons.ckmeans.number_line import Band, NumberLine
from clusterreel.render.lessons.ckmeans.shot import Shot
from clusterreel.render.lessons.ckmeans.sums import LEFT, RIGHT, addition
from clusterreel.render.look.style import LARGE, SMALL, SMALLEST
from clusterreel.render.parts.motion import between, during, lerp, smooth
from clusterreel.render.parts.text import fitted

_LABELLED_PITCH = 23


class Ladder:
    def __init__(self, grid: Grid, number_line: NumberLine, cutting: Cutting) -> None:
        self.grid, self.number_line, self.cutting = grid, number_line, cutting
        self.style, below = grid.style, grid.rect.trim(top=grid.line.bottom - grid.rect.y + 14)
        self.area, self.sums = below.split_y(below.height - (124 if grid.is_low else 196) - 16, 16)

    def bands(self, shot: Shot) -> list[Band]:
        cut, rungs, alpha = self._cut(shot), self.cutting.rungs, shot.ladder * shot.parted
        if not alpha:
            return []
        place = max(cut.place, rungs[0])
        sides = [(place, rungs[-1], RIGHT, cut.right), (rungs[0], place, LEFT, cut.left)]
        return [
            Band(low, high, self.style.color(color), alpha, side.mean if shot.reached else np.nan)
            for low, high, color, side in sides
            if side
        ]

    def marks(self, shot: Shot) -> list[Mark]:
        """The right side is measured first, as `reached` goes to 1, and the left on to 2."""
        style, area, cut, rungs = self.style, self.area, self._cut(shot), self.cutting.rungs
        pitch = min(area.height / len(rungs), 56)
        ys = area.y + pitch * (np.arange(len(rungs)) + 0.5)
        dropped = lerp(np.full(len(ys), area.y - 24), ys, during(shot.ladder, 0.5, 1))
        xy = np.column_stack([[self._x(value) for value in rungs.tolist()], dropped])
        colors, is_right = np.tile(style.theme.neutral, (len(rungs), 1)), rungs > cut.place
        marks: list[Mark] = []
        for turn, (rows, side) in enumerate(((is_right, cut.right), (~is_right, cut.left))):
            color, grown = style.color((RIGHT, LEFT)[turn]), during(shot.reached, turn, turn + 1)
            colors[rows] = lerp(colors[rows], np.array(color), shot.parted)
            if side and grown and rows.any():
                x, ends = self._x(side.mean), xy[rows]
                feet = np.column_stack([np.full(len(ends), x), ends[:, 1]])
                spine = Path([(x, self.grid.line.bottom), (x, ends[-1, 1] + 8)], color, 2)
                tips = lerp(feet, ends, smooth(during(grown, 0.3, 1)))
                lines: list[Mark] = [spine, Segments(feet, tips, min(0.3 * pitch, 4), color)]
                marks.append(Group(lines, during(grown, 0, 0.3)))
        colors[~is_right, 3] = 1 - 0.65 * during(abs(shot.reached - 1), 1, 0.7)
        marks.append(Dots(xy, min(max(0.36 * pitch, 3), 9), colors))
        if cut.left:
            x, foot = self._x(cut.place), area.y + pitch * len(rungs)
            knife = Path([(x, self.grid.line.y), (x, foot)], style.theme.accent, 3, dash=(9, 8))
            marks.append(Group([knife], shot.parted))
        working = during(shot.added, 0.4, 0)
        if pitch >= _LABELLED_PITCH and working:
            marks.append(Group(self._distances(ys), working * during(shot.reached, 0.8, 1)))
        if len(rungs) < self.cutting.count:
            text = style.words("ckmeans.sample", shown=len(rungs), count=self.cutting.count)
            marks.append(Text(text, area.x, area.bottom - 12, SMALLEST, style.theme.muted))
        marks.append(Group(self._terms(shot) if working else [], working))
        return [*marks, Group(self._total(shot), during(shot.added, 0.5, 1))]

    def _x(self, value: float) -> float:
        return self.number_line.x(value, self.grid.line)

    def _cut(self, shot: Shot) -> Cut:
        before, after, t = between(shot.slid, len(self.cutting.stops))
        old, new = self.cutting.stops[before], self.cutting.stops[after]
        if not (t and old.left and new.left):
            return old
        near = new if t > 0.5 else old  # a cost is only ever that of a real cut
        assert near.left
        left = near.left._replace(mean=lerp(old.left.mean, new.left.mean, t))
        right = near.right._replace(mean=lerp(old.right.mean, new.right.mean, t))
        return Cut(lerp(old.place, new.place, t), left, right)

    def _distances(self, ys: Floats) -> list[Mark]:
        """Each beside its rung."""
        style, mean, marks = self.style, self.cutting.stops[0].right.mean, list[Mark]()
        for term in self.cutting.terms:
            x, y = self._x(min(term.value, mean)) - 16, ys[self.cutting.rungs == term.value][0]
            text = Text(style.words.number(term.distance), x, y, SMALLEST, style.ink(RIGHT), "end")
            marks += [text] * (style.typeface.bounds(text).x >= self.area.x)
        return marks

    def _terms(self, shot: Shot) -> list[Mark]:
        """A column for each value. The squares are written one by one, and then their sum."""
        style, words, theme = self.style, self.style.words, self.style.theme
        columns, names = self._columns(), self._row_names()
        ems = [max(style.typeface.width(t, 1, BOLD) for t in c) + 0.5 for c in [names, *columns]]
        ems[1:] = [max(ems[1:])] * len(columns)
        rows = self.sums.grid(1, len(names))
        size = int(min(LARGE, self.sums.width / sum(ems), 0.8 * rows[0].height))
        if size < SMALLEST or not self.cutting.terms:
            text = words("ckmeans.cut.sum", cost=cost_text(self.cutting.stops[0].right.cost, words))
            line = Text(text, self.sums.cx, self.sums.cy, LARGE, style.ink(RIGHT), "middle", BOLD)
            return [Group([fitted(line, self.sums.width, style)], during(shot.squared, 0, 0.3))]
        x, marks = self.sums.cx - size * sum(ems) / 2, list[Mark]()
        measured, written = during(shot.reached, 0.6, 1), shot.squared * len(columns)
        for name, row in zip(names, rows, strict=True):
            alpha = during(written, 0, 0.5) if row is rows[-1] else measured
            marks.append(Text(name, x, row.cy, min(size, SMALL + 2), fade(theme.muted, alpha)))
        x += size * ems[0]
        for turn, (column, em) in enumerate(zip(columns, ems[1:], strict=True)):
            x += size * em
            for text, row in zip(column[:-1], rows, strict=False):
                marks.append(Text(text, x, row.cy, size, fade(theme.ink, measured), "end"))
            square = Text(column[-1], x, rows[-1].cy, size, style.ink(RIGHT), "end", BOLD)
            marks.append(Group([square], during(written, turn, turn + 0.6)))
        return marks

    @property
    def _shows(self) -> tuple[bool, bool, bool, bool]:
        """Which of the value, the distance, the weight and the square have a row."""
        is_weighed = any(term.weight != 1 for term in self.cutting.terms)
        return self.number_line.quoted, True, is_weighed, True

    @property
    def _digits(self) -> int:
        return digits_to_tell(term.value for term in self.cutting.terms)

    def _row_names(self) -> list[str]:
        keys = ["log" if self.number_line.logged else "value", "distance", "weight"]
        keys.append("weighed" if self._shows[2] else "squared")
        keys[1] += "_to" * self.number_line.quoted
        words = self.style.words
        mean = words.number(self.cutting.stops[0].right.mean, self._digits + 1)
        return [words(f"ckmeans.cut.{key}", mean=mean) for key in compress(keys, self._shows)]

    def _columns(self) -> list[list[str]]:
        cutting, words = self.cutting, self.style.words
        total, number = cutting.stops[0].right.cost, words.number
        digits = self._digits
        columns = [
            [number(t.value, digits), number(t.distance), number(t.weight)] for t in cutting.terms
        ]
        costs = [term.cost for term in cutting.terms]
        if cutting.others:
            columns.append(["", words("ckmeans.cut.more", count=cutting.others), ""])
            costs.append(max(total - sum(costs), 0))
        for column, cost in zip(columns, costs, strict=True):
            column.append(cost_text(cost, words, total))
        for column in columns[1:]:
            column[-1] = f"+ {column[-1]}"
        columns.append(["", "", "", f"= {cost_text(total, words)}"])
        return [list(compress(column, self._shows)) for column in columns]

    def _total(self, shot: Shot) -> list[Mark]:
        cut, words = self._cut(shot), self.style.words
        if not (cut.left and shot.added):
            return []
        names = [words(f"ckmeans.cut.{key}") for key in ("left", "right", "total")]
        return addition(names, cut.left.cost, cut.right.cost, self.sums, self.style)
