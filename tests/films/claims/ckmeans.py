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
    return inertia_of(told.points, told.result.clusters)


def trial(told):
    """The cell that is being searched: its row, and the points that it stands for."""
    tables = told.film.stage.analysis.tables
    visit = tables.visits[tables.trials[told.key.endswith("pruned")].visit]
    last = np.unique(told.points)[tables.positions[visit.column] - 1]
    return visit, np.sort(told.points[told.points <= last])


@claim("ckmeans.say.goal", "ckmeans.say.goal_auto")
def _(told, count):
    assert count == len(told.points)


@claim(*(f"ckmeans.say.{k}" for k in ("goal", "answer", "chosen", "chosen_limit")))
def _(told, k):
    assert k == len(set(told.result.clusters))


@claim("ckmeans.say.last_cell", "ckmeans.say.only_cell")
def _(told, count):
    assert count == len(told.run.find("row"))


@claim("ckmeans.say.in_order")
def _(told):
    assert (column(told) == np.sort(column(told))).all()


@claim("ckmeans.say.sort_ways")
def _(told, ways):
    assert reads(ways, math.comb(len(set(column(told))) - 1, told.result.k - 1), 2)


@claim("ckmeans.say.merged")
def _(told, count):
    assert count == len(set(column(told))) < len(told.points)


@claim("ckmeans.say.bins")
def _(told, count):
    assert count == len(told.run.steps[0].state["bins"].line) < len(told.points)


@claim("ckmeans.say.cheapest")
def _(told, start, cost):
    visit, values = trial(told)
    labels = values >= np.unique(values)[start - 1]
    assert visit.row == 2 and reads(cost, inertia_of(values[:, None], labels), 4)
    assert len(values) > 200 or reads(cost, optimum(tuple(values), 2), 4)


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
    assert np.unique(column(told))[start - 1] == lowest
    assert any(reads(value, lowest, digits) for digits in range(3, 18))


@claim("ckmeans.say.answer", "ckmeans.say.answer_sizes", "ckmeans.say.answer_one")
def _(told, cost, sizes):
    assert reads(cost, cost_of(told), 4) and lists(sizes, sizes_of(told.result.clusters))


@claim("ckmeans.report.exact")
def _(told, count, cost):
    assert count == told.result.k and reads(told.result.objective, cost_of(told))
    assert reads(cost, told.result.objective, 6)
    if len(told.points) <= 30:
        assert reads(cost_of(told), optimum(tuple(np.sort(told.points[:, 0])), count))


@claim("ckmeans.report.explained")
def _(told, share):
    whole = inertia_of(told.points, 0 * told.result.clusters)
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
    edges = values.min() + np.ptp(values) * (np.arange(1, k) / k)
    cost = inertia_of(told.points, np.searchsorted(edges, values, "right"))
    assert (cost <= cost_of(told) * (1 + 1e-6)) == told.key.endswith(("rules_tie", "intervals_tie"))


@claim("ckmeans.say.lloyd_always", "ckmeans.say.lloyd_sometimes", "ckmeans.say.lloyd_never")
def _(told, hits, starts):
    assert told.key.endswith("always" if hits == starts else "sometimes" if hits else "never")
    if told.result.k == len(set(column(told))):
        assert hits == starts
