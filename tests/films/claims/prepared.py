"""What is said of the preparation, the metric and outliers."""

import shlex

import numpy as np
from films.claiming import claim, reads_percent
from scipy.spatial.distance import cdist

import clusterreel as cr

RNG = np.random.default_rng(0)
CLOUD = RNG.normal(size=(60, 3)) + 4 * (np.arange(60) % 2)[:, None]
GAPPY = np.where(np.arange(180).reshape(60, 3) == 7, np.nan, np.exp(CLOUD))
PLACES = {"lat": 5 * CLOUD[:, 0], "lon": 175 + 5 * CLOUD[:, 1]}
TAIL = np.exp(np.append(RNG.normal(6, 2, 195), [13, 13.5, 14, 14.2, 14.4]))
NESTED = np.append(-(9.0 ** np.arange(12)), RNG.normal(size=50))
EXAMPLES = {
    "steps": lambda: cr.KMeans(k=2).record(
        GAPPY, impute="median", log="all", scale="robust", pca=3
    ),
    "one logged": lambda: cr.Hierarchical(k=2).record(np.abs(CLOUD), log=[1]),
    "cosine": lambda: cr.KMeans(k=2).record(CLOUD, metric="cosine"),
    "places": lambda: cr.KMeans(k=2).record(PLACES),
    "matrix": lambda: cr.Hierarchical(k=2, linkage="average").record(cdist(CLOUD, CLOUD)),
    "outlier": lambda: cr.KMeans(k=2).record(np.vstack([CLOUD, [500, 0, 0]])),
    "outliers": lambda: cr.KMeans(k=2).record(np.append(RNG.normal(size=200), [-1e3, -1e6])),
    "tail": lambda: cr.KMeans(k=2).record({"sales in all": TAIL, "age": RNG.normal(size=200)}),
    "long name": lambda: cr.KMeans(k=2).record({"a" * 60: TAIL}),
    "no remedy": lambda: cr.KMeans(k=2).record(NESTED),
}


@claim("preparation.say.components")
def _(told, count, columns):
    assert (count, columns) == (told.points.shape[1], told.run.data.values.shape[1])


@claim("preparation.say.robust")
def _(told):
    assert told.run.data.settings["scale"] == "robust"


@claim("preparation.say.cosine_centers", "preparation.say.haversine_centers")
def _(told):
    centers = [step.centers for step in told.run.steps if step.centers is not None]
    assert np.allclose(np.linalg.norm(np.vstack(centers), axis=1), 1)


@claim("preparation.lopsided.problem")
def _(told, count, bulk):
    assert bulk == np.bincount(told.result.clusters).max() == len(told.points) - count


def largest_share(told, values, **options):
    table = dict(zip(told.run.data.columns, values.T, strict=True))
    options = {"missing": "none", "columns": list(table), **told.run.data.settings, **options}
    return told.run.algorithm.fit(table, **options).sizes.max() / len(values)


@claim("preparation.lopsided.remove")
def _(told, count, share):
    away = np.hypot.reduce(told.points - np.median(told.points, axis=0), axis=1, initial=0)
    exact = largest_share(told, told.run.data.values[np.sort(np.argsort(away)[:-count])])
    assert reads_percent(share, exact) and exact <= 0.9


@claim("preparation.lopsided.options", "preparation.lopsided.logs")
def _(told, options, share):
    typed = shlex.split(options)
    named = {flag[2:]: value for flag, value in zip(typed[::2], typed[1::2], strict=True)}
    exact = largest_share(told, told.run.data.values, **named)
    assert reads_percent(share, exact) and exact <= 0.9


@claim("preparation.lopsided.density")
def _(told):
    assert told.run.algorithm.name != "hdbscan"
