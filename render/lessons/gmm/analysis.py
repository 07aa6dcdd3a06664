"""What the mixture film shows, worked out once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.gmm.mixture import Mixture
from clusterreel.arrays import Floats, Ints
from clusterreel.render.lessons.gmm.blends import Blends
from clusterreel.render.lessons.gmm.rivals import better_likelihood, blind_climb
from clusterreel.render.lessons.gmm.scenes import (
    Climb,
    Scene,
    change,
    likelihood_chart,
    mixture_of,
    shown_steps,
)
from clusterreel.render.story.kit import BaseAnalysis, Chart, FilmSettings, Run, Style, View
from clusterreel.words import Words

SURE = 0.9  # a point whose largest share is under this is in doubt
ROUNDING = 1e-9  # log-likelihood a point
_PROBE_CANDIDATES = 2000
_LITTLE = 0.12  # of the picture: a run that moves less shows little of how EM learns


@dataclass(frozen=True, eq=False)
class Analysis(BaseAnalysis):
    clusters: Ints  # the final number of each component, or -1
    climb: Climb
    start: Mixture
    first_update: Mixture
    labels: Blends
    bic: Chart | None
    probe: int  # the point to show the first E step on
    probe_shares: Floats
    lead: int  # the component to show the first M step on
    switched: Ints  # the points whose likeliest component is not that of the start
    doubtful: Ints
    collapsed: Ints  # components
    fell: int | None  # the first round that lowered the likelihood
    better: float | None  # the log-likelihood of a careful run, if this one is clearly worse
    moves_little: bool
    rerun: Climb | None  # from a blind guess, if the run's own start left little to learn

    @property
    def scenes(self) -> list[Scene]:
        return self.climb.scenes

    def level(self, likelihood: float, words: Words) -> str:
        """A log-likelihood, with enough decimals to see the run's gain in it."""
        if abs(likelihood) >= 1e9:
            return words.number(likelihood, 4)
        y = self.climb.chart.y
        span = float(np.ptp(y) or np.abs(y).max())
        return words.fixed(likelihood, sum(span < 10**power for power in (2, 1, 0)))


def analyse(run: Run, settings: FilmSettings, style: Style, also: Sequence[int] = ()) -> Analysis:
    """`also` are steps to keep a scene of, whether or not the film would show them."""
    result, points, words = run.result, run.data.points, style.words
    chart, last = likelihood_chart(run, words), len(run.steps) - 1
    shown = shown_steps(run, chart, also)
    states = run.states([*shown, 1, last])
    start, end, labels = mixture_of(states[shown[0]]), states[shown[-1]], states[last].labels
    assert labels is not None
    view = View.of(run.data, settings, words, include=start.means)
    scenes = [Scene.of(index, states[index], view, points, None) for index in shown]
    probe, shares = _probe(start, points, view, result.numbering)
    falls = np.flatnonzero(np.diff(chart.y) < -ROUNDING * result.n)
    moves_little = bool(change(scenes[0], scenes[-1], view).max() < _LITTLE)
    is_rerun = moves_little and result.init == "kmeans" and not (style.compact or also)
    return Analysis(
        view=view,
        clusters=result.numbering,
        climb=Climb(scenes, chart),
        start=start,
        first_update=mixture_of(states[shown[1]]),
        labels=Blends.hard(labels, result.components),
        bic=_bic_chart(run, words),
        probe=probe,
        probe_shares=shares,
        lead=int(np.argmax((1 + change(scenes[0], scenes[1], view)) * (result.numbering >= 0))),
        switched=np.flatnonzero(states[1].labels != labels),
        doubtful=_doubtful(mixture_of(end), points),
        collapsed=np.flatnonzero(end.state["collapsed"] & (result.numbering >= 0)),
        fell=int(falls[0]) + 1 if len(falls) else None,
        better=better_likelihood(run),
        moves_little=moves_little,
        rerun=blind_climb(run, view, words) if is_rerun else None,
    )


def _probe(mixture: Mixture, points: Floats, view: View, clusters: Ints) -> tuple[int, Floats]:
    """A point in plain sight that is shared about two to one."""
    rows = np.arange(0, len(points), -(-len(points) // _PROBE_CANDIDATES))
    shares = mixture.memberships(points[rows])
    low, high = np.array([[view.x.low, view.y.low], [view.x.high, view.y.high]])
    spans = np.where(high > low, high - low, 1)
    off_centre = np.abs((view.xy[rows] - low) / spans - 0.5).max(axis=1)
    to_mean = np.abs((view.xy[rows, None] - view.project(mixture.means)) / spans).max(axis=2)
    hidden = np.maximum(0.12 - to_mean.min(axis=1), 0) + np.maximum(off_centre - 0.35, 0)
    hidden += 0.3 * np.sort(to_mean, axis=1)[:, :2].max(axis=1)  # far out, both bids are tiny
    hidden += 5 * np.sort(shares, axis=1)[:, :-2].sum(axis=1)  # two shares are easier to follow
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
