"""The condensed tree as shapes: a branch is as wide as its points, and as long as it lasts."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from clusterreel.algorithms.hdbscan.condensed import Condensed
from clusterreel.arrays import Bools, Floats
from clusterreel.render.parts.chart import Scale

MOST_BRANCHES = 63
_MOST_STAIRS = 60
_THINNEST = 0.04  # of the axis: if a cluster would be shorter, the axis is logarithmic
_GAPS = 0.3  # of all the points, shared out between the forks


class Shape(NamedTuple):
    """Both coordinates run from 0 to 1, and y grows downwards."""

    branch: int
    outline: Floats
    x: float
    top: float
    bottom: float
    parent_x: float


@dataclass(frozen=True, eq=False)
class Branches:
    axis: Scale  # of 1 / length. If it is linear, a branch's area is its stability
    shapes: list[Shape]  # parents first; twigs of a chosen branch are the first to be left out
    count: int  # of all branches

    @classmethod
    def of(cls, tree: Condensed, lengths: Floats, chosen: Bools) -> Self:
        ends = np.zeros(len(tree.parents), int) + len(lengths)  # the edge that ends each branch
        np.minimum.at(ends, tree.homes, tree.falls.clip(0))
        ends[tree.parents[1:]] = tree.born[1:]
        crowding = _crowding(lengths)
        axis = _axis(crowding[tree.born], crowding[ends], chosen, crowding[:-1])
        is_twig = (tree.owners(chosen) >= 0) & ~chosen
        drawn = np.sort(np.lexsort((-tree.sizes, is_twig))[:MOST_BRANCHES]).tolist()
        xs, total = _places(tree, drawn)
        shapes = []
        for branch in drawn:
            falls = np.sort(tree.falls[tree.homes == branch].clip(0))[::-1]
            stairs = np.unique(np.linspace(0, len(falls), _MOST_STAIRS).astype(int))
            edges = [tree.born[branch], *falls[stairs[1:] - 1], ends[branch]]
            y = axis.share(crowding[edges])
            half = (tree.sizes[branch] - stairs) / total / 2
            side = np.column_stack([half.repeat(2), y.repeat(2)[1:-1]])
            outline = np.vstack([side, side[::-1] * (-1, 1)]) + np.array([xs[branch], 0])
            above = xs[max(int(tree.parents[branch]), 0)]
            shapes.append(Shape(branch, outline, xs[branch], float(y[0]), float(y[-1]), above))
        return cls(axis, shapes, len(tree.parents))

    def depth(self, length: float) -> float:
        """How far down the tree has grown when an edge of this length drops."""
        return float(self.axis.share([1 / length])[0]) if length > 0 else 1.0


def _crowding(lengths: Floats) -> Floats:
    """1 / length for each edge, and last 0, where the root begins."""
    inverse = np.divide(1, lengths, out=np.full(len(lengths), np.inf), where=lengths > 0)
    return np.append(inverse, 0)


def _axis(starts: Floats, ends: Floats, chosen: Bools, edges: Floats) -> Scale:
    finite = edges[np.isfinite(edges)]
    if not len(finite):
        return Scale(0, 1)
    # A branch of equal points never ends, and runs off the foot of the axis.
    high = float(ends.max() if np.isfinite(ends).all() else 1.25 * finite.max())
    spans = ends.clip(0, high)[chosen] - starts[chosen]
    if spans.min(initial=high) < _THINNEST * high and high > 30 * finite.min():
        return Scale(max(float(finite.min()) / 1.5, float(starts[1]) / 3), high, log=True)
    return Scale(0, high)


def _places(tree: Condensed, drawn: list[int]) -> tuple[dict[int, float], float]:
    """The middle of each branch, and how many points the whole width stands for."""
    children: dict[int, list[int]] = {branch: [] for branch in drawn}
    for branch in drawn[1:]:
        children[int(tree.parents[branch])].append(branch)
    gap, rooms = _GAPS * tree.sizes[0] / max(len(drawn) // 2, 3), dict[int, float]()

    def needed(branch: int) -> float:
        return float(sum(rooms[child] + gap for child in children[branch]) - gap)

    for branch in reversed(drawn):
        rooms[branch] = max(float(tree.sizes[branch]), needed(branch))
    xs = {0: rooms[0] / 2}
    for branch in drawn:
        left = xs[branch] - needed(branch) / 2
        for child in children[branch]:
            xs[child], left = left + rooms[child] / 2, left + rooms[child] + gap
    return {branch: x / rooms[0] for branch, x in xs.items()}, rooms[0]
