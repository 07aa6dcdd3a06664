"""How each cluster is spread in each column, and which columns part the clusters most."""

from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.selection.sampling import largest, sample
from clusterreel.arrays import Floats, Ints

QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
MOST_CLUSTERS = 60
_MOST_ROWS, _FEWEST_ROWS = 5000, 20  # sampled from one cluster
_MOST_CELLS = 2_000_000  # sampled from all


@dataclass(frozen=True, eq=False)
class Profiles:
    """Of the largest clusters, from at most `quota` rows of each. Noise is left out."""

    quantiles: dict[int, Floats]  # by cluster: (5, d), at QUANTILES
    mean: Floats  # (d,) over these clusters
    deviation: Floats
    separation: Floats  # (d,) the share of the column's variance that lies between clusters
    quota: int

    @classmethod
    def of(cls, values: Floats, labels: Ints, sizes: Ints) -> Profiles:
        clusters = largest(sizes, MOST_CLUSTERS)
        quota = max(min(_MOST_CELLS // (len(clusters) * values.shape[1]), _MOST_ROWS), _FEWEST_ROWS)
        members = (np.flatnonzero(labels == cluster) for cluster in clusters)
        samples = [values[rows[sample(len(rows), quota)]] for rows in members]
        origin = samples[0][0]  # so that a constant column's variance is exactly 0
        means = np.array([(part - origin).mean(axis=0) for part in samples])
        variances = np.array([(part - origin).var(axis=0) for part in samples])
        mean = np.average(means, axis=0, weights=sizes[clusters])
        between = np.average((means - mean) ** 2, axis=0, weights=sizes[clusters])
        total = between + np.average(variances, axis=0, weights=sizes[clusters])
        quantiles = dict(zip(clusters, map(_quantiles, samples), strict=True))
        separation = between / np.where(total > 0, total, 1)
        return cls(quantiles, origin + mean, np.sqrt(total), separation, quota)

    def by_separation(self) -> list[int]:
        """The columns, from the one that parts the clusters most."""
        return list(np.argsort(-self.separation.round(9), kind="stable").tolist())

    def standard_scores(self, centers: Floats) -> Floats:
        """How many deviations each centre lies from the mean: 0 in a constant column."""
        return (centers - self.mean) / np.where(self.deviation > 0, self.deviation, np.inf)


def _quantiles(values: Floats) -> Floats:
    ordered, places = np.sort(values, axis=0), np.multiply(QUANTILES, len(values) - 1)
    below, above = ordered[np.floor(places).astype(int)], ordered[np.ceil(places).astype(int)]
    quantiles: Floats = below + (above - below) * (places % 1)[:, None]
    return quantiles
