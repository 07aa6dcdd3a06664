"""Which cluster of an earlier clustering each of today's continues."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import min_weight_full_bipartite_matching
lazy from scipy.spatial import KDTree

from clusterreel.arrays import Bools, Floats, Ints

UNKNOWN = -2  # the earlier cluster of a row that has none on record; noise is -1
_ABOVE_CHANCE = 0.3  # of the way from chance to the most rows that two clusters could share
_FEWEST_SHARED = 0.05  # of the smaller cluster's rows that are expected to be on record
_RADII = 3  # a cluster may always move this many times its radius
_CANDIDATES = 12
_BLOCK_CELLS = 2**21


class Flows(NamedTuple):
    """How many rows went from each earlier cluster to each of today's. Only pairs with some."""

    then: Ints
    now: Ints
    rows: Ints

    @classmethod
    def of(cls, then: Ints, now: Ints) -> Self:
        known, width = then > UNKNOWN, int(now.max(initial=0)) + 2
        codes = (then[known].astype(np.int64) + 1) * width + now[known] + 1
        pairs, rows = np.unique(codes, return_counts=True)
        return cls(pairs // width - 1, pairs % width - 1, rows)

    def only(self, kept: Bools) -> Flows:
        return Flows(self.then[kept], self.now[kept], self.rows[kept])

    def totals(self) -> tuple[Floats, Floats]:
        """For each pair, all the rows that left its first cluster and that reached its second."""
        left, reached = (np.bincount(end + 1, self.rows)[end + 1] for end in self[:2])
        return left, reached

    def agreement(self, partners: Ints) -> float:
        """Cohen's kappa: 1 if every row is in its cluster's successor, and about 0 by chance."""
        total, former = self.rows.sum(), np.append(partners, -1)
        if not total:
            return 0.0
        former = np.where((former < 0) & (np.arange(len(former)) < len(partners)), UNKNOWN, former)
        ends = self.then - UNKNOWN, former[self.now] - UNKNOWN
        slots = max(end.max() for end in ends) + 1
        left, reached = (np.bincount(end, self.rows, slots) / total for end in ends)
        stayed, chance = self.rows[ends[0] == ends[1]].sum() / total, (left * reached).sum()
        return 1.0 if chance >= 1 else float((stayed - chance) / (1 - chance))


@dataclass(frozen=True, eq=False)
class Places:
    """Where the clusters lie, in a space with plain distances. An unknown place is NaN."""

    centers: Floats  # (k, d)
    spreads: Floats | None  # (k, d) standard deviations, which tell a ring from the one inside it

    @cached_property
    def known(self) -> Ints:
        return np.flatnonzero(np.isfinite(self.centers).all(axis=1))

    @cached_property
    def radii(self) -> Floats:
        spreads = 0 * self.centers if self.spreads is None else self.spreads
        radii: Floats = np.sqrt((np.nan_to_num(spreads) ** 2).sum(axis=1))
        return radii

    def features(self, with_radii: bool) -> Floats:
        return np.column_stack([self.centers, self.radii * with_radii])[self.known]

    def claim(self, points: Floats, by_density: bool) -> Ints:
        """For each point, the nearest centre or the likeliest of round normal clouds."""
        centers, radii = self.centers[self.known], self.radii[self.known]
        if not by_density:
            return np.take(self.known, np.asarray(KDTree(centers).query(points)[1], int))
        variances = np.maximum(radii, 1e-6 * radii.max() or 1) ** 2 / points.shape[1]
        claims, step = [], max(_BLOCK_CELLS // centers.size, 1)
        for first in range(0, len(points), step):
            squares = ((points[first : first + step, None] - centers) ** 2).sum(axis=2)
            claims.append((squares / variances + points.shape[1] * np.log(variances)).argmin(1))
        return np.asarray(self.known[np.concatenate(claims)])


def twins(hashes: Ints) -> tuple[Ints, Ints]:
    """The first and the second place of each 64-bit hash that occurs exactly twice.

    Each hash's low bits give way to its place, since sorting is several times as fast as a join
    or an argsort. Those that then crowd together are sorted again whole.
    """
    low = np.uint64(2 ** len(hashes).bit_length() - 1)
    packed = np.sort(hashes & ~low | np.arange(len(hashes), dtype=np.uint64))
    places = (packed & low).view(np.int64)
    at, crowded = _runs(packed | low)
    rest = np.sort(places[crowded])
    rest = rest[np.argsort(hashes[rest], kind="stable")]
    more = _runs(hashes[rest])[0]
    one, other = (np.concatenate([places[at + i], rest[more + i]]) for i in (0, 1))
    same = hashes[one] == hashes[other]
    return one[same], other[same]


def _runs(rising: Ints) -> tuple[Ints, Bools]:
    """Where each run of exactly two equal values starts, and which values are in longer runs."""
    same = np.pad(rising[1:] == rising[:-1], 2)[: len(rising) + 3]
    before, after = same[1:-2], same[2:-1]
    return np.flatnonzero(after & ~before & ~same[3:]), (
        (before & after) | (after & same[3:]) | (before & same[:-3])
    )


def by_rows(flows: Flows, then_sizes: Ints, now_sizes: Ints) -> Ints:
    """The earlier cluster of each of today's, or -1: the pairing that keeps most rows together.

    A pair must share clearly more rows than chance gives, and more than a few strays.
    """
    left, reached = flows.totals()
    total = max(int(flows.rows.sum()), 1)
    chance = left * reached / total
    is_clear = flows.rows - chance >= _ABOVE_CHANCE * (np.minimum(left, reached) - chance)
    flows = flows.only(is_clear & (flows.then >= 0) & (flows.now >= 0))
    on_record = min(total / max(min(int(then_sizes.sum()), int(now_sizes.sum())), 1), 1)
    smaller = np.minimum(then_sizes[flows.then], now_sizes[flows.now])
    flows = flows.only(flows.rows >= _FEWEST_SHARED * on_record * smaller)
    return _best_pairs(flows.now, flows.then, flows.rows, len(now_sizes), len(then_sizes))


def by_place(then: Places, now: Places, partners: Ints) -> Ints:
    """`partners`, with the clusters that it leaves single paired by centre and radius.

    A cluster may move as far as its nearest neighbour lay, or three radii if that is more.
    """
    with_radii = then.spreads is not None
    old, new = then.features(with_radii), now.features(with_radii)
    free = np.flatnonzero(~np.isin(then.known, partners))
    single = np.flatnonzero(partners[now.known] < 0)
    if not len(free) or not len(single):
        return partners
    nearest = range(1, min(_CANDIDATES, len(free)) + 1)
    distances, found = KDTree(old[free]).query(new[single], nearest)
    earlier, today = free[found.ravel()], now.known[single].repeat(len(nearest))
    apart = KDTree(old).query(old[earlier], [2])[0][:, 0]  # infinite for a lone cluster
    earlier = then.known[earlier]
    reach = np.maximum(apart, _RADII * np.maximum(then.radii[earlier], now.radii[today]))
    reach = np.where(np.isfinite(reach), reach, 2 * distances.max() + 1) + np.finfo(float).tiny
    gains = 1 - distances.ravel() / reach
    near = gains > 0
    more = _best_pairs(today[near], earlier[near], gains[near], len(partners), len(then.centers))
    return np.where(partners >= 0, partners, more)


def earlier_by_place(
    then: Places, now: Places, partners: Ints, points: Floats, labels: Ints
) -> Ints:
    """The earlier cluster in whose place each point lies, for rows that cannot be traced.

    The same rule is tried on today's places. A point that it gets wrong there is left unknown, so
    that a shape which the rule does not suit is not mistaken for movement. So is a point of a
    new cluster that lies far from every earlier one.
    """
    earlier = np.full(len(points), UNKNOWN)
    if len(then.known) and len(now.known):
        rules = (False, True) if then.spreads is not None else (False,)
        right = [now.claim(points, by_density) == labels for by_density in rules]
        best = int(np.argmax([each.sum() for each in right]))
        earlier[right[best]] = then.claim(points, rules[best])[right[best]]
        rows = np.flatnonzero(right[best] & (partners[labels] < 0))
        radii = np.maximum(then.radii[earlier[rows]], now.radii[labels[rows]])
        squares = ((points[rows] - then.centers[earlier[rows]]) ** 2).sum(axis=1)
        earlier[rows[squares > (_RADII * radii) ** 2]] = UNKNOWN
    return earlier


def _best_pairs(rows: Ints, columns: Ints, gains: Floats | Ints, height: int, width: int) -> Ints:
    """A column for each row, or -1, with the highest sum of gains."""
    if not len(gains):
        return np.full(height, -1)
    alone = np.arange(height)  # each row has a column of its own, for staying single
    weights = np.concatenate([1 + gains / gains.max(), np.ones(height)])
    cells = np.concatenate([rows, alone]), np.concatenate([columns, width + alone])
    choices = coo_array((weights, cells), (height, width + height)).tocsr()
    chosen = min_weight_full_bipartite_matching(choices, maximize=True)[1]
    return np.where(chosen < width, chosen, -1)
