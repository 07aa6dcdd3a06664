import numpy as np
from films.claiming import claim, lists, reads, reads_percent, sizes_of
from scipy.linalg import eigvalsh
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components
from sklearn.datasets import make_blobs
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
    "widened": lambda: cr.Spectral(k=3).record(make_blobs(240, cluster_std=2.5, random_state=2)[0]),
    "auto pieces": lambda: cr.Spectral(k="auto", neighbors=12, sharpness=1).record(PIECES),
    "weak": lambda: cr.Spectral(k="auto", k_range=(2, 4)).record("uniform", n=200),
    "intro": lambda: (cr.Spectral(k="auto").record("blobs", n=120), {"level": "intro"}),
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


@say("widened")
def _(told, count, fewest):
    assert told.run.algorithm.neighbors is None and count == told.result.neighbors > fewest == 15


def focus_of(told):
    """The row in close-up, and its node."""
    row = told.film.stage.analysis.focus.row
    return row, told.run.steps[0].state["nodes"][row]


def start_of(told):
    """Each node's first value, at a spread of 1. A run without steps has no such values."""
    mass = graph_of(told).mass
    if len(found := vectors(told)) > 1:
        return found[0] * np.sqrt(mass.sum())
    imagined = by_node(told, told.film.stage.analysis.trace.pull.before).astype(float)
    assert np.isclose(np.average(imagined**2, weights=mass), 1, 1e-4)
    return imagined


def is_signed(text, exact):
    return abs(float(text.replace("−", "-")) - exact) < 0.00501


@say("neighbors", "own")
def _(told, subject):
    assert subject in ("one point", "our point")


@say("weights")
def _(told, near, far):
    row, node = focus_of(told)
    nodes, focus = told.run.steps[0].state["nodes"], told.film.stage.analysis.focus
    lengths = np.linalg.norm(told.points[focus.neighbors] - told.points[row], axis=1)
    first, last = weights(told)[node, nodes[focus.neighbors[[0, -1]]]]
    assert (np.diff(lengths) >= -1e-9 * lengths.max()).all()
    assert reads(near, first, 2) and reads(far, last, 2) and first > last


@say("random", "imagine")
def _(told, positive, negative):
    assert told.result.k == 2 and (len(vectors(told)) > 1) == told.key.endswith("random")
    trace = told.film.stage.analysis.trace
    ends = told.result.clusters[trace.bars[[0, -1]]]
    assert ends.tolist() == [negative.cluster, positive.cluster]


@say("own", "pull")
def _(told, before):
    assert is_signed(before, start_of(told)[focus_of(told)[1]])


@say("average")
def _(told, count, average):
    own = weights(told)[focus_of(told)[1]]
    assert count == np.count_nonzero(own)
    assert is_signed(average, np.average(start_of(told), weights=own))


def pulled(told):
    """The values after one step of power iteration, and the share of the way that each goes."""
    graph, start, degrees = graph_of(told), start_of(told), weights(told).sum(axis=1)
    rate = (1 if graph.n > 2 * told.result.k else 0.5) / (2 * (degrees / graph.mass).max())
    return start - rate * laplacian(told) @ start / graph.mass, rate * degrees / graph.mass


@say("pull")
def _(told, share, after):
    values, shares = (array[focus_of(told)[1]] for array in pulled(told))
    assert is_signed(after, values) and reads_percent(share, shares)


@say("every")
def _(told):
    """The run's first step is that pull, and a change of scale."""
    values, mass = pulled(told)[0], graph_of(told).mass
    assert np.allclose(values / np.sqrt(values**2 @ mass), vectors(told)[1], atol=1e-7)


@say("roughness")
def _(told):
    mass, matrix = graph_of(told).mass, laplacian(told)
    exact = np.array([v @ matrix @ v / (v**2 @ mass) for v in vectors(told)])
    charted = [told.run.steps[i].stats["eigenvalue"] for i in told.run.find("start", "iterate")]
    assert np.allclose(exact, charted, atol=1e-9) and (np.diff(exact) < 1e-9).all()


@say("tail")
def _(told, step):
    steps = [told.run.steps[i].stats["step"] for i in told.run.find("start", "iterate")]
    signs = [tuple(v > 0) for v, at in zip(vectors(told), steps, strict=True) if at >= step]
    assert len(set(signs)) == 1 < len(signs)


@say("level", "smoothest", "settled", "capped")
def _(told, count):
    assert count == told.run.steps[told.run.find("start", "iterate")[-1]].stats["step"]


@say("capped")
def _(told, count):
    assert count == told.run.algorithm.max_iter


@say("level", "smoothest", "settled", "at_once")
def _(told):
    vector, values, k = vectors(told)[-1], eigenvalues(told), told.result.k
    roughness = vector @ laplacian(told) @ vector / (vector**2 @ graph_of(told).mass)
    assert roughness <= values[k - 1] + 0.01 * values[: k + 1][-1] + 1e-9 * values[-1]


@say("at_once")
def _(told):
    """Random vectors span the answer only if they span everything, or any vector will do."""
    values, spare = eigenvalues(told), 4 * (told.result.solver == "eigen")
    assert len(values) <= told.result.k + spare or np.allclose(values[1:], values[-1], 1e-2, 0)


JUMPS = [f"{key}{end}" for key in ("zeros", "gap", "no_gap") for end in ("", "_chosen")]


@say("settled", "eigenvectors", "embed", "group", *JUMPS)
def _(told, k):
    assert k == len(set(told.result.clusters))


@say("zeros", "zeros_chosen", "flat", "level")
def _(told):
    assert connected_components(weights(told) > 0)[0] == told.result.k


@say(*JUMPS)
def _(told, k, low, high):
    values, chart = eigenvalues(told), told.film.stage.panels.jump
    assert reads(high, values[k], 2, 1e-12)
    assert low == "0" if "zeros" in told.key else reads(low, values[k - 1], 2, 1e-12)
    if "no_gap" not in told.key:
        assert values[k] > 2.5 * values[k - 1]
        assert np.diff(chart.y_scale.share(chart.y[k - 1 : k + 1])) > 0.14, "the axis hides it"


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


@say("wrong", "report.kmeans_wrong")
def _(told):
    assert ari(told, told.result.clusters) == 1
