"""The DBSCAN lesson."""

from functools import partial

from clusterreel.algorithms.core.run import Run
from clusterreel.render.lessons.dbscan.analysis import analyse
from clusterreel.render.lessons.dbscan.narration import DbscanNarrator
from clusterreel.render.lessons.dbscan.section import section
from clusterreel.render.lessons.dbscan.stage import DbscanStage
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style
from clusterreel.render.parts.plot import Plot
from clusterreel.render.story.layout import Layout
from clusterreel.render.story.story import Story

_LINES = ("radius", "core", "seed", "spread", "border", "noise")


def tell(run: Run, style: Style, settings: FilmSettings) -> Story:
    words, result = style.words, run.result
    analysis = analyse(run, settings, words)
    stage = Layout.of(settings.pixels, settings.hide, len(_LINES), has_panel=True).stage
    return Story(
        title=words("dbscan.title"),
        facts=[
            words("dbscan.eps", eps=analysis.eps_text),
            words("dbscan.min_samples", count=result.min_samples),
        ],
        script=DbscanNarrator(run, analysis, style, Plot(analysis.view, stage, style).equal).script,
        stage=DbscanStage(analysis),
        section=partial(section, run, analysis, words),
        code=[words(f"dbscan.code.{line}", count=result.min_samples) for line in _LINES],
    )
