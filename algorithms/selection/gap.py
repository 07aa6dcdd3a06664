"""The gap statistic: whether data is more clustered than a shape with no clusters in it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.threads import single_threaded_blas

REFERENCES = 16
SURE = 3.5  # errors by which a gap must pass zero, since several k each get a chance
_SOFT = 2.0  # errors by which the gaps, on average, fall short of zero when edges are soft
_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 2000, 500, 100_000  # of one reference
_BLOCK_CELLS = 2**20
_EXACT = 1e-12  # a share of the spread under this is rounding

type Shape = Literal["box", "bell"]


@dataclass(frozen=True, eq=False)
class Gap:
    """Tibshirani, Walther and Hastie (2001). Each array has an entry for each of `ks`."""

    ks: tuple[int, ...]
    observed: Floats  # the log of the share of the sum of squares that k clusters leave
    expected: Floats  # its mean over the references
    errors: Floats  # its deviation over them, widened by the error of their mean
    shape: Shape  # of the references: uniform or Gaussian
    rows: int  # of each reference

    @property
    def values(self) -> Floats:
        """Above zero where k clusters fit the data better than they fit a reference."""
        return self.expected - self.observed

    @property
    def clustered(self) -> bool:
        return bool((self.values > SURE * self.errors).any())


def gap(points: Floats, ks: Sequence[int], squares: Callable[[Floats, int], float]) -> Gap:
    """Set `squares(points, k)`, the sum of squares that k clusters leave, against references'.

    A reference has exactly the points' variance along each principal axis. It is a uniform box,
    the most divisible shape without clusters. Data that is plainly less divisible has soft edges
    that a box would hold against it, so its reference is one Gaussian. The points are not sampled.
    """
    shares, total = _principal_shares(points)
    rows = max(min(_MOST_CELLS // len(shares), _MOST_ROWS), _FEWEST_ROWS, 10 * max(ks))
    rows, rng = min(rows, len(points)), np.random.default_rng(0)

    def logs(table: Floats, whole: float) -> Floats:
        return np.log([max(squares(table, k) / whole, _EXACT) if k > 1 else 1.0 for k in ks])

    def against(shape: Shape) -> Gap:
        drawn = [logs(_reference(shape, shares, rows, rng), 1.0) for _ in range(REFERENCES)]
        errors = np.std(drawn, axis=0, ddof=1) * math.sqrt(1 + 1 / REFERENCES)
        # The later digits vary with the BLAS library.
        own, mean, errors = (np.round(x, 6) + 0.0 for x in (observed, np.mean(drawn, 0), errors))
        return Gap(tuple(ks), own, mean, errors, shape, rows)

    observed = logs(points, total)
    box = against("box")
    is_soft = not box.clustered and box.values.sum() < -_SOFT * box.errors.sum()
    return against("bell") if is_soft else box


def _principal_shares(points: Floats) -> tuple[Floats, float]:
    """The share of the sum of squares along each principal axis, largest first, and that sum."""
    n, d = points.shape
    middle, step = points.mean(axis=0), n if n < d else max(_BLOCK_CELLS // d, 1)
    blocks = (points[first : first + step] - middle for first in range(0, n, step))
    with single_threaded_blas():
        products = sum(block @ block.T if n < d else block.T @ block for block in blocks)
        squares = np.linalg.eigvalsh(np.asarray(products))[::-1]
    if not (total := float(squares.sum())) > 0:
        return np.ones(1), 1.0
    return squares[squares > _EXACT * total][: n - 1] / total, total


def _reference(shape: Shape, shares: Floats, rows: int, rng: np.random.Generator) -> Floats:
    """Points whose sum of squares is 1, with these shares of it along uncorrelated axes."""
    if len(shares) >= rows:  # so few rows span no more axes: those left over go to the rest
        shares = shares[: rows - 1] + shares[rows - 1 :].sum() / (rows - 1)
    cloud = (rng.random if shape == "box" else rng.standard_normal)((rows, len(shares)))
    with single_threaded_blas():
        axes = np.linalg.qr(cloud - cloud.mean(axis=0)).Q
    return np.ascontiguousarray(axes * np.sqrt(shares))
