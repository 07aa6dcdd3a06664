"""Which merges the film shows, and the colour of every cluster on the way."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.spatial.distance import cdist

from clusterreel.arrays import Floats, Ints
from clusterreel.render.charts.tree import Tree
from clusterreel.render.story.kit import BaseAnalysis, Chart, FilmSettings, Run, Style, View

FIRST_TOLD, LAST_TOLD = 2, 5
_LAPSE_SCENES = 56
_EXAMPLE_SIZES = range(3, 400)  # clusters large enough to see, and small enough to measure again
_EXAMPLE_LEFT = 8
_MOST_LINKS = 80


@dataclass(frozen=True, eq=False)
class Analysis(BaseAnalysis):
    tree: Tree
    scenes: list[int]  # merges done in each shown picture
    wears: Ints  # for each node, the cluster number whose colour it has
    cut_wears: Ints  # the same once the tree is cut: -1 above the cut
    example: int | None  # the merge, from 1, on which the linkage is explained
    links: tuple[Floats, Floats]  # the distances that the linkage measures there, in the view
    centers: Floats  # where the clusters are named
    chart: Chart


def analyse(run: Run, settings: FilmSettings, style: Style) -> Analysis:
    result, n, words = run.result, run.data.n, style.words
    view = View.of(run.data, settings, words)
    tree = Tree.of(run.states([0])[0].state["tree"], view.xy[:, 0].astype(float))
    example = _example(tree)
    # Evenly in the square root of the clusters left: the many small merges pass quickest.
    left = np.linspace(n**0.5, 1, _LAPSE_SCENES) ** 2
    scenes = {*(n - left.round().astype(int)).tolist(), n - result.k}
    scenes |= {*range(tree.repeats, tree.repeats + FIRST_TOLD + 1)}
    scenes |= {*range(n - 1 - LAST_TOLD, n), *((example - 1, example) if example else ())}
    titles = words("hierarchical.height"), words("hierarchical.merge_axis")
    return Analysis(
        view,
        tree,
        sorted(merges for merges in scenes if 0 <= merges < n),
        *_colors(tree, result.clusters, style),
        example,
        _links(run, tree, example, view),
        view.middles(result.clusters),
        Chart.of(run, run.find("merge"), "merge", "height", *titles),
    )


def _colors(tree: Tree, clusters: Ints, style: Style) -> tuple[Ints, Ints]:
    """In a merge the larger cluster keeps its colour, so each final cluster grows in its own."""
    n, k = tree.n, int(clusters.max()) + 1
    wears, cut_wears = np.full((2, 2 * n - 1), -1)
    finals = tree.clusters(n - k)
    wears[finals] = cut_wears[finals] = clusters[tree.order[tree.first[finals]]]
    for node in range(2 * n - k, 2 * n - 1):
        wears[node] = wears[tree.children[node - n, 0]]
    spare = k
    for node in range(2 * n - k - 1, n - 1, -1):
        larger, smaller = tree.children[node - n].tolist()
        spare += 1 + (style.color(spare + 1) == style.color(wears[node]))
        wears[larger], wears[smaller] = wears[node], spare
        cut_wears[larger] = cut_wears[smaller] = cut_wears[node]
    # A lone point has no colour until it joins others, unless it ends as a cluster.
    wears[:n] = np.where(np.isin(np.arange(n), finals), wears[:n], -1)
    return wears, cut_wears


def _example(tree: Tree) -> int | None:
    """The merge of two fair-sized clusters that is nearest to leaving `_EXAMPLE_LEFT`."""
    sizes = tree.size[tree.children]
    merges = 1 + np.flatnonzero(
        (sizes[:, 1] >= _EXAMPLE_SIZES[0]) & (sizes[:, 0] < _EXAMPLE_SIZES.stop)
    )
    merges = merges[merges > tree.repeats + FIRST_TOLD]
    return int(merges[np.abs(tree.n - merges - _EXAMPLE_LEFT).argmin()]) if len(merges) else None


def _links(run: Run, tree: Tree, example: int | None, view: View) -> tuple[Floats, Floats]:
    if example is None:
        return np.empty((0, 2)), np.empty((0, 2))
    one, other = (tree.points(node) for node in tree.children[example - 1])
    if (linkage := run.result.linkage) == "ward":
        return view.xy[one].mean(axis=0)[None], view.xy[other].mean(axis=0)[None]
    points = run.data.points
    pairwise = (
        points[np.ix_(one, other)] if run.data.is_matrix else cdist(points[one], points[other])
    )
    distances = pairwise.ravel()
    if linkage == "average":
        pairs = np.linspace(0, len(distances) - 1, min(len(distances), _MOST_LINKS)).astype(int)
    else:
        pairs = np.array([distances.argmin() if linkage == "single" else distances.argmax()])
    return view.xy[one[pairs // len(other)]], view.xy[other[pairs % len(other)]]
