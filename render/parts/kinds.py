"""How core, border and noise points are drawn."""

from collections.abc import Sequence

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import Color, fade
from clusterreel.render.draw.marks import Dots, Group, Mark, Rects, Segments, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALLEST
from clusterreel.render.parts.plot import Plot

_SMALLEST_HOLLOW = 2.4  # a smaller dot has no room for a hole or a cross


def hollow(xy: Floats, radius: float, color: Color | Floats, pick: Ints | None = None) -> Mark:
    """Points that are not core."""
    if radius < _SMALLEST_HOLLOW:
        return Dots(xy, radius, color, pick)
    return Dots(xy, 0.85 * radius, color, pick, ring=max(0.36 * radius, 1.4))


def crosses(xy: Floats, radius: float, color: Color) -> Mark:
    """Noise."""
    if radius < _SMALLEST_HOLLOW:
        return Dots(xy, radius, color)
    arms = max(0.8 * radius, 4) * np.array([[[1, 1]], [[1, -1]]])
    starts, ends = ((xy + side * arms).reshape(-1, 2) for side in (-1, 1))
    return Segments(starts, ends, max(0.36 * radius, 1.8), color)


def legend(entries: Sequence[tuple[str, float]], rect: Rect, plot: Plot) -> list[Mark]:
    """The labels and opacities of core, border and noise, in a row along the top of `rect`."""
    theme, x, y = plot.style.theme, rect.x + 8, rect.y + 8
    signed = plot.radius >= _SMALLEST_HOLLOW
    indent = 33 if signed else 13
    marks: list[Mark] = []
    for kind, (label, alpha) in enumerate(entries):
        box = Rect(x, y, indent + plot.style.typeface.width(label, SMALLEST) + 13, 32)
        if box.right > rect.right:
            break
        at = np.array([[x + 17, box.cy]])
        signs = Dots(at, 7, theme.ink), hollow(at, 7, theme.ink), crosses(at, 7, theme.muted)
        ground = Rects([box], fade(theme.background, 0.9), radius=9)
        text = Text(label, x + indent, box.cy, SMALLEST, theme.ink)
        marks.append(Group([ground, Group([signs[kind]], signed), text], alpha))
        x = box.right + 6
    return marks
