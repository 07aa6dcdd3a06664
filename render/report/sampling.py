"""Fixed choices of a few among many, which keep the report small and its bytes the same."""

from collections.abc import Sequence

import numpy as np

from clusterreel.arrays import Ints


def spread[T](items: Sequence[T], most: int) -> list[T]:
    """All the items, or `most` at even intervals from the first to the last."""
    if len(items) <= most:
        return list(items)
    return [items[i * (len(items) - 1) // (most - 1)] for i in range(most)]


def sample(count: int, most: int) -> Ints:
    """All the indices below `count`, or `most` at random, rising."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def largest(values: Ints, most: int) -> list[int]:
    """The indices of the `most` largest values, rising."""
    return sorted(np.argsort(-values, kind="stable")[:most].tolist())
