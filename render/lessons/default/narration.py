"""The script for any run: its first steps one by one, a time-lapse, its last step, the result."""

import re
from functools import cached_property

import numpy as np

from clusterreel.render.lessons.default.analysis import Analysis, Scene, analyse, stat_title
from clusterreel.render.lessons.default.shot import Shot
from clusterreel.render.lessons.default.stage import DefaultStage
from clusterreel.render.story.kit import Chart, Narrator, Picture, Priority, Run, linear
from clusterreel.words import Phrase, Wording, Words

_TOLD_STEPS = 4


class DefaultNarrator(Narrator[Shot, Analysis]):
    lesson = "default"

    def title(self) -> str:
        kind, inner_word = type(self.run.algorithm), r"(?<=[a-z])[A-Z](?=[a-z])"
        return kind.title or re.sub(inner_word, lambda m: f" {m[0].lower()}", kind.__name__)

    def facts(self) -> list[str]:
        return [
            f"{name.replace('_', ' ')} = {self.words.number(value)}"
            for name, value in vars(self.run.algorithm).items()
            if type(value) in (int, float)
        ][:2]

    def code(self) -> list[str]:
        return list(self._lines.values())

    def picture_of(self, step: int) -> Picture[Shot] | None:
        """What a step leaves out comes from the last that gave it, which only kept steps tell."""
        if step >= self.run.whole_steps:
            return None
        givers = {
            part: index
            for index, earlier in enumerate(self.run.steps[: step + 1])
            for part in ("labels", "centers", "positions")
            if getattr(earlier, part) is not None
        }
        analysis = analyse(self.run, self.settings, self.words, also=[*givers.values(), step])
        scene = [scene.step for scene in analysis.scenes].index(step)
        return DefaultStage(self.run, analysis), Shot(appear=1, scene=scene)

    def introduce(self) -> None:
        goal = self.run.algorithm.summary() or Phrase("default.data", count=self.result.n)
        self.script.say(goal, Priority.KEY)
        self.show_data(self.analysis.view, 1.8)

    def explain(self) -> None:
        scenes, chart = self.analysis.scenes, self.analysis.charts[0]
        if last := len(scenes) - 2:
            self.chapter("run")
        has_lapse = last > _TOLD_STEPS + 2
        for at in range(1, (_TOLD_STEPS if has_lapse else last) + 1):
            self._tell(at)
        if has_lapse:
            steps = [scene.step for scene in scenes[_TOLD_STEPS + 1 : last]]
            self.script.say(_lapse_caption(chart, steps[0], steps[-1], self.words))
            self._light(steps)
            with self.time_lapse():
                self.script.play(min(0.5 * len(steps), 8), scene=last - 1, ease=linear, steps=steps)
            self._tell(last)

    def conclude(self) -> None:
        script, result, end = self.script, self.result, len(self.analysis.scenes) - 1
        self.chapter("result")
        script.light()
        if self.analysis.points_move:
            self.say("return")
            script.play(2.0, scene=end)
        key = "capped" if not result.converged else "result_noise" if result.noise else "result"
        sizes, steps = self.listed_sizes(), len(self.run.steps)
        if result.converged and not result.k:
            key = "only_noise"
        elif key == "result" and sizes:
            key = "result_sizes"
        self.say(key, Priority.ANSWER, count=result.k, noise=result.noise, steps=steps, sizes=sizes)
        if not self.analysis.points_move:
            script.play(0.8, scene=end)
        self.show_sizes(2.0)

    @cached_property
    def _lines(self) -> dict[str, str]:
        """The line of pseudocode for each phase."""
        phases = list(dict.fromkeys(step.phase for step in self.run.steps))
        return dict(self.run.algorithm.pseudocode) or {p: p.replace("_", " ") for p in phases}

    def _light(self, steps: list[int]) -> None:
        lit = {self.run.steps[step].phase for step in steps}
        self.script.light(*(line for line, phase in enumerate(self._lines) if phase in lit))

    def _tell(self, at: int) -> None:
        before, scene = self.analysis.scenes[at - 1 : at + 1]
        priority = Priority.KEY if at == 1 else Priority.NORMAL
        self.script.say(_caption(self.run, before, scene), priority)
        self._light([scene.step])
        self.script.play(1.6, scene=at, steps=[scene.step])
        if at == 2:
            self.script.still()


def _lapse_caption(chart: Chart, first: int, last: int, words: Words) -> list[Wording]:
    """With the live chart's readings before and after, if they differ."""
    told = Phrase("default.lapse", first=first + 1, last=last + 1)
    before, after = np.searchsorted(chart.x, [first + 0.5, last + 1.5]) - 1
    if before < 0 or (old := words.number(chart.y[before])) == (
        new := words.number(chart.y[after])
    ):
        return [told]
    return [told, Phrase("default.change", name=chart.title, before=old, after=new)]


def _caption(run: Run, before: Scene, scene: Scene) -> list[Wording]:
    """The step's own caption, or else what can be measured of it."""
    step = run.steps[scene.step]
    if step.caption:
        return [str(step.caption)]
    events = []
    if scene.step == before.step + 1:
        if switched := int(np.count_nonzero(scene.clusters != before.clusters)):
            joined = bool((before.clusters < 0).all())
            events.append(
                Phrase("default.joined" if joined else "default.switched", count=switched)
            )
        elif step.labels is not None and (scene.clusters >= 0).any():
            events.append(Phrase("default.settled"))
        if step.centers is not None and not np.array_equal(scene.centers, before.centers):
            key = "centers_move" if len(before.centers) else "centers_placed"
            events.append(Phrase(f"default.{key}", count=len(scene.centers)))
        if scene.xy is not before.xy and (scene.xy != before.xy).any():
            events.append(Phrase("default.moved"))
    key, phase = "default.step" if events else "default.bare_step", step.phase.replace("_", " ")
    stats = [
        Phrase("default.stat", name=stat_title(name), value=value)
        for name, value in list(step.stats.items())[:2]
    ]
    told = Phrase(key, number=scene.step + 1, phase=phase, events=tuple(events))
    return [told, *stats]
