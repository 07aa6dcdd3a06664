"""One package for each lesson. Each has `tell(run, style, settings) -> Story`."""

from importlib import import_module

from clusterreel.algorithms.run import Run
from clusterreel.render.settings import FilmSettings
from clusterreel.render.story import Story
from clusterreel.render.style import Style


def story_of(run: Run, style: Style, settings: FilmSettings) -> Story:
    """Tell the run with the lesson that its algorithm names, or with the default one."""
    lesson = type(run.algorithm).lesson or "default"
    tell = import_module(f"{__name__}.{lesson}").tell if isinstance(lesson, str) else lesson
    story: Story = tell(run, style, settings)
    return story
