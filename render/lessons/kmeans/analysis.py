"""What the k-means film shows, worked out once."""

from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.run import Run
from clusterreel.algorithms.step import Step
from clusterreel.arrays import Floats, Ints
from clusterreel.render.lessons.kmeans.workgroups import Workgroups
from clusterreel.render.motion import thinned
from clusterreel.render.parts.chart import Chart
from clusterreel.render.parts.recolor import narrowed
from clusterreel.render.settings import FilmSettings
from clusterreel.render.view import View
from clusterreel.render.words import Words

TOLD_ROUNDS = 4  # narrated one by one; later ones pass in a time-lapse
WEIGHT_LEVELS = 12
_LAPSE_STEPS = 24
_SHOWN_RESEEDS = 8
_WEIGHTED_SEEDS = 4
_PROBE_CANDIDATES = 400
_POOR = 1.02  # an inertia this far above a careful run's is a poor local optimum
_CAREFUL_WORK = 30_000_000


@dataclass(frozen=True, eq=False)
class Scene:
    """The picture after one step of the run."""

    step: int
    phase: str
    round: int
    centers: Floats  # in the view, in the order that they were chosen
    labels: Ints  # a row of `centers` for each point, or -1
    reading: int  # its place on the chart


@dataclass(frozen=True, eq=False)
class Analysis:
    view: View
    clusters: Ints  # the final number of each row of centres
    sizes: Ints
    scenes: list[Scene]
    chart: Chart
    start: str  # how the shown run began: an init's name, or "relocated"
    weights: list[Ints]  # each point's chance to be picked after 1, 2... seeds, as a level
    probe: int | None  # a point whose nearest centre is plain to see
    gpu: Workgroups | None
    better: float | None  # the inertia of a careful run, if this one is clearly worse


def analyse(run: Run, settings: FilmSettings, words: Words) -> Analysis:
    seed, measured = run.find("seed")[-1], run.find("assign", "reseed", "move")
    shown = _shown_steps(run, measured)
    states = run.states([seed, *shown])
    start, first = states[seed].centers, states[shown[0]]
    assert start is not None
    view = View.of(run.data, settings, words, include=start)
    scenes = [Scene(seed, "seed", 0, view.project(start), np.full(run.data.n, -1, np.int8), -1)]
    for index in shown:
        scenes.append(_scene(index, states[index], scenes[-1], view, measured.index(index)))
    chart = Chart.of(
        run, measured, "round", "inertia", words("kmeans.inertia"), words("kmeans.round")
    )
    is_move = np.array([run.steps[index].phase == "move" for index in measured])
    kind = run.result.restarts[run.result.shown]["start"]
    return Analysis(
        view=view,
        clusters=run.result.numbering,
        sizes=run.result.sizes,
        scenes=scenes,
        chart=replace(chart, x=chart.x + is_move / 2, from_zero=chart.y.min() < chart.y.max() / 2),
        start=kind,
        weights=_weights(run.data.points, start) if len(run.find("seed")) > 1 else [],
        probe=_probe(view, scenes[1]),
        gpu=Workgroups.of(first.state, scenes[1].labels, run.data)
        if run.result.backend == "gpu"
        else None,
        better=_better(run),
    )


def _shown_steps(run: Run, measured: list[int]) -> list[int]:
    """The first rounds in full, a thinning of the later ones, the re-seeds and the ending."""
    early = [i for i in measured if run.steps[i].stats["round"] <= TOLD_ROUNDS]
    later = [i for i in run.find("assign") if i > early[-1]]
    reseeds = run.find("reseed")
    shown = {*early, *(later[i] for i in thinned(len(later), _LAPSE_STEPS)), *measured[-2:]}
    shown -= set(reseeds[_SHOWN_RESEEDS:])
    for index in reseeds[:_SHOWN_RESEEDS]:
        shown |= {index - 1, index}
    return sorted(shown)


def _scene(index: int, step: Step, before: Scene, view: View, reading: int) -> Scene:
    assert step.centers is not None
    labels = before.labels if step.labels is None else narrowed(step.labels)
    centers = view.project(step.centers)
    return Scene(index, step.phase, int(step.stats["round"]), centers, labels, reading)


def _weights(points: Floats, start: Floats) -> list[Ints]:
    nearest, levels = np.full(len(points), np.inf), []
    for center in start[: min(len(start) - 1, _WEIGHTED_SEEDS)]:
        squares = sum((column - at) ** 2 for column, at in zip(points.T, center, strict=True))
        np.minimum(nearest, squares, out=nearest)
        levels.append((nearest * ((WEIGHT_LEVELS - 1) / nearest.max()) + 0.5).astype(np.int8))
    return levels


def _probe(view: View, scene: Scene) -> int | None:
    if len(scene.centers) < 2:
        return None
    rows = np.arange(0, len(view.xy), max(len(view.xy) // _PROBE_CANDIDATES, 1))
    low, high = np.array([[view.x.low, view.y.low], [view.x.high, view.y.high]])
    rows = rows[((view.xy[rows] >= low) & (view.xy[rows] <= high)).all(axis=1)]
    offsets = view.xy[rows, None] - scene.centers[None]
    on_screen = offsets / np.where(high > low, high - low, 1)
    clarity = np.full(len(rows), np.inf)
    # The nearest centre must look nearest too, with equal scales or without.
    for lengths in (np.sqrt((offset**2).sum(axis=2)) for offset in (offsets, on_screen)):
        own = lengths[np.arange(len(rows)), scene.labels[rows]].copy()
        lengths[np.arange(len(rows)), scene.labels[rows]] = np.inf
        clarity = np.minimum(
            clarity, np.minimum(own, lengths.min(axis=1) - own) / (lengths.min() or 1)
        )
    return int(rows[clarity.argmax()]) if len(rows) and clarity.max() > 0 else None


def _better(run: Run) -> float | None:
    from clusterreel.algorithms.kmeans import KMeans

    result = run.result
    best = min(trial["inertia"] for trial in result.restarts)
    if result.init != "kmeans++" and run.data.points.size * result.k <= _CAREFUL_WORK:
        best = min(best, KMeans(k=result.k, restarts=10).fit(run.data).objective or 0.0)
    return float(best) if result.objective and result.objective > _POOR * best else None
