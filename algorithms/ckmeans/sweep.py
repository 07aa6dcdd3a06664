"""The cost and the BIC at other k, which one table gives all at once."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from clusterreel.algorithms.ckmeans import bic
from clusterreel.algorithms.ckmeans.line import Line
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.selection.sweep import Sweep
from clusterreel.data.dataset import Dataset
from clusterreel.limits import MAX_K

_REACH = 4  # a fixed k is set among this many on each side
_MOST_VALUES = 50_000  # past this many, the sweep runs on a sample


def tried(result: Result, sample: int | None = None) -> Sweep | None:
    """The k that an automatic run tried, if it had a choice."""
    if len(ks := sorted(result.details.get("bic", ()))) < 2:
        return None
    by_k = {"cost": result.cost_by_k, "bic": result.bic}
    return Sweep({name: {k: values[k] for k in ks} for name, values in by_k.items()}, sample)


def around(result: Result, fit: Callable[[Dataset, tuple[int, int]], Result]) -> Sweep | None:
    """The k round one that the user fixed. `fit` chooses among a range of them."""
    data, k, sample = result.data, result.k, None
    if result.distinct > _MOST_VALUES:
        rows = np.random.default_rng(0).choice(data.n, sample := _MOST_VALUES, replace=False)
        weights = None if data.weights is None else data.weights[rows]
        data = replace(data, values=data.values[rows], weights=weights, truth=None, used=None)
    line = Line.of(data.values[:, 0], data.weights)
    low, high = max(k - _REACH, 1), min(max(k + _REACH, 9), MAX_K)
    return (
        tried(fit(data, (low, high)), sample) if bic.can_score(line) and low < len(line) else None
    )
