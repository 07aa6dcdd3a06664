"""The scenes and charts that any run gives."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from clusterreel.algorithms.core.step import Step
from clusterreel.algorithms.numerics.labels import cluster_means
from clusterreel.arrays import Floats, Ints
from clusterreel.render.lessons.default.by_hand import Way, goes_by_nearest
from clusterreel.render.parts.motion import thinned
from clusterreel.render.parts.recolor import narrowed
from clusterreel.render.story.kit import BaseAnalysis, Chart, FilmSettings, Run, View
from clusterreel.words import Words

TOLD_STEPS = 4
_MOST_SCENES = 40
_MOST_KEPT_POINTS = 8_000_000  # over all scenes
_WIDE_RANGE = 300  # a positive series that spans this factor is drawn on a log axis


@dataclass(frozen=True, eq=False)
class Scene:
    """The picture after a step. What a step leaves out stays as it was."""

    step: int  # -1 before the first
    clusters: Ints
    xy: Floats
    centers: Floats
    center_clusters: Ints
    is_centered: bool = False  # `centers` are true centres, and not only places for the names


@dataclass(frozen=True, eq=False)
class Nearest:
    """A step after which every point is with its nearest centre."""

    scene: int
    centers: Floats  # in the space of the points
    labels: Ints
    clusters: Ints  # the final number of each centre


@dataclass(frozen=True, eq=False)
class Analysis(BaseAnalysis):
    scenes: list[Scene]  # the data, the shown steps, and the result on the unmoved points
    charts: list[Chart]  # the first is shown live
    nearest: Nearest | None
    way: Way | None

    @property
    def points_move(self) -> bool:
        return self.scenes[-2].xy is not self.view.xy


def analyse(run: Run, settings: FilmSettings, words: Words, also: Sequence[int] = ()) -> Analysis:
    """`also` are steps to keep a scene of, whether or not the film would show them."""
    result, data = run.result, run.data
    shown = thinned(len(run.steps), max(min(_MOST_SCENES, _MOST_KEPT_POINTS // data.n), 6))
    shown = sorted({*shown, *also})
    states, view = run.states(shown), View.of(data, settings, words, as_dots=True)
    nobody, nowhere = np.full(data.n, -1, np.int8), np.empty((0, 2))
    scenes = [Scene(-1, nobody, view.xy, nowhere, nobody[:0])]
    for index in shown:
        step, scene = states[index], replace(scenes[-1], step=index)
        if step.labels is not None:
            scene = replace(scene, clusters=narrowed(_numbers(step.labels, run)))
        if step.positions is not None:
            xy = view.project(step.positions).astype(view.xy.dtype)
            xy[:, 1] = view.xy[:, 1] if view.kind == "line" else xy[:, 1]
            scene = replace(scene, xy=xy)
        if step.centers is not None:
            numbers = _numbers(np.arange(len(step.centers)), run)
            scene = replace(scene, centers=view.project(step.centers), center_clusters=numbers)
            scene = replace(scene, is_centered=True)
        elif step.labels is not None and scene.xy is not view.xy and result.centers is None:
            # Points that have gathered on one spot would hardly show without a letter there.
            numbers = np.unique(scene.clusters[scene.clusters >= 0])
            means = cluster_means(scene.xy.astype(float), scene.clusters)[numbers]
            scene = replace(scene, centers=means, center_clusters=numbers, is_centered=True)
        scenes.append(scene)
    if result.centers is None:
        centers = view.middles(result.clusters)
    else:
        centers = view.project(data.to_points(result.centers))
    clusters, numbers = narrowed(result.clusters), np.arange(result.k)
    scenes.append(
        Scene(scenes[-1].step, clusters, view.xy, centers, numbers, result.centers is not None)
    )
    nearest = _nearest(run, [states[index] for index in shown[:TOLD_STEPS]])
    return Analysis(view, scenes, _charts(run, scenes[:-1], words), nearest, Way.of(data, states))


def _nearest(run: Run, steps: list[Step]) -> Nearest | None:
    centers = None
    for scene, step in enumerate(takewhile(lambda step: step.positions is None, steps), 1):
        centers = centers if step.centers is None else step.centers
        if step.labels is None or centers is None:
            continue
        if goes_by_nearest(run.data, step.labels, centers):
            clusters = _numbers(np.arange(len(centers)), run)
            return Nearest(scene, centers, narrowed(step.labels), clusters)
    return None


def _numbers(ids: Ints, run: Run) -> Ints:
    """Final cluster numbers. An id that is gone by the end gets a number of its own after those."""
    known = run.result.numbering
    numbers = run.result.k + np.arange(max(int(ids.max(initial=0)) + 1, len(known)))
    numbers[: len(known)] = np.where(known >= 0, known, numbers[: len(known)])
    return np.append(numbers, -1).take(ids)


def _charts(run: Run, scenes: list[Scene], words: Words) -> list[Chart]:
    """One for each statistic but counters, or else the number of clusters."""
    series: dict[str, dict[int, float]] = {}
    for index, step in enumerate(run.steps):
        for name, value in step.stats.items():
            if math.isfinite(value):
                series.setdefault(stat_title(name), {})[index] = value
    series = {name: values for name, values in series.items() if not _counts_up(values)}
    if not series:
        counts = {s.step: float(np.unique(s.clusters[s.clusters >= 0]).size) for s in scenes[1:]}
        series = {words("default.cluster_count"): counts}
    charts = []
    for name, values in sorted(series.items(), key=lambda item: -len(item[1])):
        steps, y = np.array(list(values), int), np.array(list(values.values()), float)
        is_wide = len(y) > 0 and bool(y.min() > 0 and y.max() > _WIDE_RANGE * y.min())
        x_label = words("default.step_axis")
        charts.append(Chart(name, steps + 1.0, y, x_label, log_y=is_wide, steps=steps))
    return charts


def stat_title(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


def _counts_up(values: dict[int, float]) -> bool:
    distinct = list(dict.fromkeys(values.values()))
    return len(distinct) > 2 and distinct[0] in (0, 1) and bool((np.diff(distinct) == 1).all())
