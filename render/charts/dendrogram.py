"""The whole tree of a hierarchical run, with its cut, its clusters and its rows' names."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.arrays import Floats, Ints
from clusterreel.render.charts.axes import NAMED_BELOW, across, axis_below, axis_left, dashed, up
from clusterreel.render.charts.branches import (
    BAND,
    Leaf,
    LeafNames,
    branches,
    cluster_band,
    full_set,
    row_leaves,
)
from clusterreel.render.charts.diagram import LINE, Diagram, Drawn, Unfit
from clusterreel.render.charts.tree import Tree
from clusterreel.render.draw.marks import Mark
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import Style
from clusterreel.render.parts.chart import Scale
from clusterreel.render.parts.ticks import ticks, widest


def linkage_of(run: Run) -> Floats | None:
    """scipy's matrix of merges, if the run made one."""
    if "linkage" not in run.result.details or run.data.n < 2:
        return None
    tree: Floats | None = run.states([0])[0].state.get("tree")
    return tree


@dataclass(frozen=True, eq=False)
class NamedDendrogram(Diagram):
    """It stands upright, unless names read better with its leaves down the page."""

    names_in_key = True

    tree: Tree
    clusters: Ints  # of each row
    k: int
    leaves: list[Leaf]
    axis: str

    @classmethod
    def of(cls, run: Run, style: Style) -> Self:
        if (linkage := linkage_of(run)) is None:
            raise Unfit("only hierarchical clustering of two rows or more makes a tree")
        result = run.result
        tree = Tree.of(linkage, result.clusters.astype(float))
        axis = style.words(f"figure.height.{result.linkage}")
        return cls(
            tree, result.clusters, result.k, row_leaves(tree.order, result.clusters, style), axis
        )

    def wanted_height(self, style: Style) -> float:
        return LINE * full_set(self.leaves) + NAMED_BELOW

    def draw(self, rect: Rect, style: Style) -> Drawn:
        top = 1.04 * float(self.tree.height.max()) or 1.0
        beside = LeafNames.of(self.leaves, rect.height - NAMED_BELOW, 0.36 * rect.width, style)
        found = ticks(0, top, min(int(rect.height / 110), 6), style.words)
        left = widest(found, style) + 48
        below = LeafNames.of(self.leaves, rect.width - left - 8, 0.36 * rect.height, style)
        below = below.levelled(rect.width - left - 8)
        down = len(beside.leaves) == self.tree.n
        cut, marks = self.tree.cut_height(self.k), list[Mark]()
        if down:
            names, body = beside, rect.trim(left=8, right=beside.depth, bottom=NAMED_BELOW)
            area, band = body.split_x(body.width - BAND)
            scale = Scale(top, 0)
            marks += axis_below(scale, self.axis, area, rect, style)
            x = float(across(scale, [cut], area)[0])
            knife = (x, area.y), (x, area.bottom)
        else:
            names, body = below, rect.trim(left=left, top=10, right=8, bottom=below.depth)
            area, band = body.split_y(body.height - BAND)
            marks += axis_left(Scale(0, top), found, self.axis, area, rect, style)
            y = float(up(Scale(0, top), [cut], area)[0])
            knife = (area.x, y), (area.right, y)
        marks += [
            self._branches(top, area, down, style),
            *([dashed(*knife, style)] if self.k > 1 else []),
            *cluster_band(self.clusters[self.tree.order], band, down, style),
            *names.marks(body, down, style),
        ]
        return Drawn(marks, area if down else body, names.missing(self.leaves), len(names.leaves))

    def _branches(self, top: float, area: Rect, down: bool, style: Style) -> Mark:
        tree, colors = self.tree, np.vstack([style.table, style.theme.ink])
        pick = style.pick(self.clusters[tree.order[tree.first]])
        pick[2 * tree.n - self.k :] = len(colors) - 1
        return branches(tree, top, area, down, colors, pick)
