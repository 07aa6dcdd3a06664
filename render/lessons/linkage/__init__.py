"""The topic `linkage`: four ways to measure between two groups, and the trees that they grow."""

from clusterreel.algorithms.core.topic import Study
from clusterreel.render.lessons.linkage.analysis import analyse
from clusterreel.render.lessons.linkage.narration import LinkageNarrator
from clusterreel.render.lessons.linkage.section import section
from clusterreel.render.lessons.linkage.shot import DATA, Shot
from clusterreel.render.lessons.linkage.stage import LinkageStage
from clusterreel.render.story.kit import FilmSettings, Story, Style


def tell(run: Study, style: Style, settings: FilmSettings) -> Story[Shot]:
    analysis = analyse(run, settings, style)
    narrator = LinkageNarrator(run, style, settings, analysis, Shot(tiles=(DATA,)))
    return narrator.story(LinkageStage(run, analysis), lambda: section(run, analysis, style.words))
