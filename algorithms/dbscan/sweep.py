"""The outcome of DBSCAN at other radii, where that is cheap."""

from collections.abc import Callable
from operator import attrgetter

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.selection.sweep import Sweep

_FACTORS = (0.5, 0.625, 0.75, 0.875, 1, 1.25, 1.5, 1.75, 2)
_MOST_CELLS = 60_000


def eps_sweep(result: Result, fit: Callable[[float], Result]) -> Sweep | None:
    """The radii lie round the run's own, unless that is far from the suggested one."""
    is_near = result.k and result.eps < 2 * result.suggested_eps
    middle = result.eps if is_near else result.suggested_eps
    if result.data.points.size > _MOST_CELLS or not middle:
        return None
    radii = (middle * factor for factor in _FACTORS)
    fits = {eps: result if eps == result.eps else fit(eps) for eps in radii}
    return Sweep.of(fits, {"clusters": attrgetter("k"), "noise": attrgetter("noise")})
