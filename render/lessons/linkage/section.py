"""The report's part about linkage."""

from clusterreel.algorithms.core.topic import Study
from clusterreel.render.lessons.linkage import findings
from clusterreel.render.lessons.linkage.analysis import Analysis
from clusterreel.render.story.section import Section, Table
from clusterreel.words import Phrase, Words


def section(run: Study, analysis: Analysis, words: Words) -> Section:
    rows = []
    for name in run.names:
        result = run[name].result
        numbers = (
            result.sizes.max(),
            result.sizes.min(),
            analysis.trees[name].tree.cut_height(result.k),
        )
        rows.append([str(findings.named(name, words)), *map(words.number, numbers)])
    headers = [words(f"linkage.report.{key}") for key in ("linkage", "largest", "smallest")]
    lead = words(f"hierarchical.linkage.{run.result.lead}")
    return Section(
        method=[
            Phrase("hierarchical.report.method"),
            *(Phrase(f"linkage.report.{name}") for name in run.names),
            Phrase("linkage.report.files", lead=lead),
        ],
        headline=findings.disagreement(run, words)[0],
        findings=[findings.chaining(run, analysis, words), Phrase("linkage.advice")],
        facts=[(words("report.facts.clusters"), words.number(run.result.k))],
        tables=[
            Table(words("linkage.report.cuts"), [*headers, words("hierarchical.report.cut")], rows)
        ],
    )
