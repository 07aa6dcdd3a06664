"""The cell being filled: its cursor, the starts that it tries and skips, and its recurrence."""

import math
from typing import NamedTuple

import numpy as np

from clusterreel.render.draw.color import fade, mix
from clusterreel.render.draw.marks import Group, Mark, Path, Rects, Text
from clusterreel.render.lessons.ckmeans.answer import cost_text
from clusterreel.render.lessons.ckmeans.cells import cost_labels
from clusterreel.render.lessons.ckmeans.grid import COST, START, Grid
from clusterreel.render.lessons.ckmeans.header import Header, Stretch
from clusterreel.render.lessons.ckmeans.shot import Shot
from clusterreel.render.lessons.ckmeans.sums import LEFT, RIGHT, addition, formula
from clusterreel.render.lessons.ckmeans.tables import Tables, Trial, Visit
from clusterreel.render.look.style import BODY, SMALLEST
from clusterreel.render.parts.motion import between, during, lerp, smooth
from clusterreel.render.parts.text import fitted

ARRIVAL = 0.6  # the share of a visit that the cursor takes to reach its cell


class Focus(NamedTuple):
    """Where the cursor is, which may be between cells, and the nearest whole split."""

    row: float
    column: float
    cut: float
    low: float
    high: float
    split: Visit


def written(shot: Shot) -> int:
    return int(shot.clock + 1 - ARRIVAL)


def focus(shot: Shot, tables: Tables) -> Focus:
    if shot.trial is not None:
        trial = tables.trials[shot.trial]
        visit = tables.visits[trial.visit]
        left, right, t = between(shot.candidate, len(trial.cuts))
        near = round(shot.candidate)
        cut = float(lerp(trial.cuts[left], trial.cuts[right], smooth(t)))
        split = visit._replace(cut=int(trial.cuts[near]), before=float(trial.before[near]))
        split = split._replace(cost=float(trial.totals[near]))
        return Focus(visit.row, visit.column, cut, visit.low, visit.high, split)
    index = max(math.ceil(shot.clock) - 1, 0)
    last, visit = tables.visits[max(index - 1, 0)], tables.visits[index]
    t = smooth(during(shot.clock - index, 0, ARRIVAL))
    row, column, cut, low, high = (
        lerp(float(a), b, t) for a, b in zip(last[:5], visit[:5], strict=True)
    )
    return Focus(row, column, cut, low, high, visit if t > 0.5 else last)


class Search:
    """Blue is what the row above has already solved, and orange is the last cluster."""

    def __init__(self, grid: Grid, header: Header) -> None:
        self.grid, self.header, self.tables, self.style = grid, header, grid.tables, grid.style
        self.solved, self.last = grid.style.ink(LEFT), grid.style.ink(RIGHT)

    def stretches(self, shot: Shot) -> list[Stretch]:
        if not shot.split:
            return []
        now = focus(shot, self.tables)
        found = [self.header.stretch(now.cut + 1, now.column, self.last, shot.split)]
        if now.cut >= 1:
            found.append(self.header.stretch(1, now.cut, self.solved, shot.split))
        return found

    def marks(self, shot: Shot) -> list[Mark]:
        grid, accent, now = self.grid, self.style.theme.accent, focus(shot, self.tables)
        cursor: list[Mark] = [
            Rects([grid.ring(table, now.row, now.column)], fade(accent, alpha), radius=6, ring=3)
            for table, alpha in ((COST, 1), (START, grid.presence(START, 1)))
        ]
        if now.row > 1:
            window = grid.over(grid.search, now.low + 1, now.high + 1)
            window = window.trim(top=window.height - 5).inset(min(window.width - 6, 4) / 2, 0)
            above = grid.ring(COST, max(now.row - 1, 1), max(now.cut, 1))
            cursor.append(Rects([window], accent, radius=2.5))
            cursor.append(Rects([above], fade(self.solved, shot.split), radius=6, ring=3))
            key = "ckmeans.tried" if grid.is_wide else "ckmeans.tried_short"
            name = Text(self.style.words(key), grid.gutter.x, window.y - 12, SMALLEST, accent)
            cursor.append(fitted(name, grid.gutter.width - 4, self.style))
        marks: list[Mark] = [Group(cursor, shot.cursor)]
        if shot.trial is not None:
            trial = self.tables.trials[shot.trial]
            marks.append(Group(self._bars(trial, shot), shot.search))
            marks.append(Group(self._skipped(trial, now.split), shot.skipped))
        if working := shot.cursor * shot.split * during(grid.early, 0.7, 1) * (now.row > 1):
            marks.append(Group(self._working(now.split), working * min(shot.tried, 1)))
        written_out = shot.cursor * shot.split * during(shot.rule, 0.5, 0)
        line = [
            Group(self._sum(now.split), written_out),
            Group(self._rule(), during(shot.rule, 0.5, 1)),
        ]
        return [*marks, Group(line, grid.presence(START, 1))]

    def _bars(self, trial: Trial, shot: Shot) -> list[Mark]:
        """Each start's total, stacked from its two parts, and its number or a line at the least."""
        grid, area = self.grid, self.grid.search.trim(top=4 + 14 * self.grid.early, bottom=8)
        labels = cost_labels(trial.totals.tolist(), grid) if area.height >= 60 else None
        area = area.trim(top=24) if labels else area
        grown = np.clip(shot.tried - np.arange(len(trial.cuts)), 0, 1)
        scale = grown * area.height / (trial.totals.max() or 1)
        apart = grid.pitch * max(np.ptp(trial.cuts) / max(len(trial.cuts) - 1, 1), 1)
        width = min(max(0.7 * apart, 1.5), 56)
        lefts = grid.body.x + (trial.cuts + 0.5) * grid.pitch - width / 2
        widths = np.full(len(lefts), width)
        lower, upper = trial.before * scale, trial.spreads * scale
        marks: list[Mark] = []
        strength = 0.5 + 0.5 * np.clip(1 - np.abs(np.arange(len(lefts)) - shot.candidate), 0, 1)
        for color, base, heights in ((self.solved, 0, lower), (self.last, lower, upper)):
            colors = np.column_stack([np.tile(color[:3], (len(lefts), 1)), strength])
            boxes = np.column_stack([lefts, area.bottom - base - heights, widths, heights])
            marks.append(Rects(boxes, colors))
        for index, label in enumerate(labels[0] if labels else ()):
            top, theme = area.bottom - lower[index] - upper[index], self.style.theme
            ink = fade(mix(theme.muted, theme.ink, 2 * strength[index] - 1), grown[index])
            marks.append(Text(label, lefts[index] + width / 2, top - 14, SMALLEST, ink, "middle"))
        if not labels and (seen := int(shot.tried)):
            y = area.bottom - float((lower + upper)[:seen].min())
            level = [(lefts[0] - 4, y), (lefts[-1] + width + 4, y)]
            marks.append(Path(level, self.style.theme.ink, 1.5, dash=(4, 6)))
        return marks

    def _skipped(self, trial: Trial, visit: Visit) -> list[Mark]:
        """The starts that were ruled out, and the neighbours' starts that ruled them out."""
        grid, style, theme = self.grid, self.style, self.style.theme
        marks: list[Mark] = []
        for first, last in ((visit.row, visit.low), (visit.high + 2, visit.column)):
            if first <= last:
                box = grid.over(grid.search, first, last).trim(top=4)
                box = box.inset(min(box.width / 8, 2), 0)
                word = style.words("ckmeans.skipped")
                label = Text(word, box.cx, box.cy, SMALLEST, theme.ink, "middle")
                marks.append(Rects([box], theme.grid, radius=6))
                if style.typeface.bounds(label).width < box.width - 8:
                    marks.append(label)
                else:
                    marks.append(Path([(box.x, box.bottom), (box.right, box.y)], theme.muted, 1.5))
        for column in trial.bounds:
            ring = grid.ring(START, visit.row, column)
            marks.append(Rects([ring], theme.ink, radius=6, ring=3))
        return marks

    def _working(self, visit: Visit) -> list[Mark]:
        words, (cut, end) = self.style.words, self.tables.positions[[visit.cut, visit.column]]
        names = [words("ckmeans.cell.before", count=int(cut))]
        names += [words("ckmeans.cell.last", count=int(end - cut)), words("ckmeans.cell.total")]
        last = max(visit.cost - visit.before, 0)
        return addition(names, visit.before, last, self.grid.working, self.style)

    def _sum(self, visit: Visit) -> list[Mark]:
        """The same in one line, once the tables have taken the room."""
        words, theme = self.style.words, self.style.theme
        equals, plus = ("  =  ", theme.muted), ("  +  ", theme.muted)
        before, last = (
            cost_text(cost, words) for cost in (visit.before, max(visit.cost - visit.before, 0))
        )
        total = cost_text(visit.cost, words), theme.accent
        named = [(words("ckmeans.cell.from_above", cost=before), self.solved), plus]
        named.append((words("ckmeans.cell.of_last", cost=last), self.last))
        bare = [(before, self.solved), plus, (last, self.last)]
        forms = [[*terms, equals, total] for terms in (named, bare)] if visit.row > 1 else []
        return formula(forms, self.grid.formula_line, BODY + 1, self.style)

    def _rule(self) -> list[Mark]:
        words, theme = self.style.words, self.style.theme
        cell = [(words("ckmeans.cost_of", q="q", i="i"), theme.accent), (" = ", theme.muted)]
        terms = [
            (words("ckmeans.cost_of", q="q − 1", i="j − 1"), self.solved),
            (" + ", theme.muted),
        ]
        terms.append((words("ckmeans.spread_of", j="j", i="i"), self.last))
        rule = [*cell, (words("ckmeans.least") + "  ", theme.muted), *terms]
        key = "      " + words("ckmeans.symbols"), theme.muted
        return formula([[*rule, key], rule], self.grid.formula_line, BODY + 1, self.style)
