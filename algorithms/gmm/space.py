"""The coordinates that EM works in, and how narrow a component may become there."""

import math
from dataclasses import dataclass

import numpy as np

from clusterreel.arrays import Floats

_GAUGE_ROWS = 1_000


@dataclass(frozen=True, eq=False)
class Space:
    """Points about their middle, in a unit that is a power of two, so that no digit is lost."""

    origin: Floats
    unit: float
    points: Floats
    variances: Floats  # (d,) of each column; a constant one borrows the largest
    floors: Floats  # (d,) the least variance of a component

    @classmethod
    def of(cls, points: Floats) -> Space:
        gauge = np.sort(points[:: -(-len(points) // _GAUGE_ROWS)], axis=0)
        origin = gauge[len(gauge) // 2]
        centred = points - origin
        unit = math.ldexp(1, math.frexp(max(centred.max(), -centred.min()))[1])
        centred /= unit
        n = len(points)  # a mean is near the median, so these sums cannot cancel
        variances = (
            np.einsum("ij,ij->j", centred, centred) / n - (np.einsum("ij->j", centred) / n) ** 2
        )
        variances = np.where(variances > 1e-250, variances, variances.max() or 1.0)
        # Gaps between neighbouring values keep tight clusters sharp when others lie far away.
        gaps = np.diff(gauge, axis=0).T / unit
        typical = np.array([np.median(gap[gap > 0]) if gap.any() else np.inf for gap in gaps])
        floors = np.clip((typical / 10) ** 2, 1e-28 * variances, 1e-6 * variances)
        return cls(origin, unit, centred, variances, floors)

    def inward(self, points: Floats) -> Floats:
        return (points - self.origin) / self.unit

    def outward(self, points: Floats) -> Floats:
        return points * self.unit + self.origin

    def log_likelihood(self, inner: float, n: int) -> float:
        """Densities are per unit volume, so they change with the unit."""
        return inner - n * len(self.origin) * math.log(self.unit)
