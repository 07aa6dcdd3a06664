"""The fast eigensolver: LOBPCG (Knyazev, 2001), preconditioned by multigrid."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.spectral.graph import Graph
from clusterreel.algorithms.spectral.multigrid import Multigrid
from clusterreel.arrays import Floats
from clusterreel.threads import in_threads, single_threaded_blas

MAX_ROUNDS = 1_000
LARGE = 20_000  # nodes; below this, full precision and a longer spectrum cost next to nothing
FINE, COARSE = 1e-8, 3e-3  # residuals must fall to this share of the first unwanted eigenvalue
ROUNDING = 1e-14  # of the largest eigenvalue: no residual can be relied on to fall lower


@dataclass(frozen=True, eq=False)
class Estimate:
    """The lowest eigenvalues after one round, beginning with one exact zero for each component."""

    values: Floats
    vectors: Floats  # one row for each wanted eigenvalue that is not zero, with v M v = 1
    residual: float  # the largest among those rows
    settled: bool


def refine(graph: Graph, k: int, seed: int, rough: bool = False) -> Iterator[Estimate]:
    """From random vectors, improve the k lowest eigenpairs and a few more, until they settle.

    The work is on the symmetric matrix M^-½ L M^-½, away from its known null space. Each round
    takes the best vectors in the span of the present ones, their last change, and their
    preconditioned residuals.
    """
    zeros, large = graph.part_count, rough or graph.n > LARGE
    size = min(k + (1 if large else 4), graph.n) - zeros
    wanted = k - zeros
    if size == 0:
        yield Estimate(np.zeros(zeros), np.empty((0, graph.n)), 0.0, True)
        return
    tolerance = COARSE if large else FINE
    with single_threaded_blas():
        search = _Search(graph, np.random.default_rng(seed).standard_normal((size, graph.n)))
        while True:
            scale = search.values[min(wanted, size - 1)]
            unsettled = search.errors > max(tolerance * scale, ROUNDING * graph.ceiling)
            # The unwanted vectors serve only for their eigenvalues, which settle much sooner.
            falling = search.drops > max(tolerance, 1e-6) * search.values
            unsettled[wanted:] &= falling[wanted:]
            yield Estimate(
                np.concatenate([np.zeros(zeros), np.maximum(search.values, 0)]),
                search.basis[:wanted] / search.root,
                float(search.errors[:wanted].max(initial=0)),
                not unsettled.any(),
            )
            if not unsettled.any():
                return
            search.improve(search.residuals[unsettled])


def solve(graph: Graph, k: int, seed: int, rough: bool = False) -> Estimate:
    """The last estimate of `refine`. A `rough` one is as exact as that of a large graph."""
    for done, estimate in enumerate(refine(graph, k, seed, rough)):
        if estimate.settled or done == MAX_ROUNDS:
            break
    return estimate


class _Search:
    """An orthonormal basis in rows, the best vectors first, and the matrix's image of each."""

    def __init__(self, graph: Graph, start: Floats) -> None:
        self.graph, self.size, self.root = graph, len(start), np.sqrt(graph.mass)
        self.volumes = np.bincount(graph.parts, graph.mass)
        self.multigrid = Multigrid(graph)
        self.basis, self.images = np.empty((2, 3 * self.size, graph.n))
        self.held, self.projected = 0, np.empty((0, 0))
        self.values: Floats = np.full(self.size, np.inf)
        self._extend(start)

    def improve(self, residuals: Floats) -> None:
        def precondition(residual: Floats) -> Floats:
            return self.root * self.multigrid.solve(self.root * residual)

        self._extend(np.array(in_threads(precondition, residuals)))

    def _image(self, vector: Floats) -> Floats:
        return self.graph.laplacian(vector / self.root) / self.root

    def _extend(self, fresh: Floats) -> None:
        """Add directions to the basis, then keep the best vectors and how they last moved."""
        held, size, parts = self.held, self.size, self.graph.parts
        for _ in range(2):  # once is not enough when the directions are nearly dependent
            fresh /= np.sqrt(np.einsum("ij,ij->i", fresh, fresh))[:, None] + 1e-300
            for vector in fresh:
                vector -= self.root * (np.bincount(parts, self.root * vector) / self.volumes)[parts]
            fresh = _orthonormal(fresh, self.basis[:held])
        end = held + len(fresh)
        self.basis[held:end] = fresh
        for row, image in enumerate(in_threads(self._image, fresh), held):
            self.images[row] = image
        projected = np.zeros((end, end))
        projected[:held, :held] = self.projected
        projected[held:] = self.images[held:end] @ self.basis[:end].T
        values, mixes = np.linalg.eigh(projected)
        # Within the discarded directions, the span of the old vectors is that of the change.
        change = mixes[:, size:] @ np.linalg.qr(mixes[:size, size:].T).Q
        kept = np.hstack([mixes[:, :size], change]).T
        self.held, self.drops, self.values = len(kept), self.values - values[:size], values[:size]
        self.basis[: self.held] = kept @ self.basis[:end]
        self.images[: self.held] = kept @ self.images[:end]
        self.projected = self.images[: self.held] @ self.basis[: self.held].T
        self.residuals = self.images[:size] - self.values[:, None] * self.basis[:size]
        self.errors = np.sqrt(np.einsum("ij,ij->i", self.residuals, self.residuals))


def _orthonormal(rows: Floats, against: Floats) -> Floats:
    """An orthonormal basis of what these unit rows add to the others, less mere rounding."""
    rows -= (rows @ against.T) @ against
    squares, axes = np.linalg.eigh(rows @ rows.T)
    real = squares > max(1e-14 * squares.max(initial=0), 1e-24)
    basis: Floats = (axes[:, real] / np.sqrt(squares[real])).T @ rows
    return basis
