"""The hierarchical clustering lesson."""

from clusterreel.render.lessons.hierarchical.analysis import analyse
from clusterreel.render.lessons.hierarchical.narration import HierarchicalNarrator
from clusterreel.render.lessons.hierarchical.section import section
from clusterreel.render.lessons.hierarchical.shot import Shot
from clusterreel.render.lessons.hierarchical.stage import HierarchicalStage
from clusterreel.render.story.kit import FilmSettings, Run, Story, Style


def tell(run: Run, style: Style, settings: FilmSettings) -> Story[Shot]:
    analysis = analyse(run, settings, style)
    narrator = HierarchicalNarrator(run, style, settings, analysis, Shot())
    stage = HierarchicalStage(run, analysis)
    return narrator.story(stage, lambda: section(run, analysis, style.words))
