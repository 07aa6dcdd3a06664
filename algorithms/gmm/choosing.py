"""Choosing k: BIC, corrected in the two cases where it does not count clusters."""

from collections.abc import Mapping
from typing import NamedTuple

from clusterreel.algorithms.gmm.hills import count_hills
from clusterreel.algorithms.gmm.mixture import Mixture
from clusterreel.algorithms.kmeans import KMeans
from clusterreel.arrays import Floats
from clusterreel.data.dataset import Dataset
from clusterreel.words import Phrase


class Choice(NamedTuple):
    k: int
    criterion: str  # "bic", "hills" or "silhouette"
    notes: tuple[Phrase, ...] = ()


def choose(
    scores: Mapping[int, float],
    charge: float,
    fitted: Mapping[int, Mixture],
    points: Floats,
    seed: int,
) -> Choice:
    """`scores` has the BIC of each k, and `charge` is what it takes off for a component."""
    low, high, best = min(scores), max(scores), max(scores, key=scores.__getitem__)
    if low == high:
        return Choice(best, "bic")
    if best == 1:
        # In many columns the charge outweighs any clusters. k-means has a null test instead.
        kmeans = KMeans(k="auto", k_range=(low, high), seed=seed)
        if (k := kmeans.fit(Dataset(points, ("",) * points.shape[1])).k) > 1:
            return Choice(k, "silhouette", (Phrase("solvers.gmm.outweighed", k=k),))
    # Past the true number of Gaussians, a further one earns next to nothing of its charge.
    is_misfit = best + 2 > high or scores[best] - scores[best + 2] < charge
    if is_misfit and max(low, 2) <= (k := count_hills(fitted[best])) < best:
        return Choice(k, "hills", (Phrase("solvers.gmm.hills", k=k, best=best),))
    notes = [Phrase("solvers.gmm.chose", k=best, low=low, high=high)]
    return Choice(best, "bic", (*notes, *[Phrase("solvers.k.largest")] * (best == high)))
