"""The script of the rounds: once by hand, then at speed, then in a time-lapse."""

from abc import ABC
from contextlib import nullcontext
from typing import Any

import numpy as np

from clusterreel.render.lessons.kmeans import by_hand
from clusterreel.render.lessons.kmeans.analysis import SLIGHT, Analysis, Scene
from clusterreel.render.lessons.kmeans.shot import Shot
from clusterreel.render.parts.motion import Ease, smooth
from clusterreel.render.story.kit import Assignment, Lit, Narrator, Priority, linear

START, ASSIGN, MOVE, UNTIL = range(4)


class RoundsNarrator(Narrator[Shot, Analysis], ABC):
    _spoken: float  # the inertia that the viewer was last told, which the next fall is a share of
    _tabled = False  # the rounds are worked on the blackboard

    @property
    def scenes(self) -> list[Scene]:
        return self.analysis.scenes

    def iterate(self) -> None:
        first = self.assignment(1)
        self._tabled = first.fits_a_sheet and not self.analysis.gpu
        self.script.light(ASSIGN)
        self._one_point(first)
        self.script.panels(chart=False)  # until the inertia has been seen and named
        with self.blackboard() if self._tabled else nullcontext():
            self._first_assignment()
            if self.analysis.gpu:
                self.on_the_gpu()
            self._later_steps()
        self.script.panels()

    def on_the_gpu(self) -> None:
        """Between the first assignment and the first move."""

    def after_first_assignment(self) -> None:
        """Before the inertia is named."""

    def after_first_move(self) -> None:
        """Once the centres are means."""

    def _go(self, scene: int, seconds: float, ease: Ease = smooth) -> None:
        self.script.play(seconds, scene=scene, ease=ease, steps=[self.scenes[scene].step])

    def _stat(self, scene: int, name: str) -> float:
        return self.run.steps[self.scenes[scene].step].stats[name]

    def _fall(self, scene: int) -> dict[str, Any]:
        """The values of a caption that takes the inertia on from where the last one left it."""
        before, self._spoken = self._spoken, self._stat(scene, "inertia")
        share = max(1 - self._spoken / before, 0) if before else 0
        return {"fall": self.words.percent(share), "inertia": self._spoken}

    def _is_slight(self, scene: int) -> bool:
        return self._stat(scene, "inertia") >= (1 - SLIGHT) * self._spoken

    def assignment(self, at: int) -> Assignment:
        analysis, scene = self.analysis, self.scenes[at]
        data = self.run.data if analysis.rows is None else self.run.data.subset(analysis.rows)
        return Assignment(data, analysis.view, scene.whole, scene.labels, analysis.clusters)

    def _one_point(self, first: Assignment) -> None:
        if (row := first.clearest()) is None:
            return
        self.say("measure", optional=True, subject=self.subject(row))
        with self.close_up(first.case(row, self.style)):
            self.work()
            self.say("probe", name=self.lit(first.clusters[first.labels[row]]))
            self.decide()

    def _first_assignment(self) -> None:
        script, inertia = self.script, self._stat(1, "inertia")
        if self._tabled:
            self.say("table.assign")
            self._write_distances(1, 0.75 * self.result.n)
        has_regions = self.analysis.view.faithful and self.result.k > 1
        self.say("assign_regions" if has_regions else "assign", Priority.KEY)
        script.play(1.4, scene=1, spokes=1, steps=[self.scenes[1].step])
        script.play(0.9, regions=1)
        self.after_first_assignment()
        self.say("inertia_is", inertia=inertia)
        if not self._tabled:
            script.panels(chart=True)
        script.play(0.8, emphasis=1, charted=1)
        script.wait(2.5)
        script.play(0.4, emphasis=0)
        self._spoken = inertia
        if not self._tabled:
            script.panels()

    def _write_distances(self, at: int, seconds: float) -> None:
        title = self.words("kmeans.table.distances", round=self.scenes[at].round)
        squares = at == 1 and self.result.k <= 3 and self.run.data.metric == "euclidean"
        self.fill(self.assignment(at).sheet(title, self.style, squares), seconds)

    def _write_means(self, at: int, seconds: float) -> None:
        scene, data = self.scenes[at], self.run.data
        if (
            self._tabled
            and by_hand.has_plain_means(data)
            and len(set(scene.labels)) == self.result.k
        ):
            title = self.words("kmeans.table.means", round=scene.round)
            clusters = self.analysis.clusters
            self.fill(by_hand.mean_sheet(data, scene.labels, clusters, title, self.style), seconds)

    def _later_steps(self) -> None:
        at, last = 2, len(self.scenes) - 1
        while at <= last:
            scene = self.scenes[at]
            if scene.phase == "reseed":
                at = self._reseed(at)
            elif at == last:
                self._last_assignment()
                at += 1
            elif scene.round > self.analysis.told:
                at = self._time_lapse(at)
            elif scene.phase == "move":
                self._told_move(at)
                at += 1
            else:
                at = self._told_round(at)

    def _one_mean(self) -> None:
        first, analysis = self.scenes[1], self.analysis
        is_whole = analysis.rows is None
        labels = first.labels if is_whole else self.run.states([first.step])[first.step].labels
        members = np.flatnonzero(labels == analysis.lead)
        case = by_hand.mean_case(self.run.data, members, analysis, self.style)
        assert isinstance(case.cluster, int)
        name = self.lit(case.cluster)
        self.say("mean.ask", optional=True, name=name, count=len(members))
        with self.close_up(case):
            self.work()
            self.script.play(0.5, target=1)
            self.say("mean.go", name=name, spot=Lit(self.words("kmeans.mean.spot")))
            self.decide(lead=1)
        self.script.set(target=0)

    def _told_move(self, at: int) -> None:
        self.script.light(MOVE)
        before = self.run.steps[self.scenes[at].step - 1].stats["inertia"]
        is_first = self.scenes[at].round == 1
        if self._stat(at, "inertia") >= before:
            self.say("move_still")
        elif is_first:
            if self.analysis.lead is not None and not self._tabled:
                self._one_mean()
            self.say("move", Priority.KEY, **self._fall(at))
        elif self._is_slight(at):
            self.say("move_slight", Priority.DETAIL)
        else:
            self.say("move_again", Priority.DETAIL, **self._fall(at))
        self._write_means(at, 5 if is_first else 2)
        self._go(at, 2.0)
        if self.script.shot.spokes:
            self.script.play(0.6, spokes=0)
        if is_first:
            self.after_first_move()

    def _told_round(self, at: int) -> int:
        """The second round is explained in two passages, and later ones take one."""
        number, switches = self.scenes[at].round, int(self._stat(at, "switches"))
        whole = number > 2 and self.scenes[at + 1].phase == "move" and not self._is_slight(at + 1)
        if whole:
            self.say(
                "whole_round", Priority.DETAIL, round=number, count=switches, **self._fall(at + 1)
            )
        else:
            self.say("switch", Priority.KEY, round=number, count=switches)
        self.script.light(ASSIGN)
        if self._tabled:
            self._write_distances(at, 0.25 * self.result.n)
        self.script.set(ringed=at)
        self.script.play(0.4 if whole else 0.8, rings=1, spokes=0)
        self._go(at, 0.7 if whole else 1.4)
        if number == 2:
            self.script.still()
        self.script.play(0.3, rings=0)
        if whole:
            self.script.light(MOVE)
            self._write_means(at + 1, 1.5)
            self._go(at + 1, 1.0)
        return at + 1 + whole

    def _reseed(self, at: int) -> int:
        end = next(i for i in range(at, len(self.scenes)) if self.scenes[i].phase != "reseed")
        number = self.scenes[at].round
        empty = sum(self.run.steps[i].stats["round"] == number for i in self.run.find("reseed"))
        row = self.scenes[at].reseeded
        name = self.lit(self.analysis.clusters[row])
        self.say("reseed", Priority.KEY, count=empty, name=name)
        self.script.light(MOVE)
        self.script.set(emptied=row)
        self.script.play(0.8, empty=1)
        for scene in range(at, end):
            self._go(scene, max(1.6 / (end - at), 0.5))
        self.script.play(0.4, empty=0)
        return end

    def _time_lapse(self, at: int) -> int:
        script, end = self.script, at + 1
        while end < len(self.scenes) - 1 and self.scenes[end].phase != "reseed":
            end += 1
        first, last = self.scenes[at].round, self.scenes[end - 1].round
        before, after = self._stat(at - 1, "inertia"), self._stat(end - 1, "inertia")
        key, fall = (
            ("lapse_slight", {}) if self._is_slight(end - 1) else ("lapse", self._fall(end - 1))
        )
        priority = Priority.NORMAL if fall else Priority.DETAIL
        self.say(key, priority, first=first, last=last, count=last - first + 1, **fall)
        script.light(ASSIGN, MOVE)
        if script.shot.filled:
            script.play(0.3, filled=0)
        # Half of the time is shared evenly, and half goes to the rounds that gain the most.
        count, seconds = end - at, min(0.9 * (end - at), 7)
        with self.time_lapse(last > first):
            for scene in range(at, end):
                gain = self._stat(scene - 1, "inertia") - self._stat(scene, "inertia")
                share = max(gain, 0) / (before - after) if after < before else 1 / count
                self._go(scene, seconds * (share + 1 / count) / 2, linear)
        return end

    def _last_assignment(self) -> None:
        last, result = len(self.scenes) - 1, self.result
        self.script.light(UNTIL)
        if result.converged:
            self.say("settled", Priority.KEY, round=self.scenes[last].round)
        else:
            self.say("capped", Priority.ANSWER, count=result.iterations)
        if self._tabled:
            self._write_distances(last, 0.25 * result.n)
        self._go(last, 0.6)
        self.script.play(0.6, verdict=1, spokes=0)
