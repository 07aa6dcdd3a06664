"""A tree's lines, and what stands at its leaves. Leaves run across the page, or `down` it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.charts.diagram import cluster_name, spaced
from clusterreel.render.charts.tree import Tree
from clusterreel.render.draw.color import Color, ink_on
from clusterreel.render.draw.marks import BOLD, REGULAR, Mark, Path, Rects, Segments, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALLEST, Style
from clusterreel.render.parts.text import shortened

BAND = 26  # the thickness of the strip that names the clusters
MOST_NAMED = 80  # a figure grows to name this many leaves, which fill a page
_LEVEL = 34
_FINEST = 2  # a narrower subtree is drawn as one line


def branches(
    tree: Tree, top: float, area: Rect, down: bool, color: Color | Floats, pick: Ints | None = None
) -> Segments:
    """The root is at the top or the left. `pick` has each node's colour, which its legs wear."""
    pitch = (area.height if down else area.width) / tree.n
    wide = tree.size * pitch >= _FINEST
    wide[: tree.n] = False
    merges = np.flatnonzero(wide[tree.n :])
    foot, knee, joint = tree.elbows(merges)
    foot[~wide[tree.children[merges].ravel()], 1] = 0

    def placed(*parts: Floats) -> Floats:
        along, depth = (np.vstack(parts) / (1, top or 1)).T
        shares = np.column_stack([1 - depth, along] if down else [along, 1 - depth])
        xy: Floats = area[:2] + shares * area[2:]
        return xy

    picks = None if pick is None else np.tile(pick[tree.n + merges].repeat(2), 2)
    width = min(max(0.3 * pitch, 1), 2.2)
    return Segments(placed(foot, knee), placed(knee, joint), width, color, picks)


def cluster_band(clusters: Ints, strip: Rect, down: bool, style: Style) -> list[Mark]:
    """A stretch of colour for each run of leaves in one cluster, with its name if that fits."""
    firsts = np.flatnonzero(np.diff(clusters, prepend=-2))
    edges, marks = np.append(firsts, len(clusters)) / len(clusters), list[Mark]()
    for cluster, start, end in zip(clusters[firsts].tolist(), edges, edges[1:], strict=False):
        box, color = part(strip, start, end, down), style.ink(cluster)
        gap = min((box.height if down else box.width) / 4, 1.5)
        marks.append(Rects([box.inset(0, gap) if down else box.inset(gap, 0)], color))
        name = Text(cluster_name(cluster, style), box.cx, box.cy, SMALLEST, ink_on(color), "middle")
        name = name._replace(weight=BOLD, upright=not down or len(name.text) == 1)
        bounds = style.typeface.bounds(name)
        if bounds.width <= box.width - 1 and bounds.height <= box.height + 1:
            marks.append(name)
    return marks


def part(rect: Rect, start: float, end: float, down: bool) -> Rect:
    """The stretch of `rect` between two shares of the way along the leaves."""
    if down:
        return Rect(rect.x, rect.y + start * rect.height, rect.width, (end - start) * rect.height)
    return Rect(rect.x + start * rect.width, rect.y, (end - start) * rect.width, rect.height)


class Leaf(NamedTuple):
    at: float  # the share of the way along
    name: str
    cluster: int | None = None  # whose ink it has
    stressed: bool = False


class LeafNames(NamedTuple):
    leaves: list[Leaf]
    depth: float  # the room that they take, beyond the leaves
    level: bool = False  # below the leaves, they fit side by side unturned

    @classmethod
    def of(cls, leaves: Sequence[Leaf], length: float, room: float, style: Style) -> LeafNames:
        """All of them if they fit along `length`, and else those that are stressed."""
        if len(spaced([leaf.at * length for leaf in leaves], SMALLEST)) < len(leaves):
            leaves = [leaf for leaf in leaves if leaf.stressed]
            leaves = [leaves[i] for i in spaced([leaf.at * length for leaf in leaves], SMALLEST)]
        names = [shortened(leaf.name, room, SMALLEST, style, _weight(leaf)) for leaf in leaves]
        leaves = [leaf._replace(name=name) for leaf, name in zip(leaves, names, strict=True)]
        widths = [style.typeface.width(leaf.name, SMALLEST, _weight(leaf)) + 10 for leaf in leaves]
        return cls(leaves, max(widths, default=0))

    def levelled(self, length: float) -> LeafNames:
        """For names below leaves that run along `length`."""
        xs = [0, *(leaf.at * length for leaf in self.leaves), length]
        gaps = np.diff(xs) * [2, *[1] * (len(xs) - 3), 2] if self.leaves else np.zeros(1)
        return self._replace(depth=_LEVEL, level=True) if gaps.min() > self.depth else self

    def missing(self, wanted: Sequence[Leaf]) -> int:
        """How many names were wanted, if some have no room though a page would hold them."""
        return full_set(wanted) * (len(self.leaves) < len(wanted))

    def marks(self, area: Rect, down: bool, style: Style) -> list[Mark]:
        """To the right of `area`, or below it."""
        marks: list[Mark] = []
        for leaf in self.leaves:
            ink = style.theme.ink if leaf.cluster is None else style.ink(leaf.cluster)
            text = Text(leaf.name, area.right + 8, 0, SMALLEST, ink, weight=_weight(leaf))
            if leaf.stressed:  # it may stand among thousands
                edge = part(area, leaf.at, leaf.at, down)
                x, y = edge.right, edge.bottom
                marks.append(Path([(x, y), (x + 5 * down, y + 5 * (not down))], ink, 2.5))
            if down:
                marks.append(text._replace(y=area.y + leaf.at * area.height))
            elif self.level:
                x, y = area.x + leaf.at * area.width, area.bottom + 18
                marks.append(text._replace(x=x, y=y, anchor="middle"))
            else:
                x, y = area.x + leaf.at * area.width, area.bottom + 8
                marks.append(text._replace(x=x, y=y, anchor="end", upright=False))
        return marks


def row_leaves(order: Ints, clusters: Ints, style: Style) -> list[Leaf]:
    """The rows in this order that the user has asked to name: all, or those to highlight."""
    is_named = style.rows.names is not None and len(order) <= 10 * MOST_NAMED
    places = np.flatnonzero(is_named | np.isin(order, style.followed))
    rows, shares = order[places].tolist(), ((places + 0.5) / len(order)).tolist()
    return [
        Leaf(at, style.row_name(row), int(clusters[row]), row in style.followed)
        for at, row in zip(shares, rows, strict=True)
    ]


def full_set(leaves: Sequence[Leaf]) -> int:
    """The number of these names if every row has one and a page would hold them, or else 0."""
    count = len(leaves)
    is_full = all(math.isclose(leaf.at * count, i + 0.5) for i, leaf in enumerate(leaves))
    return count * (is_full and count <= MOST_NAMED)


def _weight(leaf: Leaf) -> int:
    return BOLD if leaf.stressed else REGULAR
