"""The k-means lesson."""

from clusterreel.render.lessons.kmeans.analysis import analyse
from clusterreel.render.lessons.kmeans.narration import KMeansNarrator
from clusterreel.render.lessons.kmeans.section import section
from clusterreel.render.lessons.kmeans.shot import Shot
from clusterreel.render.lessons.kmeans.stage import KMeansStage
from clusterreel.render.story.kit import FilmSettings, Run, Story, Style


def tell(run: Run, style: Style, settings: FilmSettings) -> Story[Shot]:
    analysis = analyse(run, settings, style.words)
    narrator = KMeansNarrator(run, style, settings, analysis, Shot())
    return narrator.story(KMeansStage(run, analysis), lambda: section(run, analysis, style.words))
