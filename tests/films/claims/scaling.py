"""The topic `scaling`."""

import numpy as np
from films.claiming import case_of, claim, reads, reads_percent, shows
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix

import clusterreel as cr
from clusterreel.algorithms.topics.scaling import Scaling

RNG = np.random.default_rng(0)
THIRDS = np.arange(300) % 3
CLOUD = RNG.normal(size=(300, 2))
ALONG = CLOUD * [10, 1] + THIRDS[:, None] * [60, 0]
EXAMPLES = {
    "default": lambda: cr.explain("scaling"),
    "robust": lambda: cr.explain("scaling", scale="robust"),
    "harmed": lambda: cr.explain("scaling", ALONG, k=3, truth=THIRDS),
    "nearly slabs": lambda: cr.explain("scaling", CLOUD * [3, 1], k=3),
    "few": lambda: cr.explain("scaling", CLOUD * [1.2, 1] + THIRDS[:, None] * 3, k=3),
    "wide": lambda: cr.explain("scaling", np.c_[ALONG * [9, 1], CLOUD[::-1]], k=3),
}


def odd(k, one):
    return Scaling(k=one(k, k, "auto"))


def both(told):
    return told.run["as_measured"], told.run["scaled"]


def spreads(told):
    values = told.run.data.values
    return (values - values[0]).std(axis=0)


def widest(told, name):
    column = told.run.data.columns.index(name)
    assert spreads(told)[column] >= spreads(told).max() * (1 - 1e-9)
    return column


def unpaired(one, other):
    table = contingency_matrix(one, other)
    return len(one) - table[linear_sum_assignment(table, maximize=True)].sum()


@claim("scaling.goal")
def _(told, count):
    assert {run.result.k for run in both(told)} == {count}


@claim("scaling.two_of")
def _(told, count):
    assert count == len(told.run.data.columns) > 2


@claim("scaling.triple")
def _(told, subject):
    assert subject == "one point" and len(set(case_of(told).subject)) == 3


@claim("scaling.alike")
def _(told, wide, other):
    row, first, second = told.run["scaled"].data.points[case_of(told).subject]
    wide, other = widest(told, wide), told.run.data.columns.index(other)
    assert abs(first - row)[wide] < abs(second - row)[wide]
    assert abs(second - row)[other] < abs(first - row)[other]


def worked(told, run):
    """The nearer of the card's two, by the run's own distances, and the nearer on the screen."""
    case, xy = case_of(told), told.film.stage.analysis.view.xy
    row, *others = case.subject
    distances = np.linalg.norm(run.data.points[others] - run.data.points[row], axis=1)
    assert all(map(shows, (measure.text for measure in case.measures), distances, strict=True))
    assert case.winner == distances.argmin()
    return case.winner, np.linalg.norm(xy[others] - xy[row], axis=1).argmin()


@claim("scaling.wrong_way")
def _(told, wide, other, across, up):
    row, first, second = told.run.data.values[case_of(told).subject]
    along = abs(second - row)[widest(told, wide)]
    aside = abs(first - row)[told.run.data.columns.index(other)]
    assert reads(across, along) and reads(up, aside) and along > aside
    assert worked(told, both(told)[0]) == (0, 1)


@claim("scaling.right_way")
def _(told, other):
    assert worked(told, both(told)[1]) == (1, 1) and other in case_of(told).measures[1].label


@claim("scaling.drowns", "scaling.uneven")
def _(told, name, share):
    values = told.run.data.values
    squares = ((values[:, None] - values) ** 2).sum(axis=(0, 1))
    exact = squares[widest(told, name)] / squares.sum()
    assert reads_percent(share, exact) or (exact > 0.99999 and share in ("100%", ">99.999%"))
    assert (exact >= 0.9) == (told.key == "scaling.drowns")


@claim("scaling.even")
def _(told):
    varied = spreads(told)[spreads(told) > 0]
    assert len(varied) > 1 and varied.max() < 1.5 * varied.min()


@claim("scaling.one_column")
def _(told):
    assert np.count_nonzero(spreads(told)) < 2


@claim("scaling.named_standard")
def _(told):
    assert np.allclose(told.points.std(axis=0)[spreads(told) > 0], 1, 1e-3)


def placed_by(told, name):
    """The share of rows whose nearest centre in this column alone is their own."""
    result, column = both(told)[0].result, widest(told, name)
    gaps = abs(told.run.data.values[:, [column]] - result.centers[:, column])
    return np.mean(gaps[np.arange(result.n), result.clusters] == gaps.min(axis=1))


@claim("scaling.cuts")
def _(told, name, share):
    assert reads_percent(share, placed_by(told, name))


@claim("scaling.cuts_all", "scaling.slabs")
def _(told, name):
    assert placed_by(told, name) >= (1 if told.key == "scaling.cuts_all" else 0.97)


@claim("scaling.change", "scaling.few_change", "scaling.none_change")
def _(told, count, n):
    moved = unpaired(*(run.result.clusters for run in both(told)))
    assert (count or 0) == moved == told.result.changed and n in (None, told.result.n)
    assert (told.key == "scaling.change") == (moved >= 0.05 * told.result.n)


@claim("scaling.helps", "scaling.harms", "scaling.ties")
def _(told, before, after):
    truth = told.run.data.truth
    assert [before, after] == [unpaired(truth, run.result.clusters) for run in both(told)]
    assert told.key == "scaling." + ("ties", "helps", "harms")[np.sign(before - after)]
