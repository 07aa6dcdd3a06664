"""Several algorithms side by side, each drawn by its own lesson, and then a scoreboard."""

from clusterreel.algorithms.core.comparison import Comparison
from clusterreel.render.lessons.compare.analysis import analyse
from clusterreel.render.lessons.compare.narration import CompareNarrator
from clusterreel.render.lessons.compare.section import section
from clusterreel.render.lessons.compare.shot import Shot
from clusterreel.render.lessons.compare.stage import CompareStage
from clusterreel.render.story.kit import FilmSettings, Story, Style


def tell(run: Comparison, style: Style, settings: FilmSettings) -> Story[Shot]:
    analysis = analyse(run, settings, style)
    narrator = CompareNarrator(run, style, settings, analysis, Shot())
    return narrator.story(CompareStage(analysis), lambda: section(run, analysis, style.words))
