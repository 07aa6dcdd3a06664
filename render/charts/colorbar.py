"""Scales of colour, and the bar that explains one."""

from typing import NamedTuple

import numpy as np

from clusterreel.arrays import Bytes, Floats
from clusterreel.render.charts.axes import across
from clusterreel.render.draw.color import Color, rgb
from clusterreel.render.draw.marks import Image, Mark, Path, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALLEST, Style
from clusterreel.render.parts.chart import Scale
from clusterreel.render.parts.text import fitted
from clusterreel.render.parts.ticks import ticks_across, widest

BAR_HEIGHT = 52
_LEVELS = 255


class Ramp(NamedTuple):
    stops: tuple[Color, ...]  # at even intervals

    def table(self, count: int) -> Floats:
        at, places = np.linspace(0, 1, count), np.linspace(0, 1, len(self.stops))
        return np.column_stack([np.interp(at, places, part) for part in np.transpose(self.stops)])

    def pixels(self, shares: Floats) -> Bytes:
        table = (255 * self.table(_LEVELS)).round().astype(np.uint8)
        pixels: Bytes = table[(shares * (_LEVELS - 1)).round().astype(np.intp)]
        return pixels


# Each grows lighter from end to end, so that it reads in grey. Red and blue would print alike.
AROUND_ZERO = Ramp(tuple(map(rgb, ["#0b1d4f", "#2a5599", "#9c9ea6", "#f2b95c", "#fff7c2"])))
FROM_ZERO = Ramp(tuple(map(rgb, ["#0b1d4f", "#3c78b4", "#a9cfe0", "#ffffff"])))


def color_bar(ramp: Ramp, scale: Scale, name: str, rect: Rect, style: Style) -> list[Mark]:
    """The scale's name, and after it a bar over its ticks."""
    muted = style.theme.muted
    bar = Rect(rect.right - 0.36 * rect.width - 16, rect.y + 4, 0.36 * rect.width, 16)
    title = Text(name, bar.x - 22, bar.cy, SMALLEST, style.theme.ink, "end")
    marks: list[Mark] = [
        Image(ramp.pixels(np.linspace(0, 1, _LEVELS)[None]), bar),
        Rects([bar], muted, ring=1),
        fitted(title, title.x - rect.x, style),
    ]
    found = ticks_across(scale.low, scale.high, bar.width * 1.4, style)
    for tick, x in zip(found, across(scale, [t.value for t in found], bar).tolist(), strict=True):
        marks.append(Path([(x, bar.bottom), (x, bar.bottom + 5)], muted, 1.5))
        x = min(x, rect.right - widest([tick], style) / 2)
        marks.append(Text(tick.label, x, bar.bottom + 19, SMALLEST, muted, "middle"))
    return marks
