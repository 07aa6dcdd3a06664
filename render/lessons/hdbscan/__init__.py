"""The HDBSCAN lesson."""

from clusterreel.render.lessons.hdbscan.analysis import analyse
from clusterreel.render.lessons.hdbscan.narration import HdbscanNarrator
from clusterreel.render.lessons.hdbscan.section import section
from clusterreel.render.lessons.hdbscan.shot import Shot
from clusterreel.render.lessons.hdbscan.stage import HdbscanStage
from clusterreel.render.story.kit import FilmSettings, Run, Story, Style


def tell(run: Run, style: Style, settings: FilmSettings) -> Story[Shot]:
    analysis = analyse(run, settings, style)
    narrator = HdbscanNarrator(run, style, settings, analysis, Shot())
    return narrator.story(HdbscanStage(run, analysis), lambda: section(run, analysis, style))
