"""The passages that the narrator gives every lesson."""

import numpy as np
from films.claiming import claim, reads_score
from sklearn.metrics import adjusted_rand_score

import clusterreel as cr

CLOUD = np.random.default_rng(0).normal(size=(40, 3))
HALVES = np.arange(40) % 2
EXAMPLES = {
    "named": lambda: cr.KMeans(k=2).record(CLOUD[:, :2] * [1, 100], truth=HALVES),
    "unnamed": lambda: cr.KMeans(k=2).record({"a": CLOUD[:, 0], "b" * 50: 100 * CLOUD[:, 1]}),
    "exact": lambda: cr.KMeans(k=2).record(
        CLOUD + 50 * HALVES[:, None], truth=HALVES, scale="standard"
    ),
    "scaled": lambda: cr.KMeans(k=2).record(CLOUD * [1, 100, 5], scale="standard"),
    "line": lambda: cr.KMeans(k=2).record(CLOUD[:, 0]),
}


@claim("film.projection_caption")
def _(told, count):
    assert count == told.points.shape[1] > 2


@claim("film.line_caption")
def _(told):
    assert told.points.shape[1] == 1


@claim("case.unscaled")
def _(told, name):
    spreads = told.run.data.values.std(axis=0)
    assert spreads[told.run.data.columns.index(name)] >= spreads.max() * (1 - 1e-6)


@claim("film.standardized")
def _(told):
    scaled = told.run.data.preparation.scaled(told.run.data.values)
    spreads = scaled.std(axis=0)
    if told.run.data.settings["scale"] == "robust":
        spreads = np.ptp(np.quantile(scaled, [0.25, 0.75], axis=0), axis=0)
    assert np.allclose(spreads[spreads > 0], 1, 1e-3)


@claim("film.swamping", "film.swamping_unnamed")
def _(told, name):
    spans = np.ptp(told.points, axis=0)
    assert name == told.run.data.columns[spans.argmax()]
    assert spans.max() >= 3 * np.sort(spans)[-2]
    # A mixture with a width for each column does not measure plain distances.
    kinds = [getattr(algorithm, "covariance", "spherical") for algorithm in told.run.algorithms]
    assert "spherical" in kinds


@claim("film.truth_score", "film.truth_exact")
def _(told, ari):
    known = told.run.data.truth >= 0
    exact = adjusted_rand_score(told.run.data.truth[known], told.result.clusters[known])
    assert reads_score(ari, exact) and (exact == 1) == told.key.endswith("exact")
