"""HDBSCAN's two numbers when they are not given."""

import math

_SAMPLES = 4  # enough that a lone stray cannot bridge two clusters, and few enough for thin ones


def default_cluster_size(n: int) -> int:
    """Chance makes larger clumps in larger data, so the size grows with the root of n."""
    return max(2, min(5, n // 3), round(0.75 * math.sqrt(n)))


def default_min_samples(n: int) -> int:
    return min(n, default_cluster_size(n), _SAMPLES)
