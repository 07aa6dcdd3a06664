"""The topic `linkage`."""

from itertools import combinations

import numpy as np
from films.claiming import claim, reads, reads_percent, sizes_of
from films.claims.hierarchical import LINKAGES, apart, pairs
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics.cluster import contingency_matrix

import clusterreel as cr
from clusterreel.algorithms.topics.linkage import Linkage

CLOUD = np.random.default_rng(0).normal(size=(60, 2))
EXAMPLES = {
    "default": lambda: cr.explain("linkage"),
    "moons": lambda: cr.explain("linkage", "moons"),
    "roads": lambda: cr.explain("linkage", squareform(pdist(CLOUD)), k=3),
    "alike": lambda: cr.explain("linkage", np.r_[0:4:30j, 7.4, 11:11.2:30j], k=2),
}


def odd(k, one):
    return Linkage(k=one(k, k, "auto"))


def groups(told):
    pair = told.film.stage.analysis.pair
    assert not set(pair.one) & set(pair.other)
    return pair.one, pair.other


def differences(told):
    def moved(names):
        counts = contingency_matrix(*(told.run[name].result.clusters for name in names))
        return counts.sum() - counts[linear_sum_assignment(counts, maximize=True)].sum()

    return {names: moved(names) for names in combinations(told.run.names, 2)}


def single_sizes(told):
    return np.array(sizes_of(told.run["single"].result.clusters))


@claim("linkage.pair")
def _(told, one, other):
    assert [int(one), int(other)] == [len(rows) for rows in groups(told)]


@claim("linkage.ways")
def _(told, count):
    assert count == len(told.run.runs) == 4 - told.run.data.is_matrix


@claim(*(f"linkage.way.{kind}" for kind in LINKAGES))
def _(told, name, distance, count):
    kind, (one, other) = told.key.rpartition(".")[2], groups(told)
    assert name.lower() == f"{kind} linkage" and count == len(one) * len(other)
    assert reads(distance, apart(told, one, other, kind))


@claim("linkage.cut")
def _(told, count):
    assert {len(set(run.result.clusters)) for run in told.run.runs} == {count}


@claim("linkage.replay", "linkage.no_chain")
def _(told, name):
    sizes = single_sizes(told)
    is_spoilt = sizes.min() < sizes.mean() / 4 and sizes.max() >= 1.25 * told.result.sizes.max()
    assert name == "single linkage" and is_spoilt == told.key.endswith("replay")


@claim("linkage.ties")
def _(told, steps, height, one, other):
    square, path = squareform(pairs(told)), told.film.stage.analysis.chain.path
    assert steps.split()[0] == str(len(path) - 1)
    assert reads(height, square[path[:-1], path[1:]].max())
    # Ties at this height may have put more into each group than shorter links do.
    parts = connected_components(square < height * (1 - 1e-6))[1]
    sizes = np.bincount(parts)[parts[path[[0, -1]]]]
    is_tied = np.isclose(pairs(told), height, 1e-3, 0).sum() > 1
    assert (sizes <= [one, other]).all() if is_tied else sizes.tolist() == [one, other]


@claim("linkage.chained")
def _(told, share, count):
    sizes = single_sizes(told)
    assert reads_percent(share, sizes.max() / sizes.sum())
    assert count == sizes[sizes < sizes.mean() / 4].sum() > 0


@claim("linkage.same")
def _(told):
    assert not any(differences(told).values())


@claim("linkage.alike", "linkage.differ")
def _(told, count, n):
    assert (count, n) == (max(differences(told).values()), len(told.points))
    assert (count < 0.05 * n) == told.key.endswith("alike")


@claim("linkage.differ")
def _(told, one, other, count):
    assert differences(told)[one.split()[0].lower(), other.split()[0].lower()] == count
