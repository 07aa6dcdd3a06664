"""A tile for each algorithm, and the scoreboard that takes their place."""

import math
from dataclasses import dataclass

from clusterreel.render.draw.marks import BOLD, Group, Mark, Rects, Text
from clusterreel.render.lessons.compare.analysis import Analysis
from clusterreel.render.lessons.compare.entries import Entry, in_tile
from clusterreel.render.lessons.compare.shot import Shot
from clusterreel.render.look.style import BODY, SMALLEST
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.parts.plot import CORNER
from clusterreel.render.parts.text import fitted
from clusterreel.render.story.kit import Plot, Rect, Stage, Style
from clusterreel.render.story.timeline import Timeline

_TICKS_A_SECOND = 200  # of a tile's own timeline, fine enough to play smoothly at any speed
_HEADER, _FOOTER = 42, 34
_WIDEST_PICTURE = 1.5  # times its height


@dataclass(frozen=True, eq=False)
class Tile:
    title: str
    stage: Stage
    timeline: Timeline
    counterparts: tuple[int, ...]
    clusters: int

    @classmethod
    def of(cls, entry: Entry) -> Tile:
        story = entry.story
        timeline = Timeline(story.script.silent_until_result(), _TICKS_A_SECOND)
        return cls(entry.title, story.stage, timeline, entry.counterparts, entry.result.k)

    def tick(self, shot: Shot) -> int:
        opened, end = self.timeline.chapters[0].end - 1, self.timeline.stills["result"].frame
        return round(lerp(opened * shot.appear, float(end), shot.race))


class CompareStage(Stage[Shot]):
    def __init__(self, analysis: Analysis) -> None:
        self.tiles, self.board = [Tile.of(e) for e in analysis.entries], analysis.scoreboard

    def draw(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        if shot.scores >= 0.5:
            return [Group(self.board.marks(rect, style, shot.bars), during(shot.scores, 0.5, 1))]
        cells, footer = self._layout(rect, style)
        marks: list[Mark] = [*footer]
        for number, (tile, (cell, own)) in enumerate(zip(self.tiles, cells, strict=True)):
            now = tile.timeline.at(tile.tick(shot))
            header, body = cell.split_y(_HEADER)
            marks.append(Group(tile.stage.draw(now.shot, body, own), clip=body.inset(-4)))
            is_lit = number in shot.spoken_of and not style.page
            ink = style.theme.accent if is_lit else style.theme.ink
            if is_lit:
                marks.append(Rects([body], ink, radius=CORNER, ring=2))
            title = Text(tile.title, header.x + 4, header.y + 17, BODY, ink, weight=BOLD)
            marks.append(title := fitted(title, header.width - 8, style))
            chapter = tile.timeline.chapters[now.chapter].text
            found = style.words("compare.found", count=tile.clusters)
            status = found if shot.finished >= 0.5 else chapter
            room = header.width - style.typeface.bounds(title).width - 30
            if style.typeface.width(status, SMALLEST) <= room:
                text = Text(status, header.right - 4, title.y, SMALLEST, style.theme.muted, "end")
                marks.append(Group([text], abs(2 * shot.finished - 1)))
        return [Group(marks, 1 - 2 * shot.scores)]

    @remembered
    def _layout(self, rect: Rect, style: Style) -> tuple[list[tuple[Rect, Style]], list[Mark]]:
        """The tiles, over one line that says for them all what their axes are."""
        view, cells = self.board.view, self._cells(rect.trim(bottom=_FOOTER), style)
        axes = style.words(
            "compare.line" if view.kind == "line" else "compare.axes",
            x=view.x.label,
            y=view.y.label,
        )
        note = Plot(view, cells[0][0].trim(top=_HEADER), cells[0][1]).note
        text = " · ".join(filter(None, [note, axes * view.labelled]))
        if not self.board.has_one_view:
            plots = (
                Plot(own, cells[0][0].trim(top=_HEADER), cells[0][1]) for own in self.board.views
            )
            notes = dict.fromkeys(part for plot in plots for part in plot.note.split(" · ") if part)
            text = " · ".join([style.words("compare.own_views"), *notes])
        if not text:
            return self._cells(rect, style), []
        y = cells[-1][0].bottom + _FOOTER - 13
        line = Text(text, rect.right, y, SMALLEST, style.theme.muted, "end")
        return cells, [fitted(line, rect.width, style)]

    def _cells(self, rect: Rect, style: Style) -> list[tuple[Rect, Style]]:
        """The grid that gives the largest pictures, with a short last row centred."""
        count, gap, x, y = len(self.tiles), 20, self.board.view.x, self.board.view.y
        is_squarish = 0.5 * (y.high - y.low) < x.high - x.low < 1.25 * (y.high - y.low)
        shape = 1 if is_squarish and self.board.view.kind != "line" else _WIDEST_PICTURE

        def grid(columns: int) -> list[Rect]:
            rows = math.ceil(count / columns)
            spare = max(rect.height - rows * (rect.width / columns + _HEADER), 0)
            return rect.inset(0, spare / 2).grid(columns, rows, gap)

        def picture_width(columns: int) -> float:
            cell = grid(columns)[0]
            return min(cell.width, shape * (cell.height - _HEADER))

        columns = max(range(1, count + 1), key=picture_width)
        cells = grid(columns)[:count]
        shift = -count % columns * (cells[0].width + gap) / 2
        cells = [c._replace(x=c.x + shift) if c.y == cells[-1].y else c for c in cells]
        styles = [in_tile(style, tile.counterparts) for tile in self.tiles]
        return list(zip(cells, styles, strict=True))
