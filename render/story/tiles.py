"""A stage of titled tiles side by side, which come, go and make room for one another."""

import math
from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from clusterreel.render.draw.marks import BOLD, Group, Mark, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import BODY, SMALL, SMALLEST, Style
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.parts.plot import CORNER, Plot
from clusterreel.render.parts.text import fitted
from clusterreel.render.parts.view import View
from clusterreel.render.story.narrator import Narrator
from clusterreel.render.story.shot import BaseShot
from clusterreel.render.story.story import Stage

HEADER = 42
GAP = 28
_FOOTER = 34
_KIT_FIELDS = tuple(item.name for item in fields(BaseShot) if item.name != "glide")


class Heading(NamedTuple):
    title: str
    status: str = ""  # at the right, if there is room
    alpha: float = 1  # of the status


def header(heading: Heading, cell: Rect, style: Style, lit: float = 0) -> list[Mark]:
    """The line over a tile. A lit tile has its title in the accent, and a rim."""
    theme, lit = style.theme, lit * (not style.page)
    ink = theme.accent if lit > 0.5 else theme.ink
    title = Text(heading.title, cell.x + 4, cell.y + 17, BODY, ink, weight=BOLD)
    title = fitted(title, cell.width - 8, style)
    rim = Rects([cell.trim(top=HEADER)], theme.accent, radius=CORNER, ring=2)
    marks: list[Mark] = [title, Group([rim], lit)]
    room = cell.width - style.typeface.bounds(title).width - 30
    if heading.status and style.typeface.width(heading.status, SMALLEST) <= room:
        status = Text(heading.status, cell.right - 4, title.y, SMALL, theme.muted, "end")
        marks.append(Group([fitted(status, room, style)], heading.alpha))
    return marks


def grid(rect: Rect, count: int, shape: float = 1.3) -> list[Rect]:
    """The cells that give the largest pictures of this shape, with a short last row centred."""

    def cells(columns: int) -> list[Rect]:
        rows = math.ceil(count / columns)
        spare = max(rect.height - rows * (rect.width / columns + HEADER), 0)
        return rect.inset(0, spare / 2).grid(columns, rows, GAP)

    def picture_width(columns: int) -> float:
        cell = cells(columns)[0]
        return min(cell.width, shape * (cell.height - HEADER))

    columns = max(range(1, count + 1), key=picture_width)
    found = cells(columns)[:count]
    shift = -count % columns * (found[0].width + GAP) / 2
    return [c._replace(x=c.x + shift) if c.y == found[-1].y else c for c in found]


def matched(style: Style, counterparts: Sequence[int]) -> Style:
    """The style in which each cluster wears the colour and the name of its counterpart."""
    slots = tuple(style.pick(np.array(counterparts, int)).tolist())
    return replace(style, slots=slots, names=tuple(map(style.name, counterparts)))


@dataclass(frozen=True)
class TiledShot(BaseShot):
    tiles: tuple[Hashable, ...] = ()  # on the stage, in order
    earlier: tuple[Hashable, ...] = ()
    arranged: float = 1.0  # from the earlier tiles to these
    spoken_of: tuple[Hashable, ...] = ()
    spoken: float = 0.0  # their rims

    def part[P: BaseShot](self, make: Callable[[Any], P], directed: bool = True) -> P:
        """A tile's own shot, as `make` takes it from one like this.

        The tile's badges glide with the beat. If `directed`, it has the entrance and the close-up.
        """

        def of(shot: TiledShot) -> P:
            shared = {name: getattr(shot, name) for name in _KIT_FIELDS}
            return replace(make(shot), **(shared if directed else {"appear": shot.appear}))

        if not self.glide:
            return of(self)
        before, after, t = self.glide
        return replace(of(self), glide=(of(before), of(after), t))


class TiledStage[S: TiledShot](Stage[S]):
    """A lesson names its tiles as it likes, and gives the `heading` and the marks of each."""

    shape: ClassVar[float] = 1.3  # of a tile's picture, at its best
    roomy: ClassVar[tuple[float, float]] = 520, 330  # a smaller tile has the compact style

    view: View | None = None  # if the tiles of points share one

    @abstractmethod
    def heading(self, tile: Any, shot: S, style: Style) -> Heading:
        """What stands over the tile."""

    @abstractmethod
    def tile(self, tile: Any, shot: S, rect: Rect, style: Style) -> Sequence[Mark]:
        """The picture under the heading. The style is compact if the tile is small."""

    def counterparts(self, tile: Any) -> tuple[int, ...] | None:
        """For each of the tile's clusters, the one whose colour and name it wears."""
        return None

    def cells(self, tiles: tuple[Hashable, ...], rect: Rect) -> list[Rect]:
        return [rect] if len(tiles) == 1 else grid(rect, len(tiles), self.shape)

    def draw(self, shot: S, rect: Rect, style: Style) -> list[Mark]:
        t, (new, footer) = shot.arranged, self._places(shot.tiles, rect, style)
        old, old_footer = self._places(shot.earlier, rect, style) if t < 1 else ({}, [])
        leaving, coming = 1 - during(t, 0, 0.25), during(t, 0.75, 1)
        marks: list[Mark] = [Group(old_footer, leaving), Group(footer, coming)]
        for tile, home in (old | new).items():
            cell, alpha = home, coming if tile in new else leaving
            looks = [(self._style(tile, home, rect, style), 1.0)]
            if tile in old and tile in new:
                moved = lerp(np.array(old[tile]), np.array(home), during(t, 0.15, 0.85))
                cell, alpha = Rect(*moved.tolist()), 1.0
                # It travels in the style of its smaller cell, and fades to or from any other.
                ends = [(old[tile], 1 - during(t, 0, 0.15)), (home, during(t, 0.85, 1))]
                ends.sort(key=lambda end: end[0].width * end[0].height)
                small, large = (self._style(tile, end, rect, style) for end, _ in ends)
                looks = [(small, 1.0), (large, ends[1][1] * (large is not small))]
            if alpha:
                marks.append(Group(self._titled(tile, shot, cell, looks), alpha))
        return marks

    def _titled(
        self, tile: Hashable, shot: S, cell: Rect, looks: list[tuple[Style, float]]
    ) -> list[Mark]:
        body, marks, style = cell.trim(top=HEADER), list[Mark](), looks[0][0]
        for own, alpha in looks:
            if alpha:
                ground = [Rects([body], style.theme.background)] * bool(marks)
                picture = [*ground, *self.tile(tile, shot, body, own)]
                marks.append(Group(picture, alpha, body.inset(-6)))
        lit = shot.spoken * (tile in shot.spoken_of)
        return [*marks, *header(self.heading(tile, shot, style), cell, style, lit)]

    @remembered
    def _places(
        self, tiles: tuple[Hashable, ...], rect: Rect, style: Style
    ) -> tuple[dict[Hashable, Rect], list[Mark]]:
        """The cells, over one line that says what small tiles have no room to: their axes."""
        cells, footer = self.cells(tiles, rect) if tiles else [], list[Mark]()
        if (view := self.view) and cells and self._is_small(cells[0].trim(top=HEADER)):
            key = "compare.line" if view.kind == "line" else "compare.axes"
            axes = style.words(key, x=view.x.label, y=view.y.label) * view.labelled
            note = Plot(view, cells[0].trim(top=HEADER), style, annotated=False).note
            text = " · ".join(filter(None, [note, axes]))
            if note and style.typeface.width(text, SMALLEST) > rect.width:
                text = note
            if text:
                cells = self.cells(tiles, rect.trim(bottom=_FOOTER))
                y = max(cell.bottom for cell in cells) + _FOOTER - 13
                line = Text(text, rect.right, y, SMALLEST, style.theme.muted, "end")
                footer.append(fitted(line, rect.width, style))
        return dict(zip(tiles, cells, strict=True)), footer

    def _is_small(self, body: Rect) -> bool:
        return body.width < self.roomy[0] or body.height < self.roomy[1]

    def _style(self, tile: Hashable, cell: Rect, stage: Rect, style: Style) -> Style:
        """The same object each time, since what a tile remembers goes by its style.

        Cells of half the stage or more share one, so that badges keep their places between them.
        """
        body, counterparts = cell.trim(top=HEADER), self.counterparts(tile)
        is_small, half = self._is_small(body), max((stage.width - GAP) / 2, self.roomy[0])
        home = Rect(*stage[:2], round(min(body.width, half)), round(body.height))
        known, key = self._styles(style), (home, is_small, counterparts)
        if key not in known:
            own = matched(style, counterparts) if counterparts else style
            known[key] = replace(own, home=home, widest=None, compact=is_small)
        return known[key]

    @remembered
    def _styles(self, style: Style) -> dict[Any, Style]:
        return {}


class TiledNarrator[S: TiledShot, A](Narrator[S, A]):
    closes = False

    def arrange(self, *tiles: Hashable, seconds: float = 1.2, **changes: Any) -> None:
        """Bring these tiles on, and take the others off."""
        self.script.set(earlier=self.script.shot.tiles, tiles=tiles, arranged=0)
        self.script.play(seconds, arranged=1, **changes)

    def point_at(self, *tiles: Hashable) -> None:
        """Light the tiles that the caption speaks of, or none."""
        if self.script.shot.spoken:
            self.script.play(0.2, spoken=0)
        if tiles:
            self.script.set(spoken_of=tiles)
            self.script.play(0.3, spoken=1)
