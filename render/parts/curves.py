"""Rows as curves, on axes in the data's own terms."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.data.forms import Curves
from clusterreel.render.draw.color import Color
from clusterreel.render.draw.marks import Mark, Path, Segments, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALLEST, Style
from clusterreel.render.parts.callouts import callout, tag_size
from clusterreel.render.parts.ticks import ticks, widest

_MOST_PLACES = 240  # a longer curve is drawn through evenly spaced columns
_BELOW = 34


@dataclass(frozen=True, eq=False)
class CurveAxes:
    columns: Ints  # those that are drawn, from left to right
    shares: Floats  # of the width, for each of them
    marked: tuple[tuple[float, float, str], ...]  # every column's place, share and label
    low: float
    high: float

    @classmethod
    def of(cls, form: Curves, values: Floats) -> CurveAxes:
        """With room for these rows."""
        order, places = np.argsort(form.places), np.array(form.places)
        shares = (places - places.min()) / np.ptp(places)
        columns = order[np.linspace(0, len(order) - 1, min(len(order), _MOST_PLACES), dtype=int)]
        marked = tuple((form.places[i], float(shares[i]), form.labels[i]) for i in order)
        low, high = float(values.min()), float(values.max())
        margin = 0.05 * (high - low) or 1
        return cls(columns, shares[columns], marked, low - margin, high + margin)

    def frame(self, rect: Rect, style: Style) -> tuple[Rect, list[Mark]]:
        """The area for the curves, and its grid and labels, which fill the rest of `rect`."""
        theme, area = style.theme, rect.trim(bottom=_BELOW)
        found = ticks(self.low, self.high, min(max(int(area.height / 48), 2), 7), style.words)
        area = area.trim(left=widest(found, style) + 10)
        marks: list[Mark] = []
        above = np.inf
        for tick in found:
            y = area.bottom - area.height * (tick.value - self.low) / (self.high - self.low)
            if above - y > 24:
                marks.append(Path([(area.x, y), (area.right, y)], theme.grid, 1.2))
                marks.append(Text(tick.label, area.x - 10, y, SMALLEST, theme.muted, "end"))
                above = y
        for x, label in self._labels(area, rect, style):
            marks.append(Path([(x, area.bottom), (x, area.bottom + 6)], theme.muted, 1.5))
            half = style.typeface.width(label, SMALLEST) / 2
            x = min(max(x, rect.x + half), rect.right - half)
            marks.append(Text(label, x, area.bottom + 22, SMALLEST, theme.muted, "middle"))
        return area, marks

    def xy(self, values: Floats, area: Rect) -> Floats:
        """(rows, places, 2) on the screen."""
        heights = (values[:, self.columns] - self.low) / (self.high - self.low)
        across = np.broadcast_to(area.x + area.width * self.shares, heights.shape)
        return np.stack([across, area.bottom - area.height * heights], axis=2)

    def thin(self, values: Floats, area: Rect, color: Color | Floats, pick: Ints | None) -> Mark:
        xy = self.xy(values, area)
        pick = None if pick is None else np.repeat(pick, len(self.columns) - 1)
        return Segments(xy[:, :-1].reshape(-1, 2), xy[:, 1:].reshape(-1, 2), 1.3, color, pick)

    def bold(self, curve: Floats, area: Rect, color: Color, style: Style) -> list[Mark]:
        (xy,) = self.xy(curve[None], area)
        return [Path(xy, style.theme.panel, 9), Path(xy, color, 5)]

    def named(
        self, rows: Mapping[int, Floats], usual: Floats, area: Rect, style: Style
    ) -> list[Mark]:
        """Followed rows, each tagged where it strays farthest from `usual` and there is room."""
        lines: list[Mark] = []
        tags: dict[Rect, Mark] = {}
        for row, values in rows.items():
            (xy,), name = self.xy(values[None], area), style.row_name(row)
            lines.append(Path(xy, style.theme.ink, 2.2))
            (width, height), strays = tag_size(name, style), (values - usual)[self.columns]
            for at in np.argsort(-np.abs(strays), kind="stable").tolist():
                x = min(max(xy[at, 0] + 30, area.x), area.right - width)
                y = xy[at, 1] - height / 2 - math.copysign(height, strays[at])
                box = Rect(x, min(max(y, area.y), area.bottom - height), width, height)
                if area.holds(box.inset(1)) and not any(all(box.overlap(o)[2:]) for o in tags):
                    tags[box] = callout(name, xy[at], box, style)
                    break
        return [*lines, *tags.values()]

    def _labels(self, area: Rect, rect: Rect, style: Style) -> list[tuple[float, str]]:
        """Columns at even steps, with round places if there are such."""
        face = style.typeface
        if not all(face.covers(label) for *_, label in self.marked):
            return []
        room = 1.5 * max(face.width(label, SMALLEST) for *_, label in self.marked) + 14
        if room > rect.width:
            return []
        rounds = ticks(self.marked[0][0], self.marked[-1][0], int(area.width / room), style.words)
        chosen = [each for each in self.marked if each[0] in {tick.value for tick in rounds}]
        labels: list[tuple[float, str]] = []
        for _, share, label in chosen if 1 < len(chosen) == len(rounds) else self.marked:
            x = area.x + share * area.width
            if not labels or x - labels[-1][0] >= room - 1e-6:
                labels.append((x, label))
        return labels
