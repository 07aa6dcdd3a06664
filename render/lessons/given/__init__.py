"""The short film of a clustering made elsewhere: its result, and how well it fits."""

from clusterreel.render.lessons.given.analysis import analyse
from clusterreel.render.lessons.given.narration import GivenNarrator
from clusterreel.render.lessons.given.section import section
from clusterreel.render.lessons.given.shot import Shot
from clusterreel.render.lessons.given.stage import GivenStage
from clusterreel.render.story.kit import FilmSettings, Run, Story, Style


def tell(run: Run, style: Style, settings: FilmSettings) -> Story[Shot]:
    analysis = analyse(run, settings, style.words)
    narrator = GivenNarrator(run, style, settings, analysis, Shot())
    return narrator.story(GivenStage(run, analysis), lambda: section(run))
