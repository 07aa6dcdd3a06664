"""The k-means part of the report."""

from dataclasses import replace

from clusterreel.algorithms.core.run import Run
from clusterreel.render.lessons.kmeans.analysis import Analysis, chart_by_k
from clusterreel.render.story.rounds import Rounds
from clusterreel.render.story.section import Section, Table
from clusterreel.words import Phrase, Words

FORMULA = r"\text{inertia} = \sum_{j=1}^{k} \sum_{x \in C_j} \| x - \mu_j \|^2"
REFERENCE = (
    "S. P. Lloyd, Least squares quantization in PCM, IEEE Transactions on Information Theory "
    "28(2), 1982."
)


def section(run: Run, analysis: Analysis, words: Words) -> Section:
    result, rounds = run.result, Rounds(run, words, "kmeans")
    say, tables = rounds.say, []
    charts = [
        replace(analysis.chart, note=say("inertia_note")),
        rounds.switches("assign"),
        rounds.chart("movement", run.find("move")),
    ]
    if len(trials := result.restarts) > 1:
        charts.append(rounds.starts([trial["inertia"] for trial in trials]))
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
        findings.append(Phrase("kmeans.poor", better=analysis.better.inertia))
    return Section(
        method=[Phrase("kmeans.report.method"), Phrase("kmeans.report.starts")],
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
