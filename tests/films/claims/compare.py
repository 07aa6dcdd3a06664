from functools import lru_cache
from itertools import combinations

import numpy as np
from films.claiming import WORDS, claim, reads, reads_percent, reads_score
from films.claims.default import Shrink
from films.claims.kmeans import inertia_of
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score, silhouette_score

import clusterreel as cr
from clusterreel.render.lessons.compare.entries import entries_of


class Halves(cr.Algorithm):
    """Left or right."""

    def steps(self, points):
        yield cr.Step("split", (points[:, 0] > np.median(points[:, 0])).astype(int))


LINKAGES = "single", "complete", "average", "ward"
LINE = np.append(np.linspace(0, 1, 101), np.linspace(9, 10, 99))
SIDES = (LINE > 5).astype(int)
EXAMPLES = {
    "moons": lambda: cr.compare("kmeans,dbscan", "moons"),
    "close": lambda: cr.compare([cr.KMeans(k=2), Halves()], LINE, truth=SIDES),
    "all exact": lambda: cr.compare("kmeans,ckmeans", LINE, k=2, truth=SIDES),
    "alike": lambda: cr.compare([cr.KMeans(k=2), Halves()], LINE),
    "best": lambda: cr.compare("kmeans@k=2,kmeans@k=3", LINE, truth=SIDES | (LINE == 0)),
    "both best": lambda: cr.compare("kmeans,ckmeans", LINE, k=2, truth=SIDES | (LINE == 0)),
    "linkages": lambda: cr.compare([cr.Hierarchical(linkage=kind) for kind in LINKAGES], "moons"),
    "starts": lambda: cr.compare("kmeans,kmeans@init=worst", "blobs", k=8),
}


def odd(k, one):
    others = [cr.DBSCAN(), Shrink(), cr.Hierarchical(k=k), cr.KMeans(k=k, init="worst", restarts=3)]
    return [cr.KMeans(k=k, restarts=1), *one(*combinations(others, 1), *combinations(others, 2))]


def labellings(told):
    return [run.result.clusters for run in told.run.runs]


def named(told, names):
    """The places of these entries."""
    known = [(entry.name.casefold(), entry.title.casefold()) for entry in entries(told)]
    return [[name.casefold() in pair for pair in known].index(True) for name in names]


def entries(told):
    return entries_in(told.film)


@lru_cache(1)
def entries_in(film):
    return entries_of(film.run, film.style, film.settings)


def placed(told):
    """Each run's share of the known rows that the best pairing with the classes gets right."""
    truth, shares = told.run.data.truth, []
    for labels in labellings(told):
        counts, judged = np.zeros((labels.max() + 2, truth.max() + 1)), (truth >= 0) & (labels >= 0)
        np.add.at(counts, (labels[judged], truth[judged]), 1)
        shares.append(
            counts[linear_sum_assignment(counts, maximize=True)].sum() / (truth >= 0).sum()
        )
    return np.array(shares)


def aris(told):
    truth = told.run.data.truth
    return np.array([adjusted_rand_score(truth, labels) for labels in labellings(told)])


def least_agreement(told):
    return min(adjusted_rand_score(a, b) for a, b in combinations(labellings(told), 2))


def silhouette(points, labels):
    points, labels = points[labels >= 0], labels[labels >= 0]
    if not 1 < len(set(labels)) < len(labels):
        return -1 if len(set(labels)) < 2 else 0
    return silhouette_score(cdist(points, points), labels, metric="precomputed")


@claim("compare.data")
def _(told, count):
    assert count == len(told.run.runs)


@claim("compare.turn_of", "compare.named_in")
def _(told, name, before, rest):
    (entry,) = {entries(told)[place] for place in named(told, [name])}
    own = told.run.runs[named(told, [name])[0]]
    summary = own.algorithm.summary()
    idea = WORDS(key) if (key := f"{own.lesson}.idea") in WORDS else summary
    assert f"{before}{entry.algorithm}{rest}".lower().endswith(idea.lower())


@claim("compare.again", *(f"compare.linkage.{kind}" for kind in LINKAGES))
def _(told, name):
    (place,) = named(told, [name])
    own = told.run.runs[place]
    if told.key.endswith("again"):
        assert own.lesson in [run.lesson for run in told.run.runs[:place]]
    else:
        assert told.key.endswith(own.result.linkage)


@claim("compare.ends", "compare.ends_noisy")
def _(told, name, count, share):
    labels = labellings(told)[named(told, [name])[0]]
    assert count == len(set(labels) - {-1}) and reads_percent(share, np.mean(labels < 0))
    assert (labels < 0).any() == told.key.endswith("noisy")


@claim("compare.ends_empty")
def _(told, name):
    assert (labellings(told)[named(told, [name])[0]] < 0).all()


@claim("compare.noisy")
def _(told, names, share):
    noise = np.mean(labellings(told)[named(told, names)[0]] < 0)
    assert reads_percent(share, noise) and noise > 0.1


@claim("compare.exact", "compare.all_exact")
def _(told, names):
    assert named(told, names) == np.flatnonzero(placed(told) == 1).tolist()
    assert (aris(told)[named(told, names)] == 1).all()


@claim("compare.best", "compare.all_best", "compare.none_good", "compare.all_none_good")
def _(told, names, share):
    scores = placed(told)
    assert reads_percent(share, scores.max()) and scores.max() < (0.85 if "none" in told.key else 1)
    assert scores[named(told, names)].min() > scores.max() - 0.011


@claim("compare.all_exact", "compare.all_best", "compare.all_none_good")
def _(told, names):
    assert len(names) == len(told.run.runs)


@claim("compare.close")
def _(told, names):
    assert placed(told)[named(told, names)].min() >= 0.98


@claim("compare.misled", "compare.silhouette")
def _(told, names):
    scores = np.array([silhouette(told.points, labels) for labels in labellings(told)])
    scores[[np.mean(labels < 0) > 0.1 for labels in labellings(told)]] = -1
    assert scores[named(told, names)].min() > scores.max() - 0.01


@claim("compare.misled")
def _(told, names):
    assert placed(told)[named(told, names)].max() < placed(told).max()
    assert sum(len(set(labels) - {-1}) > 1 for labels in labellings(told)) > 1, "it has no choice"


@claim("compare.cheapest")
def _(told, names, cost, value):
    costs = np.array([inertia_of(told.points, labels) for labels in labellings(told)])
    assert cost == "inertia" and reads(value, costs.min())
    assert costs[named(told, names)].max() <= 1.01 * costs.min() and costs.min() < costs.max()


@claim("compare.same")
def _(told):
    first, *others = labellings(told)
    assert least_agreement(told) == 1 and all(((first < 0) == (o < 0)).all() for o in others)


@claim("compare.alike_but_noise")
def _(told):
    noise = np.array(labellings(told)) < 0
    assert least_agreement(told) >= 0.9 and (noise != noise[0]).any()


@claim("compare.alike", "compare.no_winner")
def _(told):
    noise = np.array(labellings(told)) < 0
    is_alike = least_agreement(told) >= 0.9 and (noise != noise[0]).any(axis=0).mean() < 0.5
    assert is_alike == told.key.endswith("alike")


@claim("compare.differ", "compare.differ_most")
def _(told, names, ari):
    a, b = (labellings(told)[place] for place in named(told, names))
    assert reads_score(ari, adjusted_rand_score(a, b)) and reads_score(ari, least_agreement(told))
