"""What is drawn over the two close-ups: a point finds its neighbours, and is pulled by them."""

import math

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Path, Rects, Segments, Text
from clusterreel.render.lessons.spectral.analysis import Analysis
from clusterreel.render.lessons.spectral.by_hand import Joining, Pulling, signed
from clusterreel.render.lessons.spectral.colors import PointColors
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.lessons.spectral.trace import Trace
from clusterreel.render.look.style import BODY, SMALL, SMALLEST
from clusterreel.render.parts.case import card_box
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp, smooth
from clusterreel.render.parts.outlines import neighbourhoods
from clusterreel.render.story.kit import Case, Plot, Rect, Style

_MOST_LABELS = 10
_OVERRUN = 1.15  # the circle stops early, so that the last edge has time to grow
_OWN_DOT, _RING = 13, 22


def close_up(
    analysis: Analysis, colors: PointColors, shot: Shot, plot: Plot, below: Rect
) -> list[Mark]:
    """`below` is the strip's place, where a pull is shown on a number line."""
    if isinstance(shot.case, Joining):
        return [plot.clipped(_joining(analysis, shot, plot), shot.closer)]
    if not (isinstance(shot.case, Pulling) and (trace := analysis.trace)):
        return []
    focus, pull = analysis.focus, trace.pull
    own = lerp(float(pull.before[focus.row]), pull.after(focus.row), _shown(shot, 2))
    values = np.append(pull.before[focus.linked], own)
    tints = colors.of_values(values / trace.heights[0], plot.style)
    star = _star(plot, focus.row, focus.linked, focus.linked_weights, 1, 1.0, tints)
    texts = [signed(value, plot.style.words) for value in values[:-1].tolist()]
    if shot.closer == 1:
        labels = _labels(plot, shot.case, focus.row, tuple(focus.linked.tolist()), tuple(texts))
        star.append(Group(labels, shot.card * _shown(shot, 1)))
    line = _number_line(analysis, trace, shot, own, tints, below, plot.style)
    return [plot.clipped(star, shot.closer), Group(line, during(shot.closer, 0.5, 1))]


def _shown(shot: Shot, measure: int) -> float:
    return smooth(during(shot.worked, measure, measure + 1))


def _joining(analysis: Analysis, shot: Shot, plot: Plot) -> list[Mark]:
    """The growing circle, where the picture is the whole space, and the edges that it has found."""
    focus, theme, at = analysis.focus, plot.style.theme, plot.xy[[analysis.focus.row]]
    reach = np.abs(plot.scale) * focus.distances[-1] * min(_OVERRUN * shot.reach, 1)
    shares = focus.distances / max(focus.distances[-1], 1e-300)
    grown = np.clip((_OVERRUN * shot.reach - shares) / (_OVERRUN - 1.01), 0, 1)
    tints = np.tile(theme.ink, (len(grown) + 1, 1))
    tints[:-1, 3] = grown
    marks = _star(plot, focus.row, focus.neighbors, focus.weights, shot.weights, grown, tints)
    if shot.closer == 1 and shot.card and shot.case:
        ranks = tuple(plot.style.words.number(rank + 1) for rank in range(len(grown)))
        labels = _labels(plot, shot.case, focus.row, tuple(focus.neighbors.tolist()), ranks)
        marks.append(Group(labels, shot.card))
    if not shot.reach:
        return marks
    disc = neighbourhoods(at, reach, fade(theme.accent, 0.07), plot)
    return [disc, neighbourhoods(at, reach, fade(theme.accent, 0.7), plot, ring=2), *marks]


def _star(
    plot: Plot,
    row: int,
    others: Ints,
    weights: Floats,
    weighed: float,
    grown: Floats | float,
    tints: Floats,
) -> list[Mark]:
    """A point's edges, their far ends, and last in `tints` the point itself."""
    theme, home, ends = plot.style.theme, plot.xy[[row]], plot.xy[others]
    tips, thin = lerp(home, ends, np.reshape(grown, (-1, 1))), min(16 / len(others), 1) ** 0.5
    widths = (thin * lerp(2.5, 1 + 6.5 * weights / weights.max(), weighed)).round(1)
    marks: list[Mark] = []
    for width in np.unique(widths).tolist():
        alike = tips[widths == width]
        marks.append(Segments(home.repeat(len(alike), axis=0), alike, width, theme.accent))
    return [
        *marks,
        Dots(ends, _radius(others), tints[:-1]),
        Dots(home, _RING, theme.panel),
        Dots(home, _OWN_DOT, tints[-1:]),
        Dots(home, _RING, theme.accent, ring=3.5),
    ]


def _radius(others: Ints | tuple[int, ...]) -> float:
    return 11 if len(others) <= 20 else 7


@remembered
def _labels(
    plot: Plot, case: Case, row: int, others: tuple[int, ...], texts: tuple[str, ...]
) -> list[Mark]:
    """A figure beyond each neighbour where there is room, the nearest and the farthest first."""
    style, home, ends, side = plot.style, plot.xy[row], plot.xy[list(others)], 2 * _radius(others)
    area, marks = card_box(case, plot.rect, style)[1], list[Mark]()
    taken = [Rect(x - side / 2, y - side / 2, side, side) for x, y in ends.tolist()]
    taken.append(Rect(float(home[0]), float(home[1]), 0, 0).inset(-_RING))
    for i in sorted(range(len(ends)), key=lambda i: 0 < i < len(ends) - 1)[:30]:
        size = np.array([style.typeface.width(texts[i], SMALL, BOLD) + 12, SMALL + 8])
        heading = math.atan2(*(ends[i] - home)[::-1])
        for turn in (0, 0.9, -0.9, 1.7, -1.7):
            way = np.array([math.cos(heading + turn), math.sin(heading + turn)])
            x, y = (ends[i] + way / np.abs(way).max() * ((size + side) / 2 + 3)).tolist()
            box = Rect(x - size[0] / 2, y - size[1] / 2, *size.tolist())
            is_clear = not any(min(box.overlap(other)[2:]) > 0 for other in taken)
            if is_clear and area.holds(box) and len(marks) < 2 * _MOST_LABELS:
                taken.append(box)
                marks.append(Rects([box], fade(style.theme.panel, 0.9), radius=8))
                marks.append(Text(texts[i], x, y, SMALL, style.theme.ink, "middle", BOLD))
                break
    return marks


def _number_line(
    analysis: Analysis,
    trace: Trace,
    shot: Shot,
    own: float,
    tints: Floats,
    rect: Rect,
    style: Style,
) -> list[Mark]:
    """The neighbours' values, as large as their edges are heavy, and the point's on its way."""
    theme, words, focus = style.theme, style.words, analysis.focus
    theirs, weights = trace.pull.before[focus.linked], focus.linked_weights
    before, average = float(trace.pull.before[focus.row]), float(trace.pull.average[focus.row])
    end, y = math.ceil(max(np.abs(theirs).max(), abs(before), 1e-9)), rect.cy + 4

    def at(value: float) -> float:
        return rect.cx + value / end * (rect.width / 2 - 110)

    def label(text: str, x: float, height: float, is_own: bool) -> Text:
        half = style.typeface.width(text, BODY, BOLD) / 2
        x, ink = min(max(x, rect.x + half), rect.right - half), (theme.ink, theme.accent)[is_own]
        return Text(text, x, height, BODY, ink, "middle", BOLD)

    marks: list[Mark] = [Path([(at(-end), y), (at(end), y)], theme.muted, 2)]
    for value in range(-end, end + 1):
        marks.append(Path([(at(value), y - 7), (at(value), y + 7)], theme.muted, 2))
    zero = Text(words.number(0), at(0), y - 30, SMALLEST, theme.muted, "middle")
    marks.append(Group([zero], during(abs(at(own) - at(0)), 50, 80)))
    for side in (-1, 1):
        text = "+" * (side > 0) + words.number(side * end)
        marks.append(Text(text, at(side * end) + 44 * side, y, SMALLEST, theme.muted, "middle"))
    places = np.array([(at(value), y) for value in theirs.tolist()])
    around: list[Mark] = [
        Dots(places, 4 + 9 * np.sqrt(weights / weights.max()), tints[:-1], edge=theme.background),
        Path([(at(average), y - 13), (at(average), y + 28)], theme.ink, 3),
        label(
            words("spectral.stage.average", value=signed(average, words)),
            at(average),
            y + 50,
            False,
        ),
    ]
    here = np.array([(at(own), y)])
    mine: list[Mark] = [
        Path([(at(before), y), (at(own), y)], theme.accent, 6),
        Dots(np.array([(at(before), y)]), 6, theme.accent),
        Dots(here, _RING - 3, theme.background),
        Dots(here, _OWN_DOT - 2, tints[-1:]),
        Dots(here, _RING - 3, theme.accent, ring=3.5),
        label(signed(own, words), at(own), y - 44, True),
    ]
    return [*marks, Group(around, _shown(shot, 1)), Group(mine, _shown(shot, 0))]
