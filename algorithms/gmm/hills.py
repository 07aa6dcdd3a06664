"""How many clusters a mixture holds. It takes several Gaussians to cover one of another shape."""

from itertools import combinations

import numpy as np

from clusterreel.algorithms.gmm.mixture import Mixture
from clusterreel.arrays import Floats
from clusterreel.threads import single_threaded_blas

SADDLE = 0.3  # of the lower peak: a valley that stays above it does not part two hills
_PLACES = np.linspace(0, 1, 41)


def count_hills(mixture: Mixture) -> int:
    """The groups of components that no deep valley parts: Hennig's ridgeline ratio (2010)."""
    k, d = mixture.means.shape
    hills = np.arange(k)
    with single_threaded_blas():
        # Takes a step from each mean to where that component is standard normal.
        roots = np.resize(mixture.whiteners, (k, d, d))
        if mixture.is_upright:
            roots = np.eye(d) / np.sqrt(mixture.residuals)[:, None]
        for a, b in combinations(range(k), 2):
            if hills[a] != hills[b] and _saddle(mixture, roots, a, b) > SADDLE:
                hills[hills == hills[b]] = hills[a]
    return len(set(hills.tolist()))


def _saddle(mixture: Mixture, roots: Floats, a: int, b: int) -> float:
    """The lowest density between two components over their lower peak, or 1 with a single peak.

    All of a pair's peaks and saddles lie on one curve (Ray and Lindsay, 2005). It is traced in
    axes where the first component is standard and the second is upright.
    """
    _, slopes, axes = np.linalg.svd(np.linalg.solve(roots[a].T, roots[b].T).T)
    end = axes @ roots[a] @ (mixture.means[b] - mixture.means[a])
    pulls = _PLACES[:, None] * slopes**2
    curve = end * pulls / (1 - _PLACES[:, None] + pulls)
    peaks = mixture.peaks()
    heights = np.logaddexp(
        peaks[a] - np.square(curve).sum(axis=1) / 2,
        peaks[b] - np.square((curve - end) * slopes).sum(axis=1) / 2,
    )
    rims = np.minimum(np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1])
    return float(np.exp((heights - rims).min()))
