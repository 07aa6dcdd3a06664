"""What the film shows of a run, worked out once. Arrays have an entry for each row of the data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.kmeans import KMeans
from clusterreel.algorithms.numerics.labels import cluster_means
from clusterreel.algorithms.spectral.graph import Graph
from clusterreel.algorithms.spectral.splitting import Sweep
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.render.lessons.spectral.network import Focus, Network
from clusterreel.render.lessons.spectral.trace import MOST_BARS, Trace, shown_steps
from clusterreel.render.parts.recolor import narrowed
from clusterreel.render.story.kit import MOST_ROWS, BaseAnalysis, FilmSettings, Run, View
from clusterreel.threads import single_threaded_blas
from clusterreel.words import Words

_GRID = 14


@dataclass(frozen=True, eq=False)
class Thresholds:
    """Places run from 0 to 1 along the strip."""

    count: int  # of the nodes
    places: Floats  # of each row
    tried: Floats  # the places of the thresholds that the chart shows
    scores: Floats
    best: int  # an index into those
    at_zero: float  # the place where the signs change
    moved: int  # rows that the best threshold and the signs put on different sides

    @classmethod
    def of(cls, sweep: Sweep, vector: Floats, nodes: Ints) -> Thresholds:
        count = len(vector)
        places = ((np.argsort(sweep.order) + 0.5) / count).astype(np.float32)
        some = np.linspace(0, count - 2, MOST_BARS).round().astype(int)
        some = np.union1d(some, [sweep.best])
        scores = np.where(sweep.scores > 1e-13 * sweep.scores.max(), sweep.scores, 0)
        moved = int((sweep.labels != (vector > 0))[nodes].sum())
        best, at_zero = int(np.searchsorted(some, sweep.best)), float((vector <= 0).mean())
        return cls(count, places[nodes], (some + 1) / count, scores[some], best, at_zero, moved)

    @property
    def stands_out(self) -> bool:
        """Whether the best threshold costs far less than most that also leave two large sides."""
        quarter = len(self.scores) // 4
        usual = np.median(self.scores[quarter : len(self.scores) - quarter])
        return bool(2 * self.scores[self.best] < usual)


@dataclass(frozen=True, eq=False)
class KMeansResult:
    """k-means on the same points, with each cluster numbered as the one that it most resembles."""

    clusters: Ints
    centers: Floats  # in the view
    missed: Bools
    is_wrong: bool  # the missed rows are known to be wrong, and not only different
    cut_weight: float

    @classmethod
    def of(cls, run: Run, graph: Graph, rows: Ints, view: View) -> KMeansResult:
        ours, k = run.result.clusters, run.result.k
        result = KMeans(k=k, seed=vars(run.algorithm)["seed"]).fit(run.data)
        numbers = _matched(np.bincount(result.clusters * k + ours, minlength=k * k).reshape(k, k))
        clusters = numbers[result.clusters]
        missed, truth = clusters != ours, run.data.truth
        is_wrong = run.result.ari == 1 and result.ari != 1
        if is_wrong and truth is not None:
            missed &= truth >= 0
        centers = view.project(cluster_means(run.data.points, clusters))
        cut_weight = graph.cut(clusters[rows])[1]
        return cls(narrowed(clusters), centers, missed, is_wrong, cut_weight)


@dataclass(frozen=True, eq=False)
class Analysis(BaseAnalysis):
    focus: Focus
    network: Network
    cut_share: float  # of the graph's weight
    trace: Trace | None  # None for one cluster
    thresholds: Thresholds | None
    embedding: View | None
    coordinates: Floats | None  # in the embedding, if the rows are few enough to list
    kmeans: KMeansResult | None
    clusters: Ints
    sides: tuple[int, ...]  # for two clusters, those of the low and the high values
    label_rows: Ints  # a row to hang each cluster's name on


def analyse(run: Run, settings: FilmSettings, words: Words, also: Sequence[int] = ()) -> Analysis:
    """`also` are steps of the solver to keep, whether or not the film would show them."""
    result, last = run.result, len(run.steps) - 1
    shown = sorted({*shown_steps(run), *also})
    states = run.states([0, *shown, last])
    graph, nodes, ending = states[0].state["graph"], states[0].state["nodes"], states[last].state
    rows = np.empty(graph.n, np.intp)
    rows[nodes] = np.arange(len(nodes))
    view = View.of(run.data, settings, words, as_dots=True)
    trace = Trace.of(run, states, nodes, rows) if result.k > 1 else None
    focus = Focus.of(run, graph, rows, view, trace.pull if trace else None)
    network = Network.of(run, graph, rows, view, focus)
    if len(network.heads) < network.total:
        note = words("spectral.stage.some_edges", shown=len(network.heads), count=network.total)
        view = replace(view, note=" · ".join(filter(None, [view.note, note])))
    thresholds = embedding = coordinates = kmeans = None
    if result.k > 1 and not run.data.is_matrix:
        kmeans = KMeansResult.of(run, graph, rows, view)
    if "sweep" in ending:
        thresholds = Thresholds.of(ending["sweep"], ending["vector"], nodes)
    if result.k > 2:
        # Without a solver, each component is a single point of the embedding.
        places = ending["embedding"] if shown else np.eye(result.k)[graph.parts]
        xy = _fanned_out(places, result.clusters[rows], view.xy[rows])[nodes]
        coordinates = places[nodes] if result.n <= MOST_ROWS else None
        note = words("spectral.stage.embedding", count=result.k)
        embedding = replace(View.of_plane(xy, "", "", note), labelled=False)
    is_all_cut = 0 < result.cut_edges == len(graph.weights)  # two sums would differ by rounding
    cut_share = 1.0 if is_all_cut else result.cut_weight / (graph.weights.sum() or 1)
    return Analysis(
        view,
        focus,
        network,
        cut_share,
        trace,
        thresholds,
        embedding,
        coordinates,
        kmeans,
        narrowed(result.clusters),
        tuple(result.numbering.tolist()) if result.k == 2 else (),
        _label_rows(view.xy, result.clusters, network),
    )


def _matched(shared: Ints) -> Ints:
    """A column for each row of a square table, swapped until no swap raises their sum."""
    columns = np.arange(len(shared))
    while True:
        table = shared[:, columns]
        gains = table + table.T - table.diagonal() - table.diagonal()[:, None]
        a, b = divmod(int(gains.argmax()), len(shared))
        if gains[a, b] <= 0:
            return columns
        columns[[a, b]] = columns[[b, a]]


def _fanned_out(embedding: Floats, clusters: Ints, xy: Floats) -> Floats:
    """The linear view that puts the clusters' means on a ring, in their order around the data.

    The means are close to orthogonal, so principal components would pile most of them up.
    """
    homes = cluster_means(xy.astype(np.float64), clusters)
    across, up = (homes - homes.mean(axis=0)).T
    turns = np.argsort(np.argsort(np.arctan2(up, across).round(9), kind="stable"))
    angles = 2 * np.pi * (turns + 0.25) / len(homes) - np.pi + np.pi / len(homes) * (len(homes) > 3)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    with single_threaded_blas():
        flat: Floats = embedding @ np.linalg.lstsq(cluster_means(embedding, clusters), ring)[0]
    return flat.round(4)


def _label_rows(xy: Floats, clusters: Ints, network: Network) -> Ints:
    """For each cluster, the row nearest its middle among those away from strangers and the cut."""
    columns, lines = ((xy - xy.min(axis=0)) / (np.ptp(xy, axis=0).max() or 1) * _GRID).astype(int).T
    cells = columns * (_GRID + 1) + lines
    crowds, rows = np.bincount(cells), []
    cut = network.between(clusters)
    on_border = np.isin(cells, cells[np.append(network.heads[cut], network.tails[cut])])
    for cluster in range(clusters.max() + 1):
        members = np.flatnonzero(clusters == cluster)
        homes = cells[members]
        calm = np.bincount(homes)[homes] / crowds[homes] - 0.2 * on_border[members]
        gaps = np.hypot(*(xy[members] - xy[members].mean(axis=0)).T)
        rows.append(members[np.where(calm >= calm.max() - 0.1, gaps, np.inf).argmin()])
    return np.array(rows)
