"""The DBSCAN lesson."""

from clusterreel.render.lessons.dbscan.analysis import analyse
from clusterreel.render.lessons.dbscan.narration import DbscanNarrator
from clusterreel.render.lessons.dbscan.section import section
from clusterreel.render.lessons.dbscan.shot import Shot
from clusterreel.render.lessons.dbscan.stage import DbscanStage
from clusterreel.render.story.kit import FilmSettings, Run, Story, Style


def tell(run: Run, style: Style, settings: FilmSettings) -> Story[Shot]:
    analysis = analyse(run, settings, style.words)
    narrator = DbscanNarrator(run, style, settings, analysis, Shot())
    return narrator.story(DbscanStage(run, analysis), lambda: section(run, analysis, style.words))
