"""Time one fit, by us or by the peer: python fits.py CASE ours|peer. Each side has its own Python.

The call is made once on a small part of the data first, so that neither side is charged for
imports or compilation.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

ROUNDS = 30
Fit = Callable[[np.ndarray], Any]


def blobs(n: int, d: int, k: int, spread: float) -> np.ndarray:
    rng = np.random.default_rng(5)
    return rng.uniform(-1, 1, (k, d))[rng.integers(k, size=n)] + rng.normal(0, spread, (n, d))


def moons(n: int) -> np.ndarray:
    rng = np.random.default_rng(5)
    t, lower = rng.uniform(0, np.pi, n), rng.random((n, 1)) < 0.5
    arc = np.column_stack([np.cos(t), np.sin(t)])
    return np.where(lower, (1, 0.5) - arc, arc) + rng.normal(0, 0.06, (n, 2))


def kmeans(ours: bool, k: int) -> Fit:
    if ours:
        import clusterreel as cr

        def fit(x: np.ndarray) -> int:
            return cr.KMeans(init=x[:k], max_iter=ROUNDS).fit(x).iterations
    else:
        from sklearn.cluster import KMeans

        def fit(x: np.ndarray) -> int:
            return KMeans(k, init=x[:k], n_init=1, max_iter=ROUNDS, tol=0).fit(x).n_iter_

    def all_rounds(x: np.ndarray) -> None:
        assert fit(x) == ROUNDS or len(x) < 100_000

    return all_rounds


def ckmeans(ours: bool) -> Fit:
    if ours:
        import clusterreel as cr

        return cr.Ckmeans(k=10).fit
    from ckmeans import ckmeans

    return lambda x: ckmeans(x, 10)


def spectral(ours: bool) -> Fit:
    if ours:
        import clusterreel as cr

        return cr.Spectral(k=2).fit
    from sklearn.cluster import SpectralClustering

    return SpectralClustering(2, affinity="nearest_neighbors", random_state=0, n_jobs=-1).fit


def dbscan(ours: bool, eps: float = 0.02) -> Fit:
    if ours:
        import clusterreel as cr

        return cr.DBSCAN(eps=eps, min_samples=10).fit
    from sklearn.cluster import DBSCAN

    return DBSCAN(eps=eps, min_samples=10, n_jobs=-1).fit


def hdbscan(ours: bool) -> Fit:
    options = {"min_cluster_size": 100, "min_samples": 10}
    if ours:
        import clusterreel as cr

        return cr.HDBSCAN(**options).fit

    def fit(x: np.ndarray) -> Any:
        if x.shape[1] > 2:
            from sklearn.cluster import HDBSCAN

            return HDBSCAN(**options, n_jobs=-1, copy=False).fit(x)
        from fast_hdbscan import HDBSCAN

        return HDBSCAN(**options).fit(x)

    return fit


def hierarchical(ours: bool, linkage: str) -> Fit:
    """We also cut the tree. Each peer uses its quickest function for the data."""
    if ours:
        import clusterreel as cr

        return cr.Hierarchical(k=8, linkage=linkage).fit
    if linkage == "single":
        from genieclust import Genie

        return lambda x: Genie(8, gini_threshold=1).fit(x)  # an estimator keeps its last tree
    import fastcluster

    def fit(x: np.ndarray) -> Any:
        by_means = linkage == "ward" and x.shape[1] < 10
        return (fastcluster.linkage_vector if by_means else fastcluster.linkage)(x, linkage)

    return fit


def mixture(ours: bool, covariance: str = "full") -> Fit:
    if ours:
        import clusterreel as cr

        return cr.GaussianMixture(k=8, covariance=covariance).fit
    from sklearn.mixture import GaussianMixture

    return GaussianMixture(8, covariance_type=covariance.removesuffix("onal"), random_state=0).fit


def kmeans_beside_faiss(ours: bool, k: int = 20) -> Fit:
    """The same start and rounds, on every row, ending with each row's label."""
    if ours:
        import clusterreel as cr

        def fit(x: np.ndarray) -> None:
            rounds = cr.KMeans(init=x[:k], max_iter=ROUNDS).fit(x).iterations
            assert rounds == ROUNDS or len(x) < 10_000

        return fit
    import faiss

    def train(x: np.ndarray) -> None:
        x = x.astype(np.float32)
        model = faiss.Kmeans(x.shape[1], k, niter=ROUNDS, max_points_per_centroid=len(x))
        model.train(x, init_centroids=x[:k])
        model.index.search(x, 1)

    return train


CASES: dict[str, tuple[Callable[[], np.ndarray], Callable[[bool], Fit]]] = {
    "kmeans-tall": (lambda: blobs(1_000_000, 2, 16, 0.15), lambda ours: kmeans(ours, 16)),
    "kmeans-wide": (lambda: blobs(200_000, 32, 64, 0.8), lambda ours: kmeans(ours, 64)),
    "kmeans-384": (lambda: blobs(10_000, 384, 20, 4), kmeans_beside_faiss),
    "ckmeans": (lambda: np.random.default_rng(5).lognormal(size=1_000_000), ckmeans),
    "ckmeans-ties": (lambda: np.random.default_rng(5).integers(40, size=200_000) * 1.0, ckmeans),
    "spectral": (lambda: moons(100_000), spectral),
    "dbscan": (lambda: moons(100_000), dbscan),
    "dbscan-wide": (lambda: blobs(10_000, 384, 20, 0.8), lambda ours: dbscan(ours, 21)),
    "hdbscan": (lambda: moons(100_000), hdbscan),
    "hdbscan-wide": (lambda: blobs(10_000, 384, 20, 0.8), hdbscan),
    "single": (lambda: blobs(15_000, 4, 8, 0.2), lambda ours: hierarchical(ours, "single")),
    "ward": (lambda: blobs(15_000, 4, 8, 0.2), lambda ours: hierarchical(ours, "ward")),
    "average": (lambda: blobs(15_000, 4, 8, 0.2), lambda ours: hierarchical(ours, "average")),
    "ward-wide": (lambda: blobs(5_000, 384, 20, 0.8), lambda ours: hierarchical(ours, "ward")),
    "gmm": (lambda: blobs(100_000, 4, 8, 0.2), mixture),
    "gmm-diagonal": (lambda: blobs(10_000, 384, 8, 2), lambda ours: mixture(ours, "diagonal")),
}

if __name__ == "__main__":
    make_data, make_fit = CASES[sys.argv[1]]
    data, run = make_data(), make_fit(sys.argv[2] == "ours")
    run(data[: min(20_000, len(data) // 4)])
    start = time.perf_counter()
    run(data)
    print(time.perf_counter() - start)
