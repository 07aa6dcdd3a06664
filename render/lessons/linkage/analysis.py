"""What the film about linkage shows, worked out once."""

from dataclasses import dataclass, replace

import numpy as np
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import breadth_first_order

from clusterreel.algorithms.core.counterparts import counterparts
from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.arrays import Ints
from clusterreel.data.dataset import Dataset
from clusterreel.render.charts.tree import Tree
from clusterreel.render.lessons.hierarchical import analysis as hierarchical
from clusterreel.render.lessons.hierarchical.links import Link
from clusterreel.render.story.kit import BaseAnalysis, FilmSettings, Style, View
lazy from clusterreel.algorithms.numerics.neighbors import index_of
lazy from clusterreel.algorithms.numerics.spanning import spanning_tree

_PAIR_SIZES = 5, 14  # of a group that is easy to take in
_CANDIDATES = 80
_STRAY = 0.25  # of an even share of the rows
_SWOLLEN = 1.25  # times the largest cluster of the linkage that leads
_SMALLEST_TIED = 3
_SLOW_MERGES = 10  # before the one that ties two groups, each with its own picture


@dataclass(frozen=True, eq=False)
class Chain:
    """Single linkage has run groups together, and spent its clusters on strays."""

    edges: Ints  # (n - 1, 2): the two rows whose distance makes each merge
    merge: int | None  # from 1: below the cut, that of the two largest groups
    path: Ints  # rows along the edges, from the middle of one of them to that of the other
    strays: Ints  # the rows of the tiny clusters


@dataclass(frozen=True, eq=False)
class Analysis(BaseAnalysis):
    trees: dict[str, hierarchical.Analysis]  # by linkage
    counterparts: dict[str, tuple[int, ...]]
    pair: Link | None
    chain: Chain | None


def analyse(run: Study, settings: FilmSettings, style: Style) -> Analysis:
    view, lead = View.of(run.data, settings, style.words), run[run.result.lead]
    in_tile = replace(style, compact=True)
    trees = {
        name: replace(hierarchical.analyse(run[name], settings, in_tile), view=view, links={})
        for name in run.names
    }
    single = trees["single"]
    if (chain := _chain(run, single.tree, view)) and chain.merge:
        slow = range(max(chain.merge - _SLOW_MERGES, 0), chain.merge + 1)
        trees["single"] = replace(single, scenes=sorted({*single.scenes, *slow}))
    return Analysis(
        view,
        trees,
        {name: counterparts(lead.result, run[name].result) for name in run.names},
        _pair(run.data, view, trees[run.result.lead].tree),
        chain,
    )


def _pair(data: Dataset, view: View, tree: Tree) -> Link | None:
    """Two neighbouring groups of a handy size, which look as clearly apart as any."""
    larger, smaller = tree.size[tree.children].T
    handy = np.minimum(smaller, _PAIR_SIZES[0]) * (larger <= _PAIR_SIZES[1]) * (larger > 1)
    handy *= tree.height[tree.n :] > 0
    if not handy.any():
        return None
    merges = np.flatnonzero(handy == handy.max())[-_CANDIDATES:]
    links = [Link.of(data, view, *map(tree.points, tree.children[merge])) for merge in merges]

    def clearness(link: Link) -> float:
        seen = np.hypot(*(link.xy[0][:, None] - link.xy[1]).reshape(-1, 2).T.astype(float))
        # The ends that a linkage takes should look the part in a projection too.
        is_true = seen.argmin() == link.pair("single"), seen.argmax() == link.pair("complete")
        return float(seen.min() / (seen.max() or 1) * (1 + 2 * is_true[0]) * (1 + is_true[1] / 2))

    return max(links, key=clearness)


def _chain(run: Study, tree: Tree, view: View) -> Chain | None:
    result, n = run["single"].result, run.data.n
    is_stray = result.sizes < _STRAY * n / result.k
    if not is_stray.any() or result.sizes.max() < _SWOLLEN * run.result.sizes.max():
        return None
    edges, strays = spanning_tree(index_of(Space.of(run.data))).ends, is_stray[result.clusters]
    smaller = tree.size[tree.children[: n - result.k, 1]] * (tree.height[n:][: n - result.k] > 0)
    if smaller.max() < _SMALLEST_TIED:
        return Chain(edges, None, edges[:0, 0], np.flatnonzero(strays))
    merge = int(smaller.argmax()) + 1
    start, end = (_middle(tree.points(node), view) for node in tree.children[merge - 1])
    graph = coo_array((np.ones(merge), tuple(edges[:merge].T)), (n, n))
    before, path = breadth_first_order(graph, end, directed=False)[1], [start]
    while path[-1] != end:
        path.append(int(before[path[-1]]))
    return Chain(edges, merge, np.array(path), np.flatnonzero(strays))


def _middle(rows: Ints, view: View) -> int:
    xy = view.xy[rows].astype(float)
    return int(rows[np.hypot(*(xy - np.median(xy, axis=0)).T).argmin()])
