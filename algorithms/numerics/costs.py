"""What a neighbour search minimises, and the heap in which it keeps the best so far."""

from typing import NamedTuple

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.jit import inline

PLAIN = 0  # the squared chord
FLOORED = 1  # the same, but no less than either row's weight: mutual reachability
WARD = 2  # the same, scaled by the harmonic mean of the weights: Ward's criterion

NOBODY = -1


class Rule(NamedTuple):
    """Which rows count as neighbours, and at what cost. An empty array is not used."""

    kind: int = PLAIN
    weights: Floats = np.empty(0)  # (n,)
    groups: Ints = np.empty(0, np.int64)  # (n,) rows of one group are not neighbours
    earliest: bool = True  # whether a tie must go to the earlier row, and a cost may equal reach
    any_will_do: bool = False  # stop as soon as enough are in reach
    for_group: bool = False  # a row may give up once it cannot beat one of its own group


@inline
def cost(kind: int, square: float, own: float, other: float) -> float:
    """At least `square`, and rising with it and with `other`: bounds on those bound the cost."""
    if kind == FLOORED:
        return max(square, own, other)
    if kind == WARD:
        return square * (2 * own * other / (own + other))
    return square


@inline
def precedes(value: float, row: int, other_value: float, other_row: int) -> bool:
    """By cost and then by row, with NOBODY last."""
    earlier = np.uint64(row) < np.uint64(other_row)
    return value < other_value or (value == other_value and bool(earlier))


@inline
def replace_worst(costs: Floats, found: Ints, query: int, value: float, row: int) -> None:
    """Each query's line of `costs` and `found` is a heap with its worst neighbour first."""
    place, child, size = 0, 1, costs.shape[1]
    while child < size:
        if child + 1 < size:
            child += precedes(
                costs[query, child],
                found[query, child],
                costs[query, child + 1],
                found[query, child + 1],
            )
        if not precedes(value, row, costs[query, child], found[query, child]):
            break
        costs[query, place], found[query, place] = costs[query, child], found[query, child]
        place, child = child, 2 * child + 1
    costs[query, place], found[query, place] = value, row
