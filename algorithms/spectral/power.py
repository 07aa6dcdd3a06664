"""The teaching solver: power iteration on I - L / λmax, which averages each node's neighbours."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.spectral import kernels
from clusterreel.algorithms.spectral.graph import Graph
from clusterreel.arrays import Floats

MAX_STEPS = 200_000
MAX_WORK = 10**10  # edge visits, which lower the default cap on a large graph
QUICK_NODES = 2_000
QUICK_WORK = 10**8  # the most that the 'auto' solver spends on power iteration
TOLERANCE = 0.01  # of the eigengap: a residual below this leaves an angle of about as much
GROWTH = 40  # steps are reported singly at first, then in runs of 1/GROWTH of those so far


@dataclass(frozen=True, eq=False)
class Iterate:
    step: int
    vectors: Floats  # (k - 1, nodes), changed in place by the next step
    value: float  # the Rayleigh quotient of the first vector
    residual: float
    flips: int  # the first vector's changes of sign since the last report


def default_cap(graph: Graph, k: int) -> int:
    return min(MAX_STEPS, MAX_WORK // ((k - 1) * (len(graph.weights) + k * graph.n)) + 1)


def is_quick(graph: Graph, gap: float, cap: int) -> bool:
    """Whether a Fiedler vector with this eigengap should settle well within the cap and budget."""
    allowed = min(cap // 2, QUICK_WORK // (len(graph.weights) + graph.n))
    return 3 * math.log(1 / TOLERANCE) * graph.ceiling < allowed * gap


def step_size(graph: Graph, k: int) -> float:
    # A full step cancels an eigenvector whose value is the ceiling, and a tiny graph may want it.
    return (1 if graph.n > 2 * k else 0.5) / graph.ceiling


def iterate(graph: Graph, k: int, seed: int, cap: int) -> Iterator[Iterate]:
    """From random vectors, approach the k - 1 lowest eigenvectors after the constant one."""
    mass, scratch = graph.mass, np.empty(graph.n)
    vectors = np.random.default_rng(seed).standard_normal((k, graph.n))
    vectors[0] = 1 / math.sqrt(mass.sum())
    kernels.power_steps(*graph.rows, mass, 0.0, vectors, scratch, 1)  # only makes them orthonormal
    rate = step_size(graph, k)
    step = flips = 0
    while True:
        moving = vectors[1:]
        images = np.array([graph.laplacian(vector) for vector in moving])
        mixes = np.einsum("in,jn->ij", images, moving)
        errors = images / mass - np.einsum("ij,jn->in", mixes, moving)
        residual = math.sqrt((errors * errors * mass).sum(axis=1).max())
        yield Iterate(step, moving, float(mixes[0, 0]), residual, flips)
        if step == cap:
            return
        count = min(max(step // GROWTH, 1), cap - step)
        flips = kernels.power_steps(*graph.rows, mass, rate, vectors, scratch, count)
        step += count
