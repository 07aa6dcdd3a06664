"""How neighbourhoods and the three kinds of point are drawn."""

from collections.abc import Sequence

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import Color, fade
from clusterreel.render.draw.marks import Dots, Group, Mark, Path, Rects, Segments, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALLEST
from clusterreel.render.parts.ellipse import CIRCLE
from clusterreel.render.parts.plot import Plot

_SAMPLE = 1000  # points that stand for a larger set when a badge is placed
_SMALLEST_HOLLOW = 2.4  # a smaller dot has no room for a hole or a cross


def neighbourhoods(xy: Floats, reach: Floats, color: Color, plot: Plot, ring: float = 0) -> Mark:
    """All that lies within `reach` (across, down) of each position, filled or outlined.

    That is a disc, an ellipse under unequal scales, or a band on a number line. In a projection
    it is no shape at all, since a point that looks near may be far away.
    """
    rect, across = plot.rect, float(reach[0])
    if not plot.view.faithful or across <= 0:
        return Group([])
    if plot.view.kind == "line":
        boxes = np.tile((0, rect.y - 4, 2 * across, rect.height + 8), (len(xy), 1))
        boxes[:, 0] = xy[:, 0] - across
        return Rects(boxes, color, ring=ring)
    if plot.equal:
        return Dots(xy, across, color, ring=ring)
    outline = CIRCLE * np.minimum(reach, 1e5)  # cairo's coordinates are fixed-point
    stroke, fill = (color, None) if ring else (None, color)
    return Group([Path(at + outline, stroke, ring, fill, closed=True) for at in xy])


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


def beside(groups: Sequence[Ints], plot: Plot) -> Floats:
    """A place for a badge at the edge of each group of points, where it hides the least."""
    area = plot.rect.inset(24).trim(top=36)
    ways = CIRCLE[:: len(CIRCLE) // 12]
    crowd, places = plot.xy[:: -(-len(plot.xy) // _SAMPLE)], np.empty((0, 2))
    for rows in groups:
        xy = plot.xy[rows[:: -(-len(rows) // _SAMPLE)]]
        edges = xy[(xy[:, None] * ways).sum(axis=2).argmax(axis=0)] + ways * (plot.radius + 27)
        edges = np.clip(edges, area[:2], (area.right, area.bottom))
        hidden = [
            (np.abs(edges[:, None] - at).max(axis=2) < reach).sum(axis=1)
            for at, reach in ((crowd, 24), (places, 46))
        ]
        places = np.vstack([places, edges[(hidden[0] + _SAMPLE * hidden[1]).argmin()]])
    return places
