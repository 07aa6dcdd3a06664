"""The cases and tables that the k-means film works with the run's own numbers."""

from dataclasses import replace

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.render.lessons.kmeans.analysis import Analysis
from clusterreel.render.lessons.kmeans.verdict import Failure
from clusterreel.render.story.cases import column_name
from clusterreel.render.story.kit import Assignment, Case, Entry, Measure, Style, Worksheet
from clusterreel.words import Words

_CARD_COLUMNS, _SHEET_COLUMNS = 4, 4


def has_plain_means(data: Dataset) -> bool:
    """Whether a centre is the mean of its rows in their own units."""
    return data.preparation.only_rescales


def mean_case(data: Dataset, members: Ints, analysis: Analysis, style: Style) -> Case:
    """The first move of the centre that `Analysis.lead` names, to the mean of these rows."""
    assert analysis.lead is not None
    words, lead, (_, before, after, *_) = style.words, analysis.lead, analysis.scenes
    rows, cluster = np.flatnonzero(before.labels == lead), int(analysis.clusters[lead])
    values = _own_units(data, members, _CARD_COLUMNS)
    measures = [
        Measure(column_name(data, j, style), _division(column, words), cluster=cluster)
        for j, column in enumerate(values.T)
    ]
    more = len(data.columns) - len(measures)
    return Case(
        words("kmeans.mean.title", name=style.name(cluster), count=len(members)),
        rows,
        measures,
        heading=words("kmeans.mean.heading"),
        conclusion=words("kmeans.mean.more", count=more) if more else "",
        cluster=cluster,
        framed=np.array([before.centers[lead], after.centers[lead]]),
    )


def mean_sheet(data: Dataset, labels: Ints, clusters: Ints, title: str, style: Style) -> Worksheet:
    """A column for each cluster: its size, then the sum and the mean of each of the data's."""
    words, order = style.words, np.argsort(clusters).tolist()
    parts = [_own_units(data, np.flatnonzero(labels == j), _SHEET_COLUMNS) for j in order]
    rows = [[Entry(words("kmeans.mean.size")), *(Entry(words.number(len(p))) for p in parts)]]
    is_open = data.built_in or bool(style.rows.name(0))
    for column in range(parts[0].shape[1]):
        name = column_name(data, column, style)
        sums = [Entry(words.number(part[:, column].sum(), 4)) for part in parts]
        means = [
            Entry(words.number(part[:, column].mean()), int(clusters[j]))
            for part, j in zip(parts, order, strict=True)
        ]
        for key, entries in (("sum", sums), ("mean", means)):
            # A cluster of one would give away a cell of the table.
            alone = Entry(words("kmeans.mean.alone"))
            shown = [
                e if len(p) > 1 or is_open else alone for e, p in zip(entries, parts, strict=True)
            ]
            rows.append([Entry(words(f"kmeans.mean.{key}", name=name)), *shown])
    headers = [Entry(style.name(clusters[j]), int(clusters[j])) for j in order]
    return Worksheet(title, [Entry(""), *headers], rows)


def failure_case(failure: Failure, final: Assignment, style: Style) -> Case:
    """The group that is cut, lit in its clusters' colours, and the choice of its worst-served."""
    one = final.case(failure.row, style)
    clusters = final.clusters[final.labels[failure.group]]
    return replace(one, subject=failure.group, cluster=clusters, joins=None, ringed=failure.row)


def _own_units(data: Dataset, rows: Ints, columns: int) -> Floats:
    return data.preparation.unscaled(data.points[rows])[:, :columns]


def _division(values: Floats, words: Words) -> str:
    total = words.number(values.sum(), 4)
    return words("kmeans.mean.division", sum=total, count=len(values), mean=values.mean())
