"""Two tiles, each with a bar that shows which columns its distances come from."""

from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.core.topic import Study
from clusterreel.arrays import Floats
from clusterreel.render.draw.color import ink_on, mix
from clusterreel.render.draw.marks import BOLD, Group, Mark, Path, Rects, Text
from clusterreel.render.lessons.scaling.analysis import MEASURED, SCALED, Analysis
from clusterreel.render.lessons.scaling.shot import Shot
from clusterreel.render.look.style import SMALLEST
from clusterreel.render.parts.camera import in_own_units
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.parts.tags import plate
from clusterreel.render.parts.text import fitted, shortened
from clusterreel.render.story.kit import Plot, Rect, Style
from clusterreel.render.story.replay import Play, Replay, amount
from clusterreel.render.story.tiles import Heading, TiledStage

_BAR, _ABOVE_BAR = 40, 44
_MOST_BARS = 40


@dataclass(frozen=True)
class Squeezed(Play):
    flat: float = 0.0
    cuts: float = 0.0


class Tile(Replay[Squeezed]):
    """Both runs are drawn in the scaled view, which `flat` squeezes back to the true scale."""

    def __init__(self, study: Study, name: str, analysis: Analysis) -> None:
        preparation, is_scaled = study[SCALED].data.preparation, name == SCALED
        self._shift = 0 if is_scaled else np.array(preparation.middles)
        self._unit = 1 if is_scaled else np.array(preparation.spreads)
        self._cuts, self._side = analysis.cuts, analysis.side
        super().__init__(study[name], analysis.view, analysis.pairing.moved if is_scaled else None)

    def placed(self, centers: Floats) -> Floats:
        return (centers - self._shift) / self._unit

    def plot(self, shot: Squeezed, rect: Rect, style: Style) -> Plot:
        return _squeezed(super().plot(shot, rect, style), shot.flat)

    def overlay(self, shot: Squeezed, plot: Plot, rect: Rect) -> list[Mark]:
        if not shot.cuts or (side := self._side) is None:
            return []
        style, area, axis = plot.style, plot.rect, (plot.view.x, plot.view.y)[side]
        lines: list[Mark] = []
        free = (area.x, -area.bottom)[side]  # where the next label may begin
        for cut in self._cuts.tolist():
            along = (axis.readings(cut, cut)[0] - axis.origin) / axis.unit
            x, y = plot.to_screen(np.array([along, along])).tolist()
            ends = [(area.x, y), (area.right, y)] if side else [(x, area.y), (x, area.bottom)]
            lines.append(Path(ends, style.theme.ink, 2, dash=(8, 9)))
            text = amount(cut, style.words)
            width = style.typeface.width(text, SMALLEST) + 20
            box = Rect(x - width / 2, area.y + 8, width, 34)
            box = Rect(area.right - width - 8, y - 17, width, 34) if side else box
            is_inside = np.allclose(box.overlap(area), box)
            if is_inside and (box.x, -box.bottom)[side] >= free and not style.compact:
                free = (box.right, -box.y)[side]
                lines += plate(box, 8, style.theme.muted, 1.5, style, 1)
                lines.append(Text(text, box.cx, box.cy, SMALLEST, style.theme.ink, "middle"))
        return [plot.clipped(lines, shot.cuts)]


@remembered
def _squeezed(plot: Plot, t: float) -> Plot:
    return in_own_units(plot, t)


class ScalingStage(TiledStage[Shot]):
    shape = 1.0

    def __init__(self, study: Study, analysis: Analysis) -> None:
        self.analysis, self.view = analysis, analysis.view
        self._tiles = {name: Tile(study, name, analysis) for name in (MEASURED, SCALED)}

    def counterparts(self, tile: str) -> tuple[int, ...] | None:
        return self.analysis.pairing.counterparts if tile == MEASURED else None

    def heading(self, tile: str, shot: Shot, style: Style) -> Heading:
        words = style.words
        title = words(f"scaling.tile.{tile}")
        if tile == SCALED:
            moved = words("scaling.tile.changed", count=len(self.analysis.pairing.moved))
            return Heading(title, moved, shot.ringed)
        if self.analysis.view.kind == "line":
            return Heading(title)
        key = "true_scale" if shot.flat > 0.5 else "stretched" if shot.named else "own_scales"
        return Heading(title, words(f"scaling.tile.{key}"), abs(2 * shot.flat - 1))

    def tile(self, tile: str, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        room = (_BAR + (12 if style.compact else _ABOVE_BAR)) * shot.shares
        play = shot.part(_measured if tile == MEASURED else _scaled)
        marks = self._tiles[tile].draw(play, rect.trim(bottom=room), style)
        if shot.shares > 0.7:
            evened = shot.stretched if tile == SCALED else 0
            bar = self._bar(rect.trim(top=rect.height - _BAR), evened, style)
            marks.append(Group(bar, during(shot.shares, 0.7, 1)))
        return marks

    @remembered
    def _bar(self, box: Rect, evened: float, style: Style) -> list[Mark]:
        analysis, theme, words = self.analysis, style.theme, style.words
        before, after = analysis.shares[MEASURED], analysis.shares[SCALED]
        order = np.argsort(-before, kind="stable")[:_MOST_BARS]
        rest = mix(theme.neutral, theme.background, 0.6)
        marks: list[Mark] = [Rects([box], rest if len(order) < len(before) else theme.panel)]
        if not style.compact:
            name = Text(words("scaling.tile.shares"), box.x, box.y - 19, SMALLEST, theme.muted)
            marks.append(fitted(name, box.width, style))
        x = box.x
        for column in order.tolist():
            share = float(lerp(before, after, evened)[column])
            part = box._replace(x=x, width=max(share * box.width - 2, 0))
            color = theme.accent if column == analysis.wide else theme.muted
            marks.append(Rects([part], color))
            percent = words.percent((after if evened > 0.5 else before)[column])
            room = part.width - 32 - style.typeface.width(percent, SMALLEST, BOLD)
            named = shortened(analysis.names[column], max(room, 70), SMALLEST, style, BOLD)
            for text in (f"{named}  {percent}", percent):
                if style.typeface.width(text, SMALLEST, BOLD) <= part.width - 16:
                    label = Text(text, x + 12, box.cy, SMALLEST, ink_on(color), weight=BOLD)
                    marks.append(Group([label], during(abs(2 * evened - 1), 0.8, 1)))
                    break
            x += share * box.width
        return marks


def _measured(shot: Shot) -> Squeezed:
    return Squeezed(
        seeded=shot.seeded, progress=shot.progress, named=shot.named, flat=shot.flat, cuts=shot.cuts
    )


def _scaled(shot: Shot) -> Squeezed:
    return Squeezed(
        seeded=shot.seeded_again,
        progress=shot.progress_again,
        named=shot.named_again,
        flat=1 - shot.stretched,
        ringed=shot.ringed,
    )
