"""What the film about scaling shows, worked out once."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.numerics.labels import cluster_means
from clusterreel.algorithms.selection.disclosure import Statistic, may_show
from clusterreel.algorithms.selection.pairing import Pairing
from clusterreel.algorithms.selection.sampling import sample
from clusterreel.arrays import Bools, Floats
from clusterreel.data.dataset import Dataset
from clusterreel.render.story.cases import column_name
from clusterreel.render.story.kit import BaseAnalysis, FilmSettings, Style, View

MEASURED, SCALED = "as_measured", "scaled"
_UNEVEN = 1.5  # the widest spread, in narrowest spreads
_SLABS = 0.97  # of the rows, put in their cluster by the cuts alone
_MOST_CUTS = 5
_SEARCHED, _MOST_CELLS = 300, 2_000_000
_LONGEST_NAME = 28


class Triple(NamedTuple):
    """A row, and two others of which scaling changes the nearer."""

    row: int
    like_in_wide: int
    like_in_other: int


@dataclass(frozen=True, eq=False)
class Analysis(BaseAnalysis):
    names: list[str]  # of the columns
    varied: int  # columns that are not constant
    wide: int  # the column with the widest spread
    other: int  # the column that is drawn against it
    is_uneven: bool
    shares: dict[str, Floats]  # by run: each column's part of the mean squared distance
    pairing: Pairing  # of the measured run's clusters with the scaled run's
    cuts: Floats  # along the wide column, in its own units, if they alone part the clusters
    decided: float  # the share of the rows that they put in the right cluster
    triple: Triple | None

    @property
    def side(self) -> int | None:
        """The axis of the view that is the wide column."""
        sides = np.flatnonzero(self.view.basis[self.wide])
        return int(sides[0]) if len(sides) else None


def analyse(run: Study, settings: FilmSettings, style: Style) -> Analysis:
    before, after = run[MEASURED].result, run[SCALED].result
    variances = {name: _variances(run[name].data.points) for name in (MEASURED, SCALED)}
    raw = variances[MEASURED]
    wide = int(raw.argmax())
    other = _most_telling(after, wide, raw > 0)
    view = _view(after.data, wide, other, settings, style)
    is_uneven = bool(raw.any() and raw[wide] >= _UNEVEN**2 * raw[raw > 0].min())
    is_drawn = view.basis[wide].any() and view.basis[other].any() and wide != other
    cuts, decided = _cuts(before, wide) if is_uneven else (np.empty(0), 0.0)
    return Analysis(
        view,
        [_short(column_name(run.data, j, style)) for j in range(len(raw))],
        int(np.count_nonzero(raw)),
        wide,
        other,
        is_uneven,
        {name: each / (each.sum() or 1) for name, each in variances.items()},
        Pairing.of(before.clusters, after.clusters),
        cuts,
        decided,
        _triple(before, after, wide, other) if is_uneven and is_drawn else None,
    )


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _variances(points: Floats) -> Floats:
    return np.asarray((points - points[0]).var(axis=0))


def _most_telling(result: Result, wide: int, varies: Bools) -> int:
    """The column that, drawn against the wide one, best shows these clusters apart."""
    rows, points = sample(result.n, _SEARCHED), result.data.points
    means, own = cluster_means(points, result.clusters), result.clusters[rows]

    def squares(column: int) -> Floats:
        return np.asarray((points[rows, column, None] - means[:, column]) ** 2)

    def shown(column: int) -> tuple[bool, int, float]:
        placed = (squares(wide) + squares(column)).argmin(axis=1) == own
        return bool(varies[column]), int(placed.sum()), float(np.ptp(means[:, column]))

    return max((j for j in range(len(varies)) if j != wide), key=shown, default=wide)


def _view(data: Dataset, wide: int, other: int, settings: FilmSettings, style: Style) -> View:
    if wide != other and not settings.plot_columns:
        is_by_name = any(name.strip().isdecimal() for name in data.columns)
        pair = tuple(data.columns[j] if is_by_name else j + 1 for j in (wide, other))
        settings = replace(settings, plot_columns=pair)
    return replace(View.of(data, settings, style.words), labelled=True)


def _cuts(result: Result, wide: int) -> tuple[Floats, float]:
    data, fewest, none = result.data, int(result.sizes.min()), (np.empty(0), 0.0)
    if not (1 < result.k <= _MOST_CUTS + 1 and may_show(Statistic.MEAN, fewest, data)):
        return none
    means = cluster_means(data.points, result.clusters)
    order = np.argsort(means[:, wide], kind="stable")
    between = (means[order[1:]] + means[order[:-1]]) / 2
    slabs = np.searchsorted(between[:, wide], data.points[:, wide])
    decided = float((order[slabs] == result.clusters).mean())
    return (data.preparation.unscaled(between)[:, wide], decided) if decided >= _SLABS else none


def _triple(before: Result, after: Result, wide: int, other: int) -> Triple | None:
    """The clearest one: an L on the screen, whose long leg is the short one as measured."""
    rows = sample(after.n, min(_SEARCHED, math.isqrt(_MOST_CELLS // len(before.data.columns))))
    raw, even = (result.data.points[rows] for result in (before, after))
    measured, scaled = (np.sqrt(((x[:, None] - x) ** 2).sum(axis=2)) for x in (raw, even))
    across, up = (np.abs(even[:, None, j] - even[:, j]) for j in (wide, other))
    together = after.clusters[rows, None] == after.clusters[rows]
    best: tuple[float, Triple | None] = 0.0, None
    for i in range(len(rows)):
        is_beside = (across[i] > 0.5) & (across[i] < 1.2) & (up[i] < 0.15 * across[i])
        if not is_beside.any():
            continue
        b = int(np.where(is_beside, scaled[i] / (across[i] + 1e-9) - together[i], np.inf).argmin())
        flips = measured[i] < 0.7 * abs(raw[i, wide] - raw[b, wide])
        flips &= scaled[i] > 1.4 * scaled[i, b]
        flips &= (across[i] < 0.15 * up[i]) & (across[i] > 0.02 * across[i, b])
        flips &= up[i] > 1.3 * across[i, b]
        lengths = np.minimum(up[i], 2.4) + across[i, b] - np.minimum(4 * across[i], 1)
        scores = flips * (lengths + ~together[i] + together[i, b])
        if scores.max() > best[0]:
            best = float(scores.max()), Triple(*rows[[i, int(scores.argmax()), b]].tolist())
    return best[1]
