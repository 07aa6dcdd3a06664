"""Fixed choices of a few among many, which bound the work and keep its outcome the same."""

import numpy as np

from clusterreel.arrays import Ints


def sample(count: int, most: int) -> Ints:
    """All the indices below `count`, or `most` at random, rising."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def largest(values: Ints, most: int) -> list[int]:
    """The indices of the `most` largest values, rising."""
    return sorted(np.argsort(-values, kind="stable")[:most].tolist())
