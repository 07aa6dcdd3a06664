"""clusterreel render examples/mean_shift.py:MeanShift blobs --bandwidth 0.3"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

import clusterreel as cr


@dataclass(frozen=True)
class MeanShift(cr.Algorithm):
    """Mean shift lets every point climb to the nearest peak of the data's density."""

    bandwidth: float = cr.option(0.25, "reach of each point's pull", minimum=1e-9)

    pseudocode: ClassVar = {
        "shift": "move to the mean of nearby points",
        "merge": "one cluster for each peak",
    }

    def steps(self, points):
        at, longest = points, np.inf
        while longest > self.bandwidth / 200:
            pull = np.exp(-cdist(at, points, "sqeuclidean") / (2 * self.bandwidth**2))
            mean = pull @ points / pull.sum(axis=1, keepdims=True)
            at, longest = mean, np.linalg.norm(mean - at, axis=1).max()
            yield cr.Step("shift", positions=at, stats={"longest_move": longest})
        peaks, labels = connected_components(cdist(at, at) < self.bandwidth / 2)
        caption = f"Points that reach the same peak form a cluster. There are {peaks}."
        yield cr.Step("merge", labels=labels, caption=caption)
