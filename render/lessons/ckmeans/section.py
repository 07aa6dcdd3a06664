"""The Ckmeans part of the report: the work done, the cost and BIC by k, and the breaks."""

from dataclasses import replace

import numpy as np

from clusterreel.algorithms.ckmeans.sweep import tried
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.selection.sweep import Sweep
from clusterreel.render.charts.choose_k import sweep_chart
from clusterreel.render.lessons.ckmeans.answer import in_full
from clusterreel.render.lessons.ckmeans.result import ResultPicture, verdict
from clusterreel.render.look.style import Style
from clusterreel.render.parts.chart import Chart
from clusterreel.render.story.section import Section, Table
from clusterreel.words import Phrase, Words

FORMULA = (
    r"\mathrm{cost}(q, i) = \min_{q \le j \le i} "
    r"\left[ \mathrm{cost}(q - 1, j - 1) + \sum_{t = j}^{i} w_t (x_t - \bar{x}_{j..i})^2 \right]"
)


def k_charts(result: Result, words: Words) -> list[Chart]:
    """The cost and the BIC of each k that an automatic run tried, if it had a choice."""
    return _by_k(tried(result), result.k, words)


def _by_k(sweep: Sweep | None, k: int, words: Words) -> list[Chart]:
    if sweep is None or "bic" not in sweep.scores:
        return []
    label = words("ckmeans.report.marked", k=k)
    note = words("ckmeans.report.sampled", count=sweep.sample) if sweep.sample else ""
    cost, bic = (
        sweep_chart(sweep.scores[name], k, words(f"ckmeans.report.{name}"), label, note)
        for name in ("cost", "bic")
    )
    return [replace(cost, kind="bars"), replace(bic, kind="dots", from_zero=False)]


def section(run: Run, picture: ResultPicture, style: Style) -> Section:
    result, words = run.result, style.words
    findings = [
        Phrase("ckmeans.report.exact", count=result.k, cost=words.number(result.objective, 6))
    ]
    if result.k > 1:
        findings.append(Phrase("ckmeans.report.explained", share=words.percent(result.explained)))
    if len(result.details.get("bic", ())) > 1:
        low, high = min(result.bic), max(result.bic)
        findings.append(Phrase("ckmeans.report.chosen", k=result.k, low=low, high=high))
    counts = ("distinct", "cells", "evaluations", "naive_evaluations")
    method = ["method", "pruning", *(["bounds"] if run.find("bound") else [])]
    return Section(
        method=[Phrase(f"ckmeans.report.{key}") for key in method],
        formula=FORMULA,
        reference=Phrase("ckmeans.report.reference"),
        outcome=Phrase("ckmeans.report.optimal") if result.k > 1 else "",
        findings=findings,
        facts=[
            (words(f"ckmeans.report.{key}"), words.number(result.details[key])) for key in counts
        ],
        charts=_convergence(run, words),
        tables=[_classes(picture, style), *_comparison(picture, words)],
        k_charts=_by_k(run.sweep, result.k, words),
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
