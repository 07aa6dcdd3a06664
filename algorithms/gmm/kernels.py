"""The compiled parts of EM. Loops run along a block of points, so that they vectorise."""

import math

import numpy as np

from clusterreel.algorithms.numerics.lanes import DOUBLES, add, load, multiply, splat, store
from clusterreel.arrays import Floats, Ints
from clusterreel.jit import inline, kernel

BLOCK = 256
# A membership below e to this power, next to the point's largest, is lost in any sum.
_NEGLIGIBLE = -45.0
_TAYLOR = tuple(1 / math.factorial(power) for power in range(11, -1, -1))


@inline
def _exp(x: float) -> float:
    """For x <= 0, to 13 digits. Unlike the library's, it vectorises and is alike on every CPU."""
    small, value = max(x, _NEGLIGIBLE) / 256, 0.0
    for term in range(len(_TAYLOR)):
        value = value * small + _TAYLOR[term]
    for _ in range(8):
        value *= value
    return value if x > _NEGLIGIBLE else 0.0


@kernel
def score(
    block: Floats, means: Floats, whiteners: Floats, peaks: Floats, work: Floats, shares: Floats
) -> None:
    """Fill `shares` (k, BLOCK) with the log of each component's weighted density."""
    d, tile = len(block), 4 * DOUBLES  # four running sums keep the CPU's pipelines full
    for j in range(len(means)):
        for i in range(0, BLOCK, tile):
            for a in range(d):
                for at in range(0, tile, DOUBLES):
                    offset = add(load(block, a * BLOCK + i + at), splat(-means[j, a]))
                    store(work, a * tile + at, offset)
            for at in range(0, tile, DOUBLES):
                store(shares, j * BLOCK + i + at, splat(peaks[j]))
            for a in range(d):
                p = q = r = s = splat(0.0)
                for b in range(a + 1):
                    weight = splat(whiteners[j, a, b])
                    p = add(p, multiply(weight, load(work, b * tile)))
                    q = add(q, multiply(weight, load(work, b * tile + DOUBLES)))
                    r = add(r, multiply(weight, load(work, b * tile + 2 * DOUBLES)))
                    s = add(s, multiply(weight, load(work, b * tile + 3 * DOUBLES)))
                at = j * BLOCK + i
                for z in (p, q, r, s):
                    store(shares, at, add(load(shares, at), multiply(multiply(z, z), splat(-0.5))))
                    at += DOUBLES


@kernel
def normalise(shares: Floats, count: int, work: Floats, labels: Ints) -> float:
    """Turn scores into memberships, label the first `count` points, and sum their log densities."""
    k, size = shares.shape
    for i in range(size):
        work[0, i], work[1, i], labels[i] = shares[0, i], 0.0, 0
    for j in range(1, k):
        for i in range(size):
            labels[i] = j if shares[j, i] > work[0, i] else labels[i]
            work[0, i] = max(work[0, i], shares[j, i])
    for j in range(k):
        for i in range(size):
            shares[j, i] = _exp(shares[j, i] - work[0, i])
            work[1, i] += shares[j, i]
    total, product = 0.0, 1.0
    for i in range(count):
        total += work[0, i]
        product *= work[1, i]  # each is from 1 to k, so one logarithm serves many points
        if product > 1e250:
            total, product = total + math.log(product), 1.0
    for i in range(size):
        work[1, i] = 1 / work[1, i] if i < count else 0.0
    for j in range(k):
        for i in range(size):
            shares[j, i] *= work[1, i]
    return total + math.log(product)


@kernel
def accumulate(block: Floats, means: Floats, shares: Floats, work: Floats, moments: Floats) -> None:
    """Add each component's weighted products of (x - mean, 1) to a lower triangle of `moments`."""
    d = len(block)
    members, sums = d + 1, d + 2  # rows of `work`
    for j in range(len(means)):
        # In many columns most memberships are zero, so gather the others. Each is weighted by
        # the root of its membership, which a product then squares.
        count = 0
        for i in range(BLOCK):
            work[d, count], work[members, count] = shares[j, i], i
            count += shares[j, i] > 0
        for i in range(count):
            work[d, i] = np.sqrt(work[d, i])
        for a in range(d + 1):
            for i in range(count if a < d else 0):
                work[a, i] = (block[a, np.uint32(work[members, i])] - means[j, a]) * work[d, i]
            for i in range(count, min(count + DOUBLES, BLOCK)):
                work[a, i] = 0.0
            for b in range(a + 1):
                total = splat(0.0)
                for i in range(0, count, DOUBLES):
                    total = add(
                        total, multiply(load(work, a * BLOCK + i), load(work, b * BLOCK + i))
                    )
                store(work, sums * BLOCK, total)
                product = 0.0
                for lane in range(DOUBLES):
                    product += work[sums, lane]
                moments[j, a, b] += product


@kernel
def sweep(
    blocks: Floats,
    count: int,
    means: Floats,
    whiteners: Floats,
    peaks: Floats,
    work: Floats,
    shares: Floats,
    labels: Ints,
    moments: Floats,
) -> float:
    """The E step on `count` points, with the sums for the M step. Returns the log-likelihood."""
    total = 0.0
    for b in range(len(blocks)):
        score(blocks[b], means, whiteners, peaks, work, shares)
        total += normalise(shares, min(BLOCK, count - b * BLOCK), work, labels[b])
        accumulate(blocks[b], means, shares, work, moments)
    return total


@kernel
def factor(covariances: Floats, floors: Floats, residuals: Floats, whiteners: Floats) -> None:
    """Hold each column's variance, given the earlier columns, to its floor, in place.

    A Gaussian is a chain of regressions, and this limits only their residual variances, so the
    result is the most likely covariance under that limit and EM still never falls. Writes those
    variances, and W, zero on entry, such that W (x - mean) is standard normal.
    """
    k, d, _ = covariances.shape
    for j in range(k):
        lower = covariances[j]  # becomes L of L D L', below the diagonal
        for a in range(d):
            for b in range(a + 1):
                rest = lower[a, b]
                for c in range(b):
                    rest -= lower[a, c] * lower[b, c] * residuals[j, c]
                if b == a:
                    # Rounding is all that is left of a column that the earlier ones determine.
                    residuals[j, a] = rest if rest > 1e-13 * lower[a, a] else 0.0
                else:
                    lower[a, b] = rest / residuals[j, b] if residuals[j, b] > 0 else 0.0
        for a in range(d):
            residuals[j, a] = max(residuals[j, a], floors[a])
            lower[a, a] = whiteners[j, a, a] = 1.0
            for b in range(a):
                for c in range(b + 1):
                    whiteners[j, a, c] -= lower[a, b] * whiteners[j, b, c]
        for a in range(d - 1, -1, -1):  # from the corner, so that no entry of L goes too early
            for b in range(a, -1, -1):
                total = 0.0
                for c in range(b + 1):
                    total += lower[a, c] * lower[b, c] * residuals[j, c]
                lower[a, b] = lower[b, a] = total
                whiteners[j, a, b] /= np.sqrt(residuals[j, a])
