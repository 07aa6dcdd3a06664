"""How many clusters: k-means at each k, judged by its cost, its silhouette and its gap."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from clusterreel.algorithms.core.algorithm import Flagship
from clusterreel.algorithms.core.parameters import candidate_ks_on, seed_option
from clusterreel.algorithms.core.topic import Study, Topic, in_brief
from clusterreel.algorithms.kmeans import KMeans
from clusterreel.algorithms.selection.gap import Gap
from clusterreel.algorithms.selection.sampling import sample
from clusterreel.data.dataset import Dataset
from clusterreel.errors import OptionError
from clusterreel.limits import MAX_K
from clusterreel.options import option
from clusterreel.watch import counted
lazy from clusterreel.algorithms.kmeans.null import STRONG_STRUCTURE, gap_of
lazy from clusterreel.data.components import principal_components, product

NOISE = "noise"
MOST_KS = 12
_MOST_AXES = 50


@dataclass(frozen=True)
class ChooseK(Topic):
    """How many clusters: the cost at each k, the silhouette, the gap, and the verdict."""

    flagship: ClassVar[Flagship] = Flagship("clumps")

    k_range: tuple[int, int] = option(
        (1, 9), f"the k to try, {MOST_KS} at most", minimum=1, maximum=MAX_K, metavar="LOW,HIGH"
    )
    seed: int = seed_option()

    def __post_init__(self) -> None:
        super().__post_init__()
        low, high = self.k_range
        if not 0 < high - low < MOST_KS:
            raise OptionError("k_range", f"must rise, and span 2 to {MOST_KS} values, as 1,9 does.")

    def study(self, data: Dataset) -> Study:
        ks = candidate_ks_on("auto", self.k_range, data.points)
        runs = {k: in_brief(KMeans(k=k, seed=self.seed), data) for k in counted(ks)}
        scores = {k: s for k in ks if (s := runs[k].result.silhouette) is not None}
        roundest = max(scores, key=scores.__getitem__, default=None)
        gap = gap_of(runs[ks[0]].result, (ks[0], ks[-1]))
        # As `-k auto` judges it.
        is_strong = roundest is not None and scores[roundest] >= STRONG_STRUCTURE
        chosen = roundest if is_strong or (gap and gap.clustered) else None
        named = {f"k{k}": run for k, run in runs.items()}
        if gap and roundest:
            noise = _noise_like(data, gap)
            named[NOISE] = in_brief(KMeans(k=min(roundest, noise.n), seed=self.seed), noise)
        curve = [
            {"k": k, "inertia": runs[k].result.objective, "score": scores.get(k)} for k in runs
        ]
        found = {"chosen_k": chosen, "silhouette_k": roundest, "gap": gap and _described(gap)}
        return self.gathered(named, f"k{chosen or ks[0]}", data, k_curve=curve, **found)


def _described(gap: Gap) -> dict[str, Any]:
    """Its k is the least whose gap comes within one error of the widest."""
    widest = int(gap.values.argmax())
    least = int((gap.values >= gap.values[widest] - gap.errors[widest]).argmax())
    arrays = {name: getattr(gap, name).tolist() for name in ("observed", "expected", "errors")}
    k = gap.ks[least] if gap.clustered else None
    return {"k": k, "reference": gap.shape, "ks": list(gap.ks), **arrays}


def _noise_like(data: Dataset, gap: Gap) -> Dataset:
    """One more of the gap's references, turned to lie where the data's points do."""
    points, rng = data.points[sample(data.n, gap.rows)], np.random.default_rng(0)
    axes = min(*points.shape, _MOST_AXES)
    middle, basis, _ = principal_components(points, axes, digits=7)
    cloud = (rng.random if gap.shape == "box" else rng.standard_normal)((len(points), axes))
    cloud = (cloud - cloud.mean(axis=0)) / cloud.std(axis=0)
    spreads = product(points - middle, basis).std(axis=0)
    values = np.ascontiguousarray(middle + product(cloud * spreads, basis.T))
    return Dataset(values, ("",) * points.shape[1])
