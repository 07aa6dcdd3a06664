"""Plots on the move: between two places, or closing in on one point."""

import numpy as np

from clusterreel.arrays import Ints
from clusterreel.render.draw.marks import Group, Rects
from clusterreel.render.draw.rect import Rect
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.parts.plot import CORNER, Plot

_CLOSE_RADIUS = 13
_CLOSE_SHARE = 0.37  # of the picture's shorter side, from the row to the farthest other


def towards(plot: Plot, other: Plot, t: float) -> Plot:
    """On the way to another plot of the same rows. Neither's axes are true there, so they fade."""
    if t in (0, 1):
        return other if t else plot
    rect = Rect(*(lerp(a, b, t) for a, b in zip(plot.rect, other.rect, strict=True)))
    gliding = ("xy", "scale", "center", "radius", "opacity")
    return plot.moved(
        rect=rect,
        backdrop=Rects([rect], plot.style.theme.panel, radius=CORNER),
        axes=Group([Group([plot.axes], during(t, 0.2, 0)), Group([other.axes], during(t, 0.8, 1))]),
        **{name: lerp(getattr(plot, name), getattr(other, name), t) for name in gliding},
    )


def zoomed(plot: Plot, row: int, others: Ints, t: float) -> Plot:
    """Closer to one row with the others in sight, at an even rate however far there is to go."""
    if t == 0 or not len(others):
        return plot
    rect, along_line = plot.rect, plot.view.kind == "line"
    home, middle = plot.xy[row], np.array([rect.cx, rect.cy])
    offsets = (plot.xy[others] - home) * (1, not along_line)
    side = rect.width if along_line else min(rect.width, rect.height)
    closest = min(_CLOSE_SHARE * side / max(float(np.hypot(*offsets.T).max()), 1e-9), 1e3)
    if closest < 1.3:
        return plot
    factors = np.array([closest**t, 1 if along_line else closest**t], np.float32)
    shift = ((home - middle) / factors + middle).astype(np.float32)
    return plot.moved(
        xy=(plot.xy - home) * factors + shift,
        scale=plot.scale * factors,
        center=plot.to_view(home - (shift - middle) / factors),
        radius=plot.radius * max(_CLOSE_RADIUS * min(side / 700, 1) / plot.radius, 1) ** t,
        opacity=lerp(plot.opacity, 1.0, t),
        axes=Group([plot.axes], during(t, 0.15, 0)),
    )
