"""The topic `density`, against scikit-learn's DBSCAN where the numbers allow."""

import numpy as np
from films.claiming import case_of, claim, reads, reads_percent
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.metrics.cluster import contingency_matrix

import clusterreel as cr
from clusterreel.algorithms.topics.density import Density

RNG = np.random.default_rng(0)
GRID = np.indices((5, 5)).reshape(2, -1).T + RNG.normal(0, 0.01, (25, 2))
EXAMPLES = {
    "default": lambda: cr.explain("density"),
    "suited": lambda: cr.explain("density", "moons"),
    "lost": lambda: cr.explain("density", np.vstack([GRID, GRID + 5, 9 * GRID + 40])),
}


def odd(k, one):
    return Density(min_samples=one(None, None, 1, 3, 7), min_cluster_size=one(None, None, 2, 5))


def at(told, eps):
    [result] = [run.result for run in told.run.runs[1:] if run.result.eps == eps]
    return result


def crowd(told, name):
    return [told.film.style.name(c) for c in range(told.result.k)].index(name)


def cores(told):
    distances = np.sort(cdist(told.points, told.points), axis=1)
    return distances[:, min(told.result.min_samples, told.result.n) - 1]


def fate(told, eps, number):
    """The share of a crowd that is with its most crowded row, and the crowds that have joined."""
    labels, own, spacing = at(told, eps).clusters, told.result.clusters, cores(told)
    homes = [labels[own == c][spacing[own == c].argmin()] for c in range(told.result.k)]
    if homes[number] < 0:
        return 0, set()
    joined = {c for c, home in enumerate(homes) if home == homes[number]} - {number}
    return np.mean(labels[own == number] == homes[number]), joined


def finds_all(told, eps):
    fates = (fate(told, eps, number) for number in range(told.result.k))
    return all(held >= 0.75 and not joined for held, joined in fates)


def radii(told):
    return [run.result.eps for run in told.run.runs[1:]]


def counted(told):
    case = case_of(told)
    eps = case.circles[0].radii[-1]
    return (cdist(told.points[case.subject], told.points) <= eps * (1 + 1e-6)).sum()


@claim("density.circle")
def _(told, eps, subject):
    assert subject == "one point" and case_of(told).circles[0].radii[-1] == eps


@claim("density.core", "density.too_few")
def _(told, count, needed, name):
    assert (count, needed) == (counted(told), told.result.min_samples)
    assert (count >= needed) == (name == "core point")


@claim("density.discs", "density.widen")
def _(told, name):
    assert name == "core point"


@claim("density.all_noise", "density.begin")
def _(told, eps):
    assert eps == min(radii(told))
    assert (at(told, eps).k == 0) == (told.key == "density.all_noise")


@claim("density.stop", "density.one")
def _(told, eps, count, noise):
    result = at(told, eps)
    assert (count, noise) == (result.k, result.noise) and float(f"{eps:.3g}") == eps
    assert told.key == "density.stop" or (count, noise) == (1, 0)
    if told.run.data.built_in:
        labels = DBSCAN(eps, min_samples=told.result.min_samples).fit_predict(told.points)
        assert (count, noise) == (labels.max() + 1, (labels < 0).sum())


@claim("density.crowds", "density.unlike", "density.hdbscan")
def _(told, count):
    assert count == told.run["hdbscan"].result.k > 1


@claim("density.unlike")
def _(told, tight, loose, times):
    near, far = (
        np.median(cores(told)[told.result.clusters == crowd(told, name)]) for name in (tight, loose)
    )
    assert reads(times, far / near, 2) and far > near


@claim("density.no_eps")
def _(told, tight, loose, narrow, wide):
    tight, loose = crowd(told, tight), crowd(told, loose)
    assert tight != loose and narrow < wide
    for eps in radii(told):
        assert bool(fate(told, eps, tight)[1]) == (eps > narrow)
        assert fate(told, eps, loose)[0] < 0.75 or eps >= wide
    assert told.result.split_distances.min() < 1.011 * narrow, "a radius between was not tried"


@claim("density.one_suits")
def _(told, eps, count):
    assert count == told.result.k > 1 and finds_all(told, eps)


@claim("density.no_crowds")
def _(told):
    assert told.result.k < 2


@claim("density.too_narrow", "density.all_lost")
def _(told, eps, tight, other, loose, share):
    assert not fate(told, eps, crowd(told, tight))[1] and not fate(told, eps, crowd(told, other))[1]
    held = fate(told, eps, crowd(told, loose))[0]
    assert held < 0.75 and reads_percent(share, held)
    if told.key == "density.all_lost":
        assert (at(told, eps).clusters[told.result.clusters == crowd(told, loose)] < 0).all()


@claim("density.same_circle")
def _(told, loose):
    assert told.result.clusters[case_of(told).subject[0]] == crowd(told, loose)


@claim("density.too_wide")
def _(told, eps, tight, other, loose):
    assert fate(told, eps, crowd(told, loose))[0] >= 0.75
    assert crowd(told, other) in fate(told, eps, crowd(told, tight))[1]


@claim("density.classes")
def _(told, best, count):
    truth = told.run.data.truth

    def missed(labels):
        kept = (truth >= 0) & (labels >= 0)
        table = contingency_matrix(truth[kept], labels[kept]) if kept.any() else np.zeros((1, 1))
        return (truth >= 0).sum() - table[linear_sum_assignment(table, maximize=True)].sum()

    assert count == missed(told.result.clusters)
    assert best == min(missed(at(told, eps).clusters) for eps in radii(told))
