"""The direction across thin stripes, which k-means cuts the wrong way in any whole-data measure."""

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.threads import single_threaded_blas

_ROWS, _NEIGHBORS, _ROUNDS = 400, 6, 4


def across_stripes(whitened: Floats) -> Floats:
    """(n, 1): the points along the direction in which neighbours differ least.

    Each round stretches the space until the steps between neighbours are round, and so drops more
    of the neighbours that lay in another stripe.
    """
    few = whitened[np.random.default_rng(0).permutation(len(whitened))[:_ROWS]]
    stretch = np.eye(few.shape[1])
    with single_threaded_blas():
        for _ in range(_ROUNDS):
            now = few @ stretch
            squares = sum(np.square(column - column[:, None]) for column in now.T)
            nearest = np.argsort(squares, axis=1, kind="stable")[:, 1 : _NEIGHBORS + 1]
            steps = (now[nearest] - now[:, None]).reshape(-1, now.shape[1])
            spreads, axes = np.linalg.eigh(steps.T @ steps)
            stretch = stretch @ axes / np.sqrt(spreads / (spreads[-1] or 1) + 1e-6)
        return whitened @ np.linalg.svd(stretch).U[:, :1]
