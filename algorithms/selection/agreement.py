"""How far two labellings agree."""

import math

import numpy as np

from clusterreel.arrays import Ints


def adjusted_rand_index(a: Ints, b: Ints) -> float:
    """Agreement of two labellings (Hubert and Arabie, 1985): 1 if the same, about 0 by chance.

    Noise counts as one more class. The arithmetic is in whole numbers until the last division.
    """
    first, second = _codes(a), _codes(b)
    both = _pairs(_codes(first * (second.max(initial=0) + 1) + second))
    in_first, in_second, pairs = _pairs(first), _pairs(second), math.comb(len(first), 2)
    chance = 2 * in_first * in_second
    best = (in_first + in_second) * pairs - chance
    return (2 * both * pairs - chance) / best if best else 1.0


def _codes(labels: Ints) -> Ints:
    """The same classes as numbers from 0 that are small enough to count by index."""
    labels = np.asarray(labels)
    if labels.dtype.kind == "i" and labels.size:
        low = int(labels.min())
        if int(labels.max()) - low <= len(labels):
            return labels.astype(np.int64) - low
    return np.unique(labels, return_inverse=True)[1]


def _pairs(codes: Ints) -> int:
    counts = np.bincount(codes)
    return int((counts * (counts - 1) // 2).sum())
