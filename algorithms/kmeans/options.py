"""The options of k-means."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from clusterreel.algorithms.core.parameters import (
    ClusterCount,
    check_given_start,
    k_option,
    k_range_option,
    seed_option,
)
from clusterreel.errors import suggestion
from clusterreel.limits import MAX_K
from clusterreel.options import Options, option

_INITS = ("kmeans++", "random", "worst")

Init = str | tuple[tuple[float, ...], ...]


def parse_init(value: Any) -> Init:
    """A name, or centres as "x,y;x,y" or as an array. A flat array is centres on a line."""
    is_text = isinstance(value, str)
    if is_text and value in _INITS:
        return str(value)
    try:
        rows = [row.split(",") for row in value.strip("; ").split(";")] if is_text else value
        centers = np.array(rows, dtype=np.float64)
    except ValueError, TypeError, OverflowError:
        centers = np.empty(0)
    if centers.ndim not in (1, 2) or not centers.size or not np.isfinite(centers).all():
        raise ValueError(
            f'must be {", ".join(_INITS)}, or finite centres of equal length such as "1,2;3,4", '
            f"not {value!r:.80}.{suggestion(value, _INITS) if is_text else ''}"
        )
    if len(centers) > MAX_K:
        raise ValueError(f"must have at most {MAX_K:,} centres, not {len(centers):,}.")
    return tuple(map(tuple, centers.reshape(len(centers), -1).tolist()))


@dataclass(frozen=True)
class KMeansOptions(Options):
    k: ClusterCount = k_option("number of clusters, or 'auto' for the best mean silhouette")
    k_range: tuple[int, int] = k_range_option()
    init: Init = option(
        "kmeans++",
        "the start: kmeans++, random, worst (of many random ones), or centres in the data's units",
        metavar="NAME|X,Y;X,Y",
        parse=parse_init,
    )
    restarts: int | None = option(
        None,
        "starts to try (default: 10 or more for kmeans++ and worst, otherwise 1)",
        minimum=1,
        maximum=10_000,
    )
    max_iter: int = option(1000, "most moves of the centres in a run", minimum=1)
    seed: int = seed_option()
    backend: Literal["cpu", "gpu"] = option("cpu", "where points are assigned and summed")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.init, str):
            check_given_start(len(self.init), "centres", self.k, self.restarts)
