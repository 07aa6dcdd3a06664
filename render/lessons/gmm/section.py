"""The mixture's part of the report."""

from dataclasses import replace

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.selection.disclosure import Statistic, may_show
from clusterreel.render.lessons.gmm.analysis import SURE, Analysis
from clusterreel.render.look.style import Style
from clusterreel.render.story.rounds import Rounds
from clusterreel.render.story.section import Section, Table
from clusterreel.words import Phrase

FORMULA = r"\log L = \sum_{i=1}^{n} \log \sum_{j=1}^{k} \pi_j \, N(x_i \mid \mu_j, \Sigma_j)"
REFERENCE = (
    "A. P. Dempster, N. M. Laird and D. B. Rubin, Maximum likelihood from incomplete data via the "
    "EM algorithm, Journal of the Royal Statistical Society B 39(1), 1977."
)
_MOST_ROWS = 50
_MOST_COLUMNS = 8


def section(run: Run, analysis: Analysis, style: Style) -> Section:
    result, words = run.result, style.words
    rounds = Rounds(run, words, "gmm")
    say = rounds.say
    charts = [
        replace(analysis.climb.chart, note=say("likelihood_note")),
        replace(rounds.chart("gain", run.find("maximize")), log_y=True),
        rounds.switches("expect"),
    ]
    if ends := result.restarts:
        charts.append(rounds.starts(ends, rows=result.restart_rows))
    doubtful, sure = len(analysis.doubtful), words.percent(SURE)
    findings = [Phrase("gmm.report.doubtful", count=doubtful, sure=sure)]
    if analysis.fell is not None:
        findings.append(Phrase("gmm.fell", round=analysis.fell))
    if analysis.better is not None:
        findings.append(Phrase("gmm.poor", better=analysis.level(analysis.better, words)))
    return Section(
        method=[Phrase("gmm.report.method"), Phrase("gmm.report.limits")],
        formula=FORMULA,
        reference=REFERENCE,
        findings=findings,
        facts=[
            (analysis.climb.chart.title, words.number(result.log_likelihood, 6)),
            (words("gmm.bic"), words.number(result.bic, 6)),
            (say("runs"), words.number(len(ends) or 1)),
        ],
        charts=[chart for chart in charts if len(chart.x)],
        tables=[_components(run, style)],
        k_charts=[replace(analysis.bic, note=say("bic_note"))] if analysis.bic else [],
    )


def _components(run: Run, style: Style) -> Table:
    result, words = run.result, style.words
    # After a log or PCA, a deviation is not in any column's unit.
    columns = result.columns[:_MOST_COLUMNS] if result.data.preparation.only_rescales else []
    deviations = np.sqrt(np.diagonal(result.covariances, axis1=1, axis2=2))[:, : len(columns)]
    headers = [words("gmm.report.cluster"), words("gmm.report.weight")]
    headers += [words("gmm.report.deviation", name=name) for name in columns]
    is_shown = [may_show(Statistic.SPREAD, size, run.data) for size in result.sizes]
    deviations = np.where(np.reshape(is_shown, (-1, 1)), deviations, np.nan)
    rows = [
        [style.name(j), words.percent(result.weights[j]), *map(words.number, deviations[j])]
        for j in range(min(result.k, _MOST_ROWS))
    ]
    is_whole = len(rows) == result.k and len(columns) == len(result.columns)
    return Table(
        words(f"gmm.report.{'components' if is_whole else 'some_components'}"), headers, rows
    )
