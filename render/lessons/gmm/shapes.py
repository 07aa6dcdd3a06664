"""How components, and one point's shares in them, are drawn."""

import math

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import Color, fade, mix
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Path, Text
from clusterreel.render.look.style import SMALL
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.parts.outlines import CIRCLE, contour
from clusterreel.render.parts.tags import plate
from clusterreel.render.parts.text import shortened
from clusterreel.render.story.kit import Plot, Rect

_THINNEST = 1.5  # on the screen, so that a collapsed component can still be seen
_FARTHEST = 1e5  # cairo's coordinates are fixed-point
_DEVIATIONS = np.linspace(-4, 4, 81)
_BELL = np.array([math.exp(-z * z / 2) for z in _DEVIATIONS.tolist()]).round(12)
_LAYERS = 0.8, 0.65, 0.52, 0.4, 0.28, 0.16
_NAMED_SHARES = 3
FIGURES = 46  # the height that they take


def ellipses(
    xy: Floats, covariance: Floats, grown: float, color: Color, plot: Plot, lean: bool
) -> tuple[Path, Mark]:
    """A component's ground and its outlines, at two deviations and (unless `lean`) at one."""
    spread = covariance * plot.scale * plot.scale[:, None] + np.eye(2) * _THINNEST**2 / 4
    inner = np.clip(contour(spread) * grown, -_FARTHEST, _FARTHEST)
    outer, rim = xy + 2 * inner, fade(plot.style.theme.panel, 0.75)
    ink = _line_color(color, plot)
    lines: list[Mark] = [Path(outer, rim, 6, closed=True), Path(outer, ink, 3, closed=True)]
    if not lean:
        lines.append(Path(xy + inner, fade(ink, 0.85), 1.8, closed=True))
    return Path(outer, fill=fade(color, 0.1)), Group(lines)


def bell(x: float, deviation: float, height: float, color: Color, plot: Plot) -> tuple[Path, Mark]:
    """A component on a number line: its weighted density, standing on the foot of the plot."""
    across = x + _DEVIATIONS * min(max(deviation * plot.scale[0], _THINNEST), _FARTHEST)
    curve = np.column_stack([across, plot.rect.bottom - 2 - height * _BELL])
    rim = Path(curve, fade(plot.style.theme.panel, 0.75), 6)
    line = Path(curve, _line_color(color, plot), 3)
    return Path(curve, fill=fade(color, 0.12)), Group([rim, line])


def hill(ground: Path, top: Floats, plot: Plot) -> list[Mark]:
    """More layers of a component's ground, which pile up where it is highest."""
    if plot.view.kind == "line":
        return [ground] * 3
    outline = np.asarray(ground.points)
    return [ground._replace(points=lerp(top, outline, share)) for share in _LAYERS]


def _line_color(color: Color, plot: Plot) -> Color:
    """Tiny dots merge into a sheet of the same colour, so a line over them must differ from it."""
    return mix(color, plot.style.theme.ink, 0.65) if plot.radius < 2.5 else color


def shares_of_point(
    at: Floats, means: Floats, shares: Floats, clusters: Ints, t: float, plot: Plot
) -> list[Mark]:
    """Lines as thick as a point's shares, and the point as a pie. A figure has their numbers."""
    style, theme = plot.style, plot.style.theme
    order = [j for j in np.argsort(-shares, kind="stable").tolist() if shares[j] >= 0.005]
    lines: list[Mark] = []
    for j in order:
        line = np.array([at, lerp(at, means[j], during(t, 0.3, 0.8))])
        width = 2 + 10 * float(shares[j])
        lines += [Path(line, theme.panel, width + 4), Path(line, style.color(clusters[j]), width)]
    radius = lerp(plot.radius, 24, during(t, 0.3, 0.6))
    pie: list[Mark] = [Dots(at[None], radius, theme.neutral)]
    ends = np.cumsum([0, *shares[order]]) * during(t, 0.3, 1) * len(CIRCLE)
    for j, first, last in zip(
        order, ends.round().astype(int), ends.round().astype(int)[1:], strict=False
    ):
        rim = CIRCLE.take(range(first, last + 1), axis=0, mode="wrap")
        pie.append(Path(np.vstack([at, at + radius * rim]), fill=style.color(clusters[j])))
    pie.append(Dots(at[None], radius + 1, theme.ink, ring=3))
    named = [j for j in order if clusters[j] >= 0][:_NAMED_SHARES]
    if named and style.page:
        pie += _figures(shares[named], clusters[named], plot)
    return [Group([*lines, *pie], during(t, 0.3, 0.5))]


def _figures(shares: Floats, clusters: Ints, plot: Plot) -> list[Mark]:
    """In a row along the top of the plot, as far as they fit."""
    style, x, marks = plot.style, plot.rect.x + 6, list[Mark]()
    for share, cluster in zip(shares.tolist(), clusters.tolist(), strict=True):
        name = shortened(style.name(cluster), 140, SMALL, style, BOLD)
        text = f"{name} {style.words.percent(min(round(share, 2), 1))}"
        box = Rect(x, plot.rect.y + 6, style.typeface.width(text, SMALL, BOLD) + 20, FIGURES - 10)
        if box.right > plot.rect.right:
            break
        marks += plate(box, 9, style.color(cluster), 1.5, style)
        marks.append(Text(text, box.cx, box.cy, SMALL, style.ink(cluster), "middle", BOLD))
        x = box.right + 8
    return marks
