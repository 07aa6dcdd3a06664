"""The compiled loops. A graph comes as an edge list, or by rows as `starts`, `ends`, `weights`."""

import math

import numpy as np

from clusterreel.algorithms.numerics.spanning import root_of
from clusterreel.arrays import Floats, Ints
from clusterreel.jit import inline, kernel


@inline
def _pull(starts: Ints, ends: Ints, weights: Floats, values: Floats, i: int) -> float:
    """Row i of L v, summed as differences so that tiny eigenvalues keep their digits."""
    total, own = 0.0, values[i]
    for edge in range(starts[i], starts[i + 1]):
        total += weights[edge] * (own - values[ends[edge]])
    return total


@kernel
def weigh(nearest: Ints, lengths: Floats, reach: Floats, sharpness: float, out: Floats) -> None:
    """The weight of each point's edge to each neighbour; 0 for the second listing of an edge."""
    for i in range(len(nearest)):
        for rank in range(nearest.shape[1]):
            j, length = nearest[i, rank], lengths[i, rank]
            listed = i == j  # a tree may list a point as its own neighbour if a distance underflows
            for other in range(nearest.shape[1] * (j < i)):
                listed |= nearest[j, other] == i
            stretch = length / reach[i] * (length / reach[j])
            out[i, rank] = 0.0 if listed else math.exp(-sharpness * stretch)


@kernel
def list_by_row(
    heads: Ints, tails: Ints, edge_weights: Floats, cursors: Ints, ends: Ints, weights: Floats
) -> None:
    """Write each edge into the rows of both its ends. `cursors` begin at the rows' starts."""
    for edge in range(len(heads)):
        i, j = heads[edge], tails[edge]
        ends[cursors[i]], ends[cursors[j]] = j, i
        weights[cursors[i]] = weights[cursors[j]] = edge_weights[edge]
        cursors[i] += 1
        cursors[j] += 1


@kernel
def merge_parallel(starts: Ints, ends: Ints, weights: Floats, places: Ints) -> None:
    """Sum the edges that join the same two nodes, in place. `places` begins as all -1."""
    begin, size = np.int64(0), 0
    for i in range(len(places)):
        first = size
        for edge in range(begin, np.int64(starts[i + 1])):
            j = ends[edge]
            if places[j] >= first:
                weights[places[j]] += weights[edge]
            else:
                places[j], ends[size], weights[size] = size, j, weights[edge]
                size += 1
        begin, starts[i + 1] = np.int64(starts[i + 1]), size


@kernel
def unite(heads: Ints, tails: Ints, parents: Ints) -> None:
    """Point each node at the lowest node that the edges connect it to."""
    for edge in range(len(heads)):
        a, b = root_of(parents, heads[edge]), root_of(parents, tails[edge])
        parents[a if a > b else b] = b if a > b else a
    for i in range(len(parents)):
        parents[i] = parents[parents[i]]


@kernel
def strongest(heads: Ints, tails: Ints, weights: Floats, partners: Ints, best: Floats) -> None:
    for edge in range(len(heads)):
        i, j, weight = heads[edge], tails[edge], weights[edge]
        if weight > best[i]:
            partners[i], best[i] = j, weight
        if weight > best[j]:
            partners[j], best[j] = i, weight


@kernel
def pair_up(partners: Ints, leaders: Ints) -> None:
    """Pair nodes with their partners while both are free; the rest join their partner's pair."""
    for i in range(len(partners)):
        if leaders[i] < 0 and leaders[partners[i]] < 0:
            leaders[i] = leaders[partners[i]] = i
    for i in range(len(partners)):
        if leaders[i] < 0:
            leaders[i] = leaders[partners[i]]


@kernel
def laplacian(starts: Ints, ends: Ints, weights: Floats, values: Floats, out: Floats) -> None:
    for i in range(len(values)):
        out[i] = _pull(starts, ends, weights, values, i)


@kernel
def relax(
    starts: Ints,
    ends: Ints,
    weights: Floats,
    ease: Floats,
    target: Floats,
    values: Floats,
    forward: bool,
) -> None:
    """One Gauss-Seidel sweep towards L values = target. `ease` is the diagonal's inverse."""
    for turn in range(len(values)):
        i = turn if forward else len(values) - 1 - turn
        values[i] += ease[i] * (target[i] - _pull(starts, ends, weights, values, i))


@kernel
def power_steps(
    starts: Ints,
    ends: Ints,
    weights: Floats,
    mass: Floats,
    rate: float,
    vectors: Floats,
    before: Floats,
    count: int,
) -> int:
    """Smooth every vector but the constant first, and make them orthonormal, `count` times.

    Returns how many signs changed in the second vector.
    """
    flips, n = 0, len(mass)
    for _ in range(count):
        for row in range(1, len(vectors)):
            v = vectors[row]
            for i in range(n):
                before[i] = v[i]
            for i in range(n):
                v[i] -= rate * _pull(starts, ends, weights, before, i) / mass[i]
            for other in range(row + 1):
                overlap = 0.0
                for i in range(n):
                    overlap += mass[i] * v[i] * vectors[other, i]
                if other == row:
                    overlap = 1 - 1 / math.sqrt(overlap)  # leaves v with length one
                for i in range(n):
                    v[i] -= overlap * vectors[other, i]
            for i in range(n * (row == 1)):
                flips += (v[i] > 0) != (before[i] > 0)
    return flips


@kernel
def crossing(heads: Ints, tails: Ints, weights: Floats, labels: Ints) -> tuple[int, float]:
    """The number and the weight of the edges between clusters."""
    count, total = 0, 0.0
    for edge in range(len(heads)):
        if labels[heads[edge]] != labels[tails[edge]]:
            count += 1
            total += weights[edge]
    return count, total
