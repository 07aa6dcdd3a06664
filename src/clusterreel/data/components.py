"""Principal components, with the same bytes for any number of threads."""

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.threads import in_threads, single_threaded_blas

_BLOCK_ROWS = 4096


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


def product(rows: Floats, matrix: Floats) -> Floats:
    """`rows @ matrix`, in blocks that depend on the shape alone."""
    found = np.empty((len(rows), matrix.shape[1]))

    def multiply(first: int) -> None:
        block = slice(first, first + _BLOCK_ROWS)
        np.matmul(rows[block], matrix, out=found[block])

    with single_threaded_blas():
        in_threads(multiply, range(0, len(rows), _BLOCK_ROWS))
    return found
