"""The spectral lesson: a graph, its smoothest vector, the cut, and k-means for comparison."""

from clusterreel.render.lessons.spectral.analysis import analyse
from clusterreel.render.lessons.spectral.narration import SpectralNarrator
from clusterreel.render.lessons.spectral.section import section
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.lessons.spectral.stage import SpectralStage
from clusterreel.render.story.kit import FilmSettings, Run, Story, Style


def tell(run: Run, style: Style, settings: FilmSettings) -> Story[Shot]:
    analysis = analyse(run, settings, style.words)
    narrator = SpectralNarrator(run, style, settings, analysis, Shot())
    stage = SpectralStage(run, analysis, style.words)
    return narrator.story(stage, lambda: section(run, analysis, stage.panels, style.words))
