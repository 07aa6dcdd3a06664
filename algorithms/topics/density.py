"""One radius for all: DBSCAN at every eps, against the crowds that HDBSCAN finds."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import ClassVar, NamedTuple, Self

import numpy as np

from clusterreel.algorithms.core.algorithm import Flagship
from clusterreel.algorithms.core.run import Run, record
from clusterreel.algorithms.core.topic import Study, Topic, in_brief
from clusterreel.algorithms.dbscan import DBSCAN
from clusterreel.algorithms.hdbscan import HDBSCAN
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.data.settings import METRICS
from clusterreel.options import option
from clusterreel.watch import counted

CROWDS = "hdbscan"
WHOLE = 0.75  # of a crowd, in one cluster
_RUNGS, _FEW_RUNGS, _LARGE = 12, 4, 50_000  # of each kind, and in large data
_MOST_SPLITS = 6


@dataclass(frozen=True)
class Density(Topic):
    """Why no single eps suits two densities: DBSCAN from all noise to one cluster, then HDBSCAN."""

    flagship: ClassVar[Flagship] = Flagship("densities")
    metrics: ClassVar[tuple[str, ...]] = METRICS

    min_cluster_size: int | None = option(
        None, "fewest points that make a crowd (default: grows with the data)", minimum=2
    )
    min_samples: int | None = option(
        None, "points within eps that make a core point (default: as in hdbscan)", minimum=1
    )

    def study(self, data: Dataset) -> Study:
        sizes = {"min_cluster_size": self.min_cluster_size, "min_samples": self.min_samples}
        crowds = record(HDBSCAN(**sizes), data)
        runs = {
            f"eps_{eps:g}": in_brief(DBSCAN(eps=eps, min_samples=crowds.result.min_samples), data)
            for eps in counted(_ladder(crowds))
        }
        results = [run.result for run in runs.values()]
        fates = Fates.of(crowds, [result.clusters for result in results])
        sweep = [
            {"eps": each.eps, "k": each.k, "noise": each.noise, "crowds_found": int(found.sum())}
            for each, found in zip(results, fates.found, strict=True)
        ]
        details = {**crowds.result.details, "eps_curve": sweep}
        return self.gathered({CROWDS: crowds, **runs}, CROWDS, data, **details)


class Fates(NamedTuple):
    """What each run of DBSCAN makes of each crowd. A crowd's heart is its most crowded row."""

    hearts: Ints  # (crowds,)
    held: Floats  # (runs, crowds) the share of it that is in its heart's cluster
    alone: Bools  # (runs, crowds) whether that cluster holds no other heart

    @classmethod
    def of(cls, crowds: Run, labellings: list[Ints]) -> Self:
        own, sizes = crowds.result.clusters, crowds.result.sizes
        hearts = hearts_of(own, np.argsort(state_of(crowds, "core", "cores"), kind="stable"))
        rows = np.flatnonzero(own >= 0)
        held, alone = [], []
        for labels in labellings:
            homes = labels[hearts]
            is_held = (labels[rows] >= 0) & (labels[rows] == homes[own[rows]])
            held.append(np.bincount(own[rows], is_held, len(sizes)) / sizes)
            alone.append((homes < 0) | (np.bincount(homes + 1)[homes + 1] == 1))
        return cls(hearts, np.array(held), np.array(alone))

    @property
    def found(self) -> Bools:
        return self.alone & (self.held >= WHOLE)


def hearts_of(labels: Ints, order: Ints) -> Ints:
    """Each cluster's first row in this order."""
    clusters, firsts = np.unique(labels[order], return_index=True)
    return order[firsts[clusters >= 0]]


def state_of(run: Run, phase: str, name: str) -> Floats:
    [step] = run.states(run.find(phase)).values()
    return np.asarray(step.state[name])


def _ladder(crowds: Run) -> list[float]:
    """From below every core distance to above every edge, closest where the most edges are.

    It has the last radius before any two crowds join: if that does not find them all, none does.
    """
    cores, lengths = state_of(crowds, "core", "cores"), state_of(crowds, "span", "lengths")
    if not len(lengths := lengths[lengths > 0]):
        return [1.0]
    count = _RUNGS if crowds.data.n < _LARGE else _FEW_RUNGS
    low, high = 0.9 * cores.min(where=cores > 0, initial=lengths[0]), 1.01 * lengths[-1]
    between = [*np.geomspace(low, high, count + 2), *np.quantile(lengths, np.linspace(0, 1, count))]
    radii = {_rounded(eps, 2, ROUND_FLOOR) for eps in between if eps < lengths[-1]}
    if crowds.result.k > 1:
        splits = crowds.result.split_distances
        largest = np.argsort(-crowds.result.sizes, kind="stable")[:_MOST_SPLITS]
        radii |= {
            _rounded(0.9999 * eps, 3, ROUND_FLOOR) for eps in (splits.min(), *splits[largest])
        }
    return sorted(radii | {_rounded(high, 2, ROUND_CEILING)})


def _rounded(value: float, digits: int, way: str) -> float:
    return float(Context(prec=digits, rounding=way).create_decimal(f"{value:.9g}"))
