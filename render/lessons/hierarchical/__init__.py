"""The hierarchical clustering lesson."""

from dataclasses import replace
from functools import partial

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.render.lessons.hierarchical.analysis import Analysis, analyse
from clusterreel.render.lessons.hierarchical.stage import HierarchicalStage, Shot
from clusterreel.render.lessons.hierarchical.story import write_script
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style
from clusterreel.render.parts.chart import Chart
from clusterreel.render.story.story import Picture, Section, Story
from clusterreel.words import Words

FORMULAS = {
    "single": r"d(A, B) = \min_{a \in A,\, b \in B} \| a - b \|",
    "complete": r"d(A, B) = \max_{a \in A,\, b \in B} \| a - b \|",
    "average": r"d(A, B) = \frac{1}{|A| |B|} \sum_{a \in A} \sum_{b \in B} \| a - b \|",
    "ward": r"d(A, B) = \sqrt{\frac{2 |A| |B|}{|A| + |B|}} \, \| \mu_A - \mu_B \|",
}
REFERENCE = "D. Müllner, Modern hierarchical, agglomerative clustering algorithms, 2011."


def tell(run: Run, style: Style, settings: FilmSettings) -> Story:
    words, analysis = style.words, analyse(run, settings, style)
    linkage = words(f"hierarchical.linkage.{run.result.linkage}")
    return Story(
        title=words("hierarchical.title"),
        facts=[linkage, words("film.k", k=run.result.k)],
        script=write_script(run, analysis, words),
        stage=HierarchicalStage(analysis),
        section=partial(_section, run, analysis, words),
        code=[
            words(f"hierarchical.code.{line}")
            for line in ("start", "find", "merge", "until", "cut")
        ],
        picture_of=partial(_picture_of, analysis),
    )


def _picture_of(analysis: Analysis, merges: int) -> Picture:
    """Step m is merge m. The cut comes after them, and the film always shows it."""
    stage = HierarchicalStage(replace(analysis, scenes=[0, merges]))
    return stage, Shot(appear=1, scene=1, grown=1)


def _section(run: Run, analysis: Analysis, words: Words) -> Section:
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
        method=[words("hierarchical.report.method"), words(f"hierarchical.rule.{result.linkage}")],
        formula=FORMULAS[result.linkage],
        reference=REFERENCE,
        facts=[
            (words("hierarchical.report.cut"), words.number(analysis.tree.cut_height(result.k)))
        ],
        charts=[every] * bool(len(heights)),
        k_charts=[last] * bool(len(heights)),
    )
