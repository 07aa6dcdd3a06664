"""The Ckmeans part of the report: the work done, the cost and BIC by k, and the breaks."""

from dataclasses import replace

import numpy as np

from clusterreel.algorithms.ckmeans import Ckmeans, bic
from clusterreel.algorithms.ckmeans.line import Line
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run
from clusterreel.limits import MAX_K
from clusterreel.render.lessons.ckmeans.answer import in_full
from clusterreel.render.lessons.ckmeans.result import ResultPicture, verdict
from clusterreel.render.look.style import Style
from clusterreel.render.parts.chart import Chart
from clusterreel.render.story.section import Section, Table
from clusterreel.words import Words

FORMULA = (
    r"\mathrm{cost}(q, i) = \min_{q \le j \le i} "
    r"\left[ \mathrm{cost}(q - 1, j - 1) + \sum_{t = j}^{i} w_t (x_t - \bar{x}_{j..i})^2 \right]"
)
SWEEP_REACH = 4  # a fixed k is set among this many on each side
SWEEP_VALUES = 50_000  # past this many, the sweep runs on a sample


def k_charts(result: Result, chosen: int, words: Words, note: str = "") -> list[Chart]:
    """The cost and the BIC of each k that an automatic run tried, if it had a choice."""
    ks = list(result.details.get("bic", ()))
    if len(ks) < 2:
        return []
    x, label = np.array(ks, float), words("ckmeans.report.marked", k=chosen)
    marked = ks.index(chosen) if chosen in ks else None
    costs, scores = (np.array([by_k[k] for k in ks]) for by_k in (result.cost_by_k, result.bic))
    title = words("ckmeans.report.bic")
    return [
        Chart(words("ckmeans.report.cost"), x, costs, label, "bars", marked=marked, note=note),
        Chart(title, x, scores, label, "dots", from_zero=False, marked=marked, note=note),
    ]


def section(run: Run, picture: ResultPicture, style: Style) -> Section:
    result, words = run.result, style.words
    findings = [
        words("ckmeans.report.exact", count=result.k, cost=words.number(result.objective, 6))
    ]
    if result.k > 1:
        findings.append(words("ckmeans.report.explained", share=words.percent(result.explained)))
    if len(result.details.get("bic", ())) > 1:
        low, high = min(result.bic), max(result.bic)
        findings.append(words("ckmeans.report.chosen", k=result.k, low=low, high=high))
    counts = ("distinct", "cells", "evaluations", "naive_evaluations")
    method = ["method", "pruning", *(["bounds"] if run.find("bound") else [])]
    return Section(
        method=[words(f"ckmeans.report.{key}") for key in method],
        formula=FORMULA,
        reference=words("ckmeans.report.reference"),
        outcome=words("ckmeans.report.optimal") if result.k > 1 else "",
        findings=findings,
        facts=[
            (words(f"ckmeans.report.{key}"), words.number(result.details[key])) for key in counts
        ],
        charts=_convergence(run, words),
        tables=[_classes(picture, style), *_comparison(picture, words)],
        k_charts=k_charts(result, result.k, words) or _sweep(run, words),
    )


def _exact_rows(run: Run) -> list[int]:
    return run.find("refine") or run.find("row")


def _convergence(run: Run, words: Words) -> list[Chart]:
    rows, label = _exact_rows(run), words("ckmeans.report.clusters")
    solved = [index for index in rows if "cost" in run.steps[index].stats]
    cost = Chart.of(run, solved, "clusters", "cost", words("ckmeans.report.cost"), label)
    cost = replace(cost, marked=int(np.searchsorted(cost.x, run.result.k)))
    work = [
        replace(
            Chart.of(run, rows, "clusters", key, words(f"ckmeans.report.{key}"), label), kind="bars"
        )
        for key in ("cells", "evaluations")
    ]
    naive = np.array([run.steps[index].stats["naive_evaluations"] for index in rows])
    saving = replace(work[1], title=words("ckmeans.report.share_tried"), y=100 * work[1].y / naive)
    # A run on bins has no cost for most k, and a line through two points would invent them.
    return [cost, *work, saving] if solved == rows else [work[1], work[0], saving]


def _sweep(run: Run, words: Words) -> list[Chart]:
    """BIC and cost round a k that the user fixed."""
    data, k, note = run.data, run.result.k, ""
    if run.result.distinct > SWEEP_VALUES:
        rows = np.random.default_rng(0).choice(data.n, SWEEP_VALUES, replace=False)
        weights = None if data.weights is None else data.weights[rows]
        data = replace(data, values=data.values[rows], weights=weights, truth=None, used=None)
        note = words("ckmeans.report.sampled", count=SWEEP_VALUES)
    line = Line.of(data.values[:, 0], data.weights)
    low, high = max(k - SWEEP_REACH, 1), min(max(k + SWEEP_REACH, 9), MAX_K)
    if not bic.can_score(line) or low >= len(line):
        return []
    return k_charts(Ckmeans(k="auto", k_range=(low, high)).fit(data), k, words, note)


def _table(key: str, headers: list[str], rows: list[list[str]], words: Words) -> Table:
    return Table(
        words(f"ckmeans.report.{key}"), [words(f"ckmeans.report.{h}") for h in headers], rows
    )


def _classes(picture: ResultPicture, style: Style) -> Table:
    words, answer = style.words, picture.answer
    breaks, rows = [in_full(value, words) for value in answer.breaks], []
    for index, (cluster, below) in enumerate(zip(answer.clusters, ["–", *breaks], strict=True)):
        numbers = [words.number(cluster.size), words.number(cluster.spread, 4)]
        rows.append([style.name(index), below, answer.extent(cluster, words), *numbers])
    return _table("classes", ["cluster", "break_below", "extent", "size", "spread"], rows, words)


def _comparison(picture: ResultPicture, words: Words) -> list[Table]:
    if (alternatives := picture.alternatives) is None:
        return []
    rows = [
        [
            words(f"ckmeans.method.{one.key}"),
            words.number(one.cost, 6),
            verdict(alternatives, one, words),
        ]
        for one in alternatives.entries
    ]
    return [_table("comparison", ["way", "spread", "standing"], rows, words)]
