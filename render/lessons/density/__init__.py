"""The topic `density`: no single eps suits a tight crowd and a loose one."""

from clusterreel.algorithms.core.topic import Study
from clusterreel.render.lessons.density.analysis import analyse
from clusterreel.render.lessons.density.narration import DensityNarrator
from clusterreel.render.lessons.density.section import section
from clusterreel.render.lessons.density.shot import SWEEP, Shot
from clusterreel.render.lessons.density.stage import DensityStage
from clusterreel.render.story.kit import FilmSettings, Story, Style


def tell(run: Study, style: Style, settings: FilmSettings) -> Story[Shot]:
    analysis = analyse(run, settings, style)
    narrator = DensityNarrator(run, style, settings, analysis, Shot(tiles=(SWEEP,)))
    return narrator.story(DensityStage(run, analysis), lambda: section(run, analysis, style))
