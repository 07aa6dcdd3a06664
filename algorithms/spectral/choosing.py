"""The choices that are left to the data: how many neighbours, and how many clusters."""

from collections.abc import Callable

import numpy as np

from clusterreel.algorithms.kmeans import KMeans
from clusterreel.algorithms.kmeans.null import null_test
from clusterreel.algorithms.spectral import eigen, splitting
from clusterreel.algorithms.spectral.building import Built
from clusterreel.algorithms.spectral.splitting import LINE_JUMP, has_gap
from clusterreel.arrays import Floats
from clusterreel.data.components import coordinates

FEWEST_NEIGHBORS, _WIDER = 15, (30, 60, 120)
_MOST_NODES, _MOST_CELLS = 10_000, 100_000  # for trying more than one graph; nodes times k
_TIGHT = 0.01  # a blur this low leaves nothing to gain
_GAIN = 0.9  # a wider graph must cut the blur to this share


def fewest(asked: int | None, nodes: int) -> int:
    return min(asked or FEWEST_NEIGHBORS, nodes - 1)


def neighbor_counts(asked: int | None, nodes: int, ks: range) -> list[int]:
    """The counts to try: none above the nodes of an average cluster, and two to choose k on."""
    if asked or ks[-1] == 1 or nodes > min(_MOST_NODES, _MOST_CELLS // ks[-1]):
        return [fewest(asked, nodes)]
    wider = _WIDER if len(ks) == 1 else _WIDER[:1]
    return [fewest(asked, nodes), *(count for count in wider if count * ks[-1] <= nodes)]


def tightest(build: Callable[[int], Built], counts: list[int], k: int, seed: int) -> Built:
    """The graph whose eigenvectors gather the nodes most tightly (Ng, Jordan and Weiss, 2001).

    Few neighbours follow thin shapes, and many smooth over chance gaps where clusters overlap.
    """
    best = build(counts[0])
    least = _blur(best, k, seed) if len(counts) > 1 else 0.0
    for count in counts[1:]:
        if least > _TIGHT and (blur := _blur(built := build(count), k, seed)) < _GAIN * least:
            best, least = built, blur
    return best


def _blur(built: Built, k: int, seed: int) -> float:
    """The mean squared distance from a node to its centre, on the sphere of k eigenvectors."""
    graph = built.graph
    if graph.part_count == k:
        return 0.0
    vectors = eigen.solve(graph, k, seed, rough=True).vectors
    embedding = splitting.embed(np.vstack([splitting.flat_vectors(graph), vectors]), True)
    return (KMeans(k=k, seed=seed, restarts=4).fit(embedding).objective or 0.0) / graph.n


def by_jump(graphs: list[Built], ks: range, seed: int) -> tuple[Built, int, Floats]:
    """The k after which the eigenvalues jump, the graph on which they do, and its eigenvalues."""
    spectra = [eigen.solve(built.graph, ks[-1], seed).values for built in graphs]
    jumps = {
        (k, index): values[k] / values[k - 1] if values[k - 1] else np.inf
        for k in ks
        for index, values in enumerate(spectra)
        if 1 < k < len(values) and values[k] > 0
    }

    def looks_whole() -> bool:
        if any(has_gap(spectra[index], k) for k, index in jumps):
            return False
        space = graphs[0].points
        points = coordinates(space.values) if space.is_matrix else space.values
        rows = np.repeat(points, graphs[0].graph.copies, axis=0)
        return not null_test(rows, ks).clustered

    if sure := [choice for choice, jump in jumps.items() if jump > LINE_JUMP]:
        k, index = max(sure, key=lambda choice: (choice[0], -choice[1]))
    elif spectra[0][ks[-1] - 1] == 0:  # as many components as the range allows
        k, index = ks[-1], 0
    elif not jumps or (ks[0] == 1 and looks_whole()):
        k, index = ks[0], 0
    else:
        # Early eigenvalues rise by larger factors, with or without clusters.
        k, index = max(jumps, key=lambda choice: jumps[choice] * (1 - 1 / choice[0]) ** 0.5)
    return graphs[index].joined(k), k, spectra[index]
