"""A comparison's part of the report."""

from dataclasses import replace

from clusterreel.render.lessons.compare.entries import Entry
from clusterreel.render.lessons.compare.scoreboard import Scoreboard
from clusterreel.render.story.section import Section, Table
from clusterreel.words import Phrase, Words


def section(
    entries: list[Entry],
    agreement: list[list[float]],
    board: Scoreboard,
    findings: list[str],
    words: Words,
) -> Section:
    names, corner = [entry.title for entry in entries], words("compare.algorithm")
    pairs = [[name, *map(words.score, row)] for name, row in zip(names, agreement, strict=True)]
    sections = [entry.story.section() for entry in entries]
    charts = [
        replace(chart, title=f"{name}: {chart.title}", steps=None)
        for name, own in zip(names, sections, strict=True)
        for chart in own.charts[:1]
    ]
    methods = (own.method[0] for own in sections if own.method)
    return Section(
        method=[Phrase("compare.report.method"), *dict.fromkeys(methods)],
        headline=findings[0],
        findings=findings[1:],
        charts=charts,
        tables=[
            board.table(words),
            Table(words("compare.report.agreement"), [corner, *names], pairs),
        ],
    )
