"""From the options to an outcome: pick k and the start, then run EM in view."""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from clusterreel.algorithms.core.centers import given_points
from clusterreel.algorithms.core.parameters import candidate_ks_on
from clusterreel.algorithms.core.step import Outcome, Step
from clusterreel.algorithms.gmm import em
from clusterreel.algorithms.gmm.choosing import choose
from clusterreel.algorithms.gmm.mixture import Mixture, Sample
from clusterreel.algorithms.gmm.options import MixtureOptions
from clusterreel.algorithms.gmm.space import Space
from clusterreel.algorithms.gmm.starts import WIDE, Start, around, best_start
from clusterreel.algorithms.selection.silhouette import silhouette
from clusterreel.arrays import Floats
from clusterreel.data.dataset import Dataset
from clusterreel.errors import InputError, OptionError
from clusterreel.watch import counted
from clusterreel.words import Phrase

MAX_COVARIANCE_CELLS = 4_000_000  # k × columns²


def solve(options: MixtureOptions, data: Dataset) -> Generator[Step, None, Outcome]:
    n, d = data.points.shape
    ks = _candidates(options, data)
    space = Space.of(data.points)
    sample = Sample(space.points, space.floors, options.covariance)

    def bic(k: int, merit: float) -> float:
        cost = em.parameter_count(k, d, options.covariance) * math.log(n)
        return 2 * space.log_likelihood(merit, n) - cost

    details: dict[str, Any] = {}
    notes: list[Phrase] = []
    if options.k == "auto":
        scores: dict[int, float] = {}
        starts: dict[int, Start] = {}
        fitted: dict[int, Mixture] = {}
        silhouettes: dict[int, float | None] = {}
        for k in counted(ks):
            rival = _start(options, data, space, sample, k)
            end = em.last_round(sample, rival.mixture, options.max_iter, options.tol)
            scores[k], starts[k], fitted[k] = bic(k, em.merit(sample, end)), rival, end.mixture
            scored = silhouette(data.points, end.expectation.labels)
            silhouettes[k] = scored.mean if scored else None
        charge = bic(1, 0.0) - bic(2, 0.0)
        choice = choose(scores, charge, fitted, data.points, options.seed)
        start = starts[choice.k]
        curve = [{"k": k, "score": scores[k], "silhouette": silhouettes[k]} for k in ks]
        details = {"k_criterion": choice.criterion, "k_curve": curve}
        notes += choice.notes
        del starts, fitted  # or the generator would hold them to its end
    else:
        start = _start(options, data, space, sample, ks[0])

    end = yield from _watched(options, space, sample, start.mixture)
    mixture, k = end.mixture, len(end.mixture.weights)
    likelihood = space.log_likelihood(end.expectation.log_likelihood, n)
    owns_points = np.bincount(end.expectation.labels, minlength=k) > 0
    collapsed = em.collapsed(sample, mixture).any(axis=1)
    notes += _run_notes(end, int((collapsed & owns_points).sum()), k - int(owns_points.sum()))
    scale = space.unit * _column_units(data)
    return Outcome(
        end.expectation.labels,
        space.outward(mixture.means),
        objective=-likelihood,
        iterations=end.number,
        converged=end.converged,
        notes=tuple(notes),
        details={
            "components": k,
            "covariance": options.covariance,
            "init": options.init if isinstance(options.init, str) else "given",
            "log_likelihood": likelihood,
            "bic": bic(k, em.merit(sample, end)),
            "restarts": [space.log_likelihood(merit, start.rows) for merit in start.merits],
            "restart_rows": start.rows,
            "shown": start.winner,
            **details,
        },
        per_cluster={
            "weights": mixture.weights,
            "covariances": mixture.covariances_in(scale),
            "collapsed": collapsed,
        },
    )


def _column_units(data: Dataset) -> Floats:
    """The length of one step along each column of the points, in the data's own units.

    After a log or PCA there is no such length, and covariances stay those of the points.
    """
    if data.scaled and data.preparation.only_rescales:
        return np.array(data.preparation.spreads)
    return np.ones(data.points.shape[1])


def _candidates(options: MixtureOptions, data: Dataset) -> range:
    ks = candidate_ks_on(options.k, options.k_range, data.points)
    d = data.points.shape[1]
    if ks[-1] * d * d > MAX_COVARIANCE_CELLS:
        raise InputError(
            f"A mixture of {ks[-1]:,} on {d:,} columns is past the limit of "
            f"{MAX_COVARIANCE_CELLS:,} for k × columns². Use fewer columns or components."
        )
    return ks


def _start(options: MixtureOptions, data: Dataset, space: Space, sample: Sample, k: int) -> Start:
    if isinstance(options.init, str):
        count = options.restarts or (
            1 if options.init == "random" else 3 if sample.d > WIDE else 10
        )
        return best_start(
            sample, space.variances, k, options.init, count, options.seed, options.tol
        )
    means = space.inward(given_points(options.init, data))
    if np.abs(means).max() > 1e6:
        raise OptionError("init", "has a mean far outside the data. Give it in the data's units.")
    return Start(around(sample, means, space.variances))


def _watched(
    options: MixtureOptions, space: Space, sample: Sample, start: Mixture
) -> Generator[Step, None, em.Round]:
    def step(phase: str, now: em.Round, **stats: float) -> Step:
        likelihood = space.log_likelihood(now.expectation.log_likelihood, sample.n)
        return Step(phase, stats={"round": now.number, "log_likelihood": likelihood, **stats})

    def with_mixture(step: Step, mixture: Mixture) -> Step:
        state = {
            "weights": mixture.weights,
            "covariances": mixture.covariances_in(np.full(sample.d, space.unit)),
            "collapsed": em.collapsed(sample, mixture).any(axis=1),
        }
        return replace(step, centers=space.outward(mixture.means), state=state)

    rounds = em.rounds(sample, start, options.max_iter, options.tol)
    last = next(rounds)
    yield with_mixture(step("start", last), start)
    switches = sample.n
    for now in rounds:
        labels = last.expectation.labels
        yield replace(step("expect", last, round=now.number, switches=switches), labels=labels)
        gain = now.expectation.log_likelihood - last.expectation.log_likelihood
        yield with_mixture(step("maximize", now, gain=gain), now.mixture)
        last, switches = now, int(np.count_nonzero(now.expectation.labels != labels))
    yield replace(step("label", last, switches=switches), labels=last.expectation.labels)
    return last


def _run_notes(end: em.Round, collapsed: int, unused: int) -> Iterator[Phrase]:
    if collapsed:
        yield Phrase("solvers.gmm.collapsed", count=collapsed)
    if unused:
        yield Phrase("solvers.gmm.unused", count=unused)
    if not end.converged:
        yield Phrase("solvers.gmm.capped", round=end.number)
