"""The closing chapters, and the rows that are followed."""

from dataclasses import dataclass

import numpy as np
from films.claiming import WORDS, claim, reads_percent
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from scipy.stats import mannwhitneyu
from sklearn.metrics import adjusted_rand_score

import clusterreel as cr
from clusterreel.data.measures import measures
from clusterreel.data.settings import METRICS

CLOUD = np.random.default_rng(1).normal(size=(60, 3))
THIRDS = np.arange(60) % 3
APART = CLOUD + 12 * THIRDS[:, None] * [1, 0.5, 0]
NAMES = [f"n{row}x" for row in range(60)]
TABLE = {"who": NAMES, "mass_g": APART[:, 0], "age": APART[:, 1], "town": np.take([*"pqr"], THIRDS)}
STRAY = {"who": NAMES[:7], "x": [0.5, 0.6, 0.8, 5.5, 5.75, 6.25, 90]}
TURN = np.linspace(0, 2 * np.pi, 60)
RINGS = np.column_stack([np.cos(TURN), np.sin(TURN)]) * (1 + 5 * (np.arange(60) % 2))[:, None]


@dataclass(frozen=True)
class InTurn(cr.Algorithm):
    """Deals the rows out."""

    metrics = METRICS

    def steps(self, points):
        yield cr.Step("deal", labels=THIRDS)


EXAMPLES = {
    "described": lambda: cr.KMeans(k=3).record(TABLE, describe="town"),
    "named": lambda: (cr.KMeans(k=3).record(TABLE, names="who"), {"highlight": "n7x,3"}),
    "many": lambda: (cr.KMeans(k=3).record(TABLE), {"highlight": range(1, 8)}),
    "lone": lambda: cr.KMeans(k=3).record(STRAY, names="who"),
    "stray": lambda: (
        cr.DBSCAN(eps=1, min_samples=2).record(STRAY, truth=[*"aaabbbb"]),
        {"highlight": "7"},
    ),
    "strays": lambda: cr.DBSCAN(eps=1, min_samples=2).record(
        [*STRAY["x"], 200.5], truth=[*"aaabbbb", ""]
    ),
    "nearly": lambda: cr.KMeans(k=3).record(APART, truth=np.append(THIRDS[:-2], [0, 0])),
    "some known": lambda: cr.KMeans(k=3).record(APART, truth=np.append(THIRDS[:-1], np.nan)),
    "too few": lambda: cr.KMeans(k=2).record(APART, truth=THIRDS),
    "too many": lambda: cr.KMeans(k=5).record(APART, truth=THIRDS),
    "mixed": lambda: cr.KMeans(k=3).record(CLOUD, truth=THIRDS),
    "swamped": lambda: cr.KMeans(k=3).record(APART * [1, 1, 1e4], truth=THIRDS),
    "moons": lambda: cr.KMeans(k=2).record("moons"),
    "rings": lambda: cr.DBSCAN(eps=2, min_samples=2).record(RINGS),
    "whole": lambda: cr.KMeans(k=1).record(CLOUD),
    "matrix": lambda: InTurn().record(cdist(APART, APART)),
    "crossed": lambda: cr.DBSCAN(eps=1.5, min_samples=1).record(
        [(x, y) for x in range(-9, 10) for y in (-9, 9)]
        + [(x, y) for y in range(-9, 10) for x in (-9, 9)]
        + [(x, y) for x in range(-7, 8) for y in (-7, 7)]
        + [(x, y) for y in range(-7, 8) for x in (-7, 7)]
    ),
}


def members(told, name):
    (cluster,) = [c for c in range(told.result.k) if told.film.style.name(c) == name]
    assert name.cluster == cluster
    return told.result.clusters == cluster


def row_called(told, text):
    data = told.run.data
    if data.names is not None:
        return [data.names[row] for row in data.rows].index(text)
    return data.rows.tolist().index(int(text.removeprefix("row ").replace(",", "")) - 1)


def column_called(told, label):
    labels = [measure.label for measure in measures(told.run.data.columns)]
    return told.run.data.values[:, labels.index(label)]


def lead(column, own):
    return mannwhitneyu(column[own], column[~own]).statistic / own.sum() / (~own).sum() - 0.5


def known(told):
    rows = told.run.data.truth >= 0
    return told.run.data.truth[rows], told.result.clusters[rows], told.points[rows]


def fewest_wrong(told):
    truth, labels, _ = known(told)
    counts = np.zeros((told.result.k, truth.max() + 1), int)
    np.add.at(counts, (labels[labels >= 0], truth[labels >= 0]), 1)
    return counts.sum() - counts[linear_sum_assignment(counts, maximize=True)].sum()


@claim("meaning.say.follow", "meaning.say.follow_many")
def _(told, names, count):
    assert tuple(row_called(told, name) for name in names) == told.film.style.followed
    assert count == len(told.film.settings.highlight)


@claim("meaning.say.ends_in")
def _(told, row, name):
    assert members(told, name)[row_called(told, row)]


@claim("meaning.say.ends_as_noise")
def _(told, row):
    assert told.result.clusters[row_called(told, row)] == -1


@claim("meaning.say.wrong", "meaning.say.none_wrong")
def _(told, count, wrong, total):
    assert (count, wrong) == (fewest_wrong(told), WORDS.number(fewest_wrong(told)))
    assert total == len(known(told)[0]) and (count == 0) == ("none" in told.key)


@claim("meaning.say.left_as_noise", "meaning.say.known_left_as_noise")
def _(told, count):
    assert count == (known(told)[1] < 0).sum()
    assert (count < told.result.noise) == ("known" in told.key)


@claim("film.truth_exact_where_known")
def _(told):
    assert fewest_wrong(told) == 0 <= known(told)[1].min() and told.run.data.truth.min() < 0


@claim("meaning.say.failure")
def _(told):
    assert adjusted_rand_score(*known(told)[:2]) < 0.5


@claim("meaning.say.cause.swamping")
def _(told):
    spans = np.sort(np.ptp(told.points, axis=0))
    assert spans[-1] >= 3 * spans[-2]


@claim("meaning.say.cause.too_few", "meaning.say.cause.too_many")
def _(told, classes, count):
    assert (classes, count) == (len(set(known(told)[0])), told.result.k)
    assert count < classes if "few" in told.key else count > classes


@claim("meaning.say.cause.overlap")
def _(told):
    truth, _, points = known(told)
    distances = cdist(points, points) + np.diag(np.full(len(points), np.inf))
    nearest = distances <= distances.min(axis=1, keepdims=True) * (1 + 1e-6)
    assert (nearest & (truth[:, None] != truth)).any(axis=1).mean() >= 0.1


@claim("meaning.say.cause.shape")
def _(told, share):
    truth, _, points = known(told)
    classes, points = np.unique(truth), points - points[0]
    distances = cdist(points, [points[truth == code].mean(axis=0) for code in classes])
    own = distances[np.arange(len(truth)), np.searchsorted(classes, truth)]
    assert reads_percent(share, (distances.min(axis=1) < own * (1 - 1e-9)).mean())


@claim("meaning.say.who")
def _(told, count):
    assert count == told.result.k


@claim("meaning.say.differ")
def _(told, columns):
    labels = told.result.clusters

    def between(column):
        column, own = column[labels >= 0] - column[0], labels[labels >= 0]
        means = np.bincount(own, column) / np.bincount(own)
        return means[own].var() / column.var() if np.ptp(column) else 0

    shares = sorted(map(between, told.run.data.values.T), reverse=True)
    named = [between(column_called(told, label)) for label in columns]
    assert np.allclose(named, shares[: len(named)], atol=1e-6)


def assert_plain(told, own):
    assert all(abs(lead(column, own)) < 0.25 for column in told.run.data.values.T)


@claim("meaning.say.alike")
def _(told):
    for cluster in range(told.result.k):
        assert_plain(told, told.result.clusters == cluster)


@claim("meaning.say.holds", "meaning.say.holds_plain", "meaning.say.holds_only")
def _(told, name, count, traits):
    own = members(told, name)
    assert count == own.sum() and (count > 1 or told.run.data.names is not None)
    if told.key.endswith("plain"):
        assert_plain(told, own)
    for trait in traits:
        column = column_called(told, trait.values["column"])
        ahead = lead(column, own)
        assert ("high" in trait.key, "low" in trait.key) == (ahead > 0.249999, ahead < -0.249999)
        if "middle" in trait.key:
            low, high = np.quantile(column[own], [0.25, 0.75])
            assert ((column[~own] > low) & (column[~own] < high)).mean() <= 1 / 3


@claim("meaning.trait.low", "meaning.trait.middle", "meaning.trait.high")
def _(told, column):
    assert np.ptp(column_called(told, column)) > 0


@claim("meaning.say.are", "meaning.say.all_are")
def _(told, name, count, category):
    data, own = told.run.data, members(told, name)
    code = data.truth_names.index(category.removeprefix("class "))
    assert count == (data.truth[own] == code).sum() > 1
    assert (count == own.sum()) == ("all" in told.key)


@claim("meaning.say.have")
def _(told, name, count, column, category):
    assert count == (TABLE[column][members(told, name)] == category).sum()


@claim("meaning.say.typical", "meaning.say.only")
def _(told, name, row):
    own = members(told, name)
    distances = cdist(told.points, [told.points[own].mean(axis=0)])[:, 0]
    assert own[row_called(told, row)] and (own.sum() == 1) == ("only" in told.key)
    assert distances[row_called(told, row)] == distances[own].min()
