"""A tile for each algorithm, and the scoreboard that takes their place."""

from dataclasses import dataclass

import numpy as np

from clusterreel.render.draw.marks import Group, Mark, Text
from clusterreel.render.lessons.compare.analysis import Analysis
from clusterreel.render.lessons.compare.entries import Entry, in_tile
from clusterreel.render.lessons.compare.shot import Shot
from clusterreel.render.lessons.compare.spotlight import focused
from clusterreel.render.lessons.hierarchical.layout import with_tree
from clusterreel.render.lessons.hierarchical.shot import Shot as TreeShot
from clusterreel.render.lessons.hierarchical.stage import HierarchicalStage
from clusterreel.render.look.style import SMALLEST
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.parts.plot import plot_in
from clusterreel.render.parts.text import fitted
from clusterreel.render.story.kit import BaseShot, Plot, Rect, Stage, Style
from clusterreel.render.story.tiles import HEADER, Heading, grid, header
from clusterreel.render.story.timeline import Timeline

_TICKS_A_SECOND = 200  # of a tile's own timeline, fine enough to play smoothly at any speed
_FOOTER = 34
_LEAST_TREE = 110
_ROOM_FOR_NOISE = 440
_WIDEST_PICTURE = 1.5  # times its height


@dataclass(frozen=True, eq=False)
class Tile:
    title: str
    stage: Stage
    timeline: Timeline
    counterparts: tuple[int, ...]
    clusters: int
    noise: int

    @classmethod
    def of(cls, entry: Entry) -> Tile:
        story, result = entry.story, entry.result
        timeline = Timeline(story.script.silent_until_result(), _TICKS_A_SECOND)
        return cls(entry.title, story.stage, timeline, entry.counterparts, result.k, result.noise)

    def tick(self, share: float) -> int:
        """From the end of its first chapter, where the data is in, to its result."""
        opened, end = self.timeline.chapters[0].end - 1, self.timeline.stills["result"].frame
        return round(lerp(opened, float(end), share))


class CompareStage(Stage[Shot]):
    def __init__(self, analysis: Analysis) -> None:
        self.tiles, self.board = [Tile.of(e) for e in analysis.entries], analysis.scoreboard
        self.has_trees = sum(isinstance(t.stage, HierarchicalStage) for t in self.tiles) > 1

    def draw(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        if shot.scores >= 0.5:
            board = self.board.marks(
                rect, style, shot.bars, shot.spoken_of, shot.spoken * (not style.page)
            )
            return [Group(board, during(shot.scores, 0.5, 1))]
        cells, room, footer = self._layout(rect, style)
        cells = cells if style.page else focused(cells, room, shot.focus, shot.apart)
        marks: list[Mark] = [*footer]
        # The large tile passes over the others.
        for number in sorted(range(len(cells)), key=lambda n: n == round(shot.focus)):
            marks += self._tile(number, shot, cells[number], style)
        return [Group(marks, 1 - 2 * shot.scores)]

    def _tile(self, number: int, shot: Shot, cell: Rect, style: Style) -> list[Mark]:
        tile, own = self.tiles[number], self._styles(style)[number]
        share = during(shot.race, number, number + 1)
        now, body = tile.timeline.at(tile.tick(share)), cell.trim(top=HEADER)
        live = max(shot.finished, shot.live * (number == round(shot.focus)))
        live = float(share > 0) if style.page else live
        points, tree = self._shared(tile, body, now.shot, own, share, live)
        drawn = self._points(number, points, own, shot.appear, share == 1) if live < 1 else []
        if live:
            drawn.append(Group(tile.stage.draw(now.shot, points, own), live))
        status = tile.timeline.chapters[now.chapter].text * (share > 0)
        if share == 1:
            status = style.words("compare.found", count=tile.clusters)
            noisy = style.words("compare.found_noise", found=status, count=tile.noise)
            status = noisy if tile.noise and cell.width >= _ROOM_FOR_NOISE else status
        lit = shot.spoken * (number in shot.spoken_of)
        picture = Group([*drawn, *tree], clip=body.inset(-4))
        return [picture, *header(Heading(tile.title, status), cell, style, lit)]

    def _shared(
        self, tile: Tile, body: Rect, shot: BaseShot, style: Style, share: float, live: float
    ) -> tuple[Rect, list[Mark]]:
        """The room of the points, and the dendrogram beside them when linkages are compared."""
        slid = 1 if share else live
        if not (slid and self.has_trees and isinstance(tile.stage, HierarchicalStage)):
            return body, []
        assert isinstance(shot, TreeShot)
        points, card = with_tree(body)
        if style.page and min(card[2:]) < _LEAST_TREE:
            return body, []
        points = Rect(*lerp(np.array(body), np.array(points), slid).tolist())
        return points, [Group(_tree(tile, shot, card, style), during(slid, 0.5, 1))]

    def _points(
        self, number: int, rect: Rect, style: Style, appear: float, done: bool
    ) -> list[Mark]:
        """All that a tile shows while it waits or moves."""
        plot = plot_in(self.board.views[number], rect, style)
        if done:
            return [plot.backdrop, plot.dots(style.table, style.pick(self.board.clusters[number]))]
        return [plot.backdrop, plot.appearing(appear)]

    def _grid(self, rect: Rect) -> list[Rect]:
        view = self.board.view
        across, up = view.x.high - view.x.low, view.y.high - view.y.low
        shape = 1 if 0.5 * up < across < 1.25 * up and view.kind != "line" else _WIDEST_PICTURE
        return grid(rect, len(self.tiles), shape + self.has_trees)

    @remembered
    def _styles(self, style: Style) -> list[Style]:
        return [in_tile(style, tile.counterparts) for tile in self.tiles]

    @remembered
    def _layout(self, rect: Rect, style: Style) -> tuple[list[Rect], Rect, list[Mark]]:
        """The tiles and their room, over one line that says for them all what their axes are."""
        view, room, own = self.board.view, rect.trim(bottom=_FOOTER), self._styles(style)[0]
        cells = self._grid(room)
        axes = style.words(
            "compare.line" if view.kind == "line" else "compare.axes",
            x=view.x.label,
            y=view.y.label,
        )
        body = cells[0].trim(top=HEADER)
        text = " · ".join(filter(None, [Plot(view, body, own).note, axes * view.labelled]))
        if not self.board.has_one_view:
            plots = (Plot(each, body, own) for each in self.board.views)
            notes = dict.fromkeys(part for plot in plots for part in plot.note.split(" · ") if part)
            text = " · ".join([style.words("compare.own_views"), *notes])
        if not text:
            return self._grid(rect), rect, []
        y = (cells[-1] if style.page else room).bottom + _FOOTER - 13
        line = Text(text, rect.right, y, SMALLEST, style.theme.muted, "end")
        return cells, room, [fitted(line, rect.width, style)]


@remembered
def _tree(tile: Tile, shot: TreeShot, card: Rect, style: Style) -> list[Mark]:
    assert isinstance(tile.stage, HierarchicalStage)
    return tile.stage.card.marks(shot, card, style)
