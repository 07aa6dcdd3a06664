"""A chart of one series, for the film's live panel, the figures and the report."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Path, Rects, Segments, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import HUGE, LARGE, SMALL, SMALLEST, Style
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import between, lerp
from clusterreel.render.parts.text import fitted
from clusterreel.render.parts.ticks import Tick, log_ticks, round_step, ticks, ticks_across, widest

TALL_PANEL = 290  # a shorter panel has its reading beside its heading
BELOW, BARE_BELOW = 64, 14  # the room under a plot, with its x axis and without
_MOST_VERTICES = 240
_MOST_DOTTED = 24


class Scale(NamedTuple):
    low: float
    high: float
    log: bool = False

    def share(self, values: Floats | Sequence[float]) -> Floats:
        """How far along the axis each value lies, from 0 to 1."""
        low, high = self.low, self.high
        values = np.clip(values, min(low, high), max(low, high))  # an axis may run backwards
        if self.log:
            logs = np.array([math.log(value / low) for value in values.tolist()])
            return np.asarray(logs / math.log(high / low))
        return np.asarray((values - low) / (high - low))


@dataclass(frozen=True, eq=False)
class Chart:
    title: str  # names the y axis too
    x: Floats
    y: Floats  # finite; on a log axis, values at or below zero rest on the floor
    x_label: str
    kind: Literal["line", "bars", "dots"] = "line"
    log_x: bool = False
    log_y: bool = False
    from_zero: bool = True
    steps: Ints | None = None  # the run's step behind each value, so that a click can seek to it
    marked: int | None = None  # the index of a value to single out
    level: float | None = None  # a dashed horizontal line
    note: str = ""  # a sentence under the chart in the report
    errors: Floats | None = None  # a bar reaches this far above and below each value
    x_range: tuple[float, float] | None = None  # to share with other charts
    bare_x: bool = False  # the chart below it has the x axis

    @classmethod
    def of(
        cls, run: Run, indices: Sequence[int], x: str, y: str, title: str, x_label: str
    ) -> Chart:
        """Two statistics of these steps against each other."""
        xs, ys = (np.array([run.steps[i].stats[name] for i in indices], float) for name in (x, y))
        return cls(title, xs, ys, x_label, steps=np.array(indices, int))

    @cached_property
    def x_scale(self) -> Scale:
        if self.x_range:
            return Scale(*self.x_range)
        if self.log_x:
            return _log_scale(self.x, rounded=False)
        low, high = (float(self.x.min()), float(self.x.max())) if len(self.x) else (0, 1)
        margin = 0.6 if self.kind != "line" or low == high else 0
        margin *= min(np.diff(self.x), default=1) if self.kind == "bars" else 1
        return Scale(low - margin, high + margin)

    @cached_property
    def y_scale(self) -> Scale:
        values = self.y if self.level is None else np.append(self.y, self.level)
        if self.errors is not None:
            values = np.concatenate([values, self.y - self.errors, self.y + self.errors])
        if self.log_y:
            return _log_scale(values, rounded=True)
        values = np.append(values, 0) if self.from_zero or not len(values) else values
        low, high = float(values.min()), float(values.max())
        if high - low <= 1e-9 * max(-low, high):
            low, high = (low - abs(low) / 10, high + abs(high) / 10) if low else (0, 1)
        step = round_step(high - low, 4)
        return Scale(math.floor(low / step) * step, math.ceil(high / step) * step)

    def x_ticks(self, width: float, style: Style) -> list[Tick]:
        low, high, log = self.x_scale
        if not len(self.x):
            return []
        if log:
            return log_ticks(low, high, int(width / 90), style.words)
        if self.x_range and high < 100:  # each k, if there is room
            return ticks(low, high, int(width / 42), style.words, whole=True)
        return ticks_across(low, high, width, style, whole=bool((self.x[[0, -1]] % 1 == 0).all()))

    def y_ticks(self, height: float, style: Style) -> list[Tick]:
        low, high, log = self.y_scale
        most = min(int(height / 42), 5)
        if log:
            return log_ticks(low, high, most, style.words)
        found = ticks(low, high, most, style.words, whole=bool((self.y % 1 == 0).all()))
        crowded = len(found) > 1 and (found[1].value - found[0].value) / (high - low) * height < 26
        return [found[0], found[-1]] if crowded else found

    def area(self, rect: Rect, style: Style) -> Rect:
        """The part of `rect` inside the axes."""
        return self._frame(rect, style)[0]

    def marks(
        self, rect: Rect, style: Style, upto: float | None = None, rest: float = 0
    ) -> list[Mark]:
        """Axes, and the series as far as a fractional index. Below 0 its first value fades in."""
        area, axes, xy = self._frame(rect, style)
        if not len(xy) or (upto is not None and upto <= -1):
            return [axes]
        accent, end = style.theme.accent, len(xy) - 1 if upto is None else min(upto, len(xy) - 1)
        before, after, t = between(end, len(xy))
        if self.kind == "line":
            series = _line(xy[: before + 1], lerp(xy[before], xy[after], t), len(xy), style)
        else:
            colors = np.tile(accent if self.marked is None else style.theme.neutral, (len(xy), 1))
            if self.marked is not None:
                colors[self.marked] = accent
            colors[:, 3] = np.clip(max(end, 0) + 1 - np.arange(len(xy)), 0, 1)
            series = [self._bars(area, xy, colors) if self.kind == "bars" else Dots(xy, 6, colors)]
        if self.errors is not None:
            series.insert(0, self._error_bars(area, xy[: before + 1, 0], self.errors, style))
        if rest:
            series.insert(0, Path(xy[before:], fade(accent, rest), 3.5))
        if self.marked is not None and self.kind != "bars" and end >= self.marked:
            series.append(Dots(xy[[self.marked]], 12, style.theme.ink, ring=2.5))
        return [axes, Group(series, min(end + 1, 1))]

    def best_so_far(self, share: float) -> tuple[float, int]:
        """The fractional index this share of the way along, and that of the top value up to it."""
        upto = share * (len(self.x) - 1)
        return upto, int(self.y[: int(upto) + 1].argmax())

    def _error_bars(self, area: Rect, x: Floats, errors: Floats, style: Style) -> Segments:
        ends = (self.y_scale.share(self.y + sign * errors)[: len(x)] for sign in (-1, 1))
        low, high = (np.column_stack([x, area.bottom - area.height * share]) for share in ends)
        cap = np.array([7, 0])
        start, end = (
            np.vstack([low, low - cap, high - cap]),
            np.vstack([high, low + cap, high + cap]),
        )
        return Segments(start, end, 1.8, style.theme.ink)

    def _bars(self, area: Rect, xy: Floats, colors: Floats) -> Rects:
        width = min(0.7 * area.width / len(xy), 56)
        base = area.bottom - area.height * self.y_scale.share([0.0])[0]
        tops, heights = np.minimum(xy[:, 1], base), np.abs(xy[:, 1] - base)
        boxes = np.column_stack([xy[:, 0] - width / 2, tops, np.full(len(xy), width), heights])
        return Rects(boxes, colors, radius=3)

    @remembered
    def _frame(self, rect: Rect, style: Style) -> tuple[Rect, Group, Floats]:
        theme = style.theme
        area = rect.trim(top=12, right=14, bottom=BARE_BELOW if self.bare_x else BELOW)
        down = self.y_ticks(area.height, style)
        area = area.trim(left=widest(down, style) + 14)
        across = [] if self.bare_x else self.x_ticks(area.width, style)
        ys = area.bottom - area.height * self.y_scale.share([tick.value for tick in down])
        xs = area.x + area.width * self.x_scale.share([tick.value for tick in across])
        starts, ends = (np.column_stack([np.full(len(ys), x), ys]) for x in (area.x, area.right))
        axes: list[Mark] = [Segments(starts, ends, 1.5, theme.grid)]
        for tick, y in zip(down, ys.tolist(), strict=True):
            axes.append(Text(tick.label, area.x - 14, y, SMALLEST, theme.muted, "end"))
        for tick, x in zip(across, xs.tolist(), strict=True):
            x = min(x, rect.right - widest([tick], style) / 2)
            axes.append(Text(tick.label, x, area.bottom + 24, SMALLEST, theme.muted, "middle"))
        name = Text(self.x_label, area.cx, area.bottom + 51, SMALLEST, theme.muted, "middle")
        axes += [] if self.bare_x else [fitted(name, area.width, style)]
        if self.level is not None:
            y = area.bottom - area.height * self.y_scale.share([self.level])[0]
            axes.append(Path([(area.x, y), (area.right, y)], theme.ink, 1.5, dash=(6, 7)))
        x, y = self.x_scale.share(self.x), self.y_scale.share(self.y)
        xy = np.column_stack([area.x + area.width * x, area.bottom - area.height * y])
        return area, Group(axes), xy


class Reading(NamedTuple):
    """The chart panel: what is being measured, its value now, and its history so far."""

    chart: Chart
    upto: float  # a fractional index into the series
    value: str = "–"
    label: str = ""  # in place of the chart's title
    alpha: float = 1
    rest: float = 0  # the opacity of the series past `upto`

    def mark(self, rect: Rect, style: Style) -> Mark:
        theme, is_tall = style.theme, rect.height >= TALL_PANEL
        name = Text(self.label or self.chart.title, rect.x, rect.y + 12, SMALL, theme.muted)
        if is_tall:
            value = Text(self.value, rect.x, rect.y + 58, HUGE, theme.ink, weight=BOLD)
            value, room = fitted(value, rect.width, style), rect.width
        else:
            value = Text(self.value, rect.right, rect.y + 12, LARGE, theme.ink, "end", BOLD)
            value = fitted(value, rect.width / 2, style)
            room = rect.width - style.typeface.bounds(value).width - 14
        series = self.chart.marks(rect.trim(top=98 if is_tall else 38), style, self.upto, self.rest)
        return Group([*series, fitted(name, room, style), value], self.alpha)


def _line(passed: Floats, tip: Floats, count: int, style: Style) -> list[Mark]:
    accent = style.theme.accent
    if count > _MOST_VERTICES:
        # One vertex for every two units along the line keeps its shape, spikes included.
        along = np.abs(np.diff(passed, axis=0, prepend=passed[:1])).sum(axis=1).cumsum() // 2
        passed = passed[np.diff(along, prepend=-1) > 0]
    marks: list[Mark] = [Path(np.vstack([passed, tip]), accent, 3.5)]
    if count <= _MOST_DOTTED:
        marks.append(Dots(passed, 4.5, accent))
    if style.page:  # nothing is moving, so there is no tip to follow
        return marks
    return [*marks, Dots(tip[None], 13, fade(accent, 0.22)), Dots(tip[None], 7.5, accent)]


def _log_scale(values: Floats, rounded: bool) -> Scale:
    positive = values[values > 0]
    low, high = (float(positive.min()), float(positive.max())) if len(positive) else (1.0, 1.0)
    if rounded:
        low, high = 10.0 ** math.floor(math.log10(low)), 10.0 ** math.ceil(math.log10(high))
    return Scale(low, high if high > low else 10 * low, log=True)
