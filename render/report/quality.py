"""The silhouette plot, and the table of clusters against known classes."""

from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.selection.confusion import OTHER
from clusterreel.algorithms.selection.profiles import MOST_CLUSTERS
from clusterreel.algorithms.selection.sampling import largest
from clusterreel.render.look.style import Style
from clusterreel.render.parts.chart import Scale
from clusterreel.render.parts.ticks import ticks
from clusterreel.render.report.clusters import Name, name_of
from clusterreel.render.report.plots import Placed, percent, placed
from clusterreel.render.report.sampling import spread

_MOST_VERTICES = 48
_HEIGHT, _THINNEST = 260, 20  # pixels
_LONGEST_NAME = 80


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
    if (scored := result.silhouettes) is None:
        return None
    words, negative = style.words, scored.negative_share
    scale = Scale(min(float(np.floor(10 * scored.values.min())) / 10, 0), 1)
    zero, mean_at = percent(scale, [0, scored.mean])
    blades = []
    for cluster in largest(result.sizes, MOST_CLUSTERS):
        values = scored.of_cluster(result.clusters, cluster)
        xs = percent(scale, spread(values.tolist(), _MOST_VERTICES))
        if len(values) <= _MOST_VERTICES:  # a bar for each point
            edge = "".join(f"H{x:g}V{100 * i / len(xs):.1f}" for i, x in enumerate(xs, 1))
        else:
            edge = "".join(f"L{x:g} {100 * i / (len(xs) - 1):.1f}" for i, x in enumerate(xs))
        height = max(round(_HEIGHT * result.sizes[cluster] / result.sizes.sum()), _THINNEST)
        path, mean = f"M{zero:g} 0{edge}H{zero:g}z", words.score(float(values.mean()))
        blades.append(Blade(name_of(cluster, style), height, path, mean))
    return SilhouettePlot(
        blades,
        placed(ticks(scale.low, scale.high, 5, words), scale),
        mean_at,
        words.score(scored.mean),
        words.percent(negative) if negative else "",
        len(scored.rows) if scored.sampled else None,
    )


def class_table(result: Result, style: Style) -> ClassTable | None:
    if (confusion := result.confusion) is None:
        return None
    words, counts, names = style.words, confusion.counts, result.data.truth_names
    classes = [
        words("report.truth.other") if code == OTHER else names[code][:_LONGEST_NAME]
        for code in confusion.classes
    ]
    tints = np.ceil(4 * counts / counts.sum(axis=0)).astype(int).tolist()
    rows = [
        (name_of(c, style), list(zip(map(words.number, counts[c]), tints[c], strict=True)))
        for c in largest(result.sizes, MOST_CLUSTERS) + [-1] * bool(result.noise)
    ]
    return ClassTable(classes, rows, words.score(result.ari), confusion.unknown)
