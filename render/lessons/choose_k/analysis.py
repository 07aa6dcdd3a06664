"""What the film about choosing k shows, worked out once."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.numerics.labels import cluster_means
from clusterreel.algorithms.selection.pairing import Pairing
from clusterreel.algorithms.selection.sampling import sample
from clusterreel.algorithms.topics.choose_k import NOISE
from clusterreel.arrays import Floats, Ints
from clusterreel.render.charts.choose_k import sweep_chart
from clusterreel.render.charts.silhouette import Silhouettes
from clusterreel.render.parts.recolor import narrowed
from clusterreel.render.story.kit import BaseAnalysis, Chart, FilmSettings, Style, View

_SHARP = 2.0  # at an elbow, the cost's fall in times the steepest that follows
_TELLING = 0.55  # a silhouette whose two distances are plainly unlike, and both plain to see
_MOST_LINES = 70  # of a fan
_TRIED = 12


class Level(NamedTuple):
    """The clustering at one k. A cluster keeps its number, and so its colour, from k to k."""

    labels: Ints
    centers: dict[int, Floats]  # in the view
    blades: Silhouettes | None


class Elbow(NamedTuple):
    k: int
    fall: float
    later: float  # the steepest fall after it


class Probe(NamedTuple):
    """One row's mean distances to the rest of its cluster, and to the nearest other."""

    row: int
    clusters: tuple[int, int]
    means: tuple[float, float]
    fans: tuple[Ints, Ints]  # some rows of each


@dataclass(frozen=True, eq=False)
class Analysis(BaseAnalysis):
    levels: dict[int, Level]
    costs: dict[int, float]
    scores: dict[int, float]
    elbow: Elbow | None
    roundest: int | None
    probe: Probe | None  # at that k
    gap: dict[str, Any] | None  # as in result.json
    charts: dict[str, Chart]  # "cost", "scores" and "gaps", if there are such


def analyse(run: Study, settings: FilmSettings, style: Style) -> Analysis:
    found, words = run.result, style.words
    noise = run[NOISE].data.points if NOISE in run.names else None
    is_boxed = noise is not None and found.gap["reference"] == "box"
    view = View.of(run.data, settings, words, include=noise if is_boxed else None)
    results = {entry["k"]: run[f"k{entry['k']}"].result for entry in found.k_curve}
    costs = {entry["k"]: float(entry["inertia"]) for entry in found.k_curve}
    scores = {entry["k"]: entry["score"] for entry in found.k_curve if entry["score"] is not None}
    levels, elbow, roundest = _levels(results, found.k, view), _elbow(costs), found.silhouette_k

    def chart(name: str, values: dict[Any, float], ringed: int | None) -> Chart:
        title, note = words(f"choose_k.tile.{name}"), words(f"choose_k.report.{name}")
        made = sweep_chart(values, ringed or 0, title, "k", note)
        return replace(made, x_range=(min(costs) - 0.3, max(costs) + 0.3))

    charts = {"cost": chart("cost", costs, elbow and elbow.k)}
    if scores:
        charts["scores"] = replace(chart("scores", scores, roundest), from_zero=False)
    if gap := found.gap if noise is not None else None:
        gaps = np.subtract(gap["expected"], gap["observed"]).tolist()
        bare = chart("gaps", dict(zip(gap["ks"], gaps, strict=True)), gap["k"])
        charts["gaps"] = replace(bare, errors=np.array(gap["errors"]), level=0.0)
    probe = _probe(results[roundest], levels[roundest].labels, view) if roundest else None
    return Analysis(view, levels, costs, scores, elbow, roundest, probe, gap, charts)


def _levels(results: dict[int, Result], lead: int, view: View) -> dict[int, Level]:
    levels: dict[int, Level] = {}
    for k in sorted(results, key=lambda k: abs(k - lead)):
        result, ids = results[k], np.arange(results[k].k)
        if k != lead:
            beside = levels[k + 1 if k < lead else k - 1].labels.astype(np.int32)
            ids = np.array(Pairing.of(result.clusters, beside).counterparts)
        centers = view.project(cluster_means(result.data.points, result.clusters))
        blades = None
        if result.silhouettes is not None:
            own = Silhouettes.of_result(result)
            renamed = [blade._replace(cluster=int(ids[blade.cluster])) for blade in own.blades]
            blades = replace(own, blades=sorted(renamed, key=lambda blade: blade.cluster))
        places = dict(zip(ids.tolist(), centers, strict=True))
        levels[k] = Level(narrowed(ids[result.clusters]), places, blades)
    # One axis for all, or a shorter blade would not look shorter.
    drawn = {k: level.blades for k, level in levels.items() if level.blades}
    for k, blades in drawn.items():
        scale = min(each.scale for each in drawn.values())
        levels[k] = levels[k]._replace(blades=replace(blades, scale=scale))
    return dict(sorted(levels.items()))


def _elbow(costs: dict[int, float]) -> Elbow | None:
    falls = {k: 1 - cost / costs[k - 1] for k, cost in costs.items() if costs.get(k - 1)}
    bends = [
        Elbow(k, fall, max(later))
        for k, fall in falls.items()
        if len(later := [f for after, f in falls.items() if after > k]) > 1 and max(later) > 0
    ]
    sharpest = max(bends, key=lambda bend: bend.fall / bend.later, default=None)
    return sharpest if sharpest and sharpest.fall >= _SHARP * sharpest.later else None


def _probe(result: Result, labels: Ints, view: View) -> Probe | None:
    """A telling row, whose two fans look on the screen as they measure, if there is one."""
    scored, points = result.silhouettes, result.data.points
    assert scored is not None
    probes, sizes = [], np.bincount(labels)
    for row in scored.rows[np.argsort(abs(scored.values - _TELLING), kind="stable")[:_TRIED]]:
        own = int(labels[row])
        if sizes[own] < 2:
            continue
        counts = np.maximum(sizes - (np.arange(len(sizes)) == own), 1)
        means, seen = (
            np.bincount(labels, np.sqrt(((x - x[row]) ** 2).sum(axis=1))) / counts
            for x in (points, view.xy.astype(float))
        )
        other = int(np.where((sizes > 0) & (np.arange(len(sizes)) != own), means, np.inf).argmin())
        members = [np.flatnonzero(labels == cluster) for cluster in (own, other)]
        first, second = (rows[sample(len(rows), _MOST_LINES)] for rows in members)
        pair = float(means[own]), float(means[other])
        if max(pair) > 0:
            probes.append(Probe(int(row), (own, other), pair, (first, second)))
            if (seen[own] < 0.7 * seen[other]) == (pair[0] < 0.7 * pair[1]):
                return probes[-1]
    return probes[0] if probes else None
