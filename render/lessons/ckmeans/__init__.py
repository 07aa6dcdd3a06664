"""The Ckmeans lesson: sort, fill the two tables, backtrack, and compare with other breaks."""

from clusterreel.render.lessons.ckmeans.analysis import analyse
from clusterreel.render.lessons.ckmeans.narration import CkmeansNarrator
from clusterreel.render.lessons.ckmeans.section import section
from clusterreel.render.lessons.ckmeans.shot import Shot
from clusterreel.render.lessons.ckmeans.stage import CkmeansStage
from clusterreel.render.story.kit import FilmSettings, Run, Story, Style


def tell(run: Run, style: Style, settings: FilmSettings) -> Story[Shot]:
    analysis = analyse(run, settings, style.words)
    narrator = CkmeansNarrator(run, style, settings, analysis, Shot())
    return narrator.story(CkmeansStage(analysis), lambda: section(run, analysis.picture, style))
