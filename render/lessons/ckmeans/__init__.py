"""The Ckmeans lesson: sort, fill the two tables, backtrack, and compare with other breaks."""

import math

from clusterreel.algorithms.ckmeans.line import Line
from clusterreel.algorithms.core.run import Run
from clusterreel.render.lessons.ckmeans.alternatives import Alternatives
from clusterreel.render.lessons.ckmeans.answer import Answer
from clusterreel.render.lessons.ckmeans.narration import TRIALS_FROM, CkmeansNarrator
from clusterreel.render.lessons.ckmeans.number_line import NumberLine
from clusterreel.render.lessons.ckmeans.result import ResultPicture
from clusterreel.render.lessons.ckmeans.section import k_charts, section
from clusterreel.render.lessons.ckmeans.sorting import Sorting
from clusterreel.render.lessons.ckmeans.stage import CkmeansStage
from clusterreel.render.lessons.ckmeans.tables import Tables
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style
from clusterreel.render.story.story import Story


def tell(run: Run, style: Style, settings: FilmSettings) -> Story:
    data, result, words = run.data, run.result, style.words
    seconds = settings.duration or math.inf
    line = Line.of(data.values[:, 0], data.weights)
    tables = Tables.of(run, line, most_trials=sum(seconds >= least for least in TRIALS_FROM))
    alternatives = Alternatives.of(run, line) if result.k > 1 else None
    picture = ResultPicture(NumberLine.of(data, line, settings), Answer.of(result), alternatives)
    charts = k_charts(result, result.k, words)
    stage = CkmeansStage(tables, Sorting.of(data, tables), picture, charts)
    facts = [words("ckmeans.k_by_bic") if charts else words("film.k", k=result.k)]
    facts += [words("ckmeans.weighted")] if data.weights is not None else []
    facts += [words("ckmeans.standardized")] if data.standardized else []
    return Story(
        title=words("ckmeans.title"),
        facts=facts,
        script=CkmeansNarrator(run, stage, style, seconds).script,
        stage=stage,
        section=lambda: section(run, picture, style),
        has_panel=False,
        names_cover_points=False,
    )
