"""The topic `starts`: a race, a run that is stuck, k-means++, and the costs of many starts."""

from clusterreel.algorithms.core.topic import Study
from clusterreel.render.lessons.starts.analysis import analyse
from clusterreel.render.lessons.starts.narration import StartsNarrator
from clusterreel.render.lessons.starts.section import section
from clusterreel.render.lessons.starts.shot import Shot
from clusterreel.render.lessons.starts.stage import StartsStage
from clusterreel.render.story.kit import FilmSettings, Story, Style


def tell(run: Study, style: Style, settings: FilmSettings) -> Story[Shot]:
    analysis = analyse(run, settings, style)
    narrator = StartsNarrator(run, style, settings, analysis, Shot(tiles=(analysis.racers[0],)))
    return narrator.story(StartsStage(run, analysis), lambda: section(run, analysis, style.words))
