"""The script for any run: its first steps one by one, a time-lapse, its last step, the result."""

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.render.lessons.default.analysis import Analysis, Scene, stat_title
from clusterreel.render.lessons.default.stage import Shot
from clusterreel.render.look.style import Style
from clusterreel.render.parts.chart import Chart
from clusterreel.render.parts.motion import linear
from clusterreel.render.story.narrator import named_sizes, say_agreement, say_how_data_is_shown
from clusterreel.render.story.script import Priority, Script
from clusterreel.words import Words

_TOLD_STEPS = 4


def write_script(run: Run, analysis: Analysis, phases: list[str], style: Style) -> Script:
    script, words, scenes, result = Script(Shot()), style.words, analysis.scenes, run.result

    def light(shown: list[Scene]) -> None:
        lit = {run.steps[scene.step].phase for scene in shown}
        script.light(*(line for line, phase in enumerate(phases) if phase in lit))

    def tell(at: int) -> None:
        priority = Priority.KEY if at == 1 else Priority.NORMAL
        script.say(_caption(run, scenes[at - 1], scenes[at], words), priority)
        light(scenes[at : at + 1])
        script.play(1.6, scene=at, steps=[scenes[at].step])
        if at == 2:
            script.still()

    script.chapter("data", words("default.chapter.data"))
    script.say(type(run.algorithm).summary() or words("default.data", count=result.n), Priority.KEY)
    script.play(1.8, appear=1, ease=linear)
    say_how_data_is_shown(script, analysis.view, words)

    if last := len(scenes) - 2:
        script.chapter("run", words("default.chapter.run"))
    has_lapse = last > _TOLD_STEPS + 2
    for at in range(1, (_TOLD_STEPS if has_lapse else last) + 1):
        tell(at)
    if has_lapse:
        passed = scenes[_TOLD_STEPS + 1 : last]
        script.say(_lapse_caption(analysis.charts[0], passed[0].step, passed[-1].step, words))
        light(passed)
        script.play(0.2, lapse=1)
        steps = [scene.step for scene in passed]
        script.play(min(0.5 * len(steps), 8), scene=last - 1, ease=linear, steps=steps)
        script.play(0.2, lapse=0)
        tell(last)

    script.chapter("result", words("default.chapter.result"))
    script.light()
    if analysis.points_move:
        script.say(words("default.return"))
        script.play(2.0, scene=last + 1)
    key = "capped" if not result.converged else "result_noise" if result.noise else "result"
    sizes = named_sizes(result, words)
    if result.converged and not result.k:
        key = "only_noise"
    elif key == "result" and sizes:
        key = "result_sizes"
    values = {"count": result.k, "noise": result.noise, "steps": len(run.steps), "sizes": sizes}
    script.say(words(f"default.{key}", **values), Priority.ANSWER)
    if not analysis.points_move:
        script.play(0.8, scene=last + 1)
    script.play(2.0, sizes=1)
    script.result()
    say_agreement(script, result, words)
    return script


def _lapse_caption(chart: Chart, first: int, last: int, words: Words) -> str:
    """With the live chart's readings before and after, if they differ."""
    told = words("default.lapse", first=first + 1, last=last + 1)
    before, after = np.searchsorted(chart.x, [first + 0.5, last + 1.5]) - 1
    if before < 0 or (old := words.number(chart.y[before])) == (
        new := words.number(chart.y[after])
    ):
        return told
    return f"{told} {words('default.change', name=chart.title, before=old, after=new)}"


def _caption(run: Run, before: Scene, scene: Scene, words: Words) -> str:
    """The step's own caption, or else what can be measured of it."""
    step = run.steps[scene.step]
    if step.caption:
        return str(step.caption)
    events = []
    if scene.step == before.step + 1:
        if switched := int(np.count_nonzero(scene.clusters != before.clusters)):
            joined = bool((before.clusters < 0).all())
            events.append(words("default.joined" if joined else "default.switched", count=switched))
        elif step.labels is not None and (scene.clusters >= 0).any():
            events.append(words("default.settled"))
        if step.centers is not None and not np.array_equal(scene.centers, before.centers):
            key = "centers_move" if len(before.centers) else "centers_placed"
            events.append(words(f"default.{key}", count=len(scene.centers)))
        if scene.xy is not before.xy and (scene.xy != before.xy).any():
            events.append(words("default.moved"))
    key, phase = "default.step" if events else "default.bare_step", step.phase.replace("_", " ")
    stats = [
        words("default.stat", name=stat_title(name), value=value)
        for name, value in list(step.stats.items())[:2]
    ]
    told = words(key, number=scene.step + 1, phase=phase, events=words.join(events))
    return " ".join([told, *stats])
