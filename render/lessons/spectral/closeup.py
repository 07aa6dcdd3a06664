"""One point finding its neighbours."""

import math

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Path, Rects, Segments, Text
from clusterreel.render.lessons.spectral.analysis import Analysis
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.look.style import BODY, SMALL
from clusterreel.render.parts.motion import between, lerp
from clusterreel.render.parts.text import fitted
from clusterreel.render.story.kit import Plot, Rect, Style

_CIRCLE = np.array([(math.cos(a), math.sin(a)) for a in np.linspace(0, math.tau, 97)])
_MOST_LABELS = 8
_OVERRUN = 1.15  # the circle stops early, so that the last edge has time to grow


def found(analysis: Analysis, reach: float) -> Floats:
    """How far each neighbour's edge has grown. It starts as the circle passes the neighbour."""
    distances = analysis.focus.distances
    shares: Floats = distances / distances.max(initial=1e-300)
    return np.clip((_OVERRUN * reach - shares) / (_OVERRUN - 1.01), 0, 1)


def close_up(analysis: Analysis, shot: Shot, dots: Dots, plot: Plot) -> list[Mark]:
    """Laid over all the `dots`, with those of the neighbourhood drawn again on top."""
    rows = [*analysis.focus.neighbors, analysis.focus.row]
    near = dots._replace(xy=dots.xy[rows], pick=np.asarray(dots.pick)[rows])
    return [*_spokes(analysis, shot, plot), near, *_labels(analysis, shot, plot)]


def _spokes(analysis: Analysis, shot: Shot, plot: Plot) -> list[Mark]:
    """The growing circle, where the picture is the whole space, and the edges that it has found."""
    focus, accent = analysis.focus, plot.style.theme.accent
    marks: list[Mark] = []
    home, ends = plot.xy[focus.row], plot.xy[focus.neighbors]
    radii = plot.scale * focus.distances.max(initial=0) * min(_OVERRUN * shot.reach, 1)
    if analysis.view.faithful:
        outline = home + _CIRCLE * radii
        if analysis.view.kind == "line":
            outline = home + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (radii[0], 2000)
        circle = Path(outline, fade(accent, 0.7), 2, fade(accent, 0.06), True, (8, 8))
        marks.append(Group([circle], 1 - shot.value))
    tips = lerp(home, ends, found(analysis, shot.reach)[:, None])
    for tip, share in zip(tips, focus.weights / focus.weights.max(initial=1e-300), strict=True):
        width = lerp(3.0, 1.2 + 7 * float(share), shot.weights) * min(plot.radius / 12, 1)
        marks.append(Segments(home[None], tip[None], width, accent))
    return marks


def _labels(analysis: Analysis, shot: Shot, plot: Plot) -> list[Mark]:
    """Rings on the point and its neighbours, and the weights or its value in figures."""
    focus, theme = analysis.focus, plot.style.theme
    home, ends = plot.xy[focus.row], plot.xy[focus.neighbors]
    colors = np.tile(theme.ink, (len(ends), 1))
    colors[:, 3] = found(analysis, shot.reach)
    marks: list[Mark] = [
        Dots(ends, plot.radius + 1, colors, ring=2.5),
        Dots(home[None], plot.radius + 5, theme.accent, ring=4),
    ]
    if plot.style.compact:
        return marks
    if shot.value and (trace := analysis.trace):
        before, after, t = between(shot.at, len(trace.steps))
        value = lerp(trace.focus_values[before], trace.focus_values[after], t)
        marks.append(Group(_value(analysis, value, plot), shot.value * shot.zoom**4))
    elif alpha := shot.weights * shot.zoom**12:
        marks.append(Group(_weights(analysis, plot), alpha))
    return marks


def _value(analysis: Analysis, value: float, plot: Plot) -> list[Mark]:
    """The point's value over its neighbours' average, on the side of it that has more room."""
    focus, style = analysis.focus, plot.style
    words, theme = style.words, style.theme
    own = words("spectral.stage.value", value=words.number(value, 2))
    average = words("spectral.stage.average", value=words.number(focus.average, 2))
    (x, y), xs = plot.xy[focus.row].tolist(), plot.xy[[focus.row, *focus.neighbors], 0]
    width = max(_box(average, SMALL, style).width, 210) + 16
    to_left = xs.min() - plot.rect.x > plot.rect.right - xs.max()
    left = float(xs.min() - 50 - width if to_left else xs.max() + 50)
    box = Rect(min(max(left, plot.rect.x + 8), plot.rect.right - 8 - width), y - 44, width, 88)
    side = -1 if to_left else 1
    return [
        Path([(x + side * (plot.radius + 6), y), (box.cx, y)], theme.ink, 1.5, dash=(3, 6)),
        Rects([box], theme.background, radius=10),
        fitted(Text(own, box.cx, y - 17, BODY + 2, theme.accent, "middle", BOLD), width, style),
        Text(average, box.cx, y + 21, SMALL, theme.ink, "middle"),
    ]


def _weights(analysis: Analysis, plot: Plot) -> list[Mark]:
    """A figure beyond each neighbour where there is room, the nearest and the farthest first."""
    focus, style = analysis.focus, plot.style
    marks: list[Mark] = []
    home, ends, side = plot.xy[focus.row], plot.xy[focus.neighbors], 2 * plot.radius
    taken = [
        Rect(x - side / 2, y - side / 2, side, side) for x, y in np.vstack([home, ends]).tolist()
    ]
    for i in sorted(range(len(ends)), key=lambda i: 0 < i < len(ends) - 1)[:30]:
        text = style.words.number(float(focus.weights[i]), 2)
        box, heading = _box(text, SMALL, style), math.atan2(*(ends[i] - home)[::-1])
        for turn in (0, 0.9, -0.9, 1.7, -1.7):
            way = np.array([math.cos(heading + turn), math.sin(heading + turn)])
            x, y = ends[i] + way / np.abs(way).max() * (np.add(box[2:], side) / 2 + 5)
            box = box._replace(x=x - box.width / 2, y=y - box.height / 2)
            clear = not any(min(box.overlap(other)[2:]) > 0 for other in taken)
            if clear and np.allclose(box.overlap(plot.rect), box) and len(marks) < 2 * _MOST_LABELS:
                taken.append(box)
                marks.append(Rects([box], fade(style.theme.background, 0.92), radius=8))
                marks.append(Text(text, float(x), float(y), SMALL, style.theme.ink, "middle", BOLD))
                break
    return marks


def _box(text: str, size: float, style: Style) -> Rect:
    return Rect(0, 0, style.typeface.width(text, size, BOLD) + 16, size + 10)
