"""The same algorithm on rows drawn again from its data, to see which clusters come back."""

from contextlib import suppress
from dataclasses import replace
from numbers import Real
from typing import Any

from clusterreel.algorithms.core.procedure import Procedure
from clusterreel.algorithms.core.refitting import bounded_fit, quick, refusal
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.selection.stability import Stability, stability
from clusterreel.arrays import Ints
from clusterreel.watch import checkpoint

_LARGEST_K = 100
_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 2000, 300, 50_000
_MOST_WHOLE_CELLS = 100_000


def bootstrap(algorithm: Procedure, result: Result) -> Stability | None:
    """None for one cluster or very many, and where a resample would not be a fair new run."""
    data, k, columns = result.data, result.k, result.data.points.shape[1]
    if not 1 < k <= _LARGEST_K or not algorithm.is_resampled:
        return None
    if algorithm.has_k():
        size = min(max(_MOST_CELLS // columns, _FEWEST_ROWS, 20 * k), _MOST_ROWS)
        again = quick(algorithm, k)
    elif algorithm.is_built_in() and data.points.size <= _MOST_WHOLE_CELLS:
        size, again = data.n, algorithm  # a smaller sample would be less dense
    else:
        return None
    if size >= data.n:  # what the run chose for itself, such as a radius, is part of its answer
        blank = {name: result.details.get(name) for name, v in vars(again).items() if v is None}
        chosen: dict[str, Any] = {name: v for name, v in blank.items() if isinstance(v, Real) and v}
        again = replace(again, **chosen)

    def cluster(rows: Ints) -> Ints | None:
        checkpoint()
        with suppress(refusal(algorithm)):
            return bounded_fit(again, data.subset(rows)).clusters
        return None

    return stability(result.clusters, cluster, size)
