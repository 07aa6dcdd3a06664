"""One package for each lesson. Each has `tell(run, style, settings) -> Story`."""

from importlib import import_module

from clusterreel.algorithms.core.run import Run
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style
from clusterreel.render.story.story import Story


def story_of(run: Run, style: Style, settings: FilmSettings) -> Story:
    """Tell the run with the lesson that its algorithm names, or with the default one."""
    lesson = type(run.algorithm).lesson or "default"
    tell = import_module(f"{__name__}.{lesson}").tell if isinstance(lesson, str) else lesson
    story: Story = tell(run, style, settings)
    return story
