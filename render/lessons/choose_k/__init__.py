"""The topic `choose-k`: three ways to judge a number of clusters, and what they say here."""

from clusterreel.algorithms.core.topic import Study
from clusterreel.render.lessons.choose_k.analysis import analyse
from clusterreel.render.lessons.choose_k.narration import ChooseKNarrator
from clusterreel.render.lessons.choose_k.section import section
from clusterreel.render.lessons.choose_k.shot import POINTS, Shot
from clusterreel.render.lessons.choose_k.stage import ChooseKStage
from clusterreel.render.story.kit import FilmSettings, Story, Style


def tell(run: Study, style: Style, settings: FilmSettings) -> Story[Shot]:
    analysis = analyse(run, settings, style)
    narrator = ChooseKNarrator(run, style, settings, analysis, Shot(tiles=(POINTS,)))
    return narrator.story(ChooseKStage(run, analysis), lambda: section(run, analysis, style.words))
