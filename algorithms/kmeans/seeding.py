"""Where a run starts: random points, greedy k-means++, or a good run with one centre relocated."""

from typing import Any

import numpy as np

from clusterreel.algorithms.kmeans.lloyd import require_apart, require_finite
from clusterreel.algorithms.kmeans.tally import Tally, blocks, squared_distance, total
from clusterreel.algorithms.numerics.lanes import (
    DOUBLES,
    add,
    if_less,
    load,
    splat,
    squared_gap,
    store,
)
from clusterreel.arrays import Floats, Ints, read_only
from clusterreel.jit import kernel
from clusterreel.threads import in_threads
from clusterreel.watch import counted

CANDIDATES = DOUBLES  # the most for one centre: they are weighed side by side in one pass
_RUN = 256  # rows that share one subtotal of the sampling weights


def random_points(points: Floats, k: int, rng: np.random.Generator) -> Floats:
    """k different points. There must be that many."""
    size = k
    while True:
        drawn = points[rng.choice(len(points), min(size, len(points)), replace=False)] + 0.0
        distinct = list({row.tobytes(): row for row in drawn}.values())
        if len(distinct) >= k:
            return np.array(distinct[:k])
        size *= 8


def kmeans_plus_plus(
    points: Floats, k: int, rng: np.random.Generator, greed: int = CANDIDATES
) -> Floats:
    """Greedy k-means++ (Arthur and Vassilvitskii, 2007)."""
    return extend(points, points[rng.integers(len(points))], k, rng, greed)


def extend(points: Floats, first: Floats, k: int, rng: np.random.Generator, greed: int) -> Floats:
    """Add to a first centre until there are k.

    For each, `greed` candidates are drawn in proportion to their squared distance from the centres
    so far, and the one that lowers the inertia most is kept.
    """
    centers = np.tile(first, (k, 1))
    closest = np.full(len(points), np.inf)
    subtotals = np.empty(-(-len(points) // _RUN))
    runs = [slice(*(-(-end // _RUN) for end in (b.start, b.stop))) for b in blocks(points, 1)]
    parts = [
        (
            points[r.start * _RUN : r.stop * _RUN],
            closest[r.start * _RUN : r.stop * _RUN],
            subtotals[r],
        )
        for r in runs
    ]
    candidates = np.empty((points.shape[1], CANDIDATES))
    newest = np.empty((1, points.shape[1]))

    def weigh(part: tuple[Any, ...]) -> Floats:
        inertias = np.empty(CANDIDATES)
        _weigh(part[0], part[1], candidates, inertias)
        return inertias

    for j in counted(range(1, k)):
        newest[0] = centers[j - 1]
        in_threads(lambda part: _approach(part[0], newest, part[1], part[2]), parts)
        running = np.cumsum(subtotals)
        require_finite(running[-1])
        require_apart(running[-1])
        rows = np.empty(CANDIDATES, dtype=np.intp)
        _draw(closest, running, rng.random(CANDIDATES), rows)
        candidates[:] = points[rows].T
        centers[j] = candidates[:, total(in_threads(weigh, parts))[:greed].argmin()]
    return centers


def relocated(
    points: Floats, labels: Ints, tally: Tally, attempt: int, rng: np.random.Generator
) -> Floats:
    """Merge two clusters that cost little to merge, and use the spare centre to split a costly one.

    Attempts count from 0, and go down both rankings in turn. There must be three clusters.
    """
    centers, counts = tally.centers.copy(), tally.counts
    partners, costs = np.empty(len(centers), dtype=np.intp), np.empty(len(centers))
    _cheapest_merges(centers, counts.copy(), partners, costs)
    ranked = np.argsort(costs, kind="stable").tolist()
    pairs = list(dict.fromkeys(tuple(sorted((j, partners[j]))) for j in ranked))
    merge_rank, split_rank = attempt // 3, attempt % 3
    kept, spare = pairs[merge_rank % len(pairs)]
    costly = [j for j in np.argsort(-tally.withinss, kind="stable") if j not in (kept, spare)]
    split = costly[split_rank % len(costly)]
    if tally.withinss[split] > 0:
        share = counts[spare] / (counts[kept] + counts[spare])
        centers[kept] += share * (centers[spare] - centers[kept])
        centers[spare] = extend(
            read_only(points[labels == split]), centers[split], 2, rng, CANDIDATES
        )[1]
    return centers


@kernel
def _approach(points: Floats, newest: Floats, closest: Floats, subtotals: Floats) -> None:
    """Lower each point's squared distance to its closest centre, given one more centre."""
    for run in range(len(subtotals)):
        subtotal = 0.0
        for row in range(np.uintp(run * _RUN), np.uintp(min(len(points), (run + 1) * _RUN))):
            closest[row] = min(closest[row], squared_distance(points, row, newest, 0))
            subtotal += closest[row]
        subtotals[run] = subtotal


@kernel
def _draw(weights: Floats, running: Floats, chances: Floats, rows: Ints) -> None:
    """Turn chances in [0, 1) into rows. A row of no weight is never drawn."""
    for i in range(len(chances)):
        target, run = (1 - chances[i]) * running[-1], 0
        while running[run] < target or running[run] == 0:
            run += 1
        reached = running[run - 1] if run else 0.0
        for row in range(run * _RUN, min(len(weights), (run + 1) * _RUN)):
            if weights[row] > 0:
                rows[i] = row
                reached += weights[row]
                if reached >= target:
                    break


@kernel
def _weigh(points: Floats, closest: Floats, candidates: Floats, inertias: Floats) -> None:
    """The inertia that each column of `candidates` would leave."""
    inertia = splat(0.0)
    for row in range(len(points)):
        square, now = splat(0.0), splat(closest[row])
        for column in range(points.shape[1]):
            value = splat(points[row, column])
            square = add(square, squared_gap(value, load(candidates, column * CANDIDATES)))
        inertia = add(inertia, if_less(square, now, square, now))
    store(inertias, 0, inertia)


@kernel
def _cheapest_merges(centers: Floats, counts: Floats, partners: Ints, costs: Floats) -> None:
    """For each cluster, the one whose merging with it adds least to the inertia (Ward's cost)."""
    for i in range(len(centers)):
        partners[i], costs[i] = (i + 1) % len(centers), np.inf
        for j in range(len(centers)):
            weight = counts[i] * counts[j] / (counts[i] + counts[j])
            cost = weight * squared_distance(centers, i, centers, j)
            if j != i and cost < costs[i]:
                partners[i], costs[i] = j, cost
