"""The report's part about failure."""

from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.topics.failure import EXHIBITS, KMEANS
from clusterreel.render.lessons.failure import findings
from clusterreel.render.lessons.failure.analysis import Analysis
from clusterreel.render.story.section import Section, Table
from clusterreel.words import Phrase, Words


def section(run: Study, analysis: Analysis, words: Words) -> Section:
    result = run.result
    if result.tour:
        found = [findings.cure(exhibit, analysis) for exhibit in EXHIBITS]
    else:
        found = [findings.contest(rival, analysis) for rival in run.names[1:]]
        if result.lead == KMEANS and result.noise_tests:
            found.append(findings.against_noise(run, KMEANS, words))
    rows = [
        [
            words(f"failure.tile.{name.partition('_')[0]}") if result.tour else run.data.name,
            words(f"failure.tile.{entry.kind}"),
            "–" if entry.wrong is None else words.number(len(entry.wrong)),
            words.number(len(entry.cut)),
        ]
        for name, entry in analysis.items()
    ]
    headers = [words(f"failure.report.{key}") for key in ("data", "algorithm", "misplaced", "cut")]
    return Section(
        method=[
            Phrase("failure.report.method"),
            Phrase(f"failure.report.{'tour' if result.tour else 'own'}"),
        ],
        headline=findings.verdict(run),
        findings=found,
        facts=[(words("report.facts.clusters"), words.number(result.k))],
        tables=[Table(words("failure.report.runs"), headers, rows)],
    )
