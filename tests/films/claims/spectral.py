import numpy as np
from films.claiming import claim, lists, reads, reads_percent, reads_score, sizes_of
from scipy.linalg import eigvalsh
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

import clusterreel as cr

RNG = np.random.default_rng
STRIPES = np.column_stack([np.arange(300) % 10, RNG(0).normal(size=300) / 20])
PIECES = RNG(0).random((45, 2)) + 100 * (np.arange(45) // 15)[:, None]
EXAMPLES = {
    "bridged": lambda: cr.Spectral(k=2).record("bridged"),
    "moons": lambda: cr.Spectral(k=2).record("moons"),
    "pieces": lambda: cr.Spectral(k=2, neighbors=5, solver="power").record(PIECES[:30]),
    "three pieces": lambda: cr.Spectral(k=3, neighbors=5).record(PIECES),
    "strays": lambda: cr.Spectral(k=2).record("speckled"),
    "auto": lambda: cr.Spectral(k="auto").record("blobs"),
    "stripes": lambda: cr.Spectral(k=2).record(STRIPES),
}


def odd(k, one):
    return cr.Spectral(
        k=one(k, k, k, "auto"),
        neighbors=one(2, 10),
        solver=one("auto", "power", "eigen"),
        laplacian=one("unnormalized", "random-walk", "symmetric"),
        max_iter=one(1, 3, 500, 500),
    )


def say(*keys):
    return claim(*(f"spectral.{key}" if "." in key else f"spectral.say.{key}" for key in keys))


def graph_of(told):
    return told.run.steps[0].state["graph"]


def weights(told):
    graph = graph_of(told)
    matrix = np.zeros((graph.n, graph.n))
    np.add.at(matrix, (graph.heads, graph.tails), graph.weights)
    return matrix + matrix.T


def laplacian(told):
    return np.diag(weights(told).sum(axis=1)) - weights(told)


def eigenvalues(told):
    return eigvalsh(laplacian(told), np.diag(graph_of(told).mass))


def vectors(told):
    return [told.run.steps[index].state["vector"] for index in told.run.find("start", "iterate")]


def by_node(told, labels):
    return labels[np.unique(told.run.steps[0].state["nodes"], return_index=True)[1]]


def cut_of(told):
    """The number of edges between clusters, and their share of the weight."""
    graph, labels = graph_of(told), by_node(told, told.result.clusters)
    is_cut = labels[graph.heads] != labels[graph.tails]
    return is_cut.sum(), graph.weights[is_cut].sum() / (graph.weights.sum() or 1)


def ari(told, labels):
    known = told.run.data.truth >= 0
    return adjusted_rand_score(told.run.data.truth[known], labels[known])


def kmeans(told):
    return cr.KMeans(k=told.result.k).fit(told.run.data).clusters


@say("pooled")
def _(told, count):
    assert count == graph_of(told).n < len(np.unique(told.points, axis=0))


@say("neighbors")
def _(told, count):
    assert count == told.result.neighbors < graph_of(told).n
    assert count == min(told.run.algorithm.neighbors or count, graph_of(told).n - 1)


@say("graph", "graph_pieces")
def _(told, count, pieces):
    assert (count, pieces) == (
        len(graph_of(told).heads),
        connected_components(weights(told) > 0)[0],
    )


@say("graph_joined")
def _(told, count, k):
    assert count == told.result.components > k == told.result.k
    assert connected_components(weights(told) > 0)[0] <= k


@say("strays")
def _(told, count):
    assert count == len(graph_of(told).heads) - told.result.edges > 0


@say("average")
def _(told, before, after):
    node = told.run.steps[0].state["nodes"][told.film.stage.analysis.focus.row]
    old, new = vectors(told)[:2]
    assert reads(before, old[node], 2) and reads(after, new[node], 2)
    around = np.average(old, weights=weights(told)[node])
    assert (new[node] - old[node]) * (around - old[node]) > 0


@say("tail")
def _(told, step):
    steps = [told.run.steps[i].stats["step"] for i in told.run.find("start", "iterate")]
    signs = [tuple(v > 0) for v, at in zip(vectors(told), steps, strict=True) if at >= step]
    assert len(set(signs)) == 1 < len(signs)


@say("fiedler", "converged_pieces", "converged", "capped")
def _(told, count):
    assert count == told.run.steps[told.run.find("start", "iterate")[-1]].stats["step"]


@say("capped")
def _(told, count):
    assert count == told.run.algorithm.max_iter


@say("fiedler", "converged_pieces", "converged", "at_once")
def _(told):
    vector, values, k = vectors(told)[-1], eigenvalues(told), told.result.k
    roughness = vector @ laplacian(told) @ vector / (vector**2 @ graph_of(told).mass)
    assert roughness <= values[k - 1] + 0.01 * values[: k + 1][-1] + 1e-9 * values[-1]


@say("at_once")
def _(told):
    """Random vectors span the answer only if they span everything, or any vector will do."""
    values, spare = eigenvalues(told), 4 * (told.result.solver == "eigen")
    assert len(values) <= told.result.k + spare or np.allclose(values[1:], values[-1], 1e-2, 0)


@say("converged", "zeros", "gap", "no_gap", "chosen", "embed", "group")
def _(told, k):
    assert k == len(set(told.result.clusters))


@say("zeros")
def _(told, k):
    assert connected_components(weights(told) > 0)[0] == k


@say("gap", "chosen")
def _(told, k):
    values = eigenvalues(told)
    assert values[k] > 1.5 * values[k - 1]


@say("no_cut", "back_whole", "whole", "report.cut_none")
def _(told):
    assert not cut_of(told)[0]


@say("bottleneck", "best_cut", "report.cut")
def _(told, count):
    assert count == cut_of(told)[0] > 0


@say("bottleneck", "best_cut", "back", "report.cut")
def _(told, share):
    assert not isinstance(share, str) or reads_percent(share, cut_of(told)[1])


@say("under")
def _(told, share):
    assert cut_of(told)[1] < float(share.removesuffix("%")) / 100


@say("report.cut", "report.cut_all")
def _(told, total):
    assert total == len(graph_of(told).heads)
    assert (cut_of(told)[0] == total) == told.key.endswith("all")


@say("signs_missed")
def _(told, count):
    signs = (vectors(told)[-1] > 0)[told.run.steps[0].state["nodes"]]
    moved = np.count_nonzero(signs != told.result.clusters)
    assert count in (moved, len(signs) - moved) and 0 < count < len(signs)


@say("answer", "answer_singles", "answer_many")
def _(told, count, sizes, least, most):
    exact = sizes_of(told.result.clusters)
    assert (count, least, most) == (len(exact), min(exact), max(exact))
    assert told.key != "spectral.say.answer" or lists(sizes, exact)


@say("same", "wrong", "differs", "report.kmeans", "report.kmeans_wrong", "report.kmeans_same")
def _(told, count, total):
    rows = told.run.data.truth >= 0 if "wrong" in told.key else slice(None)
    shared = contingency_matrix(kmeans(told)[rows], told.result.clusters[rows])
    assert count == shared.sum() - shared[linear_sum_assignment(shared, maximize=True)].sum()
    assert total in (None, len(told.points))


@say("wrong", "report.kmeans_wrong", "closing_exact")
def _(told):
    assert ari(told, told.result.clusters) == 1


@say("closing_scores")
def _(told, ours, theirs):
    for shown, labels in ((ours, told.result.clusters), (theirs, kmeans(told))):
        assert reads_score(shown, ari(told, labels))
