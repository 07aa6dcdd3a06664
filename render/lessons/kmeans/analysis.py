"""What the k-means film shows, worked out once."""

from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.core.step import Step
from clusterreel.arrays import Floats, Ints
from clusterreel.render.lessons.kmeans.verdict import Better, Failure, better_run, failure_of
from clusterreel.render.lessons.kmeans.workgroups import Workgroups
from clusterreel.render.parts.motion import thinned
from clusterreel.render.parts.recolor import narrowed
from clusterreel.render.story.kit import MOST_ROWS, BaseAnalysis, Chart, FilmSettings, Run, View
from clusterreel.words import Words

WEIGHT_LEVELS = 12
SLIGHT = 0.01  # a smaller fall in inertia would not show in its three digits
_TOLD_ROUNDS, _USUAL_ROUNDS = range(2, 7), 4
_EVENTFUL = 0.85  # a round that leaves less than this share of the inertia is worth telling
_FEWEST_AVERAGED = 5
_LAPSE_STEPS = 24
_SHOWN_RESEEDS = 8
_WEIGHTED_SEEDS = 4
_NO_ROWS = np.arange(0)


@dataclass(frozen=True, eq=False)
class Scene:
    """The picture after one step of the run."""

    step: int
    phase: str
    round: int
    centers: Floats  # in the view, in the order that they were chosen
    labels: Ints  # a row of `centers` for each point, or -1
    reading: int  # its place on the chart
    whole: Floats  # the centres in the space of the points
    beside: Ints  # the final number for each row that is drawn beside the view
    reseeded: int = 0  # the row of the centre that a re-seed moves


@dataclass(frozen=True, eq=False)
class Analysis(BaseAnalysis):
    clusters: Ints  # the final number of each row of centres
    scenes: list[Scene]
    told: int  # rounds narrated one by one; later ones pass in a time-lapse
    chart: Chart
    by_k: Chart | None  # the silhouettes that chose k
    start: str  # how the shown run began: an init's name, or "relocated"
    weights: list[Ints]  # each point's chance to be picked after 1, 2... seeds, as a level
    rows: Ints | None  # those in the view, if it holds only some
    lead: int | None  # the row of the centre whose first mean is worked by hand
    gpu: Workgroups | None
    better: Better | None  # a careful run, if this one is clearly worse
    failure: Failure | None


def analyse(
    run: Run,
    settings: FilmSettings,
    words: Words,
    also: int | None = None,
    rows: Ints | None = None,
    beside: Ints = _NO_ROWS,
) -> Analysis:
    """`also` is a step to keep a scene of, whether or not the film would show it.

    With `rows`, the view holds only those. The rows of `beside` are labelled too.
    """
    seed, measured = run.find("seed")[-1], run.find("assign", "reseed", "move")
    told = _told_rounds(run)
    shown = _shown_steps(run, measured, told)
    if also is not None:  # with the steps whose labels it may keep
        assigned = max(index for index in run.find("assign") if index <= also)
        shown = sorted({*shown, assigned, max(also - 1, assigned), also})
    data, is_whole = run.data if rows is None else run.data.subset(rows), rows is None
    states = run.states([seed, *shown], None if rows is None else np.append(rows, beside))
    beside = beside if is_whole else data.n + np.arange(len(beside))
    start, first = states[seed].centers, states[shown[0]]
    assert start is not None
    view = View.of(run.data, settings, words, include=start, rows=rows)
    unlabelled, none_beside = (np.full(count, -1, np.int8) for count in (data.n, len(beside)))
    scenes = [Scene(seed, "seed", 0, view.project(start), unlabelled, -1, start, none_beside)]
    for index in shown:
        scene = _scene(index, states[index], scenes[-1], view, measured.index(index))
        if (labels := states[index].labels) is not None:
            scene = replace(scene, beside=narrowed(run.result.numbering[labels[beside]]))
        scenes.append(scene)
    chart = Chart.of(
        run, measured, "round", "inertia", words("kmeans.inertia"), words("kmeans.round")
    )
    is_move = np.array([run.steps[index].phase == "move" for index in measured])
    falls_far, on_gpu = bool(chart.y.min() < chart.y.max() / 2), run.result.backend == "gpu"
    return Analysis(
        view=view,
        clusters=run.result.numbering,
        scenes=scenes,
        told=told,
        chart=replace(chart, x=chart.x + is_move / 2, from_zero=falls_far),
        by_k=chart_by_k(run, "score", words),
        start=run.result.restarts[run.result.shown]["start"],
        weights=_weights(data.points, start) if len(run.find("seed")) > 1 else [],
        rows=rows,
        lead=_lead(run, view, scenes),
        gpu=Workgroups.of(first.state, scenes[1].labels, run.data) if on_gpu and is_whole else None,
        better=better_run(run, view) if is_whole else None,
        failure=failure_of(run, view) if is_whole else None,
    )


def chart_by_k(run: Run, name: str, words: Words) -> Chart | None:
    """A measure of each k that was tried."""
    known = [e for e in run.result.details.get("k_curve", ()) if e[name] is not None]
    if not (ks := [entry["k"] for entry in known]):
        return None
    values = np.array([entry[name] for entry in known])
    marked = ks.index(run.result.k) if run.result.k in ks else None
    title = words(f"kmeans.report.{name}_by_k")
    return Chart(title, np.array(ks, float), values, "k", marked=marked)


def _told_rounds(run: Run) -> int:
    ends = [run.steps[index].stats["inertia"] for index in run.find("move")]
    if run.data.n <= MOST_ROWS:
        return _TOLD_ROUNDS[-1]
    for told in _TOLD_ROUNDS:
        least = 1 - SLIGHT if told < _USUAL_ROUNDS else _EVENTFUL
        if told >= len(ends) or ends[told] >= least * ends[told - 1]:
            return told
    return _TOLD_ROUNDS[-1]


def _shown_steps(run: Run, measured: list[int], told: int) -> list[int]:
    """The first rounds in full, a thinning of the later ones, the re-seeds and the ending."""
    early = [i for i in measured if run.steps[i].stats["round"] <= told]
    later = [i for i in run.find("assign") if i > early[-1]]
    reseeds = run.find("reseed")
    shown = {*early, *(later[i] for i in thinned(len(later), _LAPSE_STEPS)), *measured[-2:]}
    shown -= set(reseeds[_SHOWN_RESEEDS:])
    for index in reseeds[:_SHOWN_RESEEDS]:
        shown |= {index - 1, index}
    return sorted(shown)


def _scene(index: int, step: Step, before: Scene, view: View, reading: int) -> Scene:
    assert step.centers is not None
    labels = before.labels if step.labels is None else narrowed(step.labels[: len(view.xy)])
    centers = view.project(step.centers)
    number, reseeded = int(step.stats["round"]), step.state.get("cluster", 0)
    return Scene(
        index, step.phase, number, centers, labels, reading, step.centers, before.beside, reseeded
    )


def _weights(points: Floats, start: Floats) -> list[Ints]:
    nearest, levels = np.full(len(points), np.inf), []
    for center in start[: min(len(start) - 1, _WEIGHTED_SEEDS)]:
        squares = sum((column - at) ** 2 for column, at in zip(points.T, center, strict=True))
        np.minimum(nearest, squares, out=nearest)
        levels.append(
            (nearest * ((WEIGHT_LEVELS - 1) / (nearest.max() or 1)) + 0.5).astype(np.int8)
        )
    return levels


def _lead(run: Run, view: View, scenes: list[Scene]) -> int | None:
    """Of the centres in sight that have several points, the one that first moves farthest."""
    if len(scenes) < 3 or scenes[2].phase != "move" or not run.data.preparation.only_rescales:
        return None
    before, after = scenes[1].centers, scenes[2].centers
    sizes = np.bincount(scenes[1].labels, minlength=len(before))
    is_enough = sizes >= max(min(_FEWEST_AVERAGED, int(sizes.max())), 2)
    moves = np.hypot(*(after - before).T) * is_enough * view.holds(before) * view.holds(after)
    # A small cluster lets the camera come closer.
    return int((moves / np.maximum(sizes, 1)).argmax()) if moves.any() else None
