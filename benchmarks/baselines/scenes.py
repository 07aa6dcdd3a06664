"""The states that both baseline renderers draw: a plain version of our lessons."""

import numpy as np
import scipy.sparse as sp
from scipy.spatial import cKDTree

ROUNDS = 10


def spectral(frames: int, n: int = 220) -> tuple[np.ndarray, np.ndarray, np.ndarray, list]:
    """Two moons, their neighbour edges, the edge weights and one iterate a frame."""
    rng = np.random.default_rng(0)
    t = (np.arange(n // 2) + 0.5) / (n // 2) * np.pi
    points = np.r_[np.c_[np.cos(t), np.sin(t)], np.c_[1 - np.cos(t), 0.5 - np.sin(t)]]
    points += rng.uniform(-0.06, 0.06, points.shape)
    dist, near = (a[:, 1:] for a in cKDTree(points).query(points, 9))
    rows, cols, scale = np.repeat(np.arange(n), 8), near.ravel(), dist[:, -1]
    weights = np.exp(-(dist.ravel() ** 2) / (scale[rows] * scale[cols]))
    graph = sp.csr_array((weights, (rows, cols)), shape=(n, n))
    graph = graph.maximum(graph.T)
    degree, v, iterates = graph.sum(1), rng.random(n) - 0.5, []
    for _ in range(frames):
        for _ in range(12):
            v = v - (degree * v - graph @ v) / (2 * degree.max())
            v -= v.mean()
            v /= np.linalg.norm(v)
        iterates.append(v)
    edges = sp.triu(graph).tocoo()
    return points, np.c_[edges.row, edges.col], edges.data, iterates


def sign_colours(v: np.ndarray) -> np.ndarray:
    rgba = np.where(v[:, None] >= 0, [96, 180, 255, 0], [255, 120, 96, 0]) / 255
    rgba[:, 3] = 0.45 + 0.55 * np.minimum(1, abs(v) * len(v) ** 0.5)
    return rgba


def kmeans(n: int, k: int = 8) -> tuple[np.ndarray, list]:
    """Blobs, and (labels, centres before, centres after) for each Lloyd round."""
    rng = np.random.default_rng(0)
    points = rng.uniform(-1, 1, (k, 2))[rng.integers(k, size=n)] + rng.normal(0, 0.18, (n, 2))
    centres, rounds = points[:k], []
    for _ in range(ROUNDS):
        labels = cKDTree(centres).query(points)[1]
        moved = np.array([points[labels == j].mean(0) for j in range(k)])
        rounds.append((labels, centres, moved))
        centres = moved
    return points, rounds
