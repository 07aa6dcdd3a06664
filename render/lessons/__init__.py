"""One package for each lesson. Each has `tell(run, style, settings) -> Story`."""

from importlib import import_module

from clusterreel.algorithms.core.run import Run
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style
from clusterreel.render.story.recap import Recap
from clusterreel.render.story.story import Story
from clusterreel.words import Words


def story_of(run: Run, style: Style, settings: FilmSettings) -> Story:
    """Tell the run with the lesson that its algorithm names, or with the default one."""
    lesson = run.lesson
    tell = import_module(f"{__name__}.{lesson}").tell if isinstance(lesson, str) else lesson
    story: Story = tell(run, style, settings)
    if run.result.drift and len(run.algorithms) == 1 and not style.compact:
        story.stage.recap = story.stage.recap or Recap.of_rows(run.result, settings, style.words)
        story.stage.recap.tell(story.script, run.result, style)
    return story


def algorithm_name(run: Run, story: Story, words: Words) -> str:
    """The lesson's title, unless that goes on to explain the name."""
    return words(key) if (key := f"{run.lesson}.name") in words else story.title
