"""One point's neighbourhood, under a magnifier when it is too small to see."""

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Rects, Segments, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.lessons.dbscan.analysis import LENS_REACH, Analysis, Probe
from clusterreel.render.lessons.dbscan.shapes import neighbourhoods
from clusterreel.render.motion import lerp
from clusterreel.render.parts.plot import Plot
from clusterreel.render.parts.text import shortened
from clusterreel.render.style import SMALL

_SMALLEST_REACH = 26  # on the screen, before the magnifier is needed
_MOST_SPOKES = 120
_LABEL_HEIGHT = 38


def probe_marks(
    analysis: Analysis, probe: Probe, radius: float, judged: float, plot: Plot, taken: list[Rect]
) -> list[Mark]:
    """The point, what lies within `radius` of it, and their count, whose box joins `taken`."""
    style, theme, rect = plot.style, plot.style.theme, plot.rect
    at, around, dot = plot.xy[probe.row].astype(float), plot.xy[probe.near], plot.radius
    scale, count = np.abs(plot.scale), probe.count(radius)
    reach, clearance = radius * scale, radius * scale[1]
    label = style.words("dbscan.probe_count", count=count)
    marks: list[Mark] = []
    lens = min(0.19 * min(rect.width, rect.height), 140)
    if zoom := _zoom(analysis, probe, lens, plot):
        at = np.clip(at, (rect.x + lens, rect.y + lens), (rect.right - lens, rect.bottom - lens))
        around = (
            at + (analysis.view.xy[probe.near] - analysis.view.xy[probe.row]) * plot.scale * zoom
        )
        dot = min(max(0.4 * lens / len(analysis.probes[0].near) ** 0.5, 1.5), 5)
        reach, clearance = reach * zoom, lens
        label = style.words("dbscan.magnified", label=label, zoom=zoom)
        marks += _lens(at, lens, around, dot, plot)
    elif plot.view.kind != "plane":
        clearance = 0 if plot.view.faithful else np.abs(around[:, 1] - at[1])[: analysis.k].max()
    inside = around[:count]
    marks += [
        neighbourhoods(at[None], reach, fade(theme.accent, 0.13), plot),
        neighbourhoods(at[None], reach, theme.accent, plot, ring=2.5),
    ]
    if count <= _MOST_SPOKES and plot.view.kind != "line":
        marks.append(Segments(np.tile(at, (count, 1)), inside, 1.6, fade(theme.accent, 0.7)))
    size = max(dot, 4) + 2
    is_core = probe.count(analysis.eps) >= analysis.min_samples
    marks += [
        Dots(inside, max(dot, 2), theme.accent),
        Dots(at[None], size, theme.ink, edge=theme.panel),
        Dots(at[None], size * lerp(0, 0.6, judged * (not is_core)), theme.panel),
    ]
    if style.compact:
        return [plot.clipped(marks)]
    return [plot.clipped(marks), _label(label, at, min(clearance, 150) + 14, plot, taken)]


def _zoom(analysis: Analysis, probe: Probe, lens: float, plot: Plot) -> int:
    """How many times to magnify, or 0 for not at all."""
    reach = analysis.eps * np.abs(plot.scale).max()
    fits = probe.k_distance < 0.98 * LENS_REACH * analysis.eps
    if plot.view.kind != "plane" or not (fits and 0 < reach < _SMALLEST_REACH):
        return 0
    zoom = int(np.ceil(lens / (LENS_REACH * reach)))
    return zoom if zoom > 1 else 0


def _lens(at: Floats, lens: float, around: Floats, dot: float, plot: Plot) -> list[Mark]:
    theme = plot.style.theme
    shown = around[((around - at) ** 2).sum(axis=1) < (lens - dot) ** 2]
    return [
        Dots(at[None], lens, theme.background),
        Dots(shown, dot, theme.neutral),
        Dots(at[None], lens, theme.muted, ring=3),
    ]


def _label(text: str, at: Floats, clearance: float, plot: Plot, taken: list[Rect]) -> Mark:
    """A pill above the point, or below it when that is better."""
    style, area = plot.style, plot.rect.inset(4)
    text = shortened(text, area.width - 28, SMALL, style, BOLD)
    width = style.typeface.width(text, SMALL, BOLD) + 28
    x = min(max(at[0] - width / 2, area.x), area.right - width)
    above, below = at[1] - clearance - _LABEL_HEIGHT, at[1] + clearance
    choices = [
        Rect(x, y, width, _LABEL_HEIGHT)
        for y in (above, below, area.bottom - _LABEL_HEIGHT, area.cy)
        if area.y + _LABEL_HEIGHT <= y <= area.bottom - _LABEL_HEIGHT
    ]
    box = min(choices, key=lambda b: sum(b.overlap(o).width * b.overlap(o).height for o in taken))
    taken.append(box)
    return Group(
        [
            Rects([box], fade(style.theme.background, 0.92), radius=19),
            Rects([box], style.theme.accent, radius=19, ring=1.5),
            Text(text, box.cx, box.cy, SMALL, style.theme.ink, "middle", BOLD),
        ]
    )
