"""What the HDBSCAN film shows, worked out once."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.hdbscan.condensed import Condensed
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.render.lessons.hdbscan.branches import Branches
from clusterreel.render.parts.recolor import narrowed
from clusterreel.render.story.kit import BaseAnalysis, Chart, FilmSettings, Run, Style, View
from clusterreel.words import Words

SHADES = 16
_MOST_CIRCLES = 400
_MOST_EDGES = 20_000
_MOST_CHARTED = 500
_STEEP = 30  # a curve whose top is this many times its middle needs a log axis


class Duel(NamedTuple):
    """A branch against the best that can be made of each of its two parts."""

    branch: int
    score: float
    parts: tuple[int, int]
    scores: tuple[float, float]

    @property
    def stays_whole(self) -> bool:
        return self.score >= sum(self.scores)

    @property
    def losing(self) -> float:
        return min(self.score, sum(self.scores))


@dataclass(frozen=True, eq=False)
class Analysis(BaseAnalysis):
    cores: Floats
    shades: Ints  # each point's rank by core distance, from 0 to `SHADES` - 1
    circled: Ints
    lengths: Floats  # of all the edges, rising
    ends: Ints  # of the longest edges: the last rows of `lengths`
    tree: Condensed
    branches: Branches
    chosen: Bools
    owners: Ints  # the cluster that each branch ends in, or -1
    tints: Ints  # the cluster whose colour each branch wears while it lasts
    duels: list[Duel]
    curve: Chart  # of the edges' lengths

    @property
    def hidden_edges(self) -> int:
        return len(self.lengths) - len(self.ends)


def analyse(run: Run, settings: FilmSettings, style: Style) -> Analysis:
    last, n = len(run.steps) - 1, run.result.n
    states = run.states([0, 1, last])
    cores, span, select = states[0].state["cores"], states[1].state, states[last].state
    tree, chosen = Condensed(*(select[name] for name in Condensed._fields)), select["chosen"]
    owners = tree.owners(chosen)
    owners = np.append(run.result.numbering, -1)[owners]
    view, lengths = View.of(run.data, settings, style.words), span["lengths"]
    steps = np.quantile(cores, np.arange(1, SHADES) / SHADES)
    return Analysis(
        view=view,
        cores=cores,
        shades=narrowed(np.searchsorted(steps, cores)),
        circled=np.arange(0, n * (view.kind == "plane"), -(-n // _MOST_CIRCLES)),
        lengths=lengths,
        ends=span["ends"][-_MOST_EDGES:].copy(),
        tree=tree._replace(homes=narrowed(tree.homes), falls=narrowed(tree.falls)),
        branches=Branches.of(tree, lengths, chosen),
        chosen=chosen,
        owners=owners,
        tints=_tints(tree, chosen, owners, len(style.colors) - 1),
        duels=_duels(tree, chosen, owners),
        curve=sorted_chart(lengths, "edge_length", "edges_sorted", style.words),
    )


def sorted_chart(rising: Floats, title: str, x_label: str, words: Words) -> Chart:
    places = np.linspace(0, len(rising) - 1, min(len(rising), _MOST_CHARTED)).round().astype(int)
    y = rising[places]
    is_steep = len(y) and y[0] > 0 and y[-1] > _STEEP * np.median(y)
    title, x_label = words(f"hdbscan.{title}"), words(f"hdbscan.{x_label}")
    return Chart(title, places + 1.0, y, x_label, log_y=bool(is_steep))


def _tints(tree: Condensed, chosen: Bools, owners: Ints, colors: int) -> Ints:
    """A branch that will not be chosen borrows a colour that no cluster has, if there is one."""
    k, tints = int(chosen.sum()), owners.copy()
    passing = np.flatnonzero(~chosen & (tree.parents >= 0))
    if colors - k >= 2:
        tints[passing] = k + np.arange(len(passing)) % (colors - k)
    return tints


def _duels(tree: Condensed, chosen: Bools, owners: Ints) -> list[Duel]:
    """A branch that beats its parts, and one that loses to them, each with the best loser."""
    best, parents = tree.stabilities.tolist(), tree.parents.tolist()
    duels: dict[bool, Duel] = {}
    for first in range(len(parents) - 2, 1, -2):
        branch, scores = parents[first], (best[first], best[first + 1])
        duel = Duel(branch, float(tree.stabilities[branch]), (first, first + 1), scores)
        best[branch] = max(duel.score, sum(scores))
        is_final = chosen[branch] or owners[branch] < 0
        is_plain = np.isfinite(best[branch]) and duel.losing > 0
        is_clear = abs(duel.score - sum(scores)) > 0.02 * best[branch] if is_plain else False
        rival = duels.get(duel.stays_whole, duel)
        if is_final and is_clear and duel.losing >= rival.losing:
            duels[duel.stays_whole] = duel
    return [duels[whole] for whole in (False, True) if whole in duels and chosen.any()]
