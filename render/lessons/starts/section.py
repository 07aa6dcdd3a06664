"""The report's part about starts."""

import numpy as np

from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.topics.starts import RANDOM, SPREAD
from clusterreel.render.lessons.starts import findings
from clusterreel.render.lessons.starts.analysis import Analysis
from clusterreel.render.parts.chart import Chart
from clusterreel.render.story.section import Section, Table
from clusterreel.words import Phrase, Words


def section(run: Study, analysis: Analysis, words: Words) -> Section:
    names = {RANDOM: words("starts.tile.random"), SPREAD: words("starts.tile.spread")}
    rows, charts = [], []
    for kind, costs in analysis.costs.items():
        quantiles = map(words.number, np.quantile(costs, [0, 0.5, 1]).tolist())
        rows.append([names[kind], words.number(analysis.reached(kind)), *quantiles])
        title, numbers = words("starts.report.chart", name=names[kind]), np.arange(len(costs)) + 1.0
        axis, note = words("starts.report.start"), words("starts.report.note")
        charts.append(Chart(title, numbers, costs, axis, "dots", level=analysis.lowest, note=note))
    keys = ("start", "reached", "lowest", "median", "highest")
    headers = [words(f"starts.report.{key}") for key in keys]
    return Section(
        method=[Phrase("starts.report.method")],
        formula=r"P(x) = \frac{D(x)^2}{\sum_y D(y)^2}",
        reference=Phrase("starts.report.reference"),
        headline=findings.verdict(analysis),
        findings=[findings.tally(analysis, kind) for kind in analysis.costs],
        charts=charts,
        tables=[Table(words("starts.tile.costs"), headers, rows)],
    )
