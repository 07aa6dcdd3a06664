"""A bar for each crowd along the axis of eps, solid where DBSCAN finds it."""

import numpy as np

from clusterreel.render.draw.color import fade, mix
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Path, Rects, Text
from clusterreel.render.lessons.density.analysis import Analysis
from clusterreel.render.lessons.density.shot import Shot
from clusterreel.render.look.style import SMALL, SMALLEST
from clusterreel.render.parts.motion import during
from clusterreel.render.parts.text import fitted, shortened
from clusterreel.render.story.kit import Rect, Style

_AXIS, _ABOVE, _THICKEST, _LONGEST_NAME = 32, 32, 60, 130
_PHASES = "scattered", "", "merged"


def ranges(analysis: Analysis, shot: Shot, cursor: float, rect: Rect, style: Style) -> list[Mark]:
    """`cursor` is the opacity of the line at the radius of the moment."""
    theme, words, chart, crowds = style.theme, style.words, analysis.curve, analysis.barred
    names = [shortened(style.name(c), _LONGEST_NAME, SMALL, style, BOLD) for c in crowds]
    gutter = max(style.typeface.width(name, SMALL, BOLD) for name in names) + 16
    area = rect.trim(left=gutter, top=_ABOVE, right=8, bottom=_AXIS)
    area = area.inset(0, max(area.height - 2.2 * _THICKEST * len(crowds), 0) / 2)
    xs = area.x + area.width * chart.x_scale.share(analysis.radii)
    reached, now = np.interp([shot.ranged, shot.rung], np.arange(len(xs)), xs).tolist()
    marks: list[Mark] = []
    for tick in chart.x_ticks(area.width, style):
        x = area.x + area.width * float(chart.x_scale.share([tick.value])[0])
        marks.append(Path([(x, area.y), (x, area.bottom)], theme.grid, 1.5))
        x = min(x, rect.right - style.typeface.width(tick.label, SMALLEST) / 2)
        marks.append(Text(tick.label, x, area.bottom + 20, SMALLEST, theme.muted, "middle"))
    over: list[Mark] = []
    for crowd, name, row in zip(crowds, names, area.grid(1, len(crowds)), strict=True):
        row = row.inset(0, max(row.height - _THICKEST, 0.2 * row.height) / 2)
        has_text = row.height >= SMALLEST - 2
        if has_text:
            marks.append(Text(name, area.x - 14, row.cy, SMALL, style.ink(crowd), "end", BOLD))
        found, alone = analysis.fates.found[:, crowd], analysis.fates.alone[:, crowd]
        joined = int(alone.argmin()) if not alone.all() else len(xs) - 1
        first = int(found.argmax()) if found.any() else joined
        # A change happens somewhere between two rungs, but two crowds join just past a rung.
        begins = (xs[first] + xs[max(first - 1, 0)]) / 2
        edges = [area.x, begins, max(xs[max(joined - 1, 0)], begins), area.right]
        color = style.color(crowd)
        colors = mix(theme.panel, color, 0.13), color, mix(theme.panel, theme.muted, 0.16)
        for phase, start, end, fill in zip(_PHASES, edges, edges[1:], colors, strict=False):
            box = Rect(start, row.y, max(min(end, reached) - start, 0), row.height)
            marks.append(Rects([box], fill))
            text = words(f"density.tile.{phase}") if phase else ""
            needed = style.typeface.width(text, SMALLEST) + 20
            if has_text and phase and needed <= end - start:
                is_first = phase == _PHASES[0]
                x = start + 10 if is_first else end - 10
                label = Text(text, x, row.cy, SMALLEST, theme.ink, "start" if is_first else "end")
                shown = start + needed if is_first else end
                marks.append(Group([label], during(reached, shown - 30, shown)))
        if found.any():
            at = np.array([[edges[2], row.cy]])
            over.append(Dots(at, 13 * shot.own, theme.panel))
            over.append(Dots(at, 9 * shot.own, theme.ink))
    line = Path([(now, area.y - 2), (now, area.bottom + 2)], theme.accent, 3)
    window = _window(analysis, xs.tolist(), area, style)
    return [*marks, Group(window, shot.window), Group(over, shot.own), Group([line], cursor)]


def _window(analysis: Analysis, xs: list[float], area: Rect, style: Style) -> list[Mark]:
    if found := analysis.dilemma:
        key, start, end = "gap", xs[found.narrow], (xs[found.wide] + xs[found.wide - 1]) / 2
    elif len(suited := analysis.suited):
        key, start, end = "window", (xs[suited[0]] + xs[max(suited[0] - 1, 0)]) / 2, xs[suited[-1]]
    else:
        return []
    accent, box = style.theme.accent, Rect(start, area.y, end - start, area.height)
    text = Text(
        style.words(f"density.tile.{key}"), 0, area.y - 18, SMALLEST, accent, "middle", BOLD
    )
    text = fitted(text, area.width, style)
    half = style.typeface.bounds(text).width / 2
    sides = [Path([(x, box.y), (x, box.bottom)], accent, 2, dash=(7, 7)) for x in (start, end)]
    middle = min(max(box.cx, area.x + half), area.right - half)
    return [Rects([box], fade(accent, 0.12)), *sides, text._replace(x=middle)]
