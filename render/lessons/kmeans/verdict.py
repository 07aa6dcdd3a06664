"""Whether k-means went wrong on this data: by a bad start, or because no start could go right."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.spatial import KDTree

from clusterreel.algorithms.core.counterparts import counterparts
from clusterreel.algorithms.numerics.labels import cluster_means
from clusterreel.arrays import Floats, Ints
from clusterreel.render.parts.recolor import narrowed
from clusterreel.render.story.kit import Run, View
lazy from clusterreel.algorithms.kmeans import KMeans

_POOR = 1.02  # an inertia this far above a careful run's is a poor local optimum
_CAREFUL_WORK = 30_000_000
_FAILED = 0.7  # an adjusted Rand index below this
_APART = 0.97  # share of points whose nearest neighbour is of their class, when classes stand apart
_NEIGHBOURS = 3000


@dataclass(frozen=True, eq=False)
class Better:
    """The end of a careful run, with its clusters numbered like those that they most resemble."""

    inertia: float
    clusters: Ints
    centers: Floats  # in the view


@dataclass(frozen=True, eq=False)
class Failure:
    group: Ints  # the rows of a known class that a border cuts
    row: int  # the one of them that lies deepest on the wrong side
    home: int  # the cluster that holds most of the class


def better_run(run: Run, view: View) -> Better | None:
    result = run.result
    best = min(trial["inertia"] for trial in result.restarts)
    is_cheap = run.data.points.size * result.k <= _CAREFUL_WORK
    if not result.objective or result.init == "kmeans++":
        return None
    if not (is_cheap or result.objective > _POOR * best):
        return None
    careful = KMeans(k=result.k, restarts=10).fit(run.data)
    if careful.objective is None or result.objective <= _POOR * careful.objective:
        return None
    clusters = np.argsort(np.argsort(counterparts(result, careful)))[careful.clusters]
    centers = view.project(cluster_means(run.data.points, clusters))
    return Better(careful.objective, narrowed(clusters), centers)


def failure_of(run: Run, view: View) -> Failure | None:
    """Known classes that stand apart, as many as k, and that the borders cut across."""
    result, truth = run.result, run.data.truth
    if truth is None or result.ari is None or result.ari >= _FAILED or view.kind != "plane":
        return None
    known = np.flatnonzero(truth >= 0)
    if len(np.unique(truth[known])) != result.k or result.k < 2:
        return None
    sample = known[:: len(known) // _NEIGHBOURS + 1]
    nearest = KDTree(view.xy[sample]).query(view.xy[sample], 2)[1][:, 1]
    if (truth[sample] == truth[sample[nearest]]).mean() < _APART:
        return None
    groups = [np.flatnonzero(truth == kind) for kind in np.unique(truth[known])]
    group = max(groups, key=lambda rows: len(rows) - np.bincount(result.clusters[rows]).max())
    home = int(np.bincount(result.clusters[group]).argmax())
    strays = group[result.clusters[group] != home]
    if not len(strays):
        return None
    xy, centers = view.xy[strays], cluster_means(view.xy.astype(float), result.clusters)
    own, away = (np.hypot(*(xy - at).T) for at in (centers[result.clusters[strays]], centers[home]))
    return Failure(group, int(strays[np.minimum(away - own, own).argmax()]), home)
