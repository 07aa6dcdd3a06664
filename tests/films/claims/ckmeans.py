import math
from functools import cache
from itertools import pairwise

import numpy as np
from films.claiming import WORDS, claim, lists, reads, reads_percent, sizes_of
from films.claims.kmeans import inertia_of

import clusterreel as cr

COLUMNS = 1
RNG = np.random.default_rng
EXAMPLES = {
    "flagship": lambda: cr.Ckmeans(k=4).record("skewed"),
    "many": lambda: cr.Ckmeans(k=14).record(RNG(0).lognormal(size=80)),
    "limit": lambda: cr.Ckmeans(k="auto", k_range=(1, 2)).record(
        RNG(0).normal(size=60) + np.arange(60) % 4 * 50
    ),
    "bins": lambda: cr.Ckmeans(k=5).record(RNG(0).normal(size=300_000)),
    "logs": lambda: cr.Ckmeans(k=3).record(RNG(0).lognormal(2, size=30), log="all"),
    "weights": lambda: cr.Ckmeans(k=3, weights=np.arange(1, 15)).record(RNG(0).normal(size=14)),
    "halves": lambda: cr.Ckmeans(k=3).record([0.0, 1, 10, 11, 90, 91]),
}


def odd(k, one):
    return cr.Ckmeans(k=one(k, k, k, "auto"))


def column(told):
    return told.run.data.values[:, 0]


@cache
def optimum(values, k):
    """The least cost of these sorted values in k clusters, by trying every last cluster."""
    if k == 1:
        return np.var(np.subtract(values, values[0])) * len(values)
    starts = range(k - 1, len(values))
    return min(optimum(values[:j], k - 1) + optimum(values[j:], 1) for j in starts)


def cost_of(told):
    return spread_of(told, told.result.clusters)


def spread_of(told, labels, rows=slice(None)):
    """The cost of these rows in these clusters."""
    values, weights = told.points[:, 0], told.run.data.weights
    if weights is None:
        return inertia_of(told.points[rows], labels[rows])
    values, weights, labels = values[rows], weights[rows], labels[rows]
    means = {c: np.average(values[labels == c], weights=weights[labels == c]) for c in set(labels)}
    return weights @ (values - [means[c] for c in labels]) ** 2


def trial(told):
    """The cell that is being searched: its row, and the points that it stands for."""
    tables = told.film.stage.analysis.tables
    visit = tables.visits[tables.trials[told.key.endswith("pruned")].visit]
    last = np.unique(told.points)[tables.positions[visit.column] - 1]
    return visit, told.points[:, 0] <= last


@claim("ckmeans.say.goal", "ckmeans.say.goal_auto")
def _(told, count):
    assert count == len(told.points)


@claim(*(f"ckmeans.say.{k}" for k in ("goal", "answer", "chosen", "chosen_limit")))
def _(told, k):
    assert k == len(set(told.result.clusters))


@claim("ckmeans.say.last_cell")
def _(told, count, cost):
    assert count == len(told.run.find("row"))
    if count == told.result.k:
        assert reads(cost, cost_of(told), 4)
    else:
        assert reads(cost, told.result.cost_by_k[count], 4)


@claim("ckmeans.say.logged")
def _(told):
    assert np.allclose(told.points[:, 0], np.log1p(column(told)))


def right_of(told, stop):
    """The rows past the cut that is drawn."""
    places = np.log1p(column(told)) if told.run.data.preparation.logged else column(told)
    return places > told.film.stage.analysis.cutting.stops[stop].place


@claim("ckmeans.say.try_cut", "ckmeans.say.no_cut")
def _(told, cut):
    assert len(set(right_of(told, 0))) == (2 if cut else 1)


@claim("ckmeans.say.distances")
def _(told, cluster):
    rows, weights = right_of(told, 0), told.run.data.weights
    values = told.points[rows, 0] - told.points[rows, 0][0]
    distances = np.abs(
        values - np.average(values, weights=weights if weights is None else weights[rows])
    )
    for term in told.film.stage.analysis.cutting.terms:
        assert np.abs(distances - term.distance).min() <= 1e-3 * distances.max()


@claim("ckmeans.say.squares", "ckmeans.say.weighed")
def _(told, cost):
    rows, cutting = right_of(told, 0), told.film.stage.analysis.cutting
    assert reads(cost, spread_of(told, 1 * rows, rows), 4)
    assert len(cutting.terms) + cutting.others == len(set(column(told)[rows]))
    assert cutting.others or reads(cost, sum(term.cost for term in cutting.terms), 4)


@claim("ckmeans.say.both")
def _(told, left, cost):
    rows = right_of(told, 0)
    assert reads(left, spread_of(told, 1 * rows, ~rows), 4)
    assert reads(cost, spread_of(told, 1 * rows), 4)


@claim("ckmeans.say.moved")
def _(told, cost):
    before, after = (spread_of(told, 1 * right_of(told, stop)) for stop in (0, -1))
    assert reads(cost, after, 4) and after < before


@claim("ckmeans.say.in_order")
def _(told):
    assert (column(told) == np.sort(column(told))).all()


@claim("ckmeans.say.ways")
def _(told, k, cuts, ways):
    assert k == cuts + 1 == told.result.k
    assert reads(ways, math.comb(len(set(column(told))) - 1, told.result.k - 1), 2)


@claim("ckmeans.say.merged")
def _(told, count):
    assert count == len(set(column(told))) < len(told.points)


@claim("ckmeans.say.bins")
def _(told, count):
    assert count == len(told.run.steps[0].state["bins"].line) < len(told.points)


def won(told):
    """The first searched cell's rows, those in its last cluster, and where that starts."""
    visit, rows = trial(told)
    start = told.film.stage.analysis.tables.positions[visit.cut] + 1
    return rows, told.points[:, 0] >= np.unique(told.points)[start - 1], start


@claim("ckmeans.say.first_cell")
def _(told, count, last):
    visit, rows = trial(told)
    assert visit.row == 2 and count == len(set(column(told)[rows]))


@claim("ckmeans.say.parts")
def _(told, start, before, spread):
    rows, last, exact = won(told)
    assert start == exact and reads(before, spread_of(told, 1 * last, ~last), 4)
    assert reads(spread, spread_of(told, 1 * last, rows & last), 4)


@claim("ckmeans.say.cheapest")
def _(told, cost):
    rows, last, _ = won(told)
    assert reads(cost, spread_of(told, 1 * last, rows), 4)
    if rows.sum() <= 200:
        values = told.points[:, 0]
        costs = [spread_of(told, 1 * (values >= v), rows) for v in np.unique(values[rows])[1:]]
        assert reads(cost, min(costs), 4)


@claim("ckmeans.say.starts")
def _(told, start):
    assert start == WORDS.number(won(told)[2])


@claim("ckmeans.say.pruned")
def _(told, skipped, count):
    visit, _ = trial(told)
    assert count == len(range(visit.row - 1, visit.column))
    assert skipped == count - len(range(visit.low, visit.high + 1)) > 0


@claim("ckmeans.say.saving")
def _(told, tried, naive):
    rows, size = told.run.find("row"), len(set(column(told)))
    assert tried == sum(told.run.steps[row].stats["evaluations"] for row in rows) < naive
    middle = sum(i - q + 1 for q in range(2, len(rows)) for i in range(q, size + 1))
    assert naive == size + middle + size - len(rows) + 1


@claim("ckmeans.say.refine")
def _(told, share):
    rows = told.run.find("refine")[1:]
    cells = sum(told.run.steps[row].state["span"].cells for row in rows)
    assert reads_percent(share, cells / len(rows) / len(set(column(told))))


@claim("ckmeans.say.chosen", "ckmeans.say.chosen_limit", "ckmeans.report.chosen")
def _(told, k, low, high):
    scores = told.result.bic
    assert scores[k] == max(scores.values())
    assert low is None or (low, high) == (min(scores), max(scores))


@claim("ckmeans.say.first_hop", "ckmeans.say.first_hop_unquoted")
def _(told, k, start, value):
    assert k == told.result.k
    lowest = column(told)[told.result.clusters == told.result.k - 1].min()
    assert np.unique(column(told))[int(start.replace(",", "")) - 1] == lowest
    assert any(reads(value, lowest, digits) for digits in range(3, 18))


@claim("ckmeans.say.answer", "ckmeans.say.answer_sizes", "ckmeans.say.answer_one")
def _(told, cost, sizes):
    assert reads(cost, cost_of(told), 4) and lists(sizes, sizes_of(told.result.clusters))


@claim("ckmeans.report.exact")
def _(told, count, cost):
    assert count == told.result.k and reads(told.result.objective, cost_of(told))
    assert reads(cost, told.result.objective, 6)
    if len(told.points) <= 30 and told.run.data.weights is None:
        assert reads(cost_of(told), optimum(tuple(np.sort(told.points[:, 0])), count))


@claim("ckmeans.report.explained")
def _(told, share):
    whole = spread_of(told, 0 * told.result.clusters)
    assert reads_percent(share, 1 - cost_of(told) / whole)


@claim("ckmeans.say.breaks", "ckmeans.say.many_breaks")
def _(told, count, breaks):
    parts = [column(told)[told.result.clusters == j] for j in range(told.result.k)]
    inner = told.result.breaks[1:-1]
    assert count == len(parts) - 1
    for (below, above), at in zip(pairwise(parts), inner, strict=True):
        assert below.max() < at < above.min()
        assert any(
            WORDS.number(at, d) in breaks for d in range(1, 18) if float(f"{at:.{d}g}") == at
        )


@claim(*(f"ckmeans.say.{k}" for k in ("rules_lose", "rules_tie", "intervals_tie", "quantiles_tie")))
def _(told):
    values, k = column(told), told.result.k
    values = np.log1p(values) if told.run.data.preparation.logged else values
    edges = values.min() + np.ptp(values) * (np.arange(1, k) / k)
    cost = spread_of(told, np.searchsorted(edges, values, "right"))
    assert (cost <= cost_of(told) * (1 + 1e-6)) == told.key.endswith(("rules_tie", "intervals_tie"))


@claim("ckmeans.say.lloyd_always", "ckmeans.say.lloyd_sometimes", "ckmeans.say.lloyd_never")
def _(told, hits, starts):
    assert told.key.endswith("always" if hits == starts else "sometimes" if hits else "never")
    if told.result.k == len(set(column(told))):
        assert hits == starts
