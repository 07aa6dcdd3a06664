"""The picture for any shot of the Ckmeans film."""

from typing import NamedTuple

from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import BOLD, Group, Mark, Rects, Text
from clusterreel.render.lessons.ckmeans.analysis import Analysis
from clusterreel.render.lessons.ckmeans.backtrack import Backtrack, opened
from clusterreel.render.lessons.ckmeans.cells import Cells
from clusterreel.render.lessons.ckmeans.grid import COST, START, Grid
from clusterreel.render.lessons.ckmeans.header import Header
from clusterreel.render.lessons.ckmeans.ladder import Ladder
from clusterreel.render.lessons.ckmeans.result import BADGE_ROW
from clusterreel.render.lessons.ckmeans.search import Search, written
from clusterreel.render.lessons.ckmeans.shot import Shot
from clusterreel.render.look.style import BODY, SMALLEST
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.parts.plot import CORNER
from clusterreel.render.parts.tags import time_lapse
from clusterreel.render.parts.text import filled, fitted
from clusterreel.render.story.kit import Rect, Stage, Style


class Parts(NamedTuple):
    """The pieces of the picture, laid out for one rectangle and style."""

    grid: Grid
    header: Header
    cells: Cells
    search: Search
    backtrack: Backtrack
    ladder: Ladder | None


class CkmeansStage(Stage[Shot]):
    """The tables and their sums take the place of the panels."""

    names_cover_points = False

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.tables, self.picture = analysis, analysis.tables, analysis.picture

    def draw(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        if style.compact:
            return self._tile(shot, rect, style)
        if shot.compared > 0.5:
            methods = self.picture.comparison(rect, style, shot.methods)
            return [Group(methods, 2 * shot.compared - 1)]
        if shot.enlarged:
            return [Group(self._result(shot, rect, style), 1 - 2 * shot.compared)]
        return self._work(shot, self._parts(rect, style, shot.early))

    @remembered
    def _parts(self, rect: Rect, style: Style, early: float = 0) -> Parts:
        grid, cutting = Grid(self.tables, rect, style, early), self.analysis.cutting
        header = Header(grid, self.picture.number_line)
        backtrack = Backtrack(grid, self.picture.answer)
        ladder = Ladder(grid, self.picture.number_line, cutting) if cutting else None
        return Parts(grid, header, Cells(grid), Search(grid, header), backtrack, ladder)

    def _work(self, shot: Shot, parts: Parts) -> list[Mark]:
        """What stands still comes first, so that it is not painted again."""
        grid, header, cells, search, backtrack, ladder = parts
        style, number_line, gaps = grid.style, self.picture.number_line, opened(shot)
        stretches = search.stretches(shot) + backtrack.stretches(shot)
        heads = during(shot.ordered, 0.75, 1) * (1 - shot.leaving) * during(shot.ladder, 0.5, 0)
        marks = [number_line.axis(grid.line, style)]
        marks.append(number_line.numbers(grid.line, grid.ticks.cy, style))
        marks.append(Group([self._line_name(grid), header.fixed(gaps)], heads))
        if shot.tables:
            done = written(shot)
            tables = [*cells.marks(done, gaps), *self._windows(shot, grid)]
            tables.append(Group(cells.counter(done) if shot.counted else [], shot.counted))
            tables += [cells.flashes(done, shot.clock, shot.glow), *search.marks(shot)]
            marks.append(Group([*tables, *backtrack.marks(shot)], shot.tables * (1 - shot.leaving)))
        if shot.input:
            marks.append(Group(self.analysis.sorting.marks(shot, grid), shot.input))
        if shot.charts:
            marks.append(Group(self._choice(shot, grid), shot.charts))
        marks.append(Group(header.marks(stretches, gaps), heads))
        bands = [stretch.band for stretch in stretches]
        if ladder and shot.ladder:
            bands += ladder.bands(shot)
            marks.append(Group(ladder.marks(shot), during(shot.ladder, 0.5, 1)))
        marks += number_line.marks(grid.line, style, bands, shot.appear)
        if shot.lapse and not grid.is_low:
            corner = Rect(grid.rect.x + 16, grid.rect.bottom - 57, grid.rect.width, 60)
            marks.append(time_lapse(corner, style, shot.lapse))
        return marks

    @remembered
    def _line_name(self, grid: Grid) -> Mark:
        label, style = self.picture.number_line.label, grid.style
        if label.casefold() == style.words("ckmeans.value").casefold():
            return Group([])  # the row below says so already
        first, *rest = filled(label, grid.gutter.width - 4, SMALLEST, style) or [""]
        lines = [first, " ".join(rest)] if rest and grid.line.height >= 50 else [label]
        top = grid.line.bottom - 14 - 26 * (len(lines) - 1)
        names = (
            Text(line, grid.gutter.x, top + 26 * i, SMALLEST, style.theme.muted)
            for i, line in enumerate(lines)
        )
        return Group([fitted(name, grid.gutter.width - 4, style) for name in names])

    def _windows(self, shot: Shot, grid: Grid) -> list[Mark]:
        """Dim the cells that the bounds ruled out, and frame the rest."""
        if not shot.windows:
            return []
        theme, dimmed, kept = grid.style.theme, [], []
        for row, first, last in self.tables.windows:
            for table in (COST, START):
                whole = grid.cell(table, row, 1)
                dimmed.append(grid.over(whole, 1, first - 1))
                dimmed.append(grid.over(whole, last + 1, self.tables.columns))
                window = grid.over(whole, first, last)
                kept.append(window.inset(min(window.width - 4, 0) / 2, 0))
        marks: list[Mark] = [Rects(dimmed, fade(theme.background, 0.75))]
        marks.append(Rects(kept, theme.accent, radius=2, ring=min(grid.row_pitch / 4, 2.5)))
        return [Group(marks, shot.windows)]

    def _choice(self, shot: Shot, grid: Grid) -> list[Mark]:
        style, rect = grid.style, grid.rect
        area = rect.trim(top=grid.positions.bottom - rect.y + 24)
        marks: list[Mark] = []
        for chart, box in zip(
            self.analysis.charts, area.grid(2, 1, 0.04 * rect.width), strict=True
        ):
            title = Text(chart.title, box.x, box.y + 16, BODY, style.theme.ink, weight=BOLD)
            marks.append(fitted(title, box.width, style))
            marks += chart.marks(box.trim(top=44), style, shot.scored * (len(chart.x) - 1))
        return marks

    def _result(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        grid, number_line = self._parts(rect, style).grid, self.picture.number_line
        target, is_opening = self.picture.layout(rect, style)[0], not shot.ordered
        if is_opening:
            height = number_line.height_needed(0.6 * rect.height) + BADGE_ROW
            target = rect.trim(bottom=60).inset(0, max(rect.height - 60 - height, 0) / 2)
        line = Rect(*(lerp(a, b, shot.enlarged) for a, b in zip(grid.line, target, strict=True)))
        room = line.trim(top=BADGE_ROW * shot.enlarged)  # the badges stand above the values
        # The numbers fade out above the line, and come back under it.
        tick_y = line.y - 14 if shot.enlarged < 0.5 else line.bottom + 22
        marks: list[Mark] = [number_line.axis(line, style)]
        marks.append(Group([number_line.numbers(line, tick_y, style)], abs(2 * shot.enlarged - 1)))
        if is_opening:
            name = Group([self.picture.axis_name(line, style)], during(shot.enlarged, 0.7, 1))
            return [*marks, name, *number_line.marks(room, style, (), shot.appear)]
        marks += number_line.marks(room, style, self.picture.bands(style))
        return [*marks, *self.picture.result(rect, style, shot.cards, shot.breaks)]

    def _tile(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        """Beside other algorithms: only the line, with the split being tried or the clusters."""
        parts, number_line = self._parts(rect, style), self.picture.number_line
        spare = max(rect.height - number_line.height_needed(0.7 * rect.height), 0)
        line = rect.inset(12, spare / 2)
        bands = [s.band for s in parts.search.stretches(shot) + parts.backtrack.stretches(shot)]
        marks: list[Mark] = [Rects([rect], style.theme.panel, radius=CORNER)]
        marks.append(number_line.axis(line, style))
        marks += number_line.marks(line, style, bands, shot.appear)
        names = self.picture.names(line.trim(top=-BADGE_ROW).overlap(rect), style)
        return [*marks, Group(names, shot.cards)]
