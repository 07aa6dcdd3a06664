"""A ruled axis below a chart, or to its left."""

from collections.abc import Sequence

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.render.draw.marks import Mark, Path, Segments, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALL, SMALLEST, Style
from clusterreel.render.parts.chart import Scale
from clusterreel.render.parts.text import fitted
from clusterreel.render.parts.ticks import Tick, ticks, ticks_across, widest

TICKS_BELOW, NAMED_BELOW = 36, 68  # the height of an axis, without a name and with one


def across(scale: Scale, values: Floats | Sequence[float], area: Rect) -> Floats:
    return area.x + area.width * scale.share(values)


def up(scale: Scale, values: Floats | Sequence[float], area: Rect) -> Floats:
    return area.bottom - area.height * scale.share(values)


def placed_ticks(
    scale: Scale, area: Rect, outer: Rect, style: Style, whole: bool = False
) -> list[tuple[float, str]]:
    """The x and the label of each tick inside `outer`: two at least, if they fit."""
    low, high = sorted((scale.low, scale.high))

    def inside(found: list[Tick]) -> list[tuple[float, str]]:
        xs = across(scale, [tick.value for tick in found], area).tolist()
        return [
            (x, tick.label)
            for x, tick in zip(xs, found, strict=True)
            if abs(x - outer.cx) + widest([tick], style) / 2 <= outer.width / 2
        ]

    placed = inside(ticks_across(low, high, area.width, style, whole))
    for most in (4, 8) if len(placed) < 2 else ():
        ends = inside(found := ticks(low, high, most, style.words, whole))
        if len(ends) > 1 and abs(ends[-1][0] - ends[0][0]) > widest(found, style) + 12:
            return [ends[0], ends[-1]]
    return placed


def axis_below(
    scale: Scale, name: str, area: Rect, outer: Rect, style: Style, whole: bool = False
) -> list[Mark]:
    muted, y = style.theme.muted, area.bottom
    marks: list[Mark] = [Path([(area.x, y), (area.right, y)], muted, 1.5)]
    for x, label in placed_ticks(scale, area, outer, style, whole):
        marks.append(Path([(x, y), (x, y + 7)], muted, 1.5))
        marks.append(Text(label, x, y + 22, SMALLEST, muted, "middle"))
    if name:
        title = fitted(Text(name, 0, y + 53, SMALL, style.theme.ink, "middle"), outer.width, style)
        half = style.typeface.bounds(title).width / 2
        marks.append(title._replace(x=min(max(area.cx, outer.x + half), outer.right - half)))
    return marks


def axis_left(
    scale: Scale, found: Sequence[Tick], name: str, area: Rect, outer: Rect, style: Style
) -> list[Mark]:
    muted, x = style.theme.muted, area.x
    ys = up(scale, [tick.value for tick in found], area)
    starts, ends = (np.column_stack([np.full(len(ys), at), ys]) for at in (x - 7, x))
    title = Text(name, outer.x + 11, area.cy, SMALL, style.theme.ink, "middle", upright=False)
    return [
        Path([(x, area.y), (x, area.bottom)], muted, 1.5),
        Segments(starts, ends, 1.5, muted),
        *(Text(t.label, x - 12, y, SMALLEST, muted, "end") for t, y in zip(found, ys, strict=True)),
        fitted(title, area.height, style),
    ]


def dashed(start: tuple[float, float], end: tuple[float, float], style: Style) -> Path:
    return Path([start, end], style.theme.ink, 1.5, dash=(6, 7))
