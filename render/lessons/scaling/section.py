"""The report's part about scaling."""

import numpy as np

from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.selection.disclosure import Statistic, may_show
from clusterreel.render.lessons.scaling import findings
from clusterreel.render.lessons.scaling.analysis import MEASURED, SCALED, Analysis
from clusterreel.render.story.section import Section, Table
from clusterreel.words import Phrase, Words

_MOST_COLUMNS = 30


def section(run: Study, analysis: Analysis, words: Words) -> Section:
    preparation, (before, after) = run[SCALED].data.preparation, analysis.shares.values()
    has_spreads = may_show(Statistic.SPREAD, run.data.n, run.data)
    rows = [
        [
            run.data.columns[j],
            words.number(preparation.spreads[j] * bool(before[j])) if has_spreads else "–",
            words.percent(before[j]),
            words.percent(after[j]),
        ]
        for j in np.argsort(-before, kind="stable")[:_MOST_COLUMNS].tolist()
    ]
    runs = [words(f"scaling.tile.{name}") for name in (MEASURED, SCALED)]
    headers = [words("scaling.report.column"), words(f"case.spread_{preparation.scale}"), *runs]
    return Section(
        method=[Phrase("scaling.report.method"), Phrase("scaling.advice")],
        formula=r"z_{ij} = \frac{x_{ij} - m_j}{s_j}",
        headline=findings.changes(run, analysis),
        findings=[findings.shares(analysis, words), *findings.against_classes(run)],
        facts=[
            (words("report.facts.clusters"), words.number(run.result.k)),
            (words("scaling.report.changed"), words.number(len(analysis.pairing.moved))),
        ],
        tables=[Table(words("scaling.tile.shares"), headers, rows)],
    )
