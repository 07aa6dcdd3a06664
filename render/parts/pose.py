"""Plots on the move between two places."""

from clusterreel.render.draw.marks import Group, Rects
from clusterreel.render.draw.rect import Rect
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.parts.plot import CORNER, Plot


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
