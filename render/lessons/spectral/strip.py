"""The vector as a row of bars, with the threshold that cuts it."""

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import Group, Mark, Path, Rects, Text
from clusterreel.render.lessons.spectral.analysis import Analysis
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.lessons.spectral.trace import Trace
from clusterreel.render.look.style import SMALLEST
from clusterreel.render.parts.motion import during
from clusterreel.render.parts.text import fitted
from clusterreel.render.story.kit import Rect, Style


def strip(
    analysis: Analysis,
    trace: Trace,
    shot: Shot,
    values: Floats,
    colors: Floats,
    rect: Rect,
    style: Style,
) -> list[Mark]:
    """`values` and `colors` are those of the trace's bars."""
    theme, (header, body) = style.theme, rect.split_y(26, 8)
    pitch = body.width / len(values)
    width = min(pitch * (0.75 if pitch > 3 else 1), 60)
    heights = np.maximum(np.abs(values) * body.height / 2, 1.5) * shot.tint
    lefts = body.x + (np.arange(len(values)) + 0.5) * pitch - width / 2
    tops = body.cy - heights * (values > 0)
    boxes = np.column_stack([lefts, tops, np.full(len(values), width), heights])
    x = body.x + shot.threshold * body.width
    knife = Path([(x, body.y), (x, body.bottom)], theme.accent, 4)
    return [
        Path([(body.x, body.cy), (body.right, body.cy)], fade(theme.muted, 0.6), 1.5),
        *_header(analysis, trace, shot, header, style),
        Rects(boxes, colors),
        Group([knife], shot.split * (analysis.thresholds is not None)),
    ]


def _header(analysis: Analysis, trace: Trace, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
    words, theme, index = style.words, style.theme, int(shot.at + 1e-6)
    counts = ""
    if analysis.sides and not trace.is_imagined:
        counts = words("spectral.stage.cut", count=trace.cut_edges[index])
        if style.page:  # a figure has no panel to give the step
            counts = f"{words('spectral.stage.step', step=trace.steps[index])} · {counts}"
    # The room for the name is fixed, so that it does not change as the counts do.
    width, kind = rect.width * (0.55 if counts else 1), "_sample" * trace.is_sampled
    text = words(f"spectral.stage.strip{kind}", count=len(trace.bars))
    if style.typeface.width(text, SMALLEST) > width:
        text = words(f"spectral.stage.strip_short{kind}")
    name = fitted(Text(text, rect.x, rect.cy, SMALLEST, theme.muted), width, style)
    room = rect.right - style.typeface.bounds(name).right - 24
    tally = Text(counts, rect.right, rect.cy, SMALLEST, theme.accent, "end")
    return [name, Group([fitted(tally, room, style)], shot.cut * during(shot.split, 0.5, 0))]
