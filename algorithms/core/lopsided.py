"""A clustering that a few far rows have made trivial, and a remedy that was tried and helps."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.core.procedure import Procedure
from clusterreel.algorithms.core.refitting import bounded_fit, refusal
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.selection.sampling import sample
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.data.fitting import fitted
from clusterreel.data.preparation import Preparation

_FEW = 0.025  # of the rows, at most, lie outside the largest cluster
_FEWEST_ROWS = 20
_FAR = 2  # times as far from the middle as nine in ten of the others
_GROUP, _COMPACT = 10, 1.5  # this many rows, at much the same distance, are a true cluster
_HEAVY = 10  # a column's top lies this many interquartile ranges above its median
_STRAYS = 3  # so few may be mistakes, and are better looked at than logged away
_PEELS = 4
_GOOD, _FAIR = 0.8, 0.9  # the share of the largest cluster after a remedy
_MOST_ROWS, _MOST_CELLS = 5000, 200_000  # in a trial


@dataclass(frozen=True)
class Lopsided:
    far: int  # the rows outside the largest cluster
    options: str = ""  # that help, as they are typed; with none, the far rows should go
    share: float | None = None  # of the largest cluster after that; None if nothing helped
    removed: int = 0  # the rows that should go: these, and those that would take their place


def lopsided(algorithm: Procedure, result: Result) -> Lopsided | None:
    """Only an algorithm with a k must spend its clusters, and so can waste them on outliers."""
    data = result.data
    if not algorithm.has_k() or result.k < 2 or result.noise or data.n < _FEWEST_ROWS:
        return None
    count = data.n - int(result.sizes.max())
    if count > _FEW * data.n and not count == result.k - 1 <= 0.1 * data.n:
        return None
    is_bulk = result.clusters == result.sizes.argmax()
    kept = min(max(_MOST_CELLS // data.points.shape[1], 500), _MOST_ROWS) / data.n
    bulk, far = (
        rows[sample(len(rows), max(round(kept * len(rows)), 20))]
        for rows in (np.flatnonzero(is_bulk), np.flatnonzero(~is_bulk))
    )
    if not _stand_apart(data.points[far], data.points[bulk]):
        return None
    without, more = _peeled(algorithm, data.subset(bulk))
    removed = count + round(more * (data.n - count) / len(bulk))
    if removed <= _STRAYS and without <= _GOOD:
        return Lopsided(count, "", without, removed)
    some = data.subset(np.union1d(bulk, far))
    for options, begun in _logging(data, some.values):
        if (share := _in_largest(algorithm, _refitted(some, begun)).mean()) <= _FAIR:
            return Lopsided(count, options, float(share))
    return Lopsided(count, "", without, removed) if without <= _FAIR else Lopsided(count)


def _peeled(algorithm: Procedure, bulk: Dataset) -> tuple[float, int]:
    """The largest cluster's share once no far rows are left, and how many more had to go."""
    rest = bulk
    for _ in range(_PEELS):
        is_in = _in_largest(algorithm, _refitted(rest, bulk.preparation))
        if is_in.mean() <= _FAIR or is_in.all() or is_in.sum() < (1 - _FEW) * bulk.n:
            break
        rest = rest.subset(np.flatnonzero(is_in))
    return float(is_in.mean()), bulk.n - len(is_in)


def _stand_apart(far: Floats, bulk: Floats) -> bool:
    middle = np.median(bulk, axis=0)
    out, usual = (np.hypot.reduce(rows - middle, axis=1, initial=0) for rows in (far, bulk))
    is_group = len(far) >= _GROUP and out.max() < _COMPACT * out.min()
    return bool(np.median(out) > _FAR * np.quantile(usual, 0.9) > 0) and not is_group


def _logging(data: Dataset, values: Floats) -> Iterator[tuple[str, Preparation]]:
    """The log of the heavy-tailed columns, then that with the columns scaled alike."""
    now = data.preparation
    if now.metric != "euclidean":
        return
    lower, median, upper, top = np.quantile(values, [0.25, 0.5, 0.75, 1], axis=0)
    can_log = data.values.min(axis=0) >= 0
    heavy: Ints = np.flatnonzero(can_log & (top - median > _HEAVY * (upper - lower)))
    logged = tuple(sorted({*now.logged, *heavy.tolist()}))
    if logged == now.logged:
        return
    if can_log.all() and (len(logged) > 3 or 1 < len(logged) == len(can_log)):
        logged, names = tuple(range(len(can_log))), "all"
    else:
        names = shlex.quote(",".join(data.columns[i] for i in logged))
    # A logged column beside one that is not would be swamped by it.
    if data.scaled or len(logged) == len(can_log):
        yield f"--log {names}", replace(now, logged=logged)
    if not data.scaled and len(can_log) > 1:
        yield f"--log {names} --scale standard", replace(now, logged=logged, scale="standard")


def _refitted(data: Dataset, like: Preparation) -> Dataset:
    if like.metric != "euclidean":
        return data
    begun = Preparation(logged=like.logged, scale=like.scale)
    preparation = fitted(begun, data.values, data.columns, len(like.components) or None)
    return replace(data, preparation=preparation)


def _in_largest(algorithm: Procedure, data: Dataset) -> Bools:
    """Which rows a new run puts in its largest cluster. If it fails, all of them."""
    try:
        fit = bounded_fit(algorithm, data)
    except refusal(algorithm):
        return np.ones(data.n, dtype=np.bool_)
    return np.asarray(fit.clusters == fit.sizes.argmax()) if fit.k else fit.clusters < 0
