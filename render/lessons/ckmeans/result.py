"""The clusters and their breaks, and the same values cut in other ways."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from clusterreel.algorithms.selection.disclosure import Statistic
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import BOLD, REGULAR, Group, Mark, Path, Rects, Text
from clusterreel.render.lessons.ckmeans.alternatives import Alternatives, Method
from clusterreel.render.lessons.ckmeans.answer import Answer, Cluster, cost_text, in_full
from clusterreel.render.lessons.ckmeans.number_line import Band, NumberLine
from clusterreel.render.look.style import BODY, LARGE, SMALL, SMALLEST
from clusterreel.render.parts.badges import badges
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import smooth, stagger
from clusterreel.render.parts.text import fitted
from clusterreel.render.story.kit import Rect, Style
from clusterreel.words import Words

BADGE_ROW = 50  # at the top of the number line
_NARROWEST_CARD, _ROOMY_CARD, _WIDEST_CARD, _GAP = 165, 380, 444, 14
_MOST_NAMED = 6  # past this many clusters, only those with room get a badge
_AXIS = 70  # under a line, for its numbers and its name


@dataclass(frozen=True, eq=False)
class ResultPicture:
    number_line: NumberLine
    answer: Answer
    alternatives: Alternatives | None

    @remembered
    def layout(self, rect: Rect, style: Style) -> tuple[Rect, list[Rect]]:
        """The number line, and a card under it for each cluster if there is room."""
        count, is_low = len(self.answer.clusters), rect.height < 640
        texts = (text for c in self.answer.clusters for text in self._brief(c, style.words))
        needed = max(style.typeface.width(text, SMALLEST) for text in texts) + 3 * _GAP
        across = min(count, int((rect.width + _GAP) / max(needed, _NARROWEST_CARD)))
        down, height = -(-count // max(across, 1)), 132 if is_low else 190
        has_cards = not style.compact and down * (height + _GAP) <= 0.5 * rect.height
        block = down * (height + _GAP) - _GAP if has_cards else 0
        gap = (_GAP if is_low else 36) if has_cards else 0
        top = 66 if count > 3 else 40  # for the breaks, on two lines if they may crowd
        room = rect.height - top - _AXIS - gap - block
        tall = self.number_line.height_needed(room - BADGE_ROW) + BADGE_ROW
        line = Rect(rect.x, rect.y + top + (room - tall) / 2, rect.width, tall)
        if not has_cards:
            return line, []
        across = -(-count // down)
        area = Rect(rect.x, line.bottom + _AXIS + gap, rect.width, block)
        area = area.inset(max(rect.width - _WIDEST_CARD * across, 0) / 2, 0)
        return line, area.grid(across, down, _GAP)[:count]

    def bands(self, style: Style) -> list[Band]:
        return [
            Band(c.lower, c.upper, style.color(i), 1, c.mean)
            for i, c in enumerate(self.answer.clusters)
        ]

    def result(self, rect: Rect, style: Style, cards: float, breaks: float) -> list[Mark]:
        """What stands round the number line once it has taken the stage."""
        line, boxes = self.layout(rect, style)
        shown = stagger(cards, np.linspace(0, 1, len(boxes)), 0.6).tolist()
        marks: list[Mark] = [Group([self.axis_name(line, style), *self.names(line, style)], cards)]
        marks += [Group(self._card(i, box, style), shown[i]) for i, box in enumerate(boxes)]
        return [*marks, Group(self._breaks(line, style), breaks)]

    def comparison(self, rect: Rect, style: Style, methods: float) -> list[Mark]:
        assert self.alternatives is not None
        rows = rect.trim(bottom=_AXIS).grid(1, len(self.alternatives.entries), 10)
        line = self._strip(rows[-1])
        marks: list[Mark] = [
            self.number_line.numbers(line, line.bottom + 22, style),
            self.axis_name(line, style),
        ]
        for index, row in enumerate(rows):
            alpha = smooth(min(max(methods + 1 - index, 0), 1))
            marks.append(Group(self._method(index, row, style), alpha))
        return marks

    def axis_name(self, line: Rect, style: Style) -> Mark:
        count = self.number_line.hidden
        hidden = style.words("film.outside", count=count) if count else ""
        text = " · ".join(filter(None, [self.number_line.label, hidden]))
        name = Text(text, line.cx, line.bottom + 54, SMALL, style.theme.ink, "middle")
        return fitted(name, line.width, style)

    @remembered
    def names(self, line: Rect, style: Style) -> list[Mark]:
        clusters, axis = self.answer.clusters, self.number_line
        seen = [i for i, c in enumerate(clusters) if c.upper >= axis.low and c.lower <= axis.high]
        xy = np.reshape([(axis.x(clusters[i].mean, line), line.y + 26) for i in seen], (-1, 2))
        kept: list[int] = []
        for i, x in enumerate(xy[:, 0]):
            if len(seen) <= _MOST_NAMED or not kept or x - xy[kept[-1], 0] >= 54:
                kept.append(i)
        return badges(xy[kept], [seen[i] for i in kept], line, style)

    def _brief(self, cluster: Cluster, words: Words) -> list[str]:
        """What even the narrowest card says."""
        key = "preparation.view.log_mean" if self.answer.logged else "ckmeans.mean"
        mean = words(key, mean=self.answer.value(cluster.mean, words))
        size = words("ckmeans.values", count=cluster.size)
        has_mean = cluster.size >= Statistic.MEAN or self.answer.quoted
        return [self.answer.extent(cluster, words, short=True), size, *[mean] * has_mean]

    def _card(self, index: int, box: Rect, style: Style) -> list[Mark]:
        cluster, words, theme = self.answer.clusters[index], style.words, style.theme
        is_low, inside = box.height < 150, box.trim(left=20, right=8).inset(0, 6)
        extent, *details = self._brief(cluster, words)
        fuller = [self.answer.extent(cluster, words), " · ".join(details)]
        widest = max(style.typeface.width(text, SMALLEST) for text in fuller)
        if box.width >= _ROOMY_CARD and widest <= inside.width:
            spread = words("ckmeans.spread_is", spread=cost_text(cluster.spread, words))
            extent, *details = *fuller, *[spread] * (not np.isnan(cluster.spread))
        lines = [
            (style.name(index), SMALL if is_low else BODY, style.ink(index), BOLD),
            (extent, SMALL if is_low else LARGE, theme.ink, BOLD),
            *((text, SMALL, theme.muted, REGULAR) for text in details),
        ]
        marks: list[Mark] = [
            Rects([box], theme.panel, radius=10),
            Rects([box._replace(width=6)], style.color(index), radius=3),
        ]
        for (text, size, ink, weight), row in zip(lines, inside.grid(1, 4), strict=False):
            if weight == BOLD and style.typeface.width(text, SMALLEST, BOLD) > row.width:
                weight = REGULAR
            label = Text(text, row.x, row.cy, size, ink, weight=weight)
            marks.append(fitted(label, row.width, style))
        return marks

    @remembered
    def _breaks(self, line: Rect, style: Style) -> list[Mark]:
        marks: list[Mark] = []
        accent = style.theme.accent
        clear = [line.x] * (2 if len(self.answer.clusters) > 3 else 1)  # where each line is free
        for value in self.answer.breaks:
            if (
                not self.number_line.low
                <= (place := self.answer.place(value))
                <= self.number_line.high
            ):
                continue
            x, text = self.number_line.x(place, line), in_full(value, style.words)
            half = style.typeface.width(text, SMALL, BOLD) / 2
            middle = min(max(x, line.x + half), line.right - half)
            level = next((i for i, free in enumerate(clear) if middle - half >= free - 0.01), None)
            # A line through the badges would cut them, so it pauses for their row.
            ends = [(x, line.y + BADGE_ROW), (x, line.bottom)]
            marks.append(Path(ends, fade(accent, 0.35 if level is None else 1), 2, dash=(5, 7)))
            if level is not None:
                y = line.y - 22 - 27 * level
                marks.append(Text(text, middle, y, SMALL, accent, "middle", BOLD))
                marks.append(Path([(x, line.y - 5), (x, line.y + 3)], accent, 2))
                clear[level] = middle + half + 16
        return marks

    def _strip(self, row: Rect) -> Rect:
        return row.trim(top=44 if row.height > 120 else 32)

    @remembered
    def _method(self, index: int, row: Rect, style: Style) -> list[Mark]:
        assert self.alternatives is not None
        method, theme, words = self.alternatives.entries[index], style.theme, style.words
        line = self._strip(row)
        y, size = (row.y + line.y) / 2, BODY if row.height > 120 else SMALLEST
        ink = theme.accent if self.alternatives.ties(method) else theme.ink
        standing = verdict(self.alternatives, method, words)
        text = words("ckmeans.cost_is", cost=cost_text(method.cost, words), verdict=standing)
        cost = fitted(Text(text, row.right, y, size, ink, "end"), 0.58 * row.width, style)
        name = Text(words(f"ckmeans.method.{method.key}"), row.x, y, size, theme.ink, weight=BOLD)
        name = fitted(name, style.typeface.bounds(cost).x - row.x - 16, style)
        bands = [Band(low, high, style.color(number)) for number, low, high in method.classes]
        marks = [self.number_line.axis(line, style), *self.number_line.marks(line, style, bands)]
        marks += [name, cost]
        for before, after in pairwise(bands):
            x = self.number_line.x(before.high + (after.low - before.high) / 2, line)
            ends = [(x, line.y), (x, line.bottom)]
            marks.append(Path(ends, fade(theme.ink, 0.7), 1.5, dash=(4, 6)))
        return marks


def verdict(alternatives: Alternatives, method: Method, words: Words) -> str:
    """How a method's cost stands to the optimum."""
    best = alternatives.entries[0].cost
    if alternatives.ties(method):
        return words("ckmeans.verdict.optimal")
    if method.cost < 2 * best:
        return words("ckmeans.verdict.above", share=words.percent(method.cost / best - 1))
    if best:
        return words("ckmeans.verdict.times", times=words.number(method.cost / best, 2))
    return words("ckmeans.verdict.above_zero")
