"""What the film about starts shows, worked out once."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.numerics.labels import cluster_means
from clusterreel.algorithms.selection.pairing import Pairing
from clusterreel.algorithms.selection.sampling import sample
from clusterreel.algorithms.topics.starts import AS_GOOD, RANDOM, SPREAD
from clusterreel.arrays import Floats, Ints
from clusterreel.render.story.kit import BaseAnalysis, FilmSettings, Style, View

MOST_PICKS = 8  # that are shown one by one
_MOST_WEIGHED = 1500
_INSIDE, _COVERED = 0.8, 0.6  # shares of a cluster's rows


class Waste(NamedTuple):
    """Two of the stuck run's clusters lie in one of the best run's, and a third covers two."""

    spare: int
    twin: int
    stretched: int
    start: Floats  # in the view: the spare centre, and the best run's centre that has no match
    end: Floats


class Picks(NamedTuple):
    xy: Floats  # of k-means++'s centres, in the order of their picking
    rows: Ints
    squares: Floats  # after each pick: these rows' squared distances to the nearest centre


@dataclass(frozen=True, eq=False)
class Analysis(BaseAnalysis):
    racers: list[str]
    best: str  # of them
    stuck: str | None
    spread: str  # a typical run of k-means++
    counterparts: dict[str, tuple[int, ...]]  # in the lowest run
    moved: Ints  # the rows that the stuck run places otherwise than the best
    waste: Waste | None
    picks: Picks
    costs: dict[str, Floats]  # by kind of start

    @property
    def lowest(self) -> float:
        return float(min(costs.min() for costs in self.costs.values()))

    def reached(self, kind: str) -> int:
        return int((self.costs[kind] <= AS_GOOD * self.lowest).sum())


def cost_of(run: Run) -> float:
    return float(run.result.objective or 0)


def analyse(run: Study, settings: FilmSettings, style: Style) -> Analysis:
    view = View.of(run.data, settings, style.words)
    racers = [name for name in run.names if name.startswith(RANDOM)]
    best, *others = sorted(racers, key=lambda name: cost_of(run[name]))
    poor = [
        name
        for name in others
        if cost_of(run[name]) > AS_GOOD * cost_of(run[best]) and run[name].result.converged
    ]
    wastes = {name: _waste(run[name].result, run[best].result, view) for name in poor}
    stuck = next((name for name in poor if wastes[name]), poor[-1] if poor else None)
    spread = next(name for name in run.names if name.startswith(SPREAD))
    clusters = {name: run[name].result.clusters for name in run.names}
    return Analysis(
        view,
        racers,
        best,
        stuck,
        spread,
        {name: Pairing.of(own, run.result.clusters).counterparts for name, own in clusters.items()},
        Pairing.of(clusters[stuck or best], clusters[best]).moved,
        wastes[stuck] if stuck else None,
        _picks(run[spread], view),
        {kind: np.array(costs) for kind, costs in run.result.costs.items()},
    )


def _waste(stuck: Result, best: Result, view: View) -> Waste | None:
    shared = np.zeros((stuck.k, best.k))
    np.add.at(shared, (stuck.clusters, best.clusters), 1)
    inside, covers = shared >= _INSIDE * stuck.sizes[:, None], shared >= _COVERED * best.sizes
    crowded, stretched = np.flatnonzero(inside.sum(0) > 1), np.flatnonzero(covers.sum(1) > 1)
    if not (len(crowded) and len(stretched)):
        return None
    spare, twin, *_ = sorted(np.flatnonzero(inside[:, crowded[0]]), key=stuck.sizes.__getitem__)
    lacking = min(np.flatnonzero(covers[stretched[0]]), key=best.sizes.__getitem__)
    start, end = (
        view.project(cluster_means(result.data.points, result.clusters))[cluster]
        for result, cluster in ((stuck, spare), (best, lacking))
    )
    return Waste(int(spare), int(twin), int(stretched[0]), start, end)


def _picks(run: Run, view: View) -> Picks:
    last = run.find("seed")[-1]
    centers = run.states([last])[last].centers
    assert centers is not None
    rows = sample(run.data.n, _MOST_WEIGHED)
    squares = [((run.data.points[rows] - at) ** 2).sum(axis=1) for at in centers[:MOST_PICKS]]
    return Picks(view.project(centers), rows, np.minimum.accumulate(squares))
