"""The Gaussian mixture lesson."""

from functools import partial

from clusterreel.algorithms.run import Run
from clusterreel.render.lessons.gmm.analysis import analyse
from clusterreel.render.lessons.gmm.section import section
from clusterreel.render.lessons.gmm.stage import MixtureStage
from clusterreel.render.lessons.gmm.story import MixtureNarrator
from clusterreel.render.settings import FilmSettings
from clusterreel.render.story import Story
from clusterreel.render.style import Style

_LINES = ("start", "expect", "maximize", "until", "label")


def tell(run: Run, style: Style, settings: FilmSettings) -> Story:
    words, result = style.words, run.result
    analysis = analyse(run, settings, words)
    shapes = [] if result.covariance == "full" else [words(f"gmm.covariance.{result.covariance}")]
    return Story(
        title=words("gmm.title"),
        facts=[words("film.k", k=result.components), *shapes],
        script=MixtureNarrator(run, analysis, style).script,
        stage=MixtureStage(analysis),
        section=partial(section, run, analysis, style),
        code=[words(f"gmm.code.{line}") for line in _LINES],
    )
