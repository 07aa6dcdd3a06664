"""The topic `failure`: what k-means assumes, and the algorithm that copes when it is not so."""

from dataclasses import replace

from clusterreel.algorithms.core.topic import Study
from clusterreel.render.lessons.failure.analysis import analyse
from clusterreel.render.lessons.failure.diagnosis import DiagnosisNarrator
from clusterreel.render.lessons.failure.section import section
from clusterreel.render.lessons.failure.shot import Shot
from clusterreel.render.lessons.failure.stage import FailureStage
from clusterreel.render.lessons.failure.tour import TourNarrator
from clusterreel.render.story.kit import FilmSettings, Story, Style


def tell(run: Study, style: Style, settings: FilmSettings) -> Story[Shot]:
    analysis, is_tour = analyse(run, settings, style), run.result.tour
    kind = TourNarrator if is_tour else DiagnosisNarrator
    narrator = kind(run, style, settings, analysis, Shot(tiles=kind.opening))
    story = narrator.story(FailureStage(run, analysis), lambda: section(run, analysis, style.words))
    return replace(story, names_data=not is_tour)
