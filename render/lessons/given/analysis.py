"""What the film shows of a given clustering."""

from dataclasses import dataclass

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.charts.silhouette import Silhouettes
from clusterreel.render.parts.recolor import narrowed
from clusterreel.render.story.kit import BaseAnalysis, FilmSettings, Run, View
from clusterreel.words import Words


@dataclass(frozen=True, eq=False)
class Analysis(BaseAnalysis):
    clusters: Ints
    middles: Floats
    silhouettes: Silhouettes | None
    doubtful: Ints  # the scored rows whose silhouette is negative


def analyse(run: Run, settings: FilmSettings, words: Words) -> Analysis:
    result, view = run.result, View.of(run.data, settings, words)
    shown = view, narrowed(result.clusters), view.middles(result.clusters)
    if (scored := result.silhouettes) is None:
        return Analysis(*shown, None, np.arange(0))
    return Analysis(*shown, Silhouettes.of_result(result), scored.rows[scored.values < 0])
