"""The k-means part of the report."""

from dataclasses import replace

import numpy as np

from clusterreel.algorithms.run import Run
from clusterreel.render.lessons.kmeans.analysis import Analysis, chart_by_k
from clusterreel.render.parts.chart import Chart
from clusterreel.render.story import Section, Table
from clusterreel.render.words import Words

FORMULA = r"\text{inertia} = \sum_{j=1}^{k} \sum_{x \in C_j} \| x - \mu_j \|^2"
REFERENCE = (
    "S. P. Lloyd, Least squares quantization in PCM, IEEE Transactions on Information Theory "
    "28(2), 1982."
)


def section(run: Run, analysis: Analysis, words: Words) -> Section:
    result, x_label = run.result, words("kmeans.round")

    def say(key: str) -> str:
        return words(f"kmeans.report.{key}")

    def by_round(indices: list[int], name: str) -> Chart:
        chart = Chart.of(run, indices, "round", name, say(name), x_label)
        return replace(chart, note=say(f"{name}_note"))

    charts = [replace(analysis.chart, note=say("inertia_note"))]
    charts += [replace(by_round(run.find("assign")[1:], "switches"), kind="bars")]
    charts += [by_round(run.find("move"), "movement")]
    tables = []
    if len(trials := result.restarts) > 1:
        numbers, ends = np.arange(1.0, len(trials) + 1), np.array([t["inertia"] for t in trials])
        chart = Chart(say("restarts"), numbers, ends, say("start"), "dots", from_zero=False)
        charts.append(replace(chart, marked=result.shown, note=say("restarts_note")))
        rows = [
            [
                words.number(number),
                say(f"kind.{trial['start']}"),
                words.number(trial["rounds"]),
                words.number(trial["inertia"], 7),
            ]
            for number, trial in enumerate(trials, 1)
        ]
        headers = [say("start"), say("begun"), say("rounds"), words("kmeans.inertia")]
        tables.append(Table(say("restarts"), headers, rows))
    findings = []
    if analysis.better is not None and result.converged:
        findings.append(words("kmeans.poor", better=analysis.better))
    return Section(
        method=[say("method"), say("starts")],
        formula=FORMULA,
        reference=REFERENCE,
        findings=findings,
        facts=[
            (words("kmeans.inertia"), words.number(result.objective, 6)),
            (say("runs"), words.number(len(trials))),
        ],
        charts=[chart for chart in charts if len(chart.x)],
        tables=tables,
        k_charts=[c for name in ("score", "inertia") if (c := chart_by_k(run, name, words))],
    )
