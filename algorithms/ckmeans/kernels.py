"""The compiled loops of Ckmeans.

Column i of a row stands for `values[:i]`, and a cut c makes `values[c:i]` its last cluster.

Prefix sums would lose a tight group beside a far one, so none is ever subtracted here. Runs of
values grow outward from an anchor that lies inside every cluster being tried, and a cluster's
spread is the sum of three non-negative terms: the spread on each side of the anchor, and
gap^2 / (1 / left weight + 1 / right weight) for the gap between the two sides' means.
"""

import math
from typing import cast

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.jit import inline, kernel

# Costs within this factor are equal but for rounding, and the latest cut among them wins.
TIE = 1 + 2.0**-50
# From this many candidates, a loop that the compiler can vectorise repays its second pass.
WIDE = 16
# Up to this many, counting them all beats a binary search, whose branches cannot be predicted.
FEW_THRESHOLDS = 16
# exp() of less than this adds nothing to a sum that holds a 1.
NEGLIGIBLE = -40.0

# Not Python integers, because numba compiles a callee once more for each of those.
UP, DOWN, NONE = cast(list[int], np.array([1, -1, 0], dtype=np.int64))

unsigned = np.uint64  # as an index, it spares numba's check for negative numbers


@kernel
def grow(
    values: Floats,
    weights: Floats,
    origin: float,
    first: int,
    step: int,
    skipped: int,
    kept: int,
    runs: Floats,
    slot: int,
) -> None:
    """Add one value at a time to a run, from index `first` in direction `step`.

    After `skipped` values, each of the next `kept` runs is stored in a column of `runs`, from
    `slot` on in the same direction: its spread, its mean's distance from `origin`, and 1 / weight.
    """
    total = moment = mean = spread = 0.0
    for count in range(skipped + kept):
        index = unsigned(first + step * count)
        distance, weight = abs(values[index] - origin), weights[index]
        inverse = 1.0 / (total + weight)
        spread += (distance - mean) ** 2 * (weight * (total * inverse))
        total += weight
        moment += weight * distance
        mean = moment * inverse
        if count >= skipped:
            column = unsigned(slot + step * (count - skipped))
            runs[0, column], runs[1, column], runs[2, column] = spread, mean, inverse


@inline
def _candidate(left: Floats, slot: int, distance: float, inverse: float) -> float:
    column = unsigned(slot)
    total: float = left[0, column] + (left[1, column] + distance) ** 2 / (left[2, column] + inverse)
    return total


@kernel
def _best_of_many(
    left: Floats, slot: int, count: int, distance: float, inverse: float, totals: Floats
) -> tuple[float, int]:
    # Non-negative floats sort as their bits do, and an integer minimum vectorises.
    bits = np.int64(2**63 - 1)
    for offset in range(count):
        total = _candidate(left, slot + offset, distance, inverse)
        totals[unsigned(offset)] = total
        bits = min(bits, np.float64(total).view(np.int64))
    least, best = float(np.int64(bits).view(np.float64)), count - 1
    while totals[unsigned(best)] > least * TIE:
        best -= 1
    return least, best


@kernel
def fill(
    values: Floats,
    weights: Floats,
    above: Floats,
    costs: Floats,
    cuts: Ints,
    stack: Ints,
    left: Floats,
    right: Floats,
    totals: Floats,
) -> int:
    """Fill the cells first..last, whose cuts lie in low..high, and count the candidates tried.

    `stack[0]` holds those four numbers and a zero. The midpoint is solved first, then the half
    before it, then the half after. `left` and `totals` are scratch space with a column for each
    cut, and `right` with one for each cell.
    """
    first_cell, first_cut = stack[0, 0], stack[0, 2]
    evaluations, depth = 0, 1
    while depth:
        depth -= 1
        top = unsigned(depth)
        first, last, low, high = stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3]
        anchored = stack[top, 4]
        while first <= last:
            cell = (first + last) >> 1
            latest = min(high, cell - 1)
            if not anchored:
                # Once every cut comes before every cell, one anchor serves all that remains.
                anchored = high < first
                nearest, cells = (first, last - first + 1) if anchored else (cell, 1)
                origin, slot = values[latest], latest - first_cut
                skipped, column = nearest - latest - 1, nearest - first_cell
                grow(values, weights, origin, latest, UP, skipped, cells, right, column)
                grow(values, weights, origin, latest - 1, DOWN, NONE, latest - low, left, slot - 1)
                left[0, slot], left[1, slot], left[2, slot] = 0.0, 0.0, math.inf
                for cut in range(low, latest + 1):
                    left[0, unsigned(cut - first_cut)] += above[unsigned(cut)]

            own = unsigned(cell - first_cell)
            distance, inverse = right[1, own], right[2, own]
            slot, count = low - first_cut, latest - low + 1
            if count < WIDE:
                least, best = math.inf, 0
                for offset in range(count):
                    total = _candidate(left, slot + offset, distance, inverse)
                    best = offset if total <= least * TIE else best
                    least = min(least, total)
            else:
                least, best = _best_of_many(left, slot, count, distance, inverse, totals)
            evaluations += count
            best += low
            costs[unsigned(cell)], cuts[unsigned(cell)] = least + right[0, own], best

            top = unsigned(depth)
            stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3] = cell + 1, last, best, high
            stack[top, 4] = anchored
            depth += cell < last
            last, high = cell - 1, best
    return evaluations


@kernel
def classify(values: Floats, thresholds: Floats, labels: Ints) -> None:
    """Label each value with the number of thresholds that it reaches."""
    for index in range(len(values)):
        label, span = 0, len(thresholds) + 1
        while span > FEW_THRESHOLDS:
            half = span >> 1
            label += half * (thresholds[unsigned(label + half - 1)] <= values[index])
            span -= half
        for threshold in range(label, label + span - 1):
            label += thresholds[unsigned(threshold)] <= values[index]
        labels[index] = label


@kernel
def log_likelihood(
    values: Floats, weights: Floats, origins: Floats, offsets: Floats, widths: Floats, peaks: Floats
) -> float:
    """Of a Gaussian mixture with means origins + offsets, and these log densities at the means."""
    total = 0.0
    for index in range(len(values)):
        largest, density = -math.inf, 0.0
        for part in range(len(origins)):
            score = (values[index] - origins[part] - offsets[part]) / widths[part]
            term = peaks[part] - 0.5 * score * score
            if term > largest:
                density = density * math.exp(largest - term) if largest - term > NEGLIGIBLE else 0.0
                largest, density = term, density + 1.0
            elif term - largest > NEGLIGIBLE:
                density += math.exp(term - largest)
        total += weights[index] * (largest + math.log(density))
    return total
