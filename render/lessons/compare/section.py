"""A comparison's part of the report."""

from dataclasses import replace

from clusterreel.algorithms.core.run import Run
from clusterreel.render.lessons.compare.analysis import Analysis
from clusterreel.render.story.section import Section, Table
from clusterreel.words import Phrase, Words


def section(run: Run, analysis: Analysis, words: Words) -> Section:
    entries, findings, agreement = analysis.entries, analysis.findings, run.result.agreement
    names, corner = [entry.title for entry in entries], words("compare.algorithm")
    pairs = [[name, *map(words.score, row)] for name, row in zip(names, agreement, strict=True)]
    sections = [entry.story.section() for entry in entries]
    charts = [
        replace(chart, title=f"{name}: {chart.title}", steps=None)
        for name, own in zip(names, sections, strict=True)
        for chart in own.charts[:1]
    ]
    methods = (own.method[0] for own in sections if own.method)
    method = "method" if analysis.scoreboard.has_one_view else "method_apart"
    return Section(
        method=[Phrase(f"compare.report.{method}"), *dict.fromkeys(methods)],
        headline=findings[0],
        findings=findings[1:],
        charts=charts,
        tables=[
            analysis.scoreboard.table(words),
            Table(words("compare.report.agreement"), [corner, *names], pairs),
        ],
    )
