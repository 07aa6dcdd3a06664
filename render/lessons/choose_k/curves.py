"""The cost of the data beside that of noise, on a scale where the gap is the space between."""

from typing import Any

import numpy as np

from clusterreel.render.draw.color import mix
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Path, Segments, Text
from clusterreel.render.lessons.choose_k.shot import Shot
from clusterreel.render.look.style import SMALL
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.story.kit import Chart, Rect, Style

_FLOOR = 0.01  # per cent. A perfect fit has no logarithm


class Curves:
    def __init__(self, gap: dict[str, Any]) -> None:
        self.ks = np.array(gap["ks"], float)
        self.data, self.noise = (
            np.maximum(100 * np.exp(gap[name]), _FLOOR) for name in ("observed", "expected")
        )
        self.marked = gap["ks"].index(gap["k"]) if gap["k"] else None
        span = self.ks[0] - 0.3, self.ks[-1] + 0.3
        both = np.concatenate([self.data, self.noise])
        self._axes = Chart("", np.tile(self.ks, 2), both, "k", log_y=True, x_range=span)

    def marks(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        theme, axes = style.theme, self._axes
        area = axes.area(rect, style)
        x = area.x + area.width * axes.x_scale.share(self.ks)
        data, noise = (
            np.column_stack([x, area.bottom - area.height * axes.y_scale.share(values)])
            for values in (self.data, self.noise)
        )
        marks = axes.marks(rect, style, upto=-1)
        if shot.gaps:
            ends = lerp(noise, data, shot.gaps)
            marks.append(Segments(noise, ends, 5, mix(theme.panel, theme.ink, 0.4)))
            if (at := self.marked) is not None:
                marks.append(Group([Segments(noise[[at]], ends[[at]], 9, theme.ink)], shot.widest))
        for number, (name, xy) in enumerate((("data", data), ("noise", noise))):
            color, y = (theme.accent, theme.muted)[number], area.y + 26 + 34 * (1 - number)
            text = style.words(f"choose_k.tile.{name}_curve")
            label = Text(text, area.right, y, SMALL, color, "end", BOLD)
            series: list[Mark] = [Path(xy, color, 3.5), Dots(xy, 5.5, color), label]
            marks.append(Group(series, during(shot.curves, number, number + 1)))
        return marks
