"""The script for any run: its first steps one by one, a time-lapse, its last step, the result."""

import re
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from clusterreel.render.lessons.default.analysis import TOLD_STEPS, Analysis, Nearest, analyse
from clusterreel.render.lessons.default.by_hand import history
from clusterreel.render.lessons.default.captions import Captions
from clusterreel.render.lessons.default.shot import Shot
from clusterreel.render.lessons.default.stage import DefaultStage
from clusterreel.render.parts.motion import thinned
from clusterreel.render.story.kit import MOST_ROWS, Assignment, Narrator, Picture, Priority, linear
from clusterreel.words import Phrase

_RECAPPED = 6  # steps in the table of labels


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
        scenes, nearest = self.analysis.scenes, self.analysis.nearest
        if last := len(scenes) - 2:
            self.chapter("run")
        self._follow_one()
        has_lapse = last > TOLD_STEPS + 2
        for at in range(1, (TOLD_STEPS if has_lapse else last) + 1):
            self._tell(at)
            if nearest and at == nearest.scene:
                self._work_nearest(nearest)
        if has_lapse:
            steps = [scene.step for scene in scenes[TOLD_STEPS + 1 : last]]
            self.script.say(self._captions.of_lapse(steps[0], steps[-1]))
            self._light(steps)
            with self.time_lapse():
                self.script.play(min(0.5 * len(steps), 8), scene=last - 1, ease=linear, steps=steps)
            self._tell(last)
        self._recap()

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

    @cached_property
    def _captions(self) -> Captions:
        return Captions(self.run, self.analysis.charts[0], self.words)

    def _tell(self, at: int) -> None:
        before, scene = self.analysis.scenes[at - 1 : at + 1]
        is_key = at == 1 or self.run.find(self.run.steps[scene.step].phase)[0] == scene.step
        caption = self._captions.of_step(before, scene)
        self.script.say(caption, Priority.KEY if is_key else Priority.DETAIL)
        self._light([scene.step])
        self.script.play(1.6, scene=at, steps=[scene.step])
        if at == 2:
            self.script.still()

    def _follow_one(self) -> None:
        if not (way := self.analysis.way):
            return
        self.say("follow", optional=True, subject=self.subject(way.row))
        with self.close_up(way.case(self.analysis.view, self.style)):
            self.work()
            self.say("followed", count=len(way.stops) - 1, distance=way.distance)
            self.script.wait(1)

    def _work_nearest(self, nearest: Nearest) -> None:
        data, view = self.run.data, self.analysis.view
        assignment = Assignment(data, view, nearest.centers, nearest.labels, nearest.clusters)
        if (row := assignment.clearest()) is not None:
            case = assignment.case(row, self.style)
            self.say("measure", optional=True, subject=self.subject(row))
            with self.close_up(replace(case, cluster=case.joins)):
                self.work()
                self.say("nearest", name=self.lit(nearest.clusters[nearest.labels[row]]))
                self.decide()
        if assignment.fits_a_sheet:
            self.say("all_nearest", optional=True)
            with self.script.together(), self.blackboard():
                self.fill(
                    assignment.sheet(self.words("default.distances"), self.style), 0.6 * data.n
                )

    def _recap(self) -> None:
        """With few rows, their labels step by step."""
        scenes = self.analysis.scenes[:-1]
        changes = [b for a, b in pairwise(scenes) if not np.array_equal(a.clusters, b.clusters)]
        if self.result.n > MOST_ROWS or len(changes) < 2 or self.analysis.points_move:
            return
        shown = [changes[i] for i in thinned(len(changes), _RECAPPED)]
        sheet = history([s.step for s in shown], [s.clusters for s in shown], self.style)
        self.script.light()
        self.say("history", optional=True)
        with self.script.together(), self.blackboard():
            self.fill(sheet, 0.5 * self.result.n)
