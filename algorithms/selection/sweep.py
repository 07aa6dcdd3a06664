"""The same clustering at several values of one setting, each judged by a few measures."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from clusterreel.arrays import Floats, Ints


@dataclass(frozen=True)
class Sweep:
    scores: Mapping[str, Mapping[float, float]]  # by measure, then by the setting's value, rising
    sample: int | None = None  # the number of rows that were used, if not all

    @classmethod
    def of[Fit](
        cls,
        fits: Mapping[float, Fit],
        measures: Mapping[str, Callable[[Fit], float | None]],
        sample: int | None = None,
    ) -> Sweep:
        """A measure leaves out the values at which it gives None."""
        scores = {
            name: {at: score for at in sorted(fits) if (score := measure(fits[at])) is not None}
            for name, measure in measures.items()
        }
        return cls(scores, sample)

    def best(self, measure: str) -> float:
        """The lowest value at which this measure is highest."""
        return max(self.scores[measure], key=self.scores[measure].__getitem__)


def ks_around(k: int) -> range:
    """Seven or eight k to set beside this one."""
    stride = max(round(k / 10), 1)
    return range(1, 9) if k <= 5 else range(k - 3 * stride, k + 4 * stride, stride)


def sum_of_squares(points: Floats, labels: Ints, centers: Floats) -> float:
    """The squared distances from points to their centres, leaving out noise: an elbow's height."""
    gaps = points[labels >= 0] - centers[labels[labels >= 0]]
    return math.fsum((gaps * gaps).sum(axis=1))
