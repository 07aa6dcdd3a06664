"""The Gaussian mixture lesson."""

from clusterreel.render.lessons.gmm.analysis import analyse
from clusterreel.render.lessons.gmm.narration import MixtureNarrator
from clusterreel.render.lessons.gmm.section import section
from clusterreel.render.lessons.gmm.shot import Shot
from clusterreel.render.lessons.gmm.stage import MixtureStage
from clusterreel.render.story.kit import FilmSettings, Run, Story, Style


def tell(run: Run, style: Style, settings: FilmSettings) -> Story[Shot]:
    analysis = analyse(run, settings, style)
    narrator = MixtureNarrator(run, style, settings, analysis, Shot(bic=float(bool(analysis.bic))))
    return narrator.story(MixtureStage(run, analysis), lambda: section(run, analysis, style))
