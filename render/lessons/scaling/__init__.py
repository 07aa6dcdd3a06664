"""The topic `scaling`: the same k-means on the numbers as they stand, and on even spreads."""

from clusterreel.algorithms.core.topic import Study
from clusterreel.render.lessons.scaling.analysis import MEASURED, analyse
from clusterreel.render.lessons.scaling.narration import ScalingNarrator
from clusterreel.render.lessons.scaling.section import section
from clusterreel.render.lessons.scaling.shot import Shot
from clusterreel.render.lessons.scaling.stage import ScalingStage
from clusterreel.render.story.kit import FilmSettings, Story, Style


def tell(run: Study, style: Style, settings: FilmSettings) -> Story[Shot]:
    analysis = analyse(run, settings, style)
    narrator = ScalingNarrator(run, style, settings, analysis, Shot(tiles=(MEASURED,)))
    return narrator.story(ScalingStage(run, analysis), lambda: section(run, analysis, style.words))
