"""What the Ckmeans film shows, worked out once."""

import math
from dataclasses import dataclass

from clusterreel.algorithms.ckmeans.line import Line, column_of
from clusterreel.render.lessons.ckmeans.alternatives import Alternatives
from clusterreel.render.lessons.ckmeans.answer import Answer
from clusterreel.render.lessons.ckmeans.cutting import Cutting
from clusterreel.render.lessons.ckmeans.number_line import NumberLine
from clusterreel.render.lessons.ckmeans.result import ResultPicture
from clusterreel.render.lessons.ckmeans.section import k_charts
from clusterreel.render.lessons.ckmeans.sorting import Sorting
from clusterreel.render.lessons.ckmeans.tables import Tables
from clusterreel.render.story.kit import Chart, FilmSettings, Run
from clusterreel.words import Words

_TRIALS_FROM = (20, 45, 45)  # the seconds that a film needs to show each search


@dataclass(frozen=True, eq=False)
class Analysis:
    tables: Tables
    sorting: Sorting
    cutting: Cutting | None
    picture: ResultPicture
    charts: list[Chart]  # cost and BIC by k, if the run chose k


def analyse(run: Run, settings: FilmSettings, words: Words) -> Analysis:
    data, result, seconds = run.data, run.result, settings.duration or math.inf
    line = Line.of(column_of(data), data.weights)
    tables = Tables.of(run, line, most_trials=sum(seconds >= least for least in _TRIALS_FROM))
    alternatives = Alternatives.of(run, line) if result.k > 1 else None
    picture = ResultPicture(
        NumberLine.of(data, line, settings, words), Answer.of(result), alternatives
    )
    cutting = Cutting.of(run, line, {hop.start - 1 for hop in tables.hops})
    return Analysis(tables, Sorting.of(data, tables), cutting, picture, k_charts(result, words))
