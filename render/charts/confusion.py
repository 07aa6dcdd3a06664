"""The known classes against the clusters, with their matches on the diagonal."""

from dataclasses import dataclass
from typing import Self

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.selection.confusion import OTHER
from clusterreel.algorithms.selection.profiles import MOST_CLUSTERS
from clusterreel.algorithms.selection.sampling import largest
from clusterreel.arrays import Floats, Ints
from clusterreel.render.charts.axes import NAMED_BELOW
from clusterreel.render.charts.colorbar import Ramp
from clusterreel.render.charts.diagram import (
    LINE,
    Diagram,
    Drawn,
    Unfit,
    cluster_name,
    largest_note,
    noted,
    spaced,
)
from clusterreel.render.draw.color import ink_on, mix
from clusterreel.render.draw.marks import BOLD, REGULAR, Mark, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALL, SMALLEST, Style
from clusterreel.render.parts.text import fitted, shortened

_LONGEST_NAME = 80
_SHADES = 64


@dataclass(frozen=True, eq=False)
class Matches(Diagram):
    """The first `matched` classes and clusters are paired so that the most points agree."""

    names_in_key = True

    classes: list[str]
    clusters: list[int]  # noise comes last
    counts: Ints  # (classes, clusters)
    totals: Ints  # of each class
    matched: int
    k: int
    unknown: int  # points with no class

    @classmethod
    def of(cls, run: Run, style: Style) -> Self:
        return cls.of_result(run.result, style)

    @classmethod
    def of_result(cls, result: Result, style: Style) -> Self:
        if (confusion := result.confusion) is None:
            raise Unfit("this run has no known classes, which --truth would give")
        shown, codes = largest(result.sizes, MOST_CLUSTERS), confusion.classes
        counts = confusion.counts.T
        pairs = _pairs(counts[: len(codes) - (OTHER in codes), shown])
        rows = list(dict.fromkeys([*(row for row, _ in pairs), *range(len(codes))]))
        clusters = list(dict.fromkeys([*(shown[column] for _, column in pairs), *shown]))
        clusters += [-1] * bool(result.noise)
        other, names = style.words("report.truth.other"), result.data.truth_names
        classes = [other if codes[i] == OTHER else names[codes[i]][:_LONGEST_NAME] for i in rows]
        table, totals = counts[np.ix_(rows, clusters)], counts[rows].sum(axis=1)
        return cls(classes, clusters, table, totals, len(pairs), result.k, confusion.unknown)

    @property
    def shares(self) -> Floats:
        """Of each class."""
        return self.counts / self.totals[:, None]

    def wanted_height(self, style: Style) -> float:
        return (LINE + 4) * len(self.classes) + NAMED_BELOW + 2 * LINE

    def draw(self, rect: Rect, style: Style) -> Drawn:
        words, theme = style.words, style.theme
        unknown = words("figure.confusion.unknown", count=self.unknown) if self.unknown else ""
        shown = largest_note(sum(cluster >= 0 for cluster in self.clusters), self.k, style)
        rect, marks = noted([shown, unknown], rect, style)
        names = [shortened(name, 0.3 * rect.width, SMALLEST, style) for name in self.classes]
        left = max(style.typeface.width(name, SMALLEST) for name in names) + 50
        area = rect.trim(left=left, top=2, right=2, bottom=NAMED_BELOW)
        columns = len(self.clusters)
        cells = area.grid(columns, len(names))
        marks += self._cells(cells, style)
        ys = [cell.cy for cell in cells[::columns]]
        for i in spaced(ys, SMALLEST):
            y = max(ys[i], rect.y + 10)
            marks.append(Text(names[i], area.x - 12, y, SMALLEST, theme.ink, "end"))
        marks += self._cluster_names(cells[-columns:], style)
        below = Text(words("figure.cluster"), area.cx, area.bottom + 53, SMALL, theme.ink, "middle")
        beside = Text(words("figure.confusion.class"), rect.x + 11, area.cy, SMALL, theme.ink)
        beside = beside._replace(anchor="middle", upright=False)
        titles = fitted(below, area.width, style), fitted(beside, area.height, style)
        return Drawn([*marks, *titles], area)

    def _cells(self, cells: list[Rect], style: Style) -> list[Mark]:
        """Counts are written in if they all fit."""
        theme, columns = style.theme, len(self.clusters)
        ramp = Ramp((theme.background, theme.heat, mix(theme.heat, theme.ink, 0.7)))
        colors = ramp.table(_SHADES)[np.ceil(self.shares.ravel() * (_SHADES - 1)).astype(int)]
        diagonal = [i * (columns + 1) for i in range(self.matched)]
        marks: list[Mark] = [
            Rects(cells, colors),
            Rects(cells, theme.grid, ring=1),
            Rects([cells[i] for i in diagonal], theme.ink, ring=2.5),
        ]
        widest = style.typeface.width(style.words.number(self.counts.max()), SMALLEST, BOLD)
        if widest + 4 > cells[0].width or cells[0].height < SMALLEST:
            return marks
        for i, (cell, count) in enumerate(zip(cells, self.counts.ravel().tolist(), strict=True)):
            ink, weight = ink_on(tuple(colors[i])), BOLD if i in diagonal else REGULAR
            text = Text(
                style.words.number(count), cell.cx, cell.cy, SMALLEST, ink, "middle", weight
            )
            marks.append(text if count else text._replace(color=theme.muted))
        return marks

    def _cluster_names(self, cells: list[Rect], style: Style) -> list[Mark]:
        room = max(cells[0].width - 4, 2 * SMALL)
        names = [shortened(cluster_name(c, style), room, SMALL, style, BOLD) for c in self.clusters]
        widest = max(style.typeface.width(name, SMALL, BOLD) for name in names)
        y, inks = cells[0].bottom + 22, [style.ink(cluster) for cluster in self.clusters]
        xs = [min(cell.cx, cells[-1].right - widest / 2) for cell in cells]
        return [
            Text(names[i], xs[i], y, SMALL, inks[i], "middle", BOLD) for i in spaced(xs, widest + 2)
        ]


def _pairs(counts: Ints) -> list[tuple[int, int]]:
    """The rows and columns of the heaviest matching, by column. A pair shares some points."""
    if not counts.size:
        return []
    rows, columns = np.arange(len(counts)), counts.argmax(axis=1)
    if len(set(columns.tolist())) < len(columns):  # or each class has its best, and scipy can rest
        rows, columns = linear_sum_assignment(counts, maximize=True)
    pairs = zip(rows.tolist(), columns.tolist(), strict=True)
    return sorted((pair for pair in pairs if counts[pair]), key=lambda pair: pair[1])
