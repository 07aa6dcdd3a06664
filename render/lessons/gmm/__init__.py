"""The Gaussian mixture lesson."""

from functools import partial

from clusterreel.algorithms.core.run import Run
from clusterreel.render.lessons.gmm.analysis import analyse
from clusterreel.render.lessons.gmm.narration import MixtureNarrator
from clusterreel.render.lessons.gmm.section import section
from clusterreel.render.lessons.gmm.stage import MixtureStage, Shot
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style
from clusterreel.render.story.story import Picture, Story
from clusterreel.words import Words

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
        picture_of=partial(_picture_of, run, settings, words),
    )


def _picture_of(run: Run, settings: FilmSettings, words: Words, step: int) -> Picture | None:
    """An E step shows a model with its own shares, and an M step the next model with those."""
    if (phase := run.steps[step].phase) not in ("expect", "maximize"):
        return None
    fitted = [index for index in run.find("start", "maximize") if index <= step]
    analysis = analyse(run, settings, words, also=fitted[-2:])
    model = [scene.step for scene in analysis.scenes].index(fitted[-1])
    shares = model - (phase == "maximize")
    return MixtureStage(analysis), Shot(appear=1, placed=1, tinted=1, model=model, shares=shares)
