"""From the options to an outcome: pick the back end, k and the start, then run in view."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from clusterreel.algorithms.core.parameters import candidate_ks_on
from clusterreel.algorithms.core.step import Outcome, Step
from clusterreel.algorithms.kmeans.cpu import CpuBackend
from clusterreel.algorithms.kmeans.lloyd import Backend, Ending, lloyd
from clusterreel.algorithms.kmeans.null import is_one_cloud
from clusterreel.algorithms.kmeans.options import KMeansOptions
from clusterreel.algorithms.kmeans.search import Search, Trial
from clusterreel.algorithms.kmeans.tally import Tally
from clusterreel.algorithms.selection.sampling import sample
from clusterreel.algorithms.selection.silhouette import silhouette
from clusterreel.arrays import Floats, read_only
from clusterreel.errors import OptionError
from clusterreel.watch import counted
from clusterreel.words import Phrase
lazy from clusterreel.algorithms.kmeans.gpu import GpuBackend

_MOST_SEED_STEPS = 50
_TRIAL_PIXELS = 250_000
_WEAK_STRUCTURE = 0.5  # the customary reading of a mean silhouette


def solve(
    options: KMeansOptions,
    points: Floats,
    metric: str,
    given: Floats | None,
    watched: bool,
    are_pixels: bool = False,
) -> Generator[Step, None, Outcome]:
    """Cluster from the given centres or from the options' init."""
    points = read_only(points)
    ks = candidate_ks_on(options.k if given is None else len(given), options.k_range, points)
    gpu = None
    if options.backend == "gpu":
        if metric != "euclidean":
            raise OptionError("backend", f"'gpu' cannot honour the metric {metric}. Use 'cpu'.")
        gpu = GpuBackend(points)
    backend: Backend = gpu or CpuBackend(points, metric)

    init = options.init if isinstance(options.init, str) else "given"
    details: dict[str, Any] = {}
    notes: list[Phrase] = []
    if given is not None:
        trials, shown = [Trial(init, given)], 0
    elif are_pixels and (some := _trial_pixels(options, points, ks)) is not None:
        search, curve = _search_on_sample(options, CpuBackend(some, metric), ks, metric)
        best = search.trials[search.chosen]
        trials, shown = [Trial(best.kind, best.start)], 0
        notes.append(Phrase("forms.note.sampled_starts", count=len(some)))
        if curve:
            curve = [e | {"inertia": e["inertia"] * len(points) / len(some)} for e in curve]
            details |= {"k_criterion": "silhouette", "k_curve": curve}
            notes += [Phrase("forms.note.sampled_k"), *_choice_notes(curve, len(best.start))]
    elif options.k == "auto":
        search, curve = _choose_k(options, init, backend, ks, metric)
        trials, shown = search.trials, search.chosen
        details |= {"k_criterion": "silhouette", "k_curve": curve}
        notes += _choice_notes(curve, len(search.tally.centers))
    else:
        search = Search(backend, ks[0], init, options.seed, options.max_iter)
        if options.restarts == 1 or (options.restarts is None and init == "random"):
            trials, shown = [Trial(init, search.draw())], 0
        else:
            search.run(options.restarts)
            trials, shown = search.trials, search.chosen

    yield from _seed_steps(trials[shown])
    ending = yield from lloyd(backend, trials[shown].start, options.max_iter, watched=watched)
    labels = backend.labels()
    tally = Tally.measure(points, labels, backend.centers)
    trials[shown] = replace(trials[shown], inertia=tally.inertia, rounds=ending.rounds)
    restarts = [{"start": t.kind, "inertia": t.inertia, "rounds": t.rounds} for t in trials]
    notes += _run_notes(ending, init, len(trials))
    if gpu:
        details |= gpu.details()
        notes += gpu.notes()
    return Outcome(
        labels,
        tally.centers,
        objective=tally.inertia,
        iterations=ending.rounds,
        converged=ending.converged,
        backend=options.backend,
        notes=tuple(notes),
        details={"init": init, "restarts": restarts, "shown": shown, **details},
        per_cluster={"withinss": tally.withinss},
    )


def _trial_pixels(options: KMeansOptions, points: Floats, ks: range) -> Floats | None:
    """A sample of a large picture, if the search is ours to plan and the sample has the colours."""
    if len(points) <= 4 * _TRIAL_PIXELS or options.init != "kmeans++" or options.restarts:
        return None
    some = read_only(points[sample(len(points), _TRIAL_PIXELS)])
    return some if len(np.unique(some[::8], axis=0)) > 4 * ks[-1] else None


def _search_on_sample(
    options: KMeansOptions, backend: Backend, ks: range, metric: str
) -> tuple[Search, list[dict[str, Any]]]:
    if options.k == "auto":
        return _choose_k(options, "kmeans++", backend, ks, metric)
    search = Search(backend, ks[0], "kmeans++", options.seed, options.max_iter)
    search.run(None)
    return search, []


def _choose_k(
    options: KMeansOptions, init: str, backend: Backend, ks: range, metric: str
) -> tuple[Search, list[dict[str, Any]]]:
    """The search with the highest mean silhouette, or k = 1 if the data has no clusters."""
    curve: list[dict[str, Any]] = []
    leaders: dict[bool, tuple[float, Search]] = {}  # by whether there are several clusters
    for k in counted(ks):
        search = Search(backend, k, init, options.seed, options.max_iter)
        search.run(options.restarts)
        scored = silhouette(backend.points, search.labels, metric)
        score = None if scored is None else scored.mean
        curve.append({"k": k, "score": score, "inertia": search.tally.inertia})
        if (k > 1) not in leaders or (score or 0.0) > leaders[k > 1][0]:
            leaders[k > 1] = score or 0.0, search
    best, search = leaders[ks[-1] > 1]
    if len(leaders) == 2 and is_one_cloud(backend.points, ks, best):
        return leaders[False][1], curve
    return search, curve


def _seed_steps(trial: Trial) -> Iterator[Step]:
    k = len(trial.start)
    one_by_one = trial.kind == "kmeans++" and k <= _MOST_SEED_STEPS
    for count in range(1 if one_by_one else k, k + 1):
        yield Step("seed", centers=trial.start[:count])


def _choice_notes(curve: list[dict[str, Any]], k: int) -> Iterator[Phrase]:
    low, high = curve[0]["k"], curve[-1]["k"]
    score = curve[k - low]["score"]
    if low == high:
        yield Phrase("solvers.k.only", k=k)
    elif score is None:
        yield Phrase("solvers.k.one", high=high)
    else:
        yield Phrase("solvers.kmeans.chose", k=k, low=low, high=high, score=f"{score:.2f}")
        if score < _WEAK_STRUCTURE:
            yield Phrase("solvers.kmeans.weak")
        if k == high:
            yield Phrase("solvers.k.largest")


def _run_notes(ending: Ending, init: str, starts: int) -> Iterator[Phrase]:
    if init == "worst" and starts > 1:
        yield Phrase("solvers.kmeans.worst", starts=starts)
    if ending.reseeds:
        yield Phrase("solvers.kmeans.reseeded", count=ending.reseeds)
    if not ending.converged:
        yield Phrase("solvers.kmeans.capped", round=ending.rounds)
