"""The spectral lesson: a graph, its smoothest vector, the cut, and k-means for comparison."""

from functools import partial

from clusterreel.algorithms.core.run import Run
from clusterreel.render.lessons.spectral.analysis import Analysis
from clusterreel.render.lessons.spectral.colors import PointColors
from clusterreel.render.lessons.spectral.narration import SpectralNarrator
from clusterreel.render.lessons.spectral.panels import Panels, matrix_name
from clusterreel.render.lessons.spectral.section import section
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.lessons.spectral.stage import SpectralStage
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style
from clusterreel.render.story.story import Picture, Story
from clusterreel.words import Words


def tell(run: Run, style: Style, settings: FilmSettings) -> Story:
    words, result = style.words, run.result
    analysis = Analysis.of(run, settings, words)
    panels, code = Panels.of(run, analysis, words), _pseudocode(run, words)
    return Story(
        title=words("spectral.title"),
        facts=[words("spectral.neighbors", count=result.neighbors), words("film.k", k=result.k)],
        script=SpectralNarrator(run, analysis, words, len(code) - 1).script,
        stage=SpectralStage(analysis, panels, PointColors(analysis)),
        section=partial(section, run, analysis, panels, words),
        code=code,
        picture_of=partial(_picture_of, run, settings, words),
    )


def _picture_of(run: Run, settings: FilmSettings, words: Words, step: int) -> Picture | None:
    if step not in run.find("start", "iterate"):
        return None
    analysis = Analysis.of(run, settings, words, also=[step])
    assert analysis.trace is not None
    at, is_pair = analysis.trace.indices.index(step), run.result.k == 2
    stage = SpectralStage(analysis, Panels.of(run, analysis, words), PointColors(analysis))
    return stage, Shot(points=1, edges=1, room=1, tint=1, at=at, cut=is_pair)


def _pseudocode(run: Run, words: Words) -> list[str]:
    """The lines of the solver that ran."""
    result, many = run.result, "_many" * (run.result.k > 2)
    step = "step" if result.laplacian == "unnormalized" else "step_normalized"
    loop = {"power": [step, f"tidy{many}"], "eigen": ["correct", "mix"]}.get(result.solver)
    keys = [f"start{many}", *loop, "until", f"cut{many}"] if loop else ["pieces", "flat", "whole"]
    return [words(f"spectral.code.{key}", matrix=matrix_name(run)) for key in ["graph", *keys]]
