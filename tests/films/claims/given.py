import numpy as np
from films.claiming import claim, lists, sizes_of
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_samples
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import clusterreel as cr

X = np.random.default_rng(0).normal(size=(6000, 2))
SIDES = (X[:, 0] > 0.4 * X[:, 1] ** 2).astype(int)
PIPELINE = make_pipeline(StandardScaler(), KMeans(3, random_state=0))
EXAMPLES = {
    "sides": lambda: cr.from_labels(X[:80], np.where(X[:80, 1] > 1.2, -1, SIDES[:80])),
    "large": lambda: cr.from_labels(X, SIDES),
    "noise": lambda: cr.from_labels(X[:5], [-1] * 5),
    "one": lambda: cr.from_labels(X[:1], ["a"]),
    "pipeline": lambda: cr.from_sklearn(PIPELINE.fit(X[:50]), X[:50]),
}


def scores(told):
    rows, labels = told.result.silhouettes.rows, told.result.clusters
    return silhouette_samples(told.points[rows], labels[rows])


@claim("given.data")
def _(told, count):
    assert count == len(told.points)


@claim("given.clusters", "given.sizes")
def _(told, count, sizes):
    labels = told.result.clusters
    assert count == len(set(labels) - {-1}) and (not sizes or lists(sizes, sizes_of(labels)))


@claim("given.nothing")
def _(told):
    assert (told.result.clusters < 0).all()


@claim("given.noise")
def _(told, count):
    assert count == (told.result.clusters < 0).sum()


@claim("given.mean")
def _(told, mean):
    assert abs(float(mean) - scores(told).mean()) < 0.006


@claim("given.doubtful", "given.doubtful_sampled")
def _(told, count, ringed):
    assert count == (scores(told) < 0).sum()
    assert told.key.endswith("sampled") == (len(scores(told)) < told.result.sizes.sum())
