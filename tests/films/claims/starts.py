"""The topic `starts`."""

from functools import lru_cache

import numpy as np
from films.claiming import WORDS, claim, reads, reads_percent
from films.claims.scaling import unpaired
from scipy.spatial.distance import cdist

import clusterreel as cr
from clusterreel.algorithms.topics.starts import Starts

EXAMPLES = {
    "default": lambda: cr.explain("starts"),
    "noise": lambda: cr.explain("starts", "uniform", n=100, restarts=6),
}


def odd(k, one):
    return Starts(k=one(k, k, "auto"), restarts=one(2, 7), seed=one(0, 1))


def cost(result):
    points = result.data.points - result.data.points[0]
    each = (points[result.clusters == c].var(axis=0).sum() for c in range(result.k))
    return sum(size * spread for size, spread in zip(result.sizes, each, strict=True))


def is_about(text, exact):
    return text in {WORDS.compact(exact * share) for share in (0.999, 1, 1.001)} or reads(
        text, exact
    )


def racers(told):
    return [cost(told.run[name].result) for name in told.run.names if name.startswith("random")]


def pair(told):
    analysis = told.film.stage.analysis
    return told.run[analysis.stuck].result, told.run[analysis.best].result


def members(told, name):
    """The rows of the stuck run's cluster that wears this name."""
    analysis = told.film.stage.analysis
    return pair(told)[0].clusters == analysis.counterparts[analysis.stuck].index(name.cluster)


@lru_cache(1)
def reached(run):
    """For each kind of start, run again: whether each ends within 1% of the lowest."""
    topic, k, points = run.topic, run.result.k, run.data.points
    costs = np.array(
        [
            [
                cr.KMeans(k=k, init=init, restarts=1, seed=topic.seed + i).fit(points).objective
                for i in range(topic.restarts)
            ]
            for init in ("random", "kmeans++")
        ]
    )
    assert np.isclose(run.result.objective, costs.min(), atol=0)
    return costs <= 1.01 * costs.min()


@claim("starts.goal")
def _(told, count):
    assert {run.result.k for run in told.run.runs} == {count}


@claim("starts.random")
def _(told, count):
    assert count == len(racers(told)) > 1


@claim("starts.ends_differ")
def _(told, low, high):
    assert is_about(low, min(racers(told))) and is_about(high, max(racers(told)))
    assert max(racers(told)) > 1.009 * min(racers(told))


@claim("starts.ends_alike")
def _(told):
    assert max(racers(told)) <= 1.011 * min(racers(told))


@claim("starts.beside")
def _(told, excess):
    stuck, best = map(cost, pair(told))
    assert reads_percent(excess, stuck / best - 1) and np.isclose(best, min(racers(told)), atol=0)


@claim("starts.wasted")
def _(told, spare, twin):
    counts = [np.bincount(pair(told)[1].clusters[members(told, name)]) for name in (spare, twin)]
    assert spare != twin and counts[0].argmax() == counts[1].argmax()
    assert all(each.max() >= 0.8 * each.sum() for each in counts)


@claim("starts.needed")
def _(told, stretched):
    best = pair(told)[1]
    held = np.bincount(best.clusters[members(told, stretched)], minlength=best.k)
    assert (held > best.sizes / 2).sum() >= 2


@claim("starts.borders")
def _(told, count):
    assert count == unpaired(*(result.clusters for result in pair(told))) > 0


@claim("starts.no_way_out")
def _(told):
    stuck, points = pair(told)[0], told.points - told.points[0]
    means = [points[stuck.clusters == c].mean(axis=0) for c in range(stuck.k)]
    distances = cdist(points, means)
    assert (distances[np.arange(stuck.n), stuck.clusters] <= distances.min(axis=1) * 1.001).all()


@claim("starts.spread_run")
def _(told, cost):
    run = told.run[told.film.stage.analysis.spread]
    assert run.algorithm.init == "kmeans++" and is_about(cost, run.result.objective)


@claim("starts.many")
def _(told, total):
    assert total == told.run.topic.restarts


@claim("starts.random_tally", "starts.spread_tally")
def _(told, count, total):
    own = reached(told.run)[int(told.key == "starts.spread_tally")]
    assert (count, total) == (own.sum(), len(own))


@claim("starts.helps", "starts.no_help")
def _(told):
    random, spread = reached(told.run).sum(axis=1)
    assert (spread > random) == (told.key == "starts.helps") and not reached(told.run).all()


@claim("starts.no_matter")
def _(told, total):
    assert reached(told.run).all() and total == reached(told.run).size
