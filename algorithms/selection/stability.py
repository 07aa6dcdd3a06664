"""Which clusters come back when the data is drawn again."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clusterreel.arrays import Floats, Ints

RESAMPLES = 20
# Hennig's readings of a mean Jaccard similarity.
STABLE, DISSOLVED = 0.75, 0.5


@dataclass(frozen=True, eq=False)
class Stability:
    """The bootstrap stability of each cluster (Hennig, 2007)."""

    scores: Floats  # (resamples, k) the Jaccard similarity to the best match; NaN if not drawn
    rows: int  # drawn for each resample

    @property
    def means(self) -> Floats:
        """Each cluster's mean, from 0 to 1. NaN for one so small that no resample held it."""
        counts = np.isfinite(self.scores).sum(axis=0)
        means: Floats = np.nansum(self.scores, axis=0) / np.where(counts, counts, np.nan)
        return means


def stability(
    labels: Ints,
    cluster: Callable[[Ints], Ints | None],
    most_rows: int,
    resamples: int = RESAMPLES,
) -> Stability | None:
    """Draw rows with replacement, cluster them, and find each cluster's best match among those.

    `cluster(rows)` gives a label for each row, or None if it refuses them. Noise (-1) matches
    nothing, and a row drawn twice counts once. None if half of the resamples are refused.
    """
    k, size = int(labels.max()) + 1, min(len(labels), most_rows)
    rng = np.random.default_rng(0)
    scores = []
    for _ in range(resamples if k else 0):
        rows = np.sort(rng.integers(len(labels), size=size))
        if (found := cluster(rows)) is not None:
            distinct, firsts = np.unique(rows, return_index=True)
            scores.append(_best_matches(labels[distinct], found[firsts], k))
    return Stability(np.array(scores), size) if 2 * len(scores) > resamples else None


def _best_matches(labels: Ints, found: Ints, k: int) -> Floats:
    sizes, other_sizes = np.bincount(labels[labels >= 0], minlength=k), np.bincount(found + 1)[1:]
    both = (labels >= 0) & (found >= 0)
    (ours, theirs), shared = np.unique([labels[both], found[both]], axis=1, return_counts=True)
    best = np.where(sizes, 0.0, np.nan)
    np.maximum.at(best, ours, shared / (sizes[ours] + other_sizes[theirs] - shared))
    return best
