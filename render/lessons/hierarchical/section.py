"""The hierarchical clustering part of the report."""

from dataclasses import replace

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.render.lessons.hierarchical.analysis import Analysis
from clusterreel.render.parts.chart import Chart
from clusterreel.render.story.section import Section
from clusterreel.words import Phrase, Words

FORMULAS = {
    "single": r"d(A, B) = \min_{a \in A,\, b \in B} \| a - b \|",
    "complete": r"d(A, B) = \max_{a \in A,\, b \in B} \| a - b \|",
    "average": r"d(A, B) = \frac{1}{|A| |B|} \sum_{a \in A} \sum_{b \in B} \| a - b \|",
    "ward": r"d(A, B) = \sqrt{\frac{2 |A| |B|}{|A| + |B|}} \, \| \mu_A - \mu_B \|",
}
REFERENCE = "D. Müllner, Modern hierarchical, agglomerative clustering algorithms, 2011."


def section(run: Run, analysis: Analysis, words: Words) -> Section:
    result, title = run.result, words("hierarchical.height")
    heights = result.last_heights
    last = Chart(
        title,
        np.arange(2.0, len(heights) + 2),
        heights,
        words("hierarchical.report.before"),
        "bars",
        marked=result.k - 2 if result.k > 1 else None,
        note=words("hierarchical.report.last_note"),
    )
    every = replace(analysis.chart, note=words("hierarchical.report.heights_note"))
    return Section(
        method=[
            Phrase("hierarchical.report.method"),
            Phrase(f"hierarchical.rule.{result.linkage}"),
        ],
        formula=FORMULAS[result.linkage],
        reference=REFERENCE,
        facts=[
            (words("hierarchical.report.cut"), words.number(analysis.tree.cut_height(result.k)))
        ],
        charts=[every] * bool(len(heights)),
        k_charts=[last] * bool(len(heights)),
    )
