"""The EM loop, and how one fitted mixture is weighed against another."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.gmm.mixture import Expectation, Mixture, Sample
from clusterreel.arrays import Bools


@dataclass(frozen=True, eq=False)
class Round:
    number: int  # 0 for the start
    mixture: Mixture
    expectation: Expectation  # under that mixture
    converged: bool


def rounds(sample: Sample, mixture: Mixture, max_iter: int, tol: float) -> Iterator[Round]:
    """The start, then each round until one gains less than `tol` a point."""
    expectation = sample.expect(mixture)
    yield Round(0, mixture, expectation, False)
    for number in range(1, max_iter + 1):
        before = expectation.log_likelihood
        mixture = sample.maximise(expectation.moments, mixture.means)
        expectation = sample.expect(mixture)
        converged = abs(expectation.log_likelihood - before) < tol * sample.n
        yield Round(number, mixture, expectation, converged)
        if converged:
            return


def last_round(sample: Sample, mixture: Mixture, max_iter: int, tol: float) -> Round:
    return deque(rounds(sample, mixture, max_iter, tol), maxlen=1)[0]


def collapsed(sample: Sample, mixture: Mixture) -> Bools:
    """(k, d): where a component is held at the floor, though the data as a whole is wider."""
    return (mixture.residuals <= sample.floors) & (sample.whole.residuals > sample.floors)


def merit(sample: Sample, fitted: Round) -> float:
    """The log-likelihood, less what components gain by a narrowness that they have not earned.

    A collapsed one is credited with the whole data's width. One with only m points, which can
    line up by chance, is credited with no less than 1/m of it. Otherwise these would always win.
    """
    mixture, whole = fitted.mixture, sample.whole.residuals
    masses = sample.n * mixture.weights[:, None]
    scant = (masses < sample.enough) * whole / np.maximum(masses, 1) ** 2
    least = np.where(collapsed(sample, mixture), whole, scant)
    ratios = least / mixture.residuals
    unearned = math.fsum(masses[j, 0] * math.log(ratios[j, a]) for j, a in np.argwhere(ratios > 1))
    return fitted.expectation.log_likelihood - unearned / 2


def parameter_count(k: int, d: int, covariance: str) -> int:
    matrix = d * (d + 1) // 2
    shapes = {"full": k * matrix, "tied": matrix, "diagonal": k * d, "spherical": k}
    return k - 1 + k * d + shapes[covariance]
