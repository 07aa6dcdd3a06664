"""The report's part about choosing k."""

from clusterreel.algorithms.core.topic import Study
from clusterreel.render.lessons.choose_k import findings
from clusterreel.render.lessons.choose_k.analysis import Analysis
from clusterreel.render.story.section import Section, Table
from clusterreel.words import Phrase, Words


def section(run: Study, analysis: Analysis, words: Words) -> Section:
    said = [findings.bend(analysis, words)] * (len(analysis.costs) > 1)
    if analysis.roundest:
        said.append(findings.peak(analysis, analysis.roundest, words))
    gaps = {}
    if chart := analysis.charts.get("gaps"):
        said.append(findings.gap(analysis, words))
        assert chart.errors is not None
        for k, value, error in zip(chart.x, chart.y, chart.errors, strict=True):
            gaps[k] = f"{words.fixed(value, 2)} ± {words.fixed(error, 2)}"
    rows = [
        [words.number(k), words.number(cost), words.score(analysis.scores.get(k)), gaps.get(k, "–")]
        for k, cost in analysis.costs.items()
    ]
    headers = ["k", *(words(f"choose_k.tile.{name}") for name in ("cost", "scores", "gaps"))]
    return Section(
        method=[Phrase("choose_k.report.method"), Phrase("choose_k.report.gap_method")],
        formula=r"s = \frac{b - a}{\max(a, b)}",
        reference=Phrase("choose_k.report.reference"),
        headline=findings.verdict(run, analysis, words),
        findings=said,
        charts=list(analysis.charts.values()),
        tables=[Table(words("choose_k.report.table"), headers, rows)],
    )
