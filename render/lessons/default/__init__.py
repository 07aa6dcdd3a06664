"""The lesson for an algorithm that has none of its own: it shows whatever the steps hold."""

from clusterreel.render.lessons.default.analysis import analyse
from clusterreel.render.lessons.default.narration import DefaultNarrator
from clusterreel.render.lessons.default.section import section
from clusterreel.render.lessons.default.shot import Shot
from clusterreel.render.lessons.default.stage import DefaultStage
from clusterreel.render.story.kit import FilmSettings, Run, Story, Style


def tell(run: Run, style: Style, settings: FilmSettings) -> Story[Shot]:
    analysis = analyse(run, settings, style.words)
    narrator = DefaultNarrator(run, style, settings, analysis, Shot())
    return narrator.story(DefaultStage(run, analysis), lambda: section(run, analysis))
