"""Principal components and classical scaling, with the same bytes for any number of threads."""

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.threads import in_threads, single_threaded_blas

_BLOCK_ROWS = 4096
_LANDMARKS = 1000
_DIMENSIONS = 10


def principal_components(points: Floats, count: int, digits: int) -> tuple[Floats, Floats, Floats]:
    """The mean, the (d, count) directions of most variance, and their shares of it.

    Rounding to `digits` hides the last bits, which differ between the BLAS kernels of CPUs.
    """
    mean = points.mean(axis=0)
    centered = points - mean
    with single_threaded_blas():
        if len(points) >= points.shape[1]:
            variances, directions = np.linalg.eigh(centered.T @ centered)
            variances, directions = np.maximum(variances[::-1], 0), directions[:, ::-1]
        else:
            _, singular, rows = np.linalg.svd(np.vstack([centered, 0 * mean]), full_matrices=False)
            variances, directions = singular**2, rows.T
    basis = directions[:, :count].round(digits)
    basis *= np.sign(basis[np.abs(basis).argmax(axis=0), np.arange(count)])
    return mean, basis, (variances[:count] / (variances.sum() or 1)).round(12)


def classical_scaling(matrix: Floats, count: int) -> tuple[Floats, Floats, Floats]:
    """The same three for distances (Torgerson, 1952), found on landmarks among the rows.

    By Gower's formula, any row of distances lies at `(row ** 2 - mean) @ directions`.
    """
    n = len(matrix)
    landmarks = np.sort(np.random.default_rng(0).permutation(n)[:_LANDMARKS])
    squares = matrix[np.ix_(landmarks, landmarks)] ** 2
    means = squares.mean(axis=0)
    with single_threaded_blas():
        spreads, directions = np.linalg.eigh((means + means[:, None] - squares - means.mean()) / 2)
    mean, basis, shares = np.zeros(n), np.zeros((n, count)), np.zeros(count)
    mean[landmarks] = means
    for i, spread in enumerate(spreads[::-1][:count]):
        if spread > 1e-9 * spreads[-1] > 0:
            direction = directions[:, -1 - i].round(11)
            direction *= np.sign(direction[np.abs(direction).argmax()])
            basis[landmarks, i] = direction / (-2 * np.sqrt(spread))
            shares[i] = spread / np.abs(spreads).sum()
    return mean, basis, shares.round(9)


def coordinates(matrix: Floats) -> Floats:
    """Points in a few columns whose distances come close to these."""
    mean, basis, shares = classical_scaling(matrix, _DIMENSIONS)
    return product(matrix**2 - mean, basis[:, : max(np.count_nonzero(shares), 1)])


def product(rows: Floats, matrix: Floats) -> Floats:
    """`rows @ matrix`, in blocks that depend on the shape alone."""
    found = np.empty((len(rows), matrix.shape[1]))

    def multiply(first: int) -> None:
        block = slice(first, first + _BLOCK_ROWS)
        np.matmul(rows[block], matrix, out=found[block])

    with single_threaded_blas():
        in_threads(multiply, range(0, len(rows), _BLOCK_ROWS))
    return found
