"""The silhouette plot, and the table of clusters against known classes."""

from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.render.look.style import Style
from clusterreel.render.parts.chart import Scale
from clusterreel.render.parts.ticks import ticks
from clusterreel.render.report.clusters import MOST_LISTED, Name, name_of
from clusterreel.render.report.plots import Placed, percent, placed
from clusterreel.render.report.sampling import largest, spread

_MOST_VERTICES = 48
_HEIGHT, _THINNEST = 260, 20  # pixels
_MOST_CLASSES = 50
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


class Confusion(NamedTuple):
    classes: list[str]
    rows: list[tuple[Name, list[tuple[str, int]]]]  # each count, and its tint from 0 to 4
    ari: str
    unknown: int  # points with no class


def silhouette_plot(result: Result, style: Style) -> SilhouettePlot | None:
    if (scored := result.silhouettes) is None:
        return None
    words, labels = style.words, result.clusters[scored.rows]
    scale = Scale(min(float(np.floor(10 * scored.values.min())) / 10, 0), 1)
    zero, mean_at = percent(scale, [0, scored.mean])
    blades = []
    for cluster in largest(result.sizes, MOST_LISTED):
        values = np.sort(scored.values[labels == cluster])[::-1]
        xs = percent(scale, spread(values.tolist(), _MOST_VERTICES))
        if len(values) <= _MOST_VERTICES:  # a bar for each point
            edge = "".join(f"H{x:g}V{100 * i / len(xs):.1f}" for i, x in enumerate(xs, 1))
        else:
            edge = "".join(f"L{x:g} {100 * i / (len(xs) - 1):.1f}" for i, x in enumerate(xs))
        height = max(round(_HEIGHT * result.sizes[cluster] / result.sizes.sum()), _THINNEST)
        path, mean = f"M{zero:g} 0{edge}H{zero:g}z", words.score(float(values.mean()))
        blades.append(Blade(name_of(cluster, style), height, path, mean))
    negative = float(scored.weights[scored.values < 0].sum() / scored.weights.sum())
    return SilhouettePlot(
        blades,
        placed(ticks(scale.low, scale.high, 5, words), scale),
        mean_at,
        words.score(scored.mean),
        words.percent(negative) if negative else "",
        len(scored.rows) if scored.sampled else None,
    )


def confusion(result: Result, style: Style) -> Confusion | None:
    """A class of one row goes unnamed, since its name could be that row's own."""
    truth, names, words = result.data.truth, result.data.truth_names, style.words
    if truth is None or result.ari is None:
        return None
    known = truth >= 0
    totals = np.bincount(truth[known])
    named = [code for code in largest(totals, _MOST_CLASSES) if totals[code] > 1]
    column = np.full(len(totals), len(named))
    column[named] = range(len(named))
    # The last row is the noise's, at index -1, and the last column is the unnamed classes'.
    shape = result.k + 1, len(named) + 1
    cells = result.clusters[known].astype(np.int64) % shape[0] * shape[1] + column[truth[known]]
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    # Each class stands by the cluster that holds most of it, so that a match is a diagonal.
    order = np.argsort(counts[:, :-1].argmax(axis=0), kind="stable").tolist()
    classes = [names[named[i]][:_LONGEST_NAME] for i in order]
    if counts[:, -1].any():
        order, classes = [*order, -1], [*classes, words("report.truth.other")]
    counts = counts[:, order]
    tints = np.ceil(4 * counts / counts.sum(axis=0)).astype(int).tolist()
    rows = [
        (name_of(c, style), list(zip(map(words.number, counts[c]), tints[c], strict=True)))
        for c in largest(result.sizes, MOST_LISTED) + [-1] * bool(result.noise)
    ]
    return Confusion(classes, rows, words.score(result.ari), int((~known).sum()))
