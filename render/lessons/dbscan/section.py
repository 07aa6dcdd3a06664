"""The DBSCAN part of the report."""

from dataclasses import replace

from clusterreel.algorithms.core.run import Run
from clusterreel.render.charts.choose_k import sweep_chart
from clusterreel.render.lessons.dbscan.analysis import Analysis
from clusterreel.render.parts.chart import Chart
from clusterreel.render.story.section import Section
from clusterreel.words import Phrase, Words

FORMULA = r"x \text{ is core} \iff |\{ y : \| x - y \| \le \varepsilon \}| \ge \text{min samples}"
REFERENCE = (
    "M. Ester, H.-P. Kriegel, J. Sander and X. Xu, A density-based algorithm for discovering "
    "clusters in large spatial databases with noise, KDD-96, 1996."
)


def section(run: Run, analysis: Analysis, words: Words) -> Section:
    result = run.result

    def say(key: str, **values: object) -> str:
        return words(f"dbscan.report.{key}", **values)

    def by_wave(name: str, title: str) -> Chart:
        chart = Chart.of(run, run.find("grow"), "wave", name, title, words("dbscan.wave"))
        return replace(chart, note=say(f"{name}_note"))

    note = say("curve_note", eps=analysis.eps_text, suggested=result.suggested_eps)
    if result.widened:
        note += " " + say("curve_widened")
    if len(analysis.measured) < result.n:
        note += " " + say("curve_sample", count=len(analysis.measured))
    curve = replace(analysis.curve, level=analysis.level, note=note)
    growth = [by_wave("clustered", analysis.growth.title), by_wave("added", say("added"))]
    kinds = Phrase(f"dbscan.report.{'kinds' if result.border else 'all_core'}", count=result.border)
    return Section(
        method=[Phrase("dbscan.report.method"), Phrase("dbscan.report.limits")],
        formula=FORMULA,
        reference=REFERENCE,
        findings=[kinds if result.k else Phrase("dbscan.only_noise")],
        facts=[
            (say("eps"), analysis.eps_text),
            (say("min_samples"), words.number(result.min_samples)),
            (say("noise"), words.percent(result.noise / result.n)),
        ],
        charts=[curve, *growth] if result.k else [curve],
        k_charts=_by_eps(run, words) or [curve],
    )


def _by_eps(run: Run, words: Words) -> list[Chart]:
    label = words("dbscan.report.eps")
    charts = []
    for name, scores in run.sweep.scores.items() if run.sweep else ():
        key = f"dbscan.report.{name}_by_eps"
        charts.append(sweep_chart(scores, run.result.eps, words(key), label, words(f"{key}_note")))
    return charts
