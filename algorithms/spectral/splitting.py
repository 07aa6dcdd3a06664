"""From eigenvectors to clusters."""

from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.kmeans import KMeans
from clusterreel.algorithms.spectral.graph import Graph
from clusterreel.arrays import Floats, Ints

# Without any clusters, one eigenvalue can be 4 times the last along a line, and 2 in a cloud.
LINE_JUMP, CLOUD_JUMP = 4.5, 2.5


@dataclass(frozen=True, eq=False)
class Sweep:
    """Every threshold on a vector. Score i puts the nodes order[: i + 1] on one side."""

    order: Ints
    scores: Floats  # the cut's weight times (1 / mass below + 1 / mass above)

    @classmethod
    def of(cls, graph: Graph, vector: Floats) -> Sweep:
        order = np.argsort(vector, kind="stable")
        ranks = np.empty(graph.n, np.int64)
        ranks[order] = np.arange(graph.n)
        heads, tails = ranks[graph.heads], ranks[graph.tails]
        opened = np.bincount(np.minimum(heads, tails), graph.weights, graph.n)
        closed = np.bincount(np.maximum(heads, tails), graph.weights, graph.n)
        cuts = np.maximum(np.cumsum(opened - closed)[:-1], 0)
        mass = graph.mass[order]
        below, above = np.cumsum(mass)[:-1], np.cumsum(mass[::-1])[-2::-1]
        return cls(order, cuts / below + cuts / above)

    @property
    def best(self) -> int:
        return int(np.argmin(self.scores))

    @property
    def labels(self) -> Ints:
        labels = np.zeros(len(self.order), np.int32)
        labels[self.order[self.best + 1 :]] = 1
        return labels


def flat_vectors(graph: Graph) -> Floats:
    """The eigenvectors of eigenvalue zero, in rows: each is flat on one component, else zero."""
    heights = 1 / np.sqrt(np.bincount(graph.parts, graph.mass))
    flat: Floats = (np.arange(graph.part_count)[:, None] == graph.parts) * heights[:, None]
    return flat


def embed(vectors: Floats, on_sphere: bool) -> Floats:
    """One row of coordinates for each node. On the sphere, the symmetric Laplacian's √D cancels."""
    rows = np.ascontiguousarray(vectors.T)
    return rows / np.sqrt((rows * rows).sum(axis=1, keepdims=True)) if on_sphere else rows


def group(embedding: Floats, k: int, seed: int) -> Ints:
    return KMeans(k=k, seed=seed).fit(embedding).clusters


def same_split(first: Ints, second: Ints) -> bool:
    """Whether two labellings with the same number of clusters differ only in their names."""
    renamed = np.zeros(first.max() + 1, second.dtype)
    renamed[first] = second
    return bool((renamed[first] == second).all())


def has_gap(values: Floats | list[float], k: int) -> bool:
    """Whether the jump after k eigenvalues is more than a single shape would give."""
    return bool(values[k] > (LINE_JUMP if k == 2 else CLOUD_JUMP) * values[k - 1])
