"""A run of Ckmeans: sort, fill the rows, choose k if asked to, and backtrack."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from clusterreel.algorithms.ckmeans import bic, bounds, kernels, table
from clusterreel.algorithms.ckmeans.breaks import roundest_between
from clusterreel.algorithms.ckmeans.line import Line, column_of
from clusterreel.algorithms.core.parameters import ClusterCount, candidate_ks
from clusterreel.algorithms.core.step import Outcome, Step, Steps
from clusterreel.arrays import Floats, Ints, read_only
from clusterreel.data.dataset import Dataset
from clusterreel.errors import OptionError
from clusterreel.words import Phrase

MAX_TABLE_CELLS = 500_000_000  # four bytes each


def solve(data: Dataset, k: ClusterCount, k_range: tuple[int, int]) -> Steps:
    """Yields "sort", a "row" of the whole table for each number of clusters, and "backtrack".

    With very many values the whole table is one of bins. "bound" then rules out most cells of the
    true table, and a "refine" step fills what is left of each row.
    """
    line = Line.of(column_of(data), data.weights)
    tried, unit = _ks_to_try(line, k, k_range), cost_unit(data)
    count, size = tried[-1], len(line)
    bins = bounds.Bins.of(line, count) if bounds.worth_binning(size, count) else None
    yield Step("sort", stats={"distinct": size}, state={"bins": bins})

    work: Counter[str] = Counter()

    def counted(cells: int, evaluations: int, naive: int = 0) -> dict[str, float]:
        done = {"cells": cells, "evaluations": evaluations, "naive_evaluations": naive}
        work.update(done)
        return dict(done)

    def whole(row: table.Row, stats: dict[str, float]) -> Step:
        state = {"span": row.span, "cuts": row.cuts, "costs": row.costs * unit}
        return Step("row", stats={"clusters": row.clusters, **stats}, state=state)

    windows = table.whole_table(len(bins.line) if bins else size, count)
    if bins:
        rough: list[Ints] = []
        for row in table.rows(bins.line.values, bins.line.weights, windows):
            rough.append(row.cuts)
            yield whole(row, counted(row.span.cells, row.evaluations))
        guesses = {clusters: table.backtrack(rough[:clusters]) for clusters in tried}
        windows, cells, evaluations = bounds.windows(line, bins, guesses)
        yield Step("bound", stats=counted(cells, evaluations))

    observed = bic.observations(line) if k == "auto" else None
    cuts: list[Ints] = []
    costs: dict[int, float] = {}
    scores: dict[int, float] = {}
    for row in table.rows(line.values, line.weights, windows):
        cuts.append(row.cuts)
        naive = table.naive_evaluations(size, row.clusters, last_row=row.clusters == count)
        stats = counted(row.span.cells, row.evaluations, naive)
        if not bins or row.clusters == 1 or row.clusters in tried:
            stats["cost"] = costs[row.clusters] = float(row.costs[-1] * unit)
        if observed is not None and row.clusters in tried:
            stats["bic"] = scores[row.clusters] = bic.bic(observed, table.backtrack(cuts))
        if bins:
            yield Step(
                "refine", stats={"clusters": row.clusters, **stats}, state={"span": row.span}
            )
        else:
            yield whole(row, stats)

    chosen = max(scores, key=scores.__getitem__) if scores else count  # ties go to the smaller k
    edges = table.backtrack(cuts[:chosen])
    labels, means, per_cluster = _clusters(data, line, edges, unit)
    centers = replace(data.preparation, logged=()).to_points(means[:, None])
    objective = math.fsum(per_cluster["withinss"])
    stats = {"clusters": chosen, "cost": objective}
    yield Step("backtrack", labels, centers, stats=stats, state={"edges": tuple(edges)})

    lower, upper = per_cluster["lower"], per_cluster["upper"]
    between = map(roundest_between, upper[:-1], lower[1:], strict=True)
    details: dict[str, Any] = {
        "breaks": [lower[0], *between, upper[-1]],
        "explained": 1 - costs[chosen] / costs[1] if costs[1] else None,
        "cost_by_k": costs,
        **({"bic": scores} if scores else {}),
        "distinct": size,
        **work,
    }
    notes = tuple(_notes(data, line, chosen, tried)) if scores else ()
    return Outcome(
        labels, centers, objective, len(cuts), notes=notes, details=details, per_cluster=per_cluster
    )


def cost_unit(data: Dataset) -> float:
    """What scaling does to a cost."""
    return data.preparation.spreads[0] ** -2 if data.scaled else 1.0


def _ks_to_try(line: Line, k: ClusterCount, k_range: tuple[int, int]) -> range:
    if k == "auto" and not bic.can_score(line):
        raise OptionError(
            "weights",
            f"add up to {line.weights.sum():g}, but choosing k counts them as observations. "
            "Scale them up to counts, or give a number for k.",
        )
    tried = candidate_ks(k, k_range, len(line))
    if tried[-1] * len(line) > MAX_TABLE_CELLS:
        raise OptionError(
            "k_range" if k == "auto" else "k",
            f"needs a table of {tried[-1]:,} rows by {len(line):,} distinct values, past the limit "
            f"of {MAX_TABLE_CELLS:,} cells. Ask for fewer clusters, or round the values.",
        )
    return tried


def _clusters(
    data: Dataset, line: Line, edges: list[int], unit: float
) -> tuple[Ints, Floats, dict[str, list[float]]]:
    """Each row's label, and each cluster's mean and other measures."""
    weights, offsets, spreads = np.array([line.moments(*ends) for ends in pairwise(edges)]).T
    # Adding zero turns -0.0, which sorts anywhere among the zeros, into 0.0.
    lower, upper = line.values[edges[:-1]] + 0.0, line.values[np.subtract(edges[1:], 1)] + 0.0
    column, labels = read_only(column_of(data)), np.empty(data.n, np.int32)
    kernels.classify(column, lower[1:], labels)
    measures = {"lower": lower, "upper": upper, "withinss": spreads * unit}
    if data.preparation.logged:
        measures |= {"lower": np.full(len(lower), np.inf), "upper": np.zeros(len(lower))}
        np.minimum.at(measures["lower"], labels, data.values[:, 0] + 0.0)
        np.maximum.at(measures["upper"], labels, data.values[:, 0] + 0.0)
    if data.weights is not None:
        measures["cluster_weights"] = weights
    return labels, lower + offsets, {name: array.tolist() for name, array in measures.items()}


def _notes(data: Dataset, line: Line, chosen: int, tried: range) -> Iterator[Phrase]:
    """What a user should know about an automatic choice of k."""
    if len(tried) > 1 and chosen == tried[-1] < len(line):
        yield Phrase("solvers.ckmeans.largest", k=chosen)
    if line.weighted and (total := line.weights.sum()) < line.counts.sum():
        yield Phrase("solvers.ckmeans.light", total=f"{total:.4g}", rows=data.n)
