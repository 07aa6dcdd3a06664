"""The distances between all clusters, laid out as in a road atlas, and folding as they merge."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from clusterreel.arrays import Ints
from clusterreel.data.dataset import Dataset
from clusterreel.render.charts.tree import Tree
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import BOLD, REGULAR, Group, Mark, Rects, Text
from clusterreel.render.lessons.hierarchical.by_hand import row_tag
from clusterreel.render.lessons.hierarchical.links import Link
from clusterreel.render.lessons.hierarchical.shot import Shot
from clusterreel.render.look.style import BODY, SMALLEST
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import between, during, lerp
from clusterreel.render.parts.plot import CORNER
from clusterreel.render.parts.text import fitted
from clusterreel.render.story.kit import Rect, Style, View
from clusterreel.words import Words

_PAD, _TITLE, _LAST_NAME = 22, 56, 140
_LARGEST_CELL = 104, 76


@dataclass(frozen=True, eq=False)
class DistanceTable:
    """Clusters stand in the order of the tree's leaves, so the two that merge are neighbours."""

    tree: Tree
    wears: Ints
    distances: dict[tuple[int, int], float]  # between each two nodes that ever stand together
    unit: float  # of the cells, so that very large or small numbers are short
    decimals: int

    @classmethod
    def of(cls, data: Dataset, view: View, tree: Tree, linkage: str, wears: Ints) -> Self:
        stages = (combinations(tree.clusters(done).tolist(), 2) for done in range(tree.n))
        distances = {
            pair: Link.of(data, view, *map(tree.points, pair)).distance(linkage)
            for pair in dict.fromkeys(pair for stage in stages for pair in stage)
        }
        first = [d for pair, d in distances.items() if max(pair) < tree.n and d > 0] or [1]
        low, high = (math.floor(math.log10(d)) for d in (min(first), max(first)))
        power = 0 if -1 <= high <= 3 else high
        decimals = max(2 - high + power + (low < high - 1), 0)
        return cls(tree, wears, distances, 10.0**power, decimals)

    def written(self, distance: float, words: Words) -> str:
        """For a caption or a card: as its cell reads, unless cells are in another unit."""
        return self._cell(distance, words) if self.unit == 1 else words.number(distance)

    def nearest_to(self, node: int) -> int:
        """The nearest other cluster, as this one is made."""
        others = set(self.tree.clusters(node - self.tree.n + 1).tolist()) - {node}
        pairs = (pair for pair in self.distances if node in pair and others & set(pair))
        return sum(min(pairs, key=self.distances.__getitem__)) - node

    def name(self, node: int, room: float, style: Style) -> str:
        names = [row_tag(row, style) for row in self.tree.points(node).tolist()]
        if len(names) == 1 or style.typeface.width(whole := " + ".join(names), BODY, BOLD) <= room:
            return " + ".join(names)
        short = style.words("hierarchical.table.more", name=names[0], count=len(names) - 1)
        return min(whole, short, key=len)

    @remembered
    def width(self, style: Style) -> float:
        cell = self._widest(style) * SMALLEST + 9
        return max(2 * _PAD + (self.tree.n - 1) * cell + _LAST_NAME, 720)

    def marks(self, shot: Shot, box: Rect, style: Style) -> list[Mark]:
        theme, words, inside = style.theme, style.words, box.inset(_PAD, 12)
        key = "hierarchical.table.title" + "_in_units" * (self.unit != 1)
        title = Text(
            words(key, unit=self.unit), inside.x, inside.y + 26, BODY, theme.ink, weight=BOLD
        )
        marks: list[Mark] = [Rects([box], theme.panel, radius=CORNER)]
        marks.append(fitted(title, inside.width, style))
        before, after, t = between(shot.folded, self.tree.n)
        area = inside.trim(top=_TITLE)
        old, new = (self._places(done, area) for done in (before, after))
        made, gone = self.tree.n + before, self.tree.children[before:after].ravel().tolist()
        # The two rows and columns slide onto one another, and the new numbers take their place.
        places = {node: lerp(at, new.get(node, new.get(made, at)), t) for node, at in old.items()}
        places |= {made: places[gone[0]]} if gone else {}
        shown = dict.fromkeys(places, 1.0) | dict.fromkeys(gone, 1 - during(t, 0, 0.5))
        shown |= {made: during(t, 0.5, 1)} if gone else {}
        size = int(min(BODY, (places[next(iter(old))][2] - 9) / self._widest(style)))
        size = max(min(size, int(0.75 * area.height / self.tree.n)), SMALLEST)
        fresh = made if t > 0.5 else made - 1 if before else -1
        least = set(self.tree.children[shot.marked - 1].tolist())
        for (a, b), distance in self.distances.items():
            if a not in places or b not in places:
                continue
            cell = Rect(places[a][0], places[b][1], *places[a][2:])
            drawn: list[Mark] = [Rects([cell.inset(1.5)], fade(theme.grid, 0.45), radius=5)]
            if fresh in (a, b):
                drawn.append(
                    Rects([cell.inset(1.5)], fade(style.color(self.wears[fresh]), 0.2), radius=5)
                )
            is_least = {a, b} == least and shot.mark > 0
            if is_least:
                drawn.append(Rects([cell], fade(theme.accent, shot.mark), radius=7, ring=3))
            text = Text(self._cell(distance, words), cell.cx, cell.cy, size, theme.ink, "middle")
            text = text._replace(weight=BOLD if is_least else REGULAR)
            row = (self.tree.first[b] + self.tree.first[a] / self.tree.n) / self.tree.n
            alpha = shown[a] * shown[b] * during(shot.written, 0.9 * row, 0.9 * row + 0.1)
            marks.append(Group([*drawn, fitted(text, cell.width - 2, style)], alpha))
        for node, (x, y, _, height) in places.items():
            ink = theme.ink if self.wears[node] < 0 else style.ink(self.wears[node])
            ink = theme.accent if node in least and shot.mark > 0.5 else ink
            room = inside.right - x - 10
            text = Text(
                self.name(node, room, style), x + 10, y + height / 2, size, ink, weight=BOLD
            )
            marks.append(Group([fitted(text, room, style)], shown[node]))
        return marks

    def _places(self, merges: int, area: Rect) -> dict[int, np.ndarray]:
        """Each standing cluster's cell on the diagonal, which holds its name."""
        nodes = self.tree.clusters(merges).tolist()
        across = min((area.width - _LAST_NAME) / max(len(nodes) - 1, 1), _LARGEST_CELL[0])
        down = min(area.height / len(nodes), _LARGEST_CELL[1])
        return {
            node: np.array([area.x + i * across, area.y + i * down, across, down])
            for i, node in enumerate(nodes)
        }

    def _cell(self, distance: float, words: Words) -> str:
        return words.fixed(distance / self.unit, self.decimals)

    @remembered
    def _widest(self, style: Style) -> float:
        """Of the first cells, in ems."""
        first = (d for pair, d in self.distances.items() if max(pair) < self.tree.n + 2)
        return max(style.typeface.width(self._cell(d, style.words), 1) for d in first)
