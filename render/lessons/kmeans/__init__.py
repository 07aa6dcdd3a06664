"""The k-means lesson."""

from clusterreel.render.lessons.kmeans.analysis import analyse
from clusterreel.render.lessons.kmeans.narration import KMeansNarrator
from clusterreel.render.lessons.kmeans.paired import is_paired, paired
from clusterreel.render.lessons.kmeans.section import section
from clusterreel.render.lessons.kmeans.shot import Shot
from clusterreel.render.lessons.kmeans.stage import KMeansStage
from clusterreel.render.story.kit import FilmSettings, Run, Story, Style


def tell(run: Run, style: Style, settings: FilmSettings) -> Story[Shot]:
    narrator, stage = (paired if is_paired(run, style) else _plain)(run, style, settings)
    return narrator.story(stage, lambda: section(run, stage.analysis, style.words))


def _plain(run: Run, style: Style, settings: FilmSettings) -> tuple[KMeansNarrator, KMeansStage]:
    analysis = analyse(run, settings, style.words)
    return KMeansNarrator(run, style, settings, analysis, Shot()), KMeansStage(run, analysis)
