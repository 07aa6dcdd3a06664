"""python -m benchmarks.quality FOLDER: the automatic choices, scored on labelled sets.

Each CSV has a header, and the class in its last column, where 0 is noise and is not scored.
Tune on the sets in FOLDER, and on those at even places in its subfolders. The rest are held out.
"""

import argparse
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import cluster, metrics, mixture
from sklearn.neighbors import NearestNeighbors

import clusterreel as cr

KS = range(1, 10)  # what `-k auto` tries
FAILED, BEHIND = 0.05, 0.25


@dataclass(frozen=True)
class Labelled:
    points: np.ndarray
    classes: np.ndarray

    @classmethod
    def read(cls, path: Path) -> Labelled:
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        return cls(table[:, :-1], table[:, -1].astype(int))

    @property
    def k(self) -> int:
        return len(set(self.classes.tolist()) - {0})

    def ari(self, model: Any) -> float:
        """Of our algorithm or of scikit-learn's. What it calls noise is one more cluster."""
        fit = model.fit(self.points)
        labels = fit.clusters if isinstance(fit, cr.Result) else fit.labels_
        scored = self.classes > 0
        return float(metrics.adjusted_rand_score(self.classes[scored], labels[scored]))


def best_eps(data: Labelled) -> float:
    """The score in hindsight, over radii that span the distances to the fifth neighbour."""
    reach = NearestNeighbors(n_neighbors=5).fit(data.points).kneighbors(data.points)[0][:, -1]
    radii = np.geomspace(np.quantile(reach[reach > 0], 0.25), 2 * reach.max(), 30)
    return max(data.ari(cr.DBSCAN(eps=float(radius))) for radius in radii)


def k_by_silhouette(points: np.ndarray) -> int:
    def score(k: int) -> float:
        labels = cluster.KMeans(k, n_init=3, random_state=0).fit_predict(points)
        return float(metrics.silhouette_score(points, labels, sample_size=1500, random_state=0))

    return max(KS[1:], key=score)


def k_by_bic(points: np.ndarray) -> int:
    return min(KS, key=lambda k: mixture.GaussianMixture(k, random_state=0).fit(points).bic(points))


def rows(sets: list[Labelled]) -> Iterator[tuple[str, str, str]]:
    def scores(model: Callable[[Labelled], Any]) -> np.ndarray:
        return np.array([data.ari(model(data)) for data in sets])

    def right(choose: Callable[[np.ndarray], int]) -> str:
        hits = [choose(data.points) == data.k for data in sets if data.k in KS]
        return f"{sum(hits)} of {len(hits)}"

    ours = scores(lambda data: cr.Spectral(k=data.k))
    graph = {"affinity": "nearest_neighbors", "random_state": 0}
    peer = scores(lambda data: cluster.SpectralClustering(data.k, **graph))
    behind = f"over {BEHIND} behind on {(peer - ours > BEHIND).sum()}"
    yield "Spectral, given k", f"{ours.mean():.2f}; {behind}", f"{peer.mean():.2f}"

    ours, hindsight = scores(lambda data: cr.DBSCAN()), np.mean([best_eps(data) for data in sets])
    failed = f"under {FAILED} on {(ours < FAILED).sum()}"
    yield "DBSCAN's own eps", f"{ours.mean():.2f}; {failed}", f"{hindsight:.2f} in hindsight"

    ours, peer = scores(lambda data: cr.HDBSCAN()), scores(lambda data: cluster.HDBSCAN(copy=True))
    yield "HDBSCAN's defaults", f"{ours.mean():.2f}", f"{peer.mean():.2f}"

    for name, kind, rule in (
        ("k-means", cr.KMeans, k_by_silhouette),
        ("spectral", cr.Spectral, None),
        ("mixture", cr.GaussianMixture, k_by_bic),
        ("hierarchical", cr.Hierarchical, None),
    ):
        found = right(lambda points, kind=kind: kind(k="auto").fit(points).k)
        yield f"`-k auto` is right: {name}", found, right(rule) if rule else ""


def halves(folder: Path) -> dict[str, list[Path]]:
    more = sorted(folder.glob("*/*.csv"))
    return {"tuning": sorted(folder.glob("*.csv")) + more[::2], "held-out": more[1::2]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["tuning", "held-out"], help="score one half")
    options = parser.parse_args()
    chosen = {n: p for n, p in halves(options.folder).items() if p and options.only in (None, n)}
    if not chosen:
        parser.error(f"{options.folder} has no CSV files to score")
    warnings.filterwarnings("ignore", module="sklearn")
    print("| Choice | Sets | clusterreel | Peer |\n| --- | --- | --- | --- |")
    for half, paths in chosen.items():
        for choice, ours, peer in rows([Labelled.read(path) for path in paths]):
            print(f"| {choice} | {len(paths)} {half} | {ours} | {peer} |", flush=True)


if __name__ == "__main__":
    main()
