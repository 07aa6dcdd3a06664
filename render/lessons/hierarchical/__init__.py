"""The hierarchical clustering lesson."""

from dataclasses import replace
from functools import partial

from clusterreel.algorithms.core.run import Run
from clusterreel.render.lessons.hierarchical.analysis import Analysis, analyse
from clusterreel.render.lessons.hierarchical.narration import write_script
from clusterreel.render.lessons.hierarchical.section import section
from clusterreel.render.lessons.hierarchical.stage import HierarchicalStage, Shot
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style
from clusterreel.render.story.story import Picture, Story


def tell(run: Run, style: Style, settings: FilmSettings) -> Story:
    words, analysis = style.words, analyse(run, settings, style)
    linkage = words(f"hierarchical.linkage.{run.result.linkage}")
    return Story(
        title=words("hierarchical.title"),
        facts=[linkage, words("film.k", k=run.result.k)],
        script=write_script(run, analysis, words),
        stage=HierarchicalStage(analysis),
        section=partial(section, run, analysis, words),
        code=[
            words(f"hierarchical.code.{line}")
            for line in ("start", "find", "merge", "until", "cut")
        ],
        picture_of=partial(_picture_of, analysis),
    )


def _picture_of(analysis: Analysis, merges: int) -> Picture:
    """Step m is merge m. The cut comes after them, and the film always shows it."""
    stage = HierarchicalStage(replace(analysis, scenes=[0, merges]))
    return stage, Shot(appear=1, scene=1, grown=1)
