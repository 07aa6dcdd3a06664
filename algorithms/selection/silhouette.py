"""The silhouette: how much nearer each point is to its own cluster than to the next."""

import math
from dataclasses import dataclass

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.jit import kernel
from clusterreel.threads import in_threads

# Pairs of points times (columns + 4): every pair of 5,000 points in two columns.
_BUDGET = 150_000_000
_SMALLEST_SAMPLE = 500
_PER_CLUSTER = 20
_TILE = 256
_CHORD, _SQUARE, _ARC = range(3)  # what a distance is in proportion to


@dataclass(frozen=True, eq=False)
class Silhouette:
    """The silhouettes (Rousseeuw, 1987) of all clustered points, or of a sample of them."""

    rows: Ints  # the points that were scored, rising
    values: Floats
    sampled: bool
    weights: Floats  # how many points each stands for: a sample favours small clusters

    @property
    def mean(self) -> float:
        return math.fsum(self.values * self.weights) / math.fsum(self.weights)

    @property
    def negative_share(self) -> float:
        """The share of points that lie nearer to another cluster than to their own."""
        return float(self.weights[self.values < 0].sum() / self.weights.sum())

    def of_cluster(self, labels: Ints, cluster: int) -> Floats:
        """One cluster's scores, from best to worst."""
        scores: Floats = self.values[labels[self.rows] == cluster]
        return np.sort(scores)[::-1]


def silhouette(points: Floats, labels: Ints, metric: str = "euclidean") -> Silhouette | None:
    """Score the points that are not noise (-1). None with fewer than two clusters.

    The points are as a `Space` holds them under this metric.
    A point alone in its cluster scores 0. Past a few thousand points, each cluster is stood in for
    by a fixed sample in proportion to its size, with a floor so that none is lost.
    """
    sizes = np.bincount(np.add(labels, 1, dtype=np.intp), minlength=1)
    noise, sizes = sizes[0], sizes[1:][sizes[1:] > 0]
    if len(sizes) < 2:
        return None
    # numpy sorts 16-bit keys in linear time.
    keys = labels.astype(np.int16) if labels.max() < 2**15 else labels
    rows = np.argsort(keys, kind="stable")[noise:]
    quotas = _quotas(sizes, 1 if metric == "precomputed" else points.shape[1])
    sampled = bool((quotas < sizes).any())
    if sampled:
        rows = rows[_stratified(sizes, quotas)]
    if metric == "precomputed":
        inside, outside = _from_matrix(points, rows, quotas)
    else:
        inside, outside = _from_points(np.asarray(points[rows], dtype=np.float64), quotas, metric)
    larger = np.maximum(inside, outside)
    defined = (larger > 0) & np.repeat(quotas > 1, quotas)
    values = np.divide(outside - inside, larger, out=np.zeros(len(rows)), where=defined)
    order = np.argsort(rows)
    weights = np.repeat(sizes / quotas, quotas)
    return Silhouette(rows[order], values[order], sampled, weights[order])


def _quotas(sizes: Ints, columns: int) -> Ints:
    total = max(_SMALLEST_SAMPLE, math.isqrt(_BUDGET // (columns + 4)))
    floor = min(max(total // len(sizes), 2), _PER_CLUSTER)
    quotas: Ints = np.minimum(sizes, np.maximum(sizes * total // sizes.sum(), floor))
    return quotas


def _stratified(sizes: Ints, quotas: Ints) -> Ints:
    """Places in the rows sorted by cluster: one at random from each of a cluster's equal runs."""
    cluster = np.repeat(np.arange(len(sizes)), quotas)
    run = np.arange(len(cluster)) - (np.cumsum(quotas) - quotas)[cluster]
    low, high = ((run + end) * sizes[cluster] // quotas[cluster] for end in (0, 1))
    places: Ints = (np.cumsum(sizes) - sizes)[cluster] + np.random.default_rng(0).integers(
        low, high
    )
    return places


def _from_matrix(matrix: Floats, rows: Ints, sizes: Ints) -> tuple[Floats, Floats]:
    """Like `_from_points`, for these rows of a distance matrix."""
    totals = np.add.reduceat(matrix[np.ix_(rows, rows)], np.cumsum(sizes) - sizes, axis=1)
    own = np.arange(len(rows)), np.repeat(np.arange(len(sizes)), sizes)
    inside = totals[own] / np.maximum(sizes - 1, 1)[own[1]]
    totals[own] = np.inf
    return inside, (totals / sizes).min(axis=1)


def _from_points(points: Floats, sizes: Ints, metric: str) -> tuple[Floats, Floats]:
    """Mean distances to a point's own cluster and to the next. The points are sorted by cluster."""
    kind = {"euclidean": _CHORD, "cosine": _SQUARE, "haversine": _ARC}[metric]
    # A power of two changes no score, and keeps the squares within range.
    power = 0 if kind == _ARC else -np.frexp(np.ptp(points, axis=0).max())[1]
    points = np.ldexp(points, power, order="C")
    ends = np.cumsum(sizes)
    cluster = np.repeat(np.arange(len(sizes)), sizes)
    inside, outside = np.zeros(len(points)), np.full(len(points), np.inf)

    def score(first: int) -> None:
        rows = slice(first, first + _TILE)
        tile = np.ascontiguousarray(points[rows].T)
        squares, totals = np.empty((2, tile.shape[1]))
        _mean_distances(
            points, kind, ends, tile, cluster[rows], squares, totals, inside[rows], outside[rows]
        )

    in_threads(score, range(0, len(points), _TILE))
    return inside, outside


@kernel
def _mean_distances(
    points: Floats,
    kind: int,
    ends: Ints,
    tile: Floats,
    own: Ints,
    squares: Floats,
    totals: Floats,
    inside: Floats,
    outside: Floats,
) -> None:
    """Each tile column's mean distance to the rest of its cluster, and to the nearest other."""
    columns, width = tile.shape
    start = 0
    for cluster in range(len(ends)):
        for i in range(width):
            squares[i] = totals[i] = 0.0
        for other in range(start, ends[cluster]):
            for column in range(columns):
                value = points[other, column]
                for i in range(width):
                    gap = tile[column, i] - value
                    squares[i] += gap * gap
            if kind == _CHORD:
                for i in range(width):
                    totals[i] += math.sqrt(squares[i])
                    squares[i] = 0.0
                continue
            for i in range(width):
                square, squares[i] = squares[i], 0.0
                totals[i] += square if kind == _SQUARE else math.asin(min(math.sqrt(square) / 2, 1))
        size = ends[cluster] - start
        for i in range(width):
            if own[i] != cluster:
                outside[i] = min(outside[i], totals[i] / size)
            elif size > 1:
                inside[i] = totals[i] / (size - 1)
        start = ends[cluster]
