"""DBSCAN: clusters are regions where points lie close together, and the rest is noise."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.core.algorithm import Algorithm, Flagship
from clusterreel.algorithms.core.prediction import Fitted
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.step import Outcome, Step, Steps
from clusterreel.algorithms.dbscan.radius import (
    Radius,
    choose_radius,
    curve_points,
    default_min_samples,
)
from clusterreel.algorithms.dbscan.sweep import eps_sweep
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.algorithms.selection.sweep import Sweep
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.data.settings import METRICS
from clusterreel.data.sphere import arc_of
from clusterreel.errors import OptionError
from clusterreel.options import option
from clusterreel.words import Phrase
lazy from clusterreel.algorithms.numerics import neighbors

MAX_GROW_STEPS = 300  # past this, one step covers several waves


def _nearest_core(fitted: Fitted, points: Floats) -> Ints:
    """A new row is a border point or noise: it never extends a cluster."""
    is_border = np.isin(fitted.data.rows, fitted.content["border_rows"])
    if not len(core := np.flatnonzero((fitted.labels >= 0) & ~is_border)):
        return np.full(len(points), -1)
    rows, squares = fitted.nearest_rows(points, core)
    reach = Space.of(fitted.data).reach(fitted.content["eps"])
    return np.where(squares <= reach, fitted.labels[rows], -1)


@dataclass(frozen=True)
class DBSCAN(Algorithm):
    """Grow clusters of any shape through dense regions, and leave sparse points as noise.

    A core point has `min_samples` points, itself included, within `eps`. Core points within `eps`
    of each other share a cluster. Any other point joins its nearest core point within `eps`, or is
    noise. Memory is O(nd) for any `eps`; time is about O(n log n) in few columns and O(n²d) at
    worst. Ester, Kriegel, Sander and Xu (1996).

    Steps: "measure", "core", a "grow" for each wave of each cluster, and "border".
    """

    eps: float | str | None = option(
        None,
        "radius of a neighbourhood; for places, degrees of arc or a length such as 5km "
        "(default: chosen from the data)",
        minimum=0,
        metavar="R",
    )
    min_samples: int | None = option(
        None,
        "points within eps, itself included, that make a core point (default: 5, more in big data)",
        minimum=1,
    )

    metrics = METRICS
    flagship = Flagship("speckled")
    lesson = "dbscan"
    labelling_rule = staticmethod(_nearest_core)

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.eps, str) and arc_of(self.eps) is None:
            problem = f"must be a number, or a length in km, m or mi, not {self.eps!r:.80}."
            raise OptionError("eps", problem)

    def own_sweep(self, result: Result) -> Sweep | None:
        fixed = replace(self, min_samples=result.min_samples)
        return eps_sweep(result, lambda eps: replace(fixed, eps=eps).fit(result.data))

    def start(self, data: Dataset) -> Steps:
        outcome = yield from self._steps(Space.of(data))
        if outcome is None or data.used is None:
            return outcome
        rows = np.flatnonzero(data.used)[outcome.details["border_rows"]]
        return replace(outcome, details={**outcome.details, "border_rows": rows})

    def steps(self, points: Floats) -> Steps:
        return self._steps(Space(points))

    def _given(self, space: Space) -> float | None:
        """`eps` in the metric's unit."""
        if not isinstance(self.eps, str):
            return self.eps
        if space.metric != "haversine":
            raise OptionError(
                "eps",
                f"is a length on the Earth, but the metric is {space.metric}. Give a plain number, "
                "or --metric haversine for a latitude and a longitude.",
            )
        return arc_of(self.eps)

    def _steps(self, space: Space) -> Steps:
        n, given = len(space), self._given(space)
        enough = self.min_samples or default_min_samples(n)
        index, count = neighbors.index_of(space), curve_points(space)

        measured = index.order[np.arange(count) * n // count]
        # With min_samples = 1 a point's k-distance is to itself, which suggests nothing.
        k = min(max(enough, 2), n)
        distances = space.distances(np.sqrt(neighbors.kth_squares(index, measured, k)))
        radius = choose_radius(space, given, k, distances)
        yield Step("measure", state={"k": k, "rows": measured, "distances": distances})

        reach = space.reach(radius.eps)
        is_core = np.empty(n, dtype=np.bool_)
        is_core[index.order] = neighbors.crowded(index, index.order, enough, reach)
        core, others = np.flatnonzero(is_core), np.flatnonzero(~is_core)
        labels = np.full(n, -1, dtype=np.int32)
        parents, waves = np.full((2, n), -1)
        yield Step("core", labels, stats={"clusters": 0, "clustered": 0, "added": 0})

        if len(core):
            index = index.among(core)
            parents[others] = neighbors.nearest(index, others, 1, reach)[1][:, 0]
            growth = neighbors.grow(index, reach)
            parents[growth.order] = growth.parents
            yield from _spread(growth, labels, waves)

        border = others[parents[others] >= 0]
        labels[border] = labels[parents[border]]
        clustered = len(core) + len(border)
        yield Step(
            "border",
            labels,
            stats={"clusters": int(labels.max()) + 1, "clustered": clustered, "added": len(border)},
            state={"parents": parents, "waves": waves},
        )
        return Outcome(
            labels,
            iterations=int(waves.max()) + 1,
            notes=_notes(self, n, clustered, enough, radius),
            details={
                "eps": radius.eps,
                "min_samples": enough,
                "suggested_eps": radius.suggested,
                "widened": radius.widened,
                "from_tree": radius.from_tree,
                "core": len(core),
                "border": len(border),
                "border_rows": border,
            },
            per_cluster={"core_sizes": np.bincount(labels[core])},
        )


def _spread(growth: neighbors.Growth, labels: Ints, waves: Ints) -> Iterator[Step]:
    """Write the search into `labels` and `waves`. A wave is a seed, or the next hop from it."""
    rows, is_seed = growth.order, growth.hops == 0
    opens_wave = is_seed | (np.diff(growth.hops, prepend=0) != 0)
    clusters = np.cumsum(is_seed) - 1
    waves[rows] = np.cumsum(opens_wave) - 1
    starts = np.flatnonzero(opens_wave)
    starts = starts[:: -(-len(starts) // MAX_GROW_STEPS)].tolist()
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
        labels[rows[start:end]] = clusters[start:end]
        stats = {"clusters": int(clusters[end - 1]) + 1, "clustered": end, "added": end - start}
        yield Step("grow", labels, stats={**stats, "wave": int(waves[rows[end - 1]]) + 1})


def _notes(
    asked: DBSCAN, n: int, clustered: int, enough: int, radius: Radius
) -> tuple[Phrase, ...]:
    eps, suggested = f"{radius.eps:g}", f"{radius.suggested:g}"  # as they would be typed
    if enough > n:
        name = "too_few"
    elif not clustered:
        name = "all_noise"
    elif asked.eps is not None:
        return ()
    elif radius.from_tree:
        name = "from_tree"
    else:
        name = "widened" if radius.widened else "repeats" if radius.eps == 0 else "suggested"
    return (Phrase(f"dbscan.note.{name}", n=n, enough=enough, eps=eps, suggested=suggested),)
