"""The part of the graph that the film draws, and the point that it looks at closely."""

from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.numerics.distances import Space
from clusterreel.algorithms.spectral.graph import Graph
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.render.lessons.spectral.trace import Pull
from clusterreel.render.story.kit import Run, View

SHADES, WAVES = 12, 32
MOST_EDGES = 24_000
_CANDIDATES = 240
_CLEAR_PULL = 0.7


@dataclass(frozen=True, eq=False)
class Focus:
    """One row of the data and its neighbours, nearest first."""

    row: int
    neighbors: Ints
    distances: Floats
    weights: Floats
    linked: Ints  # its neighbours, and the rows that have it as one of theirs
    linked_weights: Floats

    @classmethod
    def of(cls, run: Run, graph: Graph, rows: Ints, view: View, pull: Pull | None) -> Focus:
        """A central point whose neighbours stand apart, and whose value a pull clearly moves."""
        starts, ends, weights = graph.rows
        space, choices, usual = Space.of(run.data), [], graph.degrees.mean() or 1
        middle = np.array([view.x.low + view.x.high, view.y.low + view.y.high]) / 2
        spans = np.array([view.x.high - view.x.low or 1, view.y.high - view.y.low or 1])
        for node in range(0, graph.n, -(-graph.n // _CANDIDATES)):
            edges = slice(starts[node], starts[node + 1])
            others, row = rows[ends[edges]], int(rows[node])
            distances = _distances(space, row, others)
            order = np.argsort(distances, kind="stable")
            near = order[: run.result.neighbors]
            xy = (view.xy[[row, *others[near[:30]]]] - middle) / spans
            merit = _spacing(xy) * (1.2 - np.hypot(*xy[0]))
            merit *= 1 if len(near) == len(others) else 0.4  # both close-ups show the same edges
            merit *= min(graph.degrees[node] / usual, 1) ** 2  # an outlier would be no example
            if pull:
                merit *= min(abs(pull.after(row) - pull.before[row]), _CLEAR_PULL)
            own = weights[edges]
            focus = cls(row, others[near], distances[near], own[near], others[order], own[order])
            choices.append((len(near), merit, -node, focus))
        return max(choices, key=lambda choice: choice[:3])[3]


def _distances(space: Space, row: int, others: Ints) -> Floats:
    if space.is_matrix:
        return np.asarray(space.values[row, others])
    gaps = space.values[others] - space.values[row]
    return space.distances(np.hypot.reduce(gaps, axis=1, initial=0))


def _spacing(xy: Floats) -> float:
    """How far apart the closest two of these points are, against the size of the group."""
    gaps = np.sort(np.hypot(*(xy[:, None] - xy).T), axis=None)[len(xy) :]
    return float(gaps[0] / gaps[-1]) if gaps.any() else 0.0


@dataclass(frozen=True, eq=False)
class Network:
    """Edges between rows of the data."""

    heads: Ints
    tails: Ints
    looks: Ints  # wave * SHADES + shade: when the edge appears, and how heavy it is

    added: Ints  # the indices of the edges that tie on a stray or link two components
    total: int

    @classmethod
    def of(cls, run: Run, graph: Graph, rows: Ints, view: View, focus: Focus) -> Network:
        """Every edge, or else those near the focus, those that are cut, and some of the rest."""
        heads, tails, total = rows[graph.heads], rows[graph.tails], len(graph.weights)
        away = np.hypot(*((view.xy - view.xy[focus.row]) * (1, view.kind != "line")).T)
        shown = np.arange(total)
        if total > MOST_EDGES:
            share, clusters = MOST_EDGES // 4, run.result.clusters
            near = away[heads] < np.partition(away[heads], share)[share]
            cut = np.flatnonzero(clusters[heads] != clusters[tails])
            some = [rest[:: len(rest) // share + 1] for rest in (cut, shown[run.result.edges :])]
            shown = np.unique(np.concatenate([shown[near], *some, shown[:: total // share]]))
        heads, tails, weights = heads[shown], tails[shown], graph.weights[shown]
        # The root keeps light edges visible, since they are where the graph gets cut.
        shades = np.sqrt(np.sqrt(weights / weights.max(initial=1e-300))) * (SHADES - 1)
        waves = np.sqrt(away[heads] / (away.max() or 1)) * (WAVES - 1)
        looks = waves.astype(np.int32) * SHADES + shades.round().astype(np.int32)
        added = np.flatnonzero(shown >= run.result.edges)
        return cls(heads.astype(np.int32), tails.astype(np.int32), looks, added, total)

    def between(self, sides: Bools | Ints) -> Ints:
        """The indices of the edges whose ends are on different sides."""
        return np.flatnonzero(sides.take(self.heads) != sides.take(self.tails))
