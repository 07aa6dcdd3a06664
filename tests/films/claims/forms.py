"""Photographs, small images and curves."""

import math

import numpy as np
from films.claiming import claim, reads, reads_percent
from films.claims.closing import members
from films.formed import HOURS, YEARS, daily, digits, photograph, picture_run, yearly
from scipy.stats import mannwhitneyu

import clusterreel as cr

FLAG = np.repeat([[[200, 0, 0], [255, 255, 255], [0, 0, 200]]], 5, axis=0)
SPECKLED = np.vstack([FLAG, [[[0, 255, 0], [200, 0, 0], [200, 0, 0]]]])
RUNS = {
    "photograph": lambda: picture_run(cr.KMeans(k=5), photograph(30, 40)),
    "grey": lambda: picture_run(cr.Ckmeans(k=2), photograph(30, 40)[..., 0]),
    "flag": lambda: picture_run(cr.KMeans(k=3), FLAG),
    "speckled": lambda: picture_run(cr.DBSCAN(eps=9, min_samples=3), SPECKLED),
    "digits": lambda: cr.KMeans(k=4).record(digits(200).data, glyphs="8x8"),
    "years": lambda: cr.KMeans(k=3).record(dict(zip(YEARS, yearly().T, strict=True))),
    "years, backwards": lambda: cr.Hierarchical(k=3).record(
        dict(zip(YEARS[::-1], yearly().T, strict=True))
    ),
    "hours": lambda: cr.KMeans(k=3).record(dict(zip(HOURS, daily().T, strict=True))),
}
# The lessons' own checks know a row as a point.
EXAMPLES = {name: lambda run=run: (run(), {"noun": "point,points"}) for name, run in RUNS.items()}


def paints(told):
    values, clusters = told.run.data.values, told.result.clusters
    return np.array([values[clusters == c].mean(axis=0) for c in range(told.result.k)]).round()


@claim("forms.say.goal")
def _(told, count):
    assert count == told.run.algorithm.k


@claim("forms.say.repainted", "forms.say.unchanged")
def _(told, colors, count):
    values = told.run.data.values
    assert (colors, count) == (len(np.unique(values, axis=0)), told.result.k)
    is_same = not told.result.noise and (paints(told)[told.result.clusters] == values).all()
    assert is_same == (told.key == "forms.say.unchanged")


@claim("forms.say.blank")
def _(told, count):
    assert count == (told.result.clusters < 0).sum()


@claim("forms.say.covers")
def _(told, name, share, these):
    assert members(told, name).sum() == told.result.sizes.max()
    assert reads_percent(share, members(told, name).mean())


@claim("forms.say.bits")
def _(told, count, before, error):
    values = told.run.data.values
    assert 2 ** (count - 1) < told.result.k <= 2**count
    assert before == math.log2(256) * values.shape[1]
    assert reads(error, np.abs(values - paints(told)[told.result.clusters]).mean(), 2)


@claim("forms.say.glyphs")
def _(told, width, height, count):
    assert [width, height] == told.run.data.settings["glyphs"]
    assert count == told.points.shape[1]


@claim("forms.say.blurred")
def _(told):
    """The means stand farther from the mean of all at the end than after the first move."""

    def contrast(labels):
        means = [told.points[labels == c].mean(axis=0) for c in range(told.result.k)]
        return ((np.array(means)[labels] - told.points.mean(axis=0)) ** 2).sum()

    first = told.run.steps[told.run.find("assign")[0]].labels
    assert contrast(told.result.clusters) > contrast(first)


@claim("forms.say.curves")
def _(told, first, last):
    assert (first, last) in ((YEARS[0], YEARS[-1]), (HOURS[0], HOURS[-1]))
    assert {first, last} <= {*told.run.data.columns}


@claim("forms.say.holds")
def _(told, name, count, traits):
    data, own = told.run.data, members(told, name)
    assert count == own.sum()
    names = YEARS if YEARS[0] in data.columns else HOURS
    values = data.values[:, [data.columns.index(column) for column in names]]
    mean = values[own].mean(axis=0)
    wins = mannwhitneyu(values[own], values[~own]).statistic / (own.sum() * (~own).sum())
    for trait in traits:
        kind, said = trait.key.rpartition(".")[2], trait.values
        if kind.startswith(("high", "low")):
            first, last = said.get("first", names[0]), said.get("last", names[-1])
            stretch = wins[names.index(first) : names.index(last) + 1]
            assert ((stretch if kind.startswith("high") else 1 - stretch) >= 0.75 - 1e-9).all()
        elif kind in ("peak", "dip"):
            at = mean.argmax() if kind == "peak" else mean.argmin()
            assert said["place"] == names[at]
            assert reads(said["value"], mean[at])
        else:
            assert reads(said["start"], mean[0])
            assert reads(said["end"], mean[-1])
            assert (mean[-1] > mean[0]) == (kind == "rise")


@claim("forms.course.high_between", "forms.course.low_between")
def _(told, first, last):
    """The values of each trait are checked with the sentence that holds it."""
    assert first != last


@claim("forms.course.peak", "forms.course.dip")
def _(told, place, value):
    assert place in told.run.data.columns[1:-1]


@claim("forms.course.rise", "forms.course.fall")
def _(told, start, end):
    assert (end > start) == (told.key == "forms.course.rise")
