"""The options of a Gaussian mixture."""

from dataclasses import dataclass
from typing import Any, Literal

from clusterreel.algorithms.core.parameters import (
    ClusterCount,
    check_given_start,
    k_option,
    k_range_option,
    seed_option,
)
from clusterreel.algorithms.kmeans.options import Init, KMeansOptions
from clusterreel.errors import OptionError
from clusterreel.options import Options, option

_INITS = ("kmeans", "kmeans++", "random")


def _parse_init(value: Any) -> Init:
    """A name, or means written as k-means takes its centres."""
    if isinstance(value, str) and value in _INITS:
        return value
    try:
        if not isinstance(means := KMeansOptions(init=value).init, str):
            return means
    except OptionError:
        pass
    raise ValueError(
        f'must be {", ".join(_INITS)}, or finite means such as "1,2;3,4", not {value!r:.80}.'
    )


@dataclass(frozen=True)
class MixtureOptions(Options):
    k: ClusterCount = k_option("number of components, or 'auto' to choose by BIC")
    k_range: tuple[int, int] = k_range_option()
    covariance: Literal["full", "tied", "diagonal", "spherical"] = option(
        "full", "the components' shapes: any, all alike, along the axes, or round"
    )
    init: Init = option(
        "kmeans",
        "the start: kmeans (its clusters), kmeans++, random, or means in the data's units",
        metavar="NAME|X,Y;X,Y",
        parse=_parse_init,
    )
    restarts: int | None = option(
        None, "starts to try (default: 10, 3 on wide data, 1 if random)", minimum=1, maximum=10_000
    )
    max_iter: int = option(500, "most rounds of EM", minimum=1)
    tol: float = option(1e-5, "stop when a round gains less log-likelihood a point", minimum=0)
    seed: int = seed_option()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.init, str):
            check_given_start(len(self.init), "means", self.k, self.restarts)
