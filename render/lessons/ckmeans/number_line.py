"""The values on a number line: stacked dots while they are few, and bars after that."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from clusterreel.algorithms.ckmeans.line import Line, column_of
from clusterreel.algorithms.selection.disclosure import may_quote
from clusterreel.arrays import Floats
from clusterreel.data.dataset import Dataset
from clusterreel.data.row_names import RowNames
from clusterreel.render.draw.color import Color, fade
from clusterreel.render.draw.marks import Dots, Group, Mark, Path, Rects, Segments, Text
from clusterreel.render.lessons.ckmeans.followed import followed_marks
from clusterreel.render.look.style import SMALLEST
from clusterreel.render.parts.axis import Axis
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import stagger
from clusterreel.render.parts.ticks import Tick, fitting, widest
from clusterreel.render.story.kit import FilmSettings, Rect, Style
from clusterreel.words import Words

MOST_DOTS = 150
MOST_BARS = 240
MARGIN = 20  # between the ends of the line and the values, for the dots and bands there
_MOST_MEANS = 12
_DOT = 0.0135  # a dot's width as a share of the line


class Band(NamedTuple):
    """A stretch of the line in one colour."""

    low: float
    high: float
    color: Color
    alpha: float = 1
    mean: float = math.nan  # marked, if there is one


@dataclass(frozen=True, eq=False)
class NumberLine:
    low: float
    high: float
    label: str
    logged: bool  # places on the line are then log(1 + value)
    quoted: bool  # single values may be written out
    hidden: int  # rows outside the range that the user set
    followed: Mapping[int, float]  # the value of each highlighted row within it
    values: Floats  # rising: one for each dot, or the first in each bar
    along: Floats  # from 0 to 1
    sizes: Floats  # relative: a dot's radius or a bar's height
    levels: Floats | None  # each dot's place in its stack; None for bars
    bar: float = 0  # a bar's width as a share of the line

    @classmethod
    def of(cls, data: Dataset, line: Line, settings: FilmSettings, words: Words) -> Self:
        name, logged = data.columns[0], bool(data.preparation.logged)
        axis = Axis(name, 0, 0, kind="log" if logged else "plain")
        ends = float(line.values[0]), float(line.values[-1])
        low, high = axis.readings(*settings.xlim) if settings.xlim else ends
        if low == high:
            low, high = low - max(abs(low), 1) / 2, high + max(abs(high), 1) / 2
        inside = (line.values >= low) & (line.values <= high)
        name = words("preparation.view.logged", column=name) if logged else name
        label = name if settings.xlabel is None else settings.xlabel
        rows = RowNames.of(data.names, data.used).find("highlight", settings.highlight, data.n)
        found = zip(rows, column_of(data)[rows].tolist(), strict=True)
        followed = {row: value for row, value in found if low <= value <= high}
        shown = low, high, label, logged, may_quote(data), int(line.counts[~inside].sum()), followed
        values, weights = line.values[inside], line.weights[inside]
        if data.n <= MOST_DOTS or len(values) == 0:
            repeats = line.counts[inside]
            values, each = np.repeat(values, repeats), np.repeat(weights / repeats, repeats)
            along = (values - low) / (high - low)
            sizes = np.maximum(np.sqrt(each / each.max(initial=0)), 0.35)
            return cls(*shown, values, along, sizes, _stacked(along))
        along = (values - low) / (high - low)
        # Values on a coarse grid get a bar each, since bins would beat against the grid.
        closest = float(np.diff(along).min(initial=0.03))
        if len(values) <= MOST_BARS or closest > 0.5 / MOST_BARS:
            bar = max(closest, 0.5 / MOST_BARS)
            return cls(*shown, values, along, weights / weights.max(), None, bar)
        bins = np.minimum((along * MOST_BARS).astype(int), MOST_BARS - 1)
        firsts = np.flatnonzero(np.diff(bins, prepend=-1))
        totals, middles = np.add.reduceat(weights, firsts), (bins[firsts] + 0.5) / MOST_BARS
        return cls(*shown, values[firsts], middles, totals / totals.max(), None, 1 / MOST_BARS)

    def x(self, value: float, rect: Rect) -> float:
        share = min(max((value - self.low) / (self.high - self.low), 0), 1)
        return rect.x + MARGIN + (rect.width - 2 * MARGIN) * share

    def height_needed(self, most: float) -> float:
        if self.levels is None:
            return most
        return min(30 * float(self.levels.max(initial=0)) + 130, most)

    @remembered
    def axis(self, rect: Rect, style: Style) -> Mark:
        """The line along the bottom of `rect`, and a rule up from each tick."""
        xs = [self.x(tick.value, rect) for tick in self._ticks(rect, style)]
        tops, feet = (np.column_stack([xs, np.full(len(xs), y)]) for y in (rect.y, rect.bottom))
        line = Path([(rect.x, rect.bottom), (rect.right, rect.bottom)], style.theme.neutral)
        return Group([Segments(tops, feet, 1.5, fade(style.theme.grid, 0.6)), line])

    @remembered
    def numbers(self, rect: Rect, y: float, style: Style) -> Mark:
        labels: list[Mark] = []
        free = rect.x  # ticks a few floats apart are not evenly spaced, and can collide
        for tick in self._ticks(rect, style):
            x, half = self.x(tick.value, rect), widest([tick], style) / 2
            if free <= x - half and x + half <= rect.right:
                labels.append(Text(tick.label, x, y, SMALLEST, style.theme.muted, "middle"))
                free = x + half + 12
        return Group(labels)

    def marks(
        self, rect: Rect, style: Style, bands: Sequence[Band] = (), arrived: float = 1
    ) -> list[Mark]:
        """The values standing on the bottom of `rect`, each in the colour of its band."""
        colors = np.tile(style.theme.neutral, (len(self.values), 1))
        bands = sorted(band for band in bands if band.low <= self.high and band.high >= self.low)
        # Neighbouring bands meet halfway, so that a value changes colour once as a break passes it.
        halves = [before.high + (after.low - before.high) / 2 for before, after in pairwise(bands)]
        walls = [rect.x - 1, *(self.x(half, rect) for half in halves), rect.right + 1]
        pad = 1.5 if self.levels is None else self._radius(rect) + 4
        washes: list[Mark] = []
        for index, (low, high, color, alpha, mean) in enumerate(bands):
            first = np.searchsorted(self.values, min(halves[index - 1], low) if index else low)
            end = np.searchsorted(self.values, [*halves, high][index], "right")
            colors[first:end] += (np.array(color) - colors[first:end]) * alpha
            left = max(self.x(low, rect) - pad, walls[index])
            right = min(self.x(high, rect) + pad, walls[index + 1])
            box = Rect(left, rect.y, right - left, rect.height)
            washes.append(Rects([box], fade(color, 0.16 * alpha), radius=6))
            if self.low <= mean <= self.high and len(bands) <= _MOST_MEANS:
                at = self.x(mean, rect)
                tip = [(at - 7, rect.y), (at + 7, rect.y), (at, rect.y + 10)]
                washes.append(Path([tip[2], (at, rect.bottom)], fade(color, 0.6 * alpha), 1.5))
                washes.append(Path(tip, fill=fade(color, alpha)))
        if arrived < 1:
            colors[:, 3] = stagger(arrived, self.along)
        x = rect.x + MARGIN + (rect.width - 2 * MARGIN) * self.along
        if self.levels is None:
            width = max(0.86 * self.bar * (rect.width - 2 * MARGIN), 1.5)
            heights = np.maximum(self.sizes * (rect.height - 6), 3)
            bars = [x - width / 2, rect.bottom - 1 - heights, np.full(len(x), width), heights]
            tags = self._followed(np.column_stack([x, bars[1]]), 3, rect, style, arrived)
            return [*washes, Rects(np.column_stack(bars), colors), tags]
        radius = self._radius(rect)
        room = rect.height - 2 * radius - 6
        pitch = min(2 * radius + 1, room / int(self.levels.max(initial=1)))
        xy = np.column_stack([x, rect.bottom - radius - 2 - pitch * self.levels])
        dots = Dots(xy, radius * self.sizes, colors, edge=style.theme.background)
        return [*washes, dots, self._followed(xy, radius, rect, style, arrived)]

    def _followed(self, xy: Floats, radius: float, rect: Rect, style: Style, alpha: float) -> Mark:
        last = np.searchsorted(self.values, list(self.followed.values()), "right") - 1
        places = dict(zip(self.followed, last.tolist(), strict=True))
        return Group(followed_marks(places, xy, radius, rect, style), alpha)

    def _ticks(self, rect: Rect, style: Style) -> list[Tick]:
        axis = Axis(self.label, self.low, self.high, kind="log" if self.logged else "plain")
        at_most = partial(axis.ticks, self.low, self.high, words=style.words)
        return fitting(at_most, self.high - self.low, rect.width - 2 * MARGIN, style)

    def _radius(self, rect: Rect) -> float:
        assert self.levels is not None
        stack = float(self.levels.max(initial=0)) + 1
        return min(max(0.58 * _DOT * rect.width, 8), 14, max(0.56 * rect.height / stack, 4.5))


def _stacked(along: Floats) -> Floats:
    """The lowest level at which each dot clears the ones before it."""
    latest: list[float] = []
    levels = np.zeros(len(along))
    for index, x in enumerate(along.tolist()):
        level = next((i for i, other in enumerate(latest) if x - other >= _DOT), len(latest))
        latest[level : level + 1] = [x]
        levels[index] = level
    return levels
