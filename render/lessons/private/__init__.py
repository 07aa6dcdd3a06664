"""The lesson of any algorithm under --private: its answer, as density, and not its steps."""

from clusterreel.render.lessons.private.narration import PrivateNarrator
from clusterreel.render.lessons.private.run import PrivateRun
from clusterreel.render.lessons.private.stage import DensityStage, Shot
from clusterreel.render.story.kit import FilmSettings, Section, Story, Style
from clusterreel.render.story.recap import Recap


def tell(run: PrivateRun, style: Style, settings: FilmSettings) -> Story[Shot]:
    narrator = PrivateNarrator(run, style, settings, run, Shot())
    stage = DensityStage(run)
    stage.recap = Recap.of(run.result, run.journeys, run.density) if run.result.drift else None
    return narrator.story(stage, lambda: Section([narrator.idea()]))
