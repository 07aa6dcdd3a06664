"""The silhouette plot, and the table of clusters against known classes."""

from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.render.charts.confusion import Matches
from clusterreel.render.charts.silhouette import Silhouettes
from clusterreel.render.look.style import Style
from clusterreel.render.parts.ticks import ticks
from clusterreel.render.report.clusters import Name, name_of
from clusterreel.render.report.plots import Placed, percent, placed

_MOST_VERTICES = 48
_HEIGHT, _THINNEST = 260, 20  # pixels


class Blade(NamedTuple):
    """One cluster's scores, from best to worst."""

    name: Name
    height: int
    path: str
    mean: str


class SilhouettePlot(NamedTuple):
    blades: list[Blade]
    ticks: Placed
    mean_at: float
    mean: str
    negative: str  # the share of points that score below zero, if any do
    sample: int | None


class ClassTable(NamedTuple):
    classes: list[str]
    rows: list[tuple[Name, list[tuple[str, int]]]]  # each count, and its tint from 0 to 4
    ari: str
    unknown: int  # points with no class


def silhouette_plot(result: Result, style: Style) -> SilhouettePlot | None:
    if result.silhouettes is None:
        return None
    chart, words, blades = Silhouettes.of_result(result), style.words, []
    for blade in chart.blades:
        scores, down = blade.outline(_MOST_VERTICES).T
        corners = zip(percent(chart.scale, scores), down.tolist(), strict=True)
        path = "M" + " ".join(f"{x:g} {100 * y:.1f}" for x, y in corners) + "z"
        height = max(round(_HEIGHT * blade.size / result.sizes.sum()), _THINNEST)
        blades.append(Blade(name_of(blade.cluster, style), height, path, words.score(blade.mean)))
    return SilhouettePlot(
        blades,
        placed(ticks(chart.scale.low, chart.scale.high, 5, words), chart.scale),
        percent(chart.scale, [chart.mean])[0],
        words.score(chart.mean),
        words.percent(chart.negative_share) if chart.negative_share else "",
        chart.sample,
    )


def class_table(result: Result, style: Style) -> ClassTable | None:
    if result.confusion is None:
        return None
    chart, words = Matches.of_result(result, style), style.words
    tints = np.ceil(4 * chart.shares).astype(int).T.tolist()
    rows = [
        (name_of(cluster, style), list(zip(map(words.number, counts), tint, strict=True)))
        for cluster, counts, tint in zip(chart.clusters, chart.counts.T, tints, strict=True)
    ]
    return ClassTable(chart.classes, rows, words.score(result.ari), chart.unknown)
