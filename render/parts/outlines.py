"""Lines round things: ellipses, neighbourhoods, rings on points, and hulls of clusters."""

import math

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import Color, fade
from clusterreel.render.draw.marks import Dots, Group, Mark, Path, Rects
from clusterreel.render.parts.plot import Plot

_SIDES = 96
# Rounded, so that the last bits of the machine's sines cannot reach the picture.
CIRCLE: Floats = np.array(
    [(math.sin(math.tau * i / _SIDES), -math.cos(math.tau * i / _SIDES)) for i in range(_SIDES)]
).round(12)  # clockwise from the top
_HULL_SIDES = 40
_ANGLES = [math.tau * side / _HULL_SIDES for side in range(_HULL_SIDES)]
_NORMALS = np.array([(math.cos(angle), math.sin(angle)) for angle in _ANGLES])
_SINE = math.sin(_ANGLES[1])
_NEXT = np.roll(_NORMALS, -1, axis=0)
_MOST_RINGS = 250


def contour(covariance: Floats) -> Floats:
    """The outline at one standard deviation from a mean at the origin."""
    across = math.sqrt(covariance[0, 0])
    lean = covariance[0, 1] / across
    rest = math.sqrt(max(covariance[1, 1] - lean * lean, 0))
    outline: Floats = CIRCLE[:, :1] * (across, lean) + CIRCLE[:, 1:] * (0, rest)
    return outline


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


def ringed(xy: Floats, plot: Plot, gap: float, width: float, ink: float, glow: float) -> Dots:
    """Rings of this strength of ink on some points. Where they would blot, the points glow."""
    if len(xy) > _MOST_RINGS or plot.radius < 2:
        return Dots(xy, plot.radius, fade(plot.style.theme.ink, glow * plot.opacity))
    return Dots(xy, plot.radius + gap, fade(plot.style.theme.ink, ink), ring=width)


def reaches(xy: Floats, starts: Ints) -> Floats:
    """How far each cluster, a run of `xy` from one of `starts`, reaches in fixed directions.

    In this form, the hull of one cluster turns into that of another by plain interpolation.
    """
    along = xy[:, :1] * _NORMALS[:, 0] + xy[:, 1:] * _NORMALS[:, 1]
    return np.maximum.reduceat(along, starts, axis=0)


def hulls(reach: Floats) -> Floats:
    """(clusters, corners, 2): the corners where each side meets the next."""
    following = np.roll(reach, -1, axis=1)
    x = reach * _NEXT[:, 1] - following * _NORMALS[:, 1]
    y = following * _NORMALS[:, 0] - reach * _NEXT[:, 0]
    return np.stack([x / _SINE, y / _SINE], axis=2)
