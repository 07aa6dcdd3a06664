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
_NAMED_SHARES = 3
_ROW = 34


def ellipses(
    xy: Floats, covariance: Floats, grown: float, color: Color, plot: Plot, lean: bool
) -> tuple[Mark, Mark]:
    """A component's ground and its outlines, at two deviations and (unless `lean`) at one."""
    spread = covariance * plot.scale * plot.scale[:, None] + np.eye(2) * _THINNEST**2 / 4
    inner = np.clip(contour(spread) * grown, -_FARTHEST, _FARTHEST)
    outer, rim = xy + 2 * inner, fade(plot.style.theme.panel, 0.75)
    ink = _line_color(color, plot)
    lines: list[Mark] = [Path(outer, rim, 6, closed=True), Path(outer, ink, 3, closed=True)]
    if not lean:
        lines.append(Path(xy + inner, fade(ink, 0.85), 1.8, closed=True))
    return Path(outer, fill=fade(color, 0.1)), Group(lines)


def bell(x: float, deviation: float, height: float, color: Color, plot: Plot) -> tuple[Mark, Mark]:
    """A component on a number line: its weighted density, standing on the foot of the plot."""
    across = x + _DEVIATIONS * min(max(deviation * plot.scale[0], _THINNEST), _FARTHEST)
    curve = np.column_stack([across, plot.rect.bottom - 2 - height * _BELL])
    rim = Path(curve, fade(plot.style.theme.panel, 0.75), 6)
    line = Path(curve, _line_color(color, plot), 3)
    return Path(curve, fill=fade(color, 0.12)), Group([rim, line])


def _line_color(color: Color, plot: Plot) -> Color:
    """Tiny dots merge into a sheet of the same colour, so a line over them must differ from it."""
    return mix(color, plot.style.theme.ink, 0.65) if plot.radius < 2.5 else color


def shares_of_point(
    at: Floats, means: Floats, shares: Floats, clusters: Ints, t: float, plot: Plot
) -> tuple[Mark, Mark, Rect | None]:
    """Lines as thick as a point's shares; the point as a pie, with a card of figures; its box."""
    style, theme = plot.style, plot.style.theme
    order = [j for j in np.argsort(-shares, kind="stable").tolist() if shares[j] >= 0.005]
    lines: list[Mark] = []
    for j in order:
        line = np.array([at, lerp(at, means[j], during(t, 0.1, 0.7))])
        width = 2 + 10 * float(shares[j])
        lines += [Path(line, theme.panel, width + 4), Path(line, style.color(clusters[j]), width)]
    radius = lerp(plot.radius, 24, during(t, 0, 0.4))
    pie: list[Mark] = [Dots(at[None], radius, theme.neutral)]
    ends = np.cumsum([0, *shares[order]]) * during(t, 0.3, 1) * len(CIRCLE)
    for j, first, last in zip(
        order, ends.round().astype(int), ends.round().astype(int)[1:], strict=False
    ):
        rim = CIRCLE.take(range(first, last + 1), axis=0, mode="wrap")
        pie.append(Path(np.vstack([at, at + radius * rim]), fill=style.color(clusters[j])))
    pie.append(Dots(at[None], radius + 1, theme.ink, ring=3))
    named = [j for j in order if clusters[j] >= 0][:_NAMED_SHARES]
    box = None
    if named and not style.compact:
        card, box = _figures(at, means, shares[named], clusters[named], plot)
        pie.append(Group(card, during(t, 0.6, 1)))
    return Group(lines, during(t, 0, 0.2)), Group(pie, during(t, 0, 0.2)), box


def _figures(
    at: Floats, means: Floats, shares: Floats, clusters: Ints, plot: Plot
) -> tuple[list[Mark], Rect]:
    """A card beside the point, on the side that is clearest of the components' badges."""
    style, area = plot.style, plot.rect.inset(6)
    names = [shortened(style.name(cluster), 180, SMALL, style, BOLD) for cluster in clusters]
    values = [style.words.percent(min(round(share, 2), 1)) for share in shares.tolist()]
    width = 44 + sum(
        max(style.typeface.width(text, SMALL, BOLD) for text in texts) for texts in (names, values)
    )
    half = np.array([width, _ROW * len(names) + 16]) / 2
    places = at + CIRCLE[:: len(CIRCLE) // 16] * (half + 60)
    places = np.clip(places, half + area[:2], (area.right, area.bottom) - half)
    obstacles = np.vstack([means, (means + at) / 2, at])
    room = (np.abs(places[:, None] - obstacles) - half).max(axis=2).min(axis=1)
    box = Rect(*(places[room.argmax()] - half).tolist(), *(2 * half).tolist())
    marks = plate(box, 10, style.theme.muted, 1.5, style, opacity=0.94)
    for row, (name, value, cluster) in enumerate(zip(names, values, clusters, strict=True)):
        y = box.y + 8 + (row + 0.5) * _ROW
        marks.append(Text(name, box.x + 14, y, SMALL, style.ink(cluster), weight=BOLD))
        marks.append(Text(value, box.right - 14, y, SMALL, style.theme.ink, "end", BOLD))
    return marks, box
