"""Which merges the film shows, and the colour of every cluster on the way."""

from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.selection.disclosure import may_quote
from clusterreel.arrays import Floats, Ints
from clusterreel.render.charts.tree import Tree
from clusterreel.render.lessons.hierarchical.links import MOST_MEASURED, Link
from clusterreel.render.lessons.hierarchical.table import DistanceTable
from clusterreel.render.story.kit import (
    MOST_ROWS,
    BaseAnalysis,
    Chart,
    FilmSettings,
    Run,
    Style,
    View,
)

FIRST_TOLD, LAST_TOLD = 2, 5
_LAPSE_SCENES = 56
_SHORT_RUN = 64  # points, up to which every merge is shown
_SMALLEST_EXAMPLE = 3
_EXAMPLE_LEFT = 8


@dataclass(frozen=True, eq=False)
class Analysis(BaseAnalysis):
    """Merges count from 1."""

    tree: Tree
    scenes: list[int]  # merges done in each shown picture
    wears: Ints  # for each node, the cluster number whose colour it has
    cut_wears: Ints  # the same once the tree is cut: -1 above the cut
    defining: int | None  # the first merge that is not of two lone points, nor of equal ones
    example: int | None  # a later merge of two fair-sized clusters
    links: dict[int, Link]  # of the merges that are worked by hand
    table: DistanceTable | None
    centers: Floats  # where the clusters are named
    chart: Chart


def analyse(run: Run, settings: FilmSettings, style: Style) -> Analysis:
    result, data, n, words = run.result, run.data, run.data.n, style.words
    view = View.of(data, settings, words)
    tree = Tree.of(run.states([0])[0].state["tree"], view.xy[:, 0].astype(float))
    repeats, larger = tree.repeats, tree.size[tree.children[:, 0]]
    grouped = np.flatnonzero(larger[repeats:] > 1)
    defining = repeats + 1 + int(grouped[0]) if len(grouped) else None
    example = _example(tree, defining or n)
    wears, cut_wears = _colors(tree, result.clusters, style)
    # The distances of a matrix are its cells.
    is_tabled = 2 < n <= MOST_ROWS and not style.compact and (may_quote(data) or not data.is_matrix)
    told = {*range(repeats + 1, repeats + FIRST_TOLD + 1), defining or 0, example or 0}
    told = {merge for merge in (range(n) if is_tabled else told) if 0 < merge < n}
    # Evenly in the square root of the clusters left: the many small merges pass quickest.
    left = np.linspace(n**0.5, 1, _LAPSE_SCENES) ** 2
    scenes = {*(n - left.round().astype(int)).tolist(), n - result.k, repeats}
    scenes |= {*range(n if n <= _SHORT_RUN else 0)}
    scenes |= {*range(n - 1 - LAST_TOLD, n), *told, *(merge - 1 for merge in told)}
    titles = words("hierarchical.height"), words("hierarchical.merge_axis")
    return Analysis(
        view,
        tree,
        sorted(merges for merges in scenes if 0 <= merges < n),
        wears,
        cut_wears,
        defining,
        example,
        {
            merge: Link.of(data, view, *map(tree.points, tree.children[merge - 1]))
            for merge in sorted(told)
            if larger[merge - 1] <= MOST_MEASURED
        },
        DistanceTable.of(data, view, tree, result.linkage, wears) if is_tabled else None,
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
    wears[:n] = -1  # a lone point has no colour until it joins others, or the tree is cut
    return wears, cut_wears


def _example(tree: Tree, after: int) -> int | None:
    """The merge of two fair-sized clusters that is nearest to leaving `_EXAMPLE_LEFT`."""
    larger, smaller = tree.size[tree.children].T
    merges = 1 + np.flatnonzero((smaller >= _SMALLEST_EXAMPLE) & (larger <= MOST_MEASURED))
    merges = merges[merges > after]
    return int(merges[np.abs(tree.n - merges - _EXAMPLE_LEFT).argmin()]) if len(merges) else None
