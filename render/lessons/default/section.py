"""The report's part for an algorithm with no lesson: its docstring and its statistics."""

from inspect import cleandoc

from clusterreel.algorithms.core.run import Run
from clusterreel.render.lessons.default.analysis import Analysis
from clusterreel.render.story.section import Section


def section(run: Run, analysis: Analysis) -> Section:
    kind = type(run.algorithm)
    paragraphs = cleandoc(kind.__doc__ or "").split("\n\n") if kind.summary() else []
    return Section(method=[" ".join(text.split()) for text in paragraphs], charts=analysis.charts)
