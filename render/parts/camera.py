"""The camera: a plot seen from closer, the dimming of all but its subject, and a locator."""

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import Dots, Group, Mark, Rects
from clusterreel.render.draw.rect import Rect
from clusterreel.render.parts.motion import lerp
from clusterreel.render.parts.plot import CORNER, Plot

_MARGIN = 76  # round what is framed, for badges and labels
_LARGEST_DOT = 10
_VEIL = 0.74
_LOCATED = 700  # points that stand for all in the locator
_SMALL_DOT = 1  # such dots are so many that larger ones would only blot, and slowly


def closer(plot: Plot, framed: Floats, area: Rect, t: float, closest: float) -> Plot:
    """On the way to filling `area` with these places of the view, at an even rate of zoom."""
    if t == 0:
        return plot
    free = np.array([1, plot.view.kind != "line"])
    screen = plot.to_screen(framed)
    low, high = screen.min(axis=0), screen.max(axis=0)
    room = np.array(area[2:]) - 2 * min(_MARGIN, min(area[2:]) / 5)
    needed = float(((high - low) * free / room).max())
    zoom = min(1 / needed, closest) if needed else 2.0
    home = (low + high) / 2

    def pose(t: float) -> tuple[Floats, Floats]:
        factors, place = (
            1 + (zoom**t - 1) * free,
            lerp(home, np.array([area.cx, area.cy]), t * free),
        )
        middle = home - (place - (plot.rect.cx, plot.rect.cy)) / factors
        return plot.to_view(middle), plot.scale * factors

    grown = min(plot.radius * max(zoom, 1) ** 0.6, max(_LARGEST_DOT, plot.radius))
    radius = plot.radius if plot.radius < _SMALL_DOT else lerp(plot.radius, grown, t)
    return plot.looking_at(*pose(t), radius, t * plot.gutter_for(*pose(1)))


def in_own_units(plot: Plot, t: float) -> Plot:
    """With the axis of the smaller unit squeezed, until both have the same scale."""
    units = np.array([plot.view.x.unit, plot.view.y.unit])
    if t == 0 or plot.view.kind not in ("plane", "columns"):
        return plot
    least = units / units.max()
    squeeze = lerp(np.ones(2), least, t)
    gutter = t * plot.gutter_for(plot.center / least, plot.scale * least)
    return plot.looking_at(plot.center / squeeze, plot.scale * squeeze, plot.radius, gutter)


def veil(plot: Plot, t: float) -> Mark:
    """Dims all that is drawn before it."""
    ground = fade(plot.style.theme.panel, _VEIL * t)
    return Rects([plot.rect], ground, radius=0 if plot.style.page else CORNER)


def locator(plot: Plot, box: Rect, alpha: float) -> Mark:
    """The whole of the data, with a frame round the part that the plot shows."""
    view, theme, inside = plot.view, plot.style.theme, box.inset(16)
    low, high = np.array([(view.x.low, view.y.low), (view.x.high, view.y.high)])
    scale = plot.scale / max((np.abs((high - low) * plot.scale) / inside[2:]).max(), 1e-9)

    def placed(xy: Floats) -> Floats:
        return np.asarray((xy - (low + high) / 2) * scale + (box.cx, box.cy))

    rect = plot.rect
    start, end = placed(plot.to_view(np.array([rect[:2], (rect.right, rect.bottom)])))
    seen = Rect(*start.tolist(), *(end - start).tolist()).overlap(box.inset(5))
    dots = Dots(placed(view.xy[:: len(view.xy) // _LOCATED + 1]), 1.7, theme.neutral)
    marks: list[Mark] = [
        Rects([box], theme.background, radius=10),
        Group([dots], clip=box),
        Rects([seen], theme.accent, ring=2),
    ]
    return Group(marks, alpha)
