"""The table as colours, with its rows in order of cluster and a tree along each side."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.hierarchical.building import build
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.arrays import Floats, Ints
from clusterreel.render.charts.branches import (
    BAND,
    MOST_NAMED,
    Leaf,
    LeafNames,
    branches,
    cluster_band,
    full_set,
    part,
    row_leaves,
)
from clusterreel.render.charts.colorbar import AROUND_ZERO, BAR_HEIGHT, FROM_ZERO, color_bar
from clusterreel.render.charts.dendrogram import linkage_of
from clusterreel.render.charts.diagram import LINE, Diagram, Drawn, Unfit, noted
from clusterreel.render.charts.tree import Tree
from clusterreel.render.draw.marks import Image, Mark, Path
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import Style
from clusterreel.render.parts.chart import Scale

_MOST_ROWS, _MOST_COLUMNS = 2000, 1000  # more than a printed figure can tell apart
_MOST_DEVIATIONS = 3
_ROW_TREE, _COLUMN_TREE, _GAP = 72, 52, 4
_MOST_PARTED = 40
_LONGEST = 260  # of a name that is turned
_NARROWEST = 330  # of the cells of a figure in one column, beside long names


class Stretch(NamedTuple):
    """A tree, and the shares of the way along a side between which its leaves lie."""

    tree: Tree
    start: float = 0
    end: float = 1


@dataclass(frozen=True, eq=False)
class HeatMap(Diagram):
    """The rows' tree is the run's own if it has one. Else each cluster has one, by Ward's linkage.

    Of a distance matrix, the columns are the rows again.
    """

    names_in_key = True

    cells: Floats  # (rows, columns) as shown: standard scores, or distances
    rows: Ints
    clusters: Ints  # of each shown row
    row_trees: list[Stretch]
    row_names: list[Leaf]
    column_trees: list[Stretch]
    column_names: list[Leaf]
    is_matrix: bool
    notes: list[str]

    @classmethod
    def of(cls, run: Run, style: Style) -> Self:
        data, result, words = run.data, run.result, style.words
        if len(data.columns) < 2 or data.n < 2 or not result.k:
            raise Unfit("a heat map needs clusters, two rows and two columns")
        rows, trees = _ordered_rows(run, style.followed)
        is_whole = len(rows) == data.n
        notes = [] if is_whole else [words("figure.rows", shown=len(rows), count=data.n)]
        side = rows, result.clusters[rows], trees, row_leaves(rows, result.clusters, style)
        if data.is_matrix:
            return cls(data.values[np.ix_(rows, rows)], *side, trees, [], True, notes)
        columns = np.arange(len(data.columns))
        if len(columns) > _MOST_COLUMNS and (profiles := result.column_profiles):
            columns = np.sort(profiles.by_separation()[:_MOST_COLUMNS])
            notes.append(words("figure.columns", shown=len(columns), count=len(data.columns)))
        scores = _standard(data.unbroken(data.preparation.scaled(data.values[rows]))[:, columns])
        tree = Tree.of(build(Space(scores.T.copy()), "ward"), columns.astype(float))
        names = [
            Leaf((place + 0.5) / len(columns), data.columns[column])
            for place, column in enumerate(columns[tree.order].tolist())
        ]
        return cls(scores[:, tree.order], *side, [Stretch(tree)], names, False, notes)

    @property
    def scale(self) -> Scale:
        if self.is_matrix:
            return Scale(0, float(self.cells.max()) or 1)
        reach = min(max(math.ceil(np.abs(self.cells).max()), 1), _MOST_DEVIATIONS)
        return Scale(-reach, reach)

    def wanted_height(self, style: Style) -> float:
        around = BAR_HEIGHT + _ROW_TREE + BAND + LINE * (1 + len(self.notes))
        if full_set(self.row_names):
            below = LeafNames.of(self.column_names, 1e9, _LONGEST, style).levelled(_NARROWEST)
            return LINE * len(self.row_names) + below.depth + around
        return (LINE * len(self.column_names) + around) * (len(self.column_names) <= MOST_NAMED)

    def draw(self, rect: Rect, style: Style) -> Drawn:
        """Rows run across the page, so that the columns' names are level, unless theirs need it."""
        rect, marks = noted(self.notes, rect, style)
        rect, bar = rect.split_y(rect.height - BAR_HEIGHT - 8, 8)
        ways = [self._layout(rect, down, style) for down in (False, True)]
        rows = len(ways[1].row_names.leaves) == len(self.rows)
        columns = [len(way.column_names.leaves) for way in ways]
        down = columns[1] >= columns[0] if rows else columns[1] > columns[0]
        area, row_names, column_names = ways[down]
        ramp, scale = FROM_ZERO if self.is_matrix else AROUND_ZERO, self.scale
        pixels = ramp.pixels(scale.share(self.cells if down else self.cells.T))
        band = _before(area, _GAP, BAND, down)
        return Drawn(
            [
                Image(np.ascontiguousarray(pixels), area),
                *self._partings(area, down, style),
                *cluster_band(self.clusters, band, down, style),
                *_trees(self.row_trees, _before(band, _GAP, _ROW_TREE, down), down, style),
                *_trees(
                    self.column_trees, _before(area, _GAP, _COLUMN_TREE, not down), not down, style
                ),
                *row_names.marks(area, down, style),
                *column_names.marks(area, not down, style),
                *color_bar(ramp, scale, self._scale_name(style), bar, style),
                *marks,
            ],
            area,
            row_names.missing(self.row_names),
            len(row_names.leaves) + len(column_names.leaves),
        )

    def _scale_name(self, style: Style) -> str:
        return style.words("figure.heatmap." + ("distance" if self.is_matrix else "score"))

    def _layout(self, rect: Rect, down: bool, style: Style) -> _Layout:
        row_side, column_side = _ROW_TREE + BAND + 2 * _GAP + 2, _COLUMN_TREE + _GAP + 2
        left, top = (row_side, column_side) if down else (column_side, row_side)
        body = rect.trim(left=left, top=top, right=2)
        level, upright = (self.row_names, self.column_names)[:: 1 if down else -1]
        rooms = 0.36 * rect.width, min(0.3 * rect.height, _LONGEST)
        # Each set of names takes length from the other, so those that are read most choose first.
        below = LeafNames.of(upright, body.width, rooms[1], style)
        beside = LeafNames.of(level, body.height - below.depth, rooms[0], style)
        below = LeafNames.of(upright, body.width - beside.depth, rooms[1], style)
        below = below.levelled(body.width - beside.depth)
        area = body.trim(right=beside.depth, bottom=below.depth)
        return _Layout(area, beside, below) if down else _Layout(area, below, beside)

    def _partings(self, area: Rect, down: bool, style: Style) -> list[Mark]:
        shares = (np.flatnonzero(np.diff(self.clusters)) + 1) / len(self.clusters)
        lines = [part(area, at, at, down) for at in shares.tolist() if len(shares) < _MOST_PARTED]
        return [Path([(r.x, r.y), (r.right, r.bottom)], style.theme.background, 3) for r in lines]


class _Layout(NamedTuple):
    area: Rect
    row_names: LeafNames
    column_names: LeafNames


def _ordered_rows(run: Run, kept: tuple[int, ...]) -> tuple[Ints, list[Stretch]]:
    """The rows to show, taken at even steps when there are too many, and their trees."""
    n, clusters = run.data.n, run.result.clusters
    steps = (2 * np.arange(min(n, _MOST_ROWS)) + 1) * n // (2 * min(n, _MOST_ROWS))

    def thinned(order: Ints) -> Ints:
        return order[np.union1d(steps, np.flatnonzero(np.isin(order, kept)))]

    if (linkage := linkage_of(run)) is not None:
        tree = Tree.of(linkage, clusters.astype(float))
        return thinned(tree.order), [Stretch(tree)]
    rows = thinned(np.argsort(clusters % (run.result.k + 1), kind="stable"))  # noise comes last
    space, trees = Space.of(run.data), []
    firsts = np.flatnonzero(np.diff(clusters[rows], prepend=-2)).tolist()
    for first, last in pairwise([*firsts, len(rows)]):
        own = space.of_rows(rows[first:last])
        tree = Tree.of(build(own, "average" if own.is_matrix else "ward"), own.values[:, 0])
        rows[first:last] = rows[first:last][tree.order]
        trees.append(Stretch(tree, first / len(rows), last / len(rows)))
    return rows, trees


def _standard(values: Floats) -> Floats:
    shifted = values - values[0]  # so that a constant column's deviation is exactly 0
    deviation = shifted.std(axis=0)
    scores: Floats = (shifted - shifted.mean(axis=0)) / np.where(deviation > 0, deviation, 1)
    return scores


def _before(rect: Rect, gap: float, depth: float, down: bool) -> Rect:
    """A strip to the left of `rect`, or above it."""
    if down:
        return Rect(rect.x - gap - depth, rect.y, depth, rect.height)
    return Rect(rect.x, rect.y - gap - depth, rect.width, depth)


def _trees(trees: list[Stretch], strip: Rect, down: bool, style: Style) -> list[Mark]:
    top, ink = max(float(each.tree.height.max()) for each in trees), style.theme.muted
    return [branches(tree, top, part(strip, a, b, down), down, ink) for tree, a, b in trees]
