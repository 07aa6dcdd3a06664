"""The lesson for an algorithm that has none of its own: it shows whatever the steps hold."""

import re
from functools import partial

from clusterreel.algorithms.core.run import Run
from clusterreel.render.lessons.default.analysis import analyse
from clusterreel.render.lessons.default.narration import write_script
from clusterreel.render.lessons.default.section import section
from clusterreel.render.lessons.default.stage import DefaultStage, Shot
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style
from clusterreel.render.story.story import Picture, Story
from clusterreel.words import Words

_MOST_LINES = 7


def tell(run: Run, style: Style, settings: FilmSettings) -> Story:
    kind, words = type(run.algorithm), style.words
    analysis = analyse(run, settings, words)
    phases = list(dict.fromkeys(step.phase for step in run.steps))[:_MOST_LINES]
    lines = dict(kind.pseudocode) or {phase: phase.replace("_", " ") for phase in phases}
    title = kind.title or re.sub(r"(?<=[a-z])([A-Z])(?=[a-z])", _lower_word, kind.__name__)
    options = [
        f"{name.replace('_', ' ')} = {words.number(value)}"
        for name, value in vars(run.algorithm).items()
        if type(value) in (int, float)
    ]
    return Story(
        title=title,
        facts=options[:2],
        script=write_script(run, analysis, list(lines), style),
        stage=DefaultStage(analysis),
        section=partial(section, run, analysis),
        code=list(lines.values())[:_MOST_LINES],
        picture_of=partial(_picture_of, run, settings, words),
    )


def _picture_of(run: Run, settings: FilmSettings, words: Words, step: int) -> Picture | None:
    """What a step leaves out comes from the last that gave it, which only a kept step can tell."""
    if step >= run.whole_steps:
        return None
    givers = {
        part: index
        for index, earlier in enumerate(run.steps[: step + 1])
        for part in ("labels", "centers", "positions")
        if getattr(earlier, part) is not None
    }
    analysis = analyse(run, settings, words, also=[*givers.values(), step])
    scene = [scene.step for scene in analysis.scenes].index(step)
    return DefaultStage(analysis), Shot(appear=1, scene=scene)


def _lower_word(match: re.Match[str]) -> str:
    return f" {match[1].lower()}"
