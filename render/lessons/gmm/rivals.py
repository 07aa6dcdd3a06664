"""Other runs on the same data, which the film sets against its own."""

from dataclasses import replace

import numpy as np

from clusterreel.algorithms.gmm import GaussianMixture
from clusterreel.render.lessons.gmm.scenes import Climb, Scene, likelihood_chart, shown_steps
from clusterreel.render.story.kit import Run, View
from clusterreel.words import Words

_CAREFUL_WORK = 30_000_000  # points × columns² × components
_BLIND_WORK = 400_000
_BLIND_STARTS = 6
_POOR = 0.02  # log-likelihood a point, below a careful run's
_SAME = 1e-3  # and as near as two ends on one summit are
_MOST_DIFFERENT = 0.01  # of the labels, in two such ends


def better_likelihood(run: Run) -> float | None:
    """That of a careful run, if this one is clearly worse."""
    result = run.result
    if result.restarts or not (_work(run) <= _CAREFUL_WORK and result.converged):
        return None
    careful = GaussianMixture(k=result.components, covariance=result.covariance).fit(run.data)
    lead = careful.log_likelihood - result.log_likelihood
    is_fair = not careful.collapsed.any()
    return float(careful.log_likelihood) if is_fair and lead > _POOR * result.n else None


def blind_climb(run: Run, view: View, words: Words) -> Climb | None:
    """A run from random points that ends on the same summit, with components in the same order."""
    result, k, own = run.result, run.result.components, run.algorithm
    assert isinstance(own, GaussianMixture)
    if _work(run) > _BLIND_WORK or not (result.converged and 1 < result.k == k):
        return None
    for seed in range(_BLIND_STARTS):
        other = replace(own, k=k, init="random", restarts=1, seed=seed).record(run.data)
        end = other.result
        is_level = abs(end.log_likelihood - result.log_likelihood) < _SAME * result.n
        differ = np.mean(end.clusters != result.clusters)
        if is_level and end.converged and end.k == k and differ <= _MOST_DIFFERENT:
            order, chart = (
                np.argsort(end.numbering)[result.numbering],
                likelihood_chart(other, words),
            )
            states = sorted(other.states(shown_steps(other, chart)).items())
            return Climb(
                [Scene.of(*state, view, run.data.points, order) for state in states], chart
            )
    return None


def _work(run: Run) -> int:
    return int(run.data.points.size * run.data.points.shape[1] * run.result.components)
