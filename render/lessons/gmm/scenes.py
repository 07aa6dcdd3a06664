"""A run of EM as the film keeps it: the mixture after some of its rounds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from clusterreel.algorithms.core.step import Step
from clusterreel.algorithms.gmm.mixture import Mixture
from clusterreel.arrays import Floats, Ints
from clusterreel.render.lessons.gmm.blends import Blends
from clusterreel.render.story.kit import Chart, Run, View
from clusterreel.words import Words

TOLD_ROUNDS = 3  # narrated one by one; later ones pass in a time-lapse
_LAPSE_SCENES = 30
_SCENE_WORK = 30_000_000  # points × components × scenes


@dataclass(frozen=True, eq=False)
class Scene:
    """The mixture after one round, as it falls in the view, and the shares that it gives."""

    step: int
    round: int
    weights: Floats
    means: Floats  # (k, 2)
    covariances: Floats  # (k, 2, 2)
    blends: Blends

    @classmethod
    def of(cls, index: int, step: Step, view: View, points: Floats, order: Ints | None) -> Self:
        mixture = mixture_of(step, order)
        # The shadow of a Gaussian is a Gaussian, so these ellipses are true in any view.
        half = (mixture.covariances[..., None] * view.basis).sum(axis=2)
        shadows = (view.basis[:, :, None] * half[:, :, None]).sum(axis=1)
        means, blends = view.project(mixture.means), Blends.of(mixture, points)
        return cls(index, int(step.stats["round"]), mixture.weights, means, shadows, blends)


class Climb(NamedTuple):
    scenes: list[Scene]
    chart: Chart  # of the log-likelihood, with a value for every round


def likelihood_chart(run: Run, words: Words) -> Chart:
    fitted, names = run.find("start", "maximize"), (words("gmm.likelihood"), words("gmm.round"))
    return replace(Chart.of(run, fitted, "round", "log_likelihood", *names), from_zero=False)


def shown_steps(run: Run, chart: Chart, also: Sequence[int] = ()) -> list[int]:
    """The first rounds, then ones that are evenly spaced in both time and gain."""
    most = min(max(_SCENE_WORK // (run.result.n * run.result.components), 8), _LAPSE_SCENES)
    fitted, likelihoods = run.find("start", "maximize"), chart.y
    if len(fitted) <= TOLD_ROUNDS + most:
        return fitted
    later = np.maximum.accumulate(likelihoods[TOLD_ROUNDS:]) - likelihoods[TOLD_ROUNDS]
    progress = later / (later[-1] or 1) + np.linspace(0, 1, len(later))
    picked = np.searchsorted(progress, np.linspace(0, progress[-1], most)) + TOLD_ROUNDS
    return sorted({*(fitted[i] for i in (*range(TOLD_ROUNDS), *picked.tolist(), -1)), *also})


def mixture_of(step: Step, order: Ints | None = None) -> Mixture:
    assert step.centers is not None
    parts = step.state["weights"], step.centers, step.state["covariances"]
    return Mixture.restored(*(part if order is None else part[order] for part in parts))


def change(before: Scene, after: Scene, view: View) -> Floats:
    """How far each component's mean and edge move, as a share of the picture."""
    spans = np.array([(axis.high - axis.low) or 1 for axis in (view.x, view.y)])
    widths = [np.sqrt(np.diagonal(s.covariances, axis1=1, axis2=2)) for s in (before, after)]
    moved = np.abs(after.means - before.means) + 2 * np.abs(widths[1] - widths[0])
    return np.asarray((moved / spans).max(axis=1))
