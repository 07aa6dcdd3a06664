"""EM's kernels for components that lie along the axes, or share one shape, and so cost less."""

from clusterreel.algorithms.gmm.kernels import BLOCK, accumulate, normalise
from clusterreel.algorithms.numerics.lanes import (
    DOUBLES,
    add,
    load,
    multiply,
    splat,
    squared_gap,
    store,
)
from clusterreel.arrays import Floats, Ints
from clusterreel.jit import kernel

_TILE = 4 * DOUBLES  # four running sums keep the CPU's pipelines full


@kernel
def score_upright(
    block: Floats, means: Floats, variances: Floats, peaks: Floats, shares: Floats
) -> None:
    """Fill `shares` (k, BLOCK) with the log of each component's weighted density."""
    for j in range(len(means)):
        for i in range(0, BLOCK, _TILE):
            p = q = r = s = splat(peaks[j])
            for a in range(len(block)):
                mean, weight, at = splat(means[j, a]), splat(-0.5 / variances[j, a]), a * BLOCK + i
                p = add(p, multiply(weight, squared_gap(load(block, at), mean)))
                q = add(q, multiply(weight, squared_gap(load(block, at + DOUBLES), mean)))
                r = add(r, multiply(weight, squared_gap(load(block, at + 2 * DOUBLES), mean)))
                s = add(s, multiply(weight, squared_gap(load(block, at + 3 * DOUBLES), mean)))
            at = j * BLOCK + i
            for z in (p, q, r, s):
                store(shares, at, z)
                at += DOUBLES


@kernel
def accumulate_upright(
    block: Floats, means: Floats, shares: Floats, work: Floats, moments: Floats
) -> None:
    """Add each component's weighted sums of (x - mean, 1), and of squares, to its two rows."""
    d = len(block)
    for j in range(len(means)):
        for i in range(BLOCK):
            moments[j, 0, d] += shares[j, i]
        for a in range(d):
            first = second = splat(0.0)
            for i in range(0, BLOCK, DOUBLES):
                offset = add(load(block, a * BLOCK + i), splat(-means[j, a]))
                weighted = multiply(offset, load(shares, j * BLOCK + i))
                first, second = add(first, weighted), add(second, multiply(weighted, offset))
            store(work, 0, first)
            store(work, BLOCK, second)
            total = squares = 0.0
            for lane in range(DOUBLES):
                total, squares = total + work[0, lane], squares + work[1, lane]
            moments[j, 0, a] += total
            moments[j, 1, a] += squares


@kernel
def sweep_upright(
    blocks: Floats,
    count: int,
    means: Floats,
    variances: Floats,
    peaks: Floats,
    work: Floats,
    shares: Floats,
    labels: Ints,
    moments: Floats,
) -> float:
    """Like `kernels.sweep`, in O(kd) for a point."""
    total = 0.0
    for b in range(len(blocks)):
        score_upright(blocks[b], means, variances, peaks, shares)
        total += normalise(shares, min(BLOCK, count - b * BLOCK), work, labels[b])
        accumulate_upright(blocks[b], means, shares, work, moments)
    return total


@kernel
def sweep_tied(
    blocks: Floats,
    count: int,
    means: Floats,
    whitener: Floats,
    round_means: Floats,
    ones: Floats,
    peaks: Floats,
    work: Floats,
    shares: Floats,
    labels: Ints,
    moments: Floats,
) -> float:
    """Like `kernels.sweep`. Points are whitened once, which makes every component round."""
    d, total = len(whitener), 0.0
    for b in range(len(blocks)):
        block = blocks[b]
        for i in range(0, BLOCK, _TILE):
            for a in range(d):
                p = q = r = s = splat(0.0)
                for c in range(a + 1):
                    weight, at = splat(whitener[a, c]), c * BLOCK + i
                    p = add(p, multiply(weight, load(block, at)))
                    q = add(q, multiply(weight, load(block, at + DOUBLES)))
                    r = add(r, multiply(weight, load(block, at + 2 * DOUBLES)))
                    s = add(s, multiply(weight, load(block, at + 3 * DOUBLES)))
                at = a * BLOCK + i
                for z in (p, q, r, s):
                    store(work, at, z)
                    at += DOUBLES
        score_upright(work[:d], round_means, ones, peaks, shares)
        total += normalise(shares, min(BLOCK, count - b * BLOCK), work, labels[b])
        accumulate(block, means, shares, work, moments)
    return total
