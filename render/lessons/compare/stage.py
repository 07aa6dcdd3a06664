"""A tile for each algorithm, and the scoreboard that takes their place."""

import math
from dataclasses import dataclass

from clusterreel.render.draw.marks import BOLD, Group, Mark, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.lessons.compare.entries import Entry, in_tile
from clusterreel.render.lessons.compare.scoreboard import Scoreboard
from clusterreel.render.memo import remembered
from clusterreel.render.motion import during, lerp
from clusterreel.render.parts.text import fitted
from clusterreel.render.story import Stage
from clusterreel.render.style import BODY, SMALLEST, Style
from clusterreel.render.timeline import Timeline

_TICKS_A_SECOND = 200  # of a tile's own timeline, fine enough to play smoothly at any speed
_HEADER = 42
_TILE_SHAPE = 1.5


@dataclass(frozen=True)
class Shot:
    opening: float = 0.0  # through each lesson's first chapter
    race: float = 0.0  # from there to its result
    finished: float = 0.0
    board: float = 0.0
    bars: float = 0.0


@dataclass(frozen=True, eq=False)
class Tile:
    title: str
    stage: Stage
    timeline: Timeline
    counterparts: tuple[int, ...]
    clusters: int

    @classmethod
    def of(cls, entry: Entry) -> "Tile":
        story = entry.story
        timeline = Timeline(story.script.silent_until_result(), _TICKS_A_SECOND)
        return cls(entry.title, story.stage, timeline, entry.counterparts, entry.result.k)

    def tick(self, shot: Shot) -> int:
        opened, end = self.timeline.chapters[0].end - 1, self.timeline.stills["result"].frame
        return round(lerp(opened * shot.opening, float(end), shot.race))


class CompareStage:
    def __init__(self, tiles: list[Tile], board: Scoreboard) -> None:
        self.tiles, self.board = tiles, board

    def draw(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        if shot.board >= 0.5:
            return [Group(self.board.marks(rect, style, shot.bars), during(shot.board, 0.5, 1))]
        marks: list[Mark] = []
        for tile, (cell, own) in zip(self.tiles, self._cells(rect, style), strict=True):
            now = tile.timeline.at(tile.tick(shot))
            header, body = cell.split_y(_HEADER)
            marks.append(Group(tile.stage.draw(now.shot, body, own), clip=body.inset(-4)))
            title = Text(
                tile.title, header.x + 4, header.y + 17, BODY, style.theme.ink, weight=BOLD
            )
            marks.append(title := fitted(title, header.width - 8, style))
            chapter = tile.timeline.chapters[now.chapter].text
            found = style.words("compare.found", count=tile.clusters)
            status = found if shot.finished >= 0.5 else chapter
            room = header.width - style.typeface.bounds(title).width - 30
            if style.typeface.width(status, SMALLEST) <= room:
                text = Text(status, header.right - 4, title.y, SMALLEST, style.theme.muted, "end")
                marks.append(Group([text], abs(2 * shot.finished - 1)))
        return [Group(marks, 1 - 2 * shot.board)]

    def panel(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        return []

    @remembered
    def _cells(self, rect: Rect, style: Style) -> list[tuple[Rect, Style]]:
        """The grid that gives the largest pictures, with a short last row centred."""
        count, gap = len(self.tiles), 20

        def grid(columns: int) -> list[Rect]:
            rows = math.ceil(count / columns)
            spare = max(rect.height - rows * (rect.width / columns + _HEADER), 0)
            return rect.inset(0, spare / 2).grid(columns, rows, gap)

        def picture_width(columns: int) -> float:
            cell = grid(columns)[0]
            return min(cell.width, _TILE_SHAPE * (cell.height - _HEADER))

        columns = max(range(1, count + 1), key=picture_width)
        cells = grid(columns)[:count]
        shift = -count % columns * (cells[0].width + gap) / 2
        cells = [c._replace(x=c.x + shift) if c.y == cells[-1].y else c for c in cells]
        styles = [in_tile(style, tile.counterparts) for tile in self.tiles]
        return list(zip(cells, styles, strict=True))
