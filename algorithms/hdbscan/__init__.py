"""HDBSCAN: DBSCAN at every radius at once, keeping the clusters that last."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.prediction import Fitted
from clusterreel.algorithms.core.step import Outcome, Step, Steps
from clusterreel.algorithms.hdbscan.sizes import default_cluster_size, default_min_samples
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.data.settings import METRICS
from clusterreel.options import option
from clusterreel.words import Phrase
lazy from clusterreel.algorithms.hdbscan.condensed import Condensed, condense
lazy from clusterreel.algorithms.numerics.neighbors import index_of, kth_squares
lazy from clusterreel.algorithms.numerics.spanning import merge_tree, spanning_tree

_DROP_STEPS = 24  # at most this many for splits, and as many again for the edges between
_DROP_LABELS = 400_000  # large data has fewer of each, down to four


def _nearest_in_reach(fitted: Fitted, points: Floats) -> Ints:
    """The nearest row's label, unless that row is farther than where its cluster split off."""
    rows, squares = fitted.nearest_rows(points)
    labels = fitted.labels[rows]
    splits = np.zeros(fitted.numbers.max(initial=0) + 2)  # the last serves the noise
    splits[fitted.numbers] = fitted.array("split_distances")  # NaN in JSON, if it never split
    return np.where(Space.of(fitted.data).distances(np.sqrt(squares)) > splits[labels], -1, labels)


@dataclass(frozen=True)
class HDBSCAN(Algorithm):
    """Find clusters of any shape and density: those that last longest as the radius shrinks.

    A point's core distance holds `min_samples` points, itself included. An edge is as long as its
    ends' distance, or their core distances if those are longer. The edges of the minimum spanning
    tree drop, longest first, and pieces under `min_cluster_size` fall out. The branches of most
    stability are the clusters. Memory is O(nd); time is about O(n log n) in few columns and O(n²d)
    in many. Campello, Moulavi and Sander (2013).

    Steps, with their state. Lengths are in the metric's unit, and a label is a branch's number.

    - "core": `cores`, the (n,) core distances.
    - "span": the (n - 1, 2) `ends` and rising `lengths` of the edges, and their linkage `tree`.
    - "drop", for some of the drops: the labels once `stats["edges"]` edges are left.
    - "select": the fields of `Condensed`, and `chosen` for each branch.
    """

    min_cluster_size: int | None = option(
        None, "fewest points that make a cluster (default: grows with the data)", minimum=2
    )
    min_samples: int | None = option(
        None,
        "points, itself included, within a point's core distance (default: --min-cluster-size if "
        "that is given, or else it grows with the data)",
        minimum=1,
    )

    metrics = METRICS
    labelling_rule = staticmethod(_nearest_in_reach)
    flagship = Flagship("densities")
    lesson = "hdbscan"

    def start(self, data: Dataset) -> Steps:
        return self._steps(Space.of(data))

    def steps(self, points: Floats) -> Steps:
        return self._steps(Space(points))

    def _steps(self, space: Space) -> Steps:
        n = len(space)
        least = self.min_cluster_size or default_cluster_size(n)
        enough = self.min_samples or self.min_cluster_size or default_min_samples(n)
        index, floors = index_of(space), np.empty(n)
        floors[index.order] = kth_squares(index, index.order, min(enough, n))
        yield Step("core", state={"cores": space.distances(np.sqrt(floors))})

        ends, chords = spanning_tree(index, floors)
        lengths = space.distances(chords)
        tree = merge_tree(ends, lengths)
        state = {"ends": ends, "lengths": lengths, "tree": tree}
        yield Step("span", np.zeros(n, np.int32), state=state)

        condensed = condense(tree, min(least, n + 1))
        yield from _drops(condensed, lengths)

        chosen = condensed.lasting() & (enough <= n)
        chosen[0] = max(least, enough) <= n and not lengths.any()  # all points are equal
        labels = condensed.owners(chosen)[condensed.homes]
        stats = {"clusters": int(chosen.sum()), "clustered": int((labels >= 0).sum())}
        yield Step("select", labels, stats=stats, state={**condensed._asdict(), "chosen": chosen})
        return Outcome(
            labels,
            iterations=n - 1,
            notes=self._notes(n, least, enough, bool(chosen.any())),
            details={"min_cluster_size": least, "min_samples": enough, "branches": len(chosen)},
            per_cluster={
                "excess_of_mass": condensed.stabilities,
                "split_distances": np.append(lengths, np.inf)[condensed.born],
            },
        )

    def _notes(self, n: int, least: int, enough: int, found: bool) -> tuple[Phrase, ...]:
        if not found:
            name = "too_few" if enough > n else "no_split"
        elif self.min_cluster_size is None:
            name = "sizes"
        else:
            return ()
        return (Phrase(f"hdbscan.note.{name}", n=n, least=least, enough=enough),)


def _drops(condensed: Condensed, lengths: Floats) -> Iterator[Step]:
    """The first splits, and drops that are spread evenly in the square root of their number."""
    n = len(lengths) + 1
    count = min(_DROP_STEPS, max(4, _DROP_LABELS // n))
    spread = n - 1 - np.linspace(1, (n - 1) ** 0.5, count) ** 2
    left = np.union1d(condensed.born[1::2][:count], spread.round().astype(np.int64))
    for edges in left[(left >= 0) & (left < n - 1)][::-1].tolist():
        labels = condensed.labels(edges)
        sizes = np.bincount(labels + 1)[1:]
        stats = {"length": float(lengths[edges]), "clusters": int(np.count_nonzero(sizes))}
        yield Step("drop", labels, stats={**stats, "edges": edges, "clustered": int(sizes.sum())})
