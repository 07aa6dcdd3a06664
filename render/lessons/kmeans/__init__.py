"""The k-means lesson."""

from functools import partial

from clusterreel.algorithms.core.run import Run
from clusterreel.render.lessons.kmeans.analysis import analyse
from clusterreel.render.lessons.kmeans.narration import KMeansNarrator
from clusterreel.render.lessons.kmeans.section import section
from clusterreel.render.lessons.kmeans.stage import KMeansStage, Shot
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style
from clusterreel.render.story.story import Picture, Story
from clusterreel.words import Words


def tell(run: Run, style: Style, settings: FilmSettings) -> Story:
    words, analysis = style.words, analyse(run, settings, style.words)
    return Story(
        title=words("kmeans.title"),
        facts=[words("film.k", k=run.result.k)] + [words("kmeans.on_gpu")] * bool(analysis.gpu),
        script=KMeansNarrator(run, analysis, style).script,
        stage=KMeansStage(analysis),
        section=partial(section, run, analysis, words),
        code=[words(f"kmeans.code.{line}") for line in ("start", "assign", "move", "until")],
        picture_of=partial(_picture_of, run, settings, words),
    )


def _picture_of(run: Run, settings: FilmSettings, words: Words, step: int) -> Picture | None:
    if step not in run.find("assign", "reseed", "move"):
        return None
    analysis = analyse(run, settings, words, also=step)
    scene = [scene.step for scene in analysis.scenes].index(step)
    shot = Shot(appear=1, seeded=len(analysis.clusters), scene=scene, regions=1)
    return KMeansStage(analysis), shot
