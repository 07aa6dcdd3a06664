"""What changed since the baseline, cluster by cluster and in words: for the film and the report."""

from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.core.drift import Drift
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.selection.disclosure import Statistic, may_show
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.render.look.style import Style, slots_of
from clusterreel.render.story.caption import Lit
from clusterreel.words import Phrase, Words

_MOST_NAMED = 4
_NOTICEABLE = 0.1  # of a cluster's own spread


@dataclass(frozen=True, eq=False)
class Changes:
    """Today's clusters keep their indices, and those that are gone come after them."""

    night: int
    k: int
    places: Ints  # the index of each earlier cluster, and last -1 for noise
    was: Ints  # sizes, with 0 for a new cluster
    now: Ints
    gone: tuple[tuple[int, int, str], ...]  # the number, colour and name of each

    @classmethod
    def of(cls, drift: Drift) -> Changes:
        then, k, vanished = drift.then, len(drift.sizes), drift.vanished
        sources = np.append(drift.partners, vanished).astype(int)
        places = np.full(len(then.names) + 1, -1)
        places[sources[sources >= 0]] = np.flatnonzero(sources >= 0)
        now = np.append(drift.sizes, np.zeros(len(vanished), int))
        colors = then.colors or ()
        gone = tuple((int(then.numbers[i]), colors[i], then.names[i]) for i in vanished)
        return cls(drift.night, k, places, np.append(then.sizes, 0)[sources], now, gone)

    def styled(self, style: Style) -> Style:
        """The style with colours and names for the clusters that are gone."""
        numbers, colors = (np.array([each[i] for each in self.gone], int) for i in (0, 1))
        slots = slots_of(numbers, colors.tolist(), len(style.colors) - 1)
        names = (*map(style.name, range(self.k)), *(name for *_, name in self.gone))
        return replace(style, slots=(*style.slots, *slots), names=names)

    def foremost(self, most: int) -> list[int]:
        """At most so many clusters: the new and the gone, and then the largest."""
        is_event = (self.was == 0) | (self.now == 0)
        return sorted(np.lexsort((-np.maximum(self.was, self.now), ~is_event))[:most].tolist())


def centers_then_and_now(result: Result) -> tuple[Floats, Floats]:
    """In the order of `Changes`. NaN if a centre is unknown, absent, or would give a row away."""
    if result.drift is None:
        return np.full_like(result.centers_or_means, np.nan), result.centers_or_means
    changes, earlier = Changes.of(result.drift), result.drift.then.centers
    then, now = np.full((2, len(changes.now), len(result.columns)), np.nan)
    if earlier is not None:
        then[changes.places[:-1]] = earlier
    if not result.data.is_matrix:
        now[: result.k] = result.centers_or_means

    def hidden(sizes: Ints) -> Bools:
        return np.array([not may_show(Statistic.MEAN, n, result.data) for n in sizes], bool)

    then[hidden(changes.was)], now[hidden(changes.now)] = np.nan, np.nan
    return then, now


def about_rows(drift: Drift, words: Words) -> Phrase:
    share = words.percent(drift.moved_share)
    if not drift.compared:
        return Phrase("change.rows.unknown")
    if drift.matched_by == "places":
        return Phrase(
            f"change.rows.{'estimated' if drift.moved else 'none_estimated'}", share=share
        )
    key = "moved" if drift.moved else "none"
    return Phrase(f"change.rows.{key}", count=drift.moved, total=drift.compared, share=share)


def about_clusters(changes: Changes, style: Style) -> list[Phrase]:
    """`style` knows those that are gone."""
    phrases = []
    for key, sizes, absent in (
        ("new", changes.now, changes.was),
        ("gone", changes.was, changes.now),
    ):
        if found := np.flatnonzero(absent == 0).tolist():
            names = tuple(_lit(cluster, changes, style) for cluster in found[:_MOST_NAMED])
            key += "_many" * (len(found) > _MOST_NAMED)
            values = {"names": names, "count": len(found), "rows": int(sizes[found].sum())}
            phrases.append(Phrase(f"change.{key}", **values))
    return phrases or [Phrase("change.same_clusters")]


def about_centers(result: Result, style: Style) -> list[Phrase]:
    """The largest move of a centre in one column, measured in that column's usual spread."""
    then, now = (centers[: result.k] for centers in centers_then_and_now(result))
    if result.spreads is None or np.isnan(now - then).all():
        return []
    units = np.sqrt(np.average(result.spreads**2, 0, result.sizes))
    gaps = np.nan_to_num(np.abs(result.data.unbroken(now) - result.data.unbroken(then)))
    moves = gaps / np.where(units > 0, units, gaps.max(axis=0) + (gaps.max(axis=0) == 0))
    cluster, column = np.unravel_index(moves.argmax(), moves.shape)
    if moves[cluster, column] < _NOTICEABLE:
        return [Phrase("change.centers_still")]
    ends = float(then[cluster, column]), float(now[cluster, column])
    digits = next((d for d in range(3, 16) if len({f"{end:.{d - 1}g}" for end in ends}) > 1), 16)
    before, after = (style.words.number(end, digits) for end in ends)
    name, label = Lit(style.name(int(cluster)), int(cluster)), result.columns[column]
    return [Phrase("change.center_moved", name=name, column=label, before=before, after=after)]


def _lit(cluster: int, changes: Changes, style: Style) -> Lit | str:
    """A caption has colours only for today's clusters."""
    return Lit(style.name(cluster), cluster) if cluster < changes.k else style.name(cluster)
