"""What the mixture film shows, worked out once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.core.step import Step
from clusterreel.algorithms.gmm import GaussianMixture
from clusterreel.algorithms.gmm.mixture import Mixture
from clusterreel.arrays import Floats, Ints
from clusterreel.render.lessons.gmm.blends import Blends
from clusterreel.render.story.kit import BaseAnalysis, Chart, FilmSettings, Run, View
from clusterreel.words import Words

TOLD_ROUNDS = 3  # narrated one by one; later ones pass in a time-lapse
SURE = 0.9  # a point whose largest share is under this is in doubt
ROUNDING = 1e-9  # log-likelihood a point
_LAPSE_SCENES = 30
_SCENE_WORK = 30_000_000  # points × components × scenes
_PROBE_CANDIDATES = 2000
_CAREFUL_WORK = 30_000_000
_POOR = 0.02  # log-likelihood a point, below a careful run's


@dataclass(frozen=True, eq=False)
class Scene:
    """The mixture after one round, as it falls in the view, and the shares that it gives."""

    step: int
    round: int
    weights: Floats
    means: Floats  # (k, 2)
    covariances: Floats  # (k, 2, 2)
    blends: Blends


@dataclass(frozen=True, eq=False)
class Analysis(BaseAnalysis):
    clusters: Ints  # the final number of each component, or -1
    scenes: list[Scene]
    labels: Blends
    chart: Chart
    bic: Chart | None
    probe: int  # the point to show the first E step on
    probe_shares: Floats
    lead: int  # the component to show the first M step on
    doubtful: Ints
    collapsed: Ints  # components
    fell: int | None  # the first round that lowered the likelihood
    better: float | None  # the log-likelihood of a careful run, if this one is clearly worse


def analyse(run: Run, settings: FilmSettings, words: Words, also: Sequence[int] = ()) -> Analysis:
    """`also` are steps to keep a scene of, whether or not the film would show them."""
    result, points = run.result, run.data.points
    fitted = run.find("start", "maximize")
    chart = Chart.of(
        run, fitted, "round", "log_likelihood", words("gmm.likelihood"), words("gmm.round")
    )
    most = min(max(_SCENE_WORK // (result.n * result.components), 8), _LAPSE_SCENES)
    shown = sorted({*(fitted[i] for i in _shown_rounds(chart.y, most)), *also})
    last = len(run.steps) - 1
    states = run.states([*shown, last])
    start, end, labels = states[shown[0]], states[shown[-1]], states[last].labels
    assert labels is not None
    view = View.of(run.data, settings, words, include=start.centers)
    scenes = [_scene(index, states[index], view, points) for index in shown]
    probe, shares = _probe(_mixture(start), points, view, result.numbering)
    falls = np.flatnonzero(np.diff(chart.y) < -ROUNDING * result.n)
    return Analysis(
        view=view,
        clusters=result.numbering,
        scenes=scenes,
        labels=Blends.hard(labels, result.components),
        chart=replace(chart, from_zero=False),
        bic=_bic_chart(run, words),
        probe=probe,
        probe_shares=shares,
        lead=int(np.argmax((1 + change(scenes[0], scenes[1], view)) * (result.numbering >= 0))),
        doubtful=_doubtful(_mixture(end), points),
        collapsed=np.flatnonzero(end.state["collapsed"] & (result.numbering >= 0)),
        fell=int(falls[0]) + 1 if len(falls) else None,
        better=_better(run),
    )


def change(before: Scene, after: Scene, view: View) -> Floats:
    """How far each component's mean and edge move, as a share of the picture."""
    spans = np.array([(axis.high - axis.low) or 1 for axis in (view.x, view.y)])
    widths = [np.sqrt(np.diagonal(s.covariances, axis1=1, axis2=2)) for s in (before, after)]
    moved = np.abs(after.means - before.means) + 2 * np.abs(widths[1] - widths[0])
    return np.asarray((moved / spans).max(axis=1))


def _shown_rounds(likelihoods: Floats, most: int) -> list[int]:
    """The first rounds, then ones that are evenly spaced in both time and gain."""
    rounds = np.arange(len(likelihoods))
    if len(rounds) <= TOLD_ROUNDS + most:
        return list(range(len(rounds)))
    later = np.maximum.accumulate(likelihoods[TOLD_ROUNDS:]) - likelihoods[TOLD_ROUNDS]
    progress = later / (later[-1] or 1) + np.linspace(0, 1, len(later))
    picked = np.searchsorted(progress, np.linspace(0, progress[-1], most)) + TOLD_ROUNDS
    return sorted({*range(TOLD_ROUNDS), *picked.tolist(), len(rounds) - 1})


def _mixture(step: Step) -> Mixture:
    assert step.centers is not None
    return Mixture.restored(step.state["weights"], step.centers, step.state["covariances"])


def _scene(index: int, step: Step, view: View, points: Floats) -> Scene:
    mixture = _mixture(step)
    # The shadow of a Gaussian is a Gaussian, so these ellipses are true in any view.
    half = (mixture.covariances[..., None] * view.basis).sum(axis=2)
    shadows = (view.basis[:, :, None] * half[:, :, None]).sum(axis=1)
    means, blends = view.project(mixture.means), Blends.of(mixture, points)
    return Scene(index, int(step.stats["round"]), mixture.weights, means, shadows, blends)


def _probe(mixture: Mixture, points: Floats, view: View, clusters: Ints) -> tuple[int, Floats]:
    """A point in plain sight that is shared about two to one."""
    rows = np.arange(0, len(points), -(-len(points) // _PROBE_CANDIDATES))
    shares = mixture.memberships(points[rows])
    low, high = np.array([[view.x.low, view.y.low], [view.x.high, view.y.high]])
    spans = np.where(high > low, high - low, 1)
    off_centre = np.abs((view.xy[rows] - low) / spans - 0.5).max(axis=1)
    to_mean = np.abs((view.xy[rows, None] - view.project(mixture.means)) / spans).max(axis=2)
    hidden = np.maximum(0.12 - to_mean.min(axis=1), 0) + np.maximum(off_centre - 0.35, 0)
    unfit = np.abs(shares.max(axis=1) - 0.62) + hidden + shares[:, clusters < 0].sum(axis=1)
    best = int((unfit + 9 * (off_centre > 0.5001)).argmin())
    return int(rows[best]), shares[best]


def _doubtful(mixture: Mixture, points: Floats) -> Ints:
    parts = np.array_split(points, 1 + len(points) * len(mixture.weights) // 2**20)
    largest = np.concatenate([mixture.memberships(part).max(axis=1) for part in parts])
    return np.flatnonzero(largest < SURE)


def _bic_chart(run: Run, words: Words) -> Chart | None:
    curve = run.result.details.get("k_curve", ())
    if len(curve) < 2:
        return None
    ks, scores = (np.array([entry[name] for entry in curve], float) for name in ("k", "score"))
    return Chart(words("gmm.bic"), ks, scores, "k", from_zero=False, marked=int(scores.argmax()))


def _better(run: Run) -> float | None:
    result = run.result
    cheap = run.data.points.size * len(result.columns) * result.components <= _CAREFUL_WORK
    if result.restarts or not (cheap and result.converged):
        return None
    careful = GaussianMixture(k=result.components, covariance=result.covariance).fit(run.data)
    lead = careful.log_likelihood - result.log_likelihood
    is_fair = not careful.collapsed.any()
    return float(careful.log_likelihood) if is_fair and lead > _POOR * result.n else None
