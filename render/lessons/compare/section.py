"""A comparison's part of the report."""

from dataclasses import replace

from clusterreel.algorithms.core.run import Run
from clusterreel.render.lessons.compare.analysis import Analysis
from clusterreel.render.story.section import Section, Table
from clusterreel.words import Phrase, Words


def section(run: Run, analysis: Analysis, words: Words) -> Section:
    entries, agreement = analysis.entries, run.result.agreement
    findings = [finding.sentence for finding in analysis.findings]
    names, corner = [entry.title for entry in entries], words("compare.algorithm")
    pairs = [[name, *map(words.score, row)] for name, row in zip(names, agreement, strict=True)]
    sections = [entry.story.section() for entry in entries]
    charts = [
        replace(chart, title=f"{name}: {chart.title}", steps=None)
        for name, own in zip(names, sections, strict=True)
        for chart in own.charts[:1]
    ]
    described: dict[str, list[str]] = {}  # entries with the same method share its paragraph
    for entry, own in zip(entries, sections, strict=True):
        for paragraph in own.method[: 2 if entry.linkage else 1]:
            described.setdefault(words.say(paragraph), []).append(entry.title)
    methods = [
        Phrase("compare.report.of", names=tuple(owners), method=text)
        for text, owners in described.items()
    ]
    method = "method" if analysis.scoreboard.has_one_view else "method_apart"
    return Section(
        method=[Phrase(f"compare.report.{method}"), *methods],
        headline=findings[0],
        findings=findings[1:],
        charts=charts,
        tables=[
            analysis.scoreboard.table(words),
            Table(words("compare.report.agreement"), [corner, *names], pairs),
        ],
    )
