"""The run itself: build the graph, find the eigenvectors, split. Each stage yields its steps.

Arrays in a step's `state` have one entry for each node, and `nodes` maps the rows to them.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from clusterreel.algorithms.core.parameters import candidate_ks
from clusterreel.algorithms.core.step import Outcome, Step, Steps
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.algorithms.spectral import building, choosing, eigen, power, splitting
from clusterreel.algorithms.spectral.building import Built
from clusterreel.algorithms.spectral.graph import Graph
from clusterreel.algorithms.spectral.neighbors import nearest_neighbors
from clusterreel.algorithms.spectral.options import SpectralOptions
from clusterreel.arrays import Floats, Ints
from clusterreel.errors import OptionError
from clusterreel.words import Phrase

MAX_CLUSTERS = 500
MAX_EMBEDDING = 60_000_000  # points times clusters
MAX_EDGES = 100_000_000  # points times neighbours


@dataclass(frozen=True, eq=False)
class Solution:
    solver: str
    vectors: Floats  # in rows; with the flat ones, they span the k lowest eigenvectors
    values: Floats
    iterations: int = 0
    converged: bool = True


def cluster(options: SpectralOptions, space: Space) -> Steps:
    distinct, nodes = building.distinct_rows(space)
    count = len(distinct)
    ks = _candidates(options, count)
    built, nodes, k, spectrum = _chosen(options, distinct, nodes, ks)
    graph = built.graph
    facts: dict[str, Any] = {
        "neighbors": built.neighbors,
        "pooled": graph.n if graph.n < count else None,
        "edges": built.edges,
        "strays": built.strays,
        "components": built.components,
    }
    yield Step("graph", state={"graph": graph, "nodes": nodes})

    problem = _Problem(options, graph, nodes, k)
    solution = yield from problem.solve()
    labels, state = problem.split(solution)
    cut_edges, cut_weight = graph.cut(labels)
    stats = {"step": solution.iterations, "cut_edges": cut_edges, "cut_weight": cut_weight}
    yield Step("cut", labels[nodes], stats=stats, state=state)

    values = _rounded(solution.values if spectrum is None else spectrum)
    facts |= {
        "laplacian": options.laplacian,
        "solver": solution.solver,
        "eigenvalues": values,
        "eigengap": _rounded(np.diff(values))[k - 1] if k < len(values) else None,
        "cut_edges": cut_edges,
        "cut_weight": cut_weight,
    }
    return Outcome(
        labels[nodes],
        iterations=solution.iterations,
        converged=solution.converged,
        notes=tuple(_notes(options, facts, solution, k, len(space) - count)),
        details=facts,
    )


def _chosen(
    options: SpectralOptions, points: Space, nodes: Ints, ks: range
) -> tuple[Built, Ints, int, Floats | None]:
    """The graph, each row's node, k, and the eigenvalues that k was chosen by, if it was."""

    nearest, lengths = nearest_neighbors(points, choosing.fewest(options.neighbors, len(points)))
    is_plain = points.metric == "euclidean"
    if pooled := is_plain and building.pooled_points(points.values, lengths, ks[-1]):
        points, nodes = Space(pooled[0]), pooled[1][nodes]
    copies, normalized = np.bincount(nodes), options.laplacian != "unnormalized"

    def build(count: int) -> Built:
        is_known = not pooled and count == nearest.shape[1]
        near, far = (nearest, lengths) if is_known else nearest_neighbors(points, count)
        plain = building.neighbor_graph(near, far, copies, options.sharpness, normalized)
        return Built.of(plain, points, near, ks[-1])

    counts = choosing.neighbor_counts(options.neighbors, len(points), ks)
    if len(ks) == 1:
        return choosing.tightest(build, counts, ks[0], options.seed), nodes, ks[0], None
    built, k, spectrum = choosing.by_jump([build(count) for count in counts], ks, options.seed)
    return built, nodes, k, spectrum


@dataclass(frozen=True, eq=False)
class _Problem:
    """A graph with at most k components, to be split into k clusters."""

    options: SpectralOptions
    graph: Graph
    nodes: Ints
    k: int

    @cached_property
    def reference(self) -> Solution:
        """The eigensolver's answer, which power iteration must match to count as converged."""
        last = eigen.solve(self.graph, self.k, self.options.seed)
        return Solution("eigen", last.vectors, last.values, converged=last.settled)

    @property
    def gap(self) -> float:
        values = np.append(self.reference.values, np.inf)
        return float(values[self.k] - values[self.k - 1])

    def solve(self) -> Generator[Step, None, Solution]:
        solver, graph = self.options.solver, self.graph
        if self.k > 1 and solver != "eigen":
            cap = self.options.max_iter or power.default_cap(graph, self.k)
            may_be_quick = self.k == 2 and graph.n <= power.QUICK_NODES
            if solver == "power" or (may_be_quick and power.is_quick(graph, self.gap, cap)):
                return (yield from self._by_power(cap))
        if graph.part_count == self.k:
            return Solution("components", self.reference.vectors, self.reference.values)
        return (yield from self._by_eigen(self.options.max_iter or eigen.MAX_ROUNDS))

    def split(self, solution: Solution) -> tuple[Ints, dict[str, Any]]:
        """The label of each node, and how it was reached."""
        graph, by_power = self.graph, solution.solver == "power"
        if graph.part_count == self.k and not by_power:
            return graph.parts.astype(np.int32), {}
        if self.k == 2:
            sweep = splitting.Sweep.of(graph, solution.vectors[0])
            return sweep.labels, {"vector": solution.vectors[0].copy(), "sweep": sweep}
        constant = np.full((1, graph.n), 1 / np.sqrt(graph.mass.sum()))
        vectors = np.vstack(
            [constant if by_power else splitting.flat_vectors(graph), solution.vectors]
        )
        embedding = splitting.embed(vectors, self.options.laplacian == "symmetric")
        return splitting.group(embedding, self.k, self.options.seed), {"embedding": embedding}

    def _by_power(self, cap: int) -> Generator[Step, None, Solution]:
        goal, converged = self.split(self.reference)[0], False
        rounding = eigen.ROUNDING * self.graph.ceiling
        close, exact = (max(share * self.gap, rounding) for share in (power.TOLERANCE, eigen.FINE))
        for now in power.iterate(self.graph, self.k, self.options.seed, cap):
            yield self._step(now.step, now.vectors, now.value, now.residual, now.flips)
            solution = Solution("power", now.vectors, self.reference.values)
            # Once the vectors are as exact as the eigensolver's, a split can differ only by a tie.
            if now.residual <= exact or (
                now.residual <= close and splitting.same_split(self.split(solution)[0], goal)
            ):
                converged = self.reference.converged
                break
        return Solution("power", now.vectors, self.reference.values, now.step, converged)

    def _by_eigen(self, cap: int) -> Generator[Step, None, Solution]:
        graph, before = self.graph, None
        for done, now in enumerate(islice(eigen.refine(graph, self.k, self.options.seed), cap + 1)):
            vectors, flips = now.vectors, 0
            if before is not None:
                # An eigenvector's sign is arbitrary: keep the one nearest the last round's.
                vectors[np.einsum("ij,ij->i", vectors, before) < 0] *= -1
                flips = int(np.count_nonzero((vectors[0] > 0) != (before[0] > 0)))
            yield self._step(done, vectors, now.values[graph.part_count], now.residual, flips)
            before = vectors
        return Solution("eigen", vectors, now.values, done, now.settled)

    def _step(self, step: int, vectors: Floats, value: float, residual: float, flips: int) -> Step:
        signs = (vectors[0] > 0).astype(np.int32)
        cut_edges, cut_weight = self.graph.cut(signs)
        stats = {"step": step, "residual": residual, "flips": flips, "eigenvalue": float(value)}
        return Step(
            "iterate" if step else "start",
            signs[self.nodes] if self.k == 2 else None,
            stats=stats | {"cut_edges": cut_edges, "cut_weight": cut_weight},
            state={"vector": vectors[0]},
        )


def _candidates(options: SpectralOptions, count: int) -> range:
    """The k to choose among, once the sizes that they lead to are known to be within the limits."""
    ks = candidate_ks(options.k, options.k_range, count)
    name = "k_range" if options.k == "auto" else "k"
    if ks[-1] > (most := min(MAX_CLUSTERS, MAX_EMBEDDING // count)):
        raise OptionError(name, f"must be at most {most:,} for spectral clustering of this data.")
    if choosing.fewest(options.neighbors, count) > (most := MAX_EDGES // count):
        raise OptionError("neighbors", f"must be at most {most:,} for {count:,} distinct points.")
    return ks


def _rounded(values: Floats | list[float]) -> list[float]:
    """To six digits, since the later ones vary with the BLAS library."""
    return [float(f"{value:.6g}") for value in values]


def _notes(
    options: SpectralOptions, facts: dict[str, Any], solution: Solution, k: int, repeats: int
) -> Iterator[Phrase]:
    parts, values, spectrum = facts["components"], solution.values, facts["eigenvalues"]
    if repeats:
        yield Phrase("solvers.spectral.repeats", count=repeats)
    if facts["pooled"]:
        yield Phrase("solvers.spectral.pooled", nodes=facts["pooled"])
    if facts["neighbors"] < (asked := options.neighbors or choosing.FEWEST_NEIGHBORS):
        yield Phrase("solvers.spectral.few", count=facts["neighbors"], asked=asked)
    elif facts["neighbors"] > asked:
        yield Phrase("solvers.spectral.widened", used=facts["neighbors"], fewest=asked)
    if options.k == "auto" and 1 < k < len(spectrum) and not splitting.has_gap(spectrum, k):
        yield Phrase("solvers.spectral.weak", k=k)
    if facts["strays"]:
        yield Phrase("solvers.spectral.strays", count=facts["strays"])
    if parts > k:
        yield Phrase("solvers.spectral.joined", parts=parts, k=k)
    elif parts > 1:
        yield Phrase(
            "solvers.spectral.apart" if parts == k else "solvers.spectral.zeros", parts=parts
        )
    if parts < k < len(values) and values[k] - values[k - 1] < 1e-3 * values[k]:
        yield Phrase("solvers.spectral.tie", k=k, next=k + 1)
    if not solution.converged:
        fix = Phrase(f"solvers.spectral.fix.{'power' if solution.solver == 'power' else 'eigen'}")
        yield Phrase("solvers.spectral.capped", count=solution.iterations, fix=fix)
