"""The report's part about density."""

from clusterreel.algorithms.core.topic import Study
from clusterreel.render.lessons.density import findings
from clusterreel.render.lessons.density.analysis import Analysis
from clusterreel.render.story.kit import Style
from clusterreel.render.story.section import Section, Table
from clusterreel.words import Phrase


def section(run: Study, analysis: Analysis, style: Style) -> Section:
    words, result = style.words, run.result
    headers = [words(f"density.report.{key}") for key in ("eps", "k", "noise", "crowds_found")]
    rows = [[words.number(value) for value in entry.values()] for entry in result.eps_curve]
    return Section(
        method=[Phrase("density.report.method"), Phrase("density.advice")],
        headline=findings.verdict(run, analysis, style),
        findings=[*findings.either_way(analysis, style), *findings.against_classes(run)],
        facts=[
            (words("density.report.crowds"), words.number(result.k)),
            (words("hdbscan.report.min_samples"), words.number(result.min_samples)),
        ],
        charts=[analysis.curve],
        tables=[Table(words("density.report.sweep"), headers, rows)],
    )
