"""The script of the mixture film."""

from typing import Any

import numpy as np

from clusterreel.render.lessons.gmm.analysis import (
    ROUNDING,
    SURE,
    TOLD_ROUNDS,
    Analysis,
    Scene,
    analyse,
    change,
)
from clusterreel.render.lessons.gmm.shot import Shot
from clusterreel.render.lessons.gmm.stage import MixtureStage
from clusterreel.render.story.kit import Narrator, Picture, Priority, linear

START, EXPECT, MAXIMIZE, UNTIL, LABEL = range(5)
_STILL = 0.01  # a change of under this share of the picture is hard to see
_SHARED = 0.95
_ESCAPE = 0.05  # log-likelihood a point


class MixtureNarrator(Narrator[Shot, Analysis]):
    lesson, lines = "gmm", ("start", "expect", "maximize", "until", "label")

    @property
    def scenes(self) -> list[Scene]:
        return self.analysis.scenes

    def facts(self) -> list[str]:
        kind = self.result.covariance
        shapes = [] if kind == "full" else [self.words(f"gmm.covariance.{kind}")]
        return [self.words("film.k", k=self.result.components), *shapes]

    def picture_of(self, step: int) -> Picture[Shot] | None:
        """An E step shows a model with its own shares, and an M step the next model with those."""
        if (phase := self.run.steps[step].phase) not in ("expect", "maximize"):
            return None
        fitted = [index for index in self.run.find("start", "maximize") if index <= step]
        analysis = analyse(self.run, self.settings, self.words, also=fitted[-2:])
        model = [scene.step for scene in analysis.scenes].index(fitted[-1])
        shot = Shot(appear=1, placed=1, tinted=1, model=model, shares=model - (phase == "maximize"))
        return MixtureStage(self.run, analysis), shot

    def introduce(self) -> None:
        self.say("goal", count=self.result.components)
        self.show_data(self.analysis.view, 1.8)
        if bic := self.analysis.bic:
            rule, best = self.result.k_criterion, int(bic.x[bic.y.argmax()])
            tried = {"low": int(bic.x[0]), "high": int(bic.x[-1]), "k": self.result.components}
            self.say("chose_k" if rule == "bic" else f"chose_by_{rule}", best=best, **tried)
            self.script.play(2.0, tried=1, ease=linear)

    def explain(self) -> None:
        self._start()
        self._first_expectation()
        self._first_maximisation()
        self._iterate()

    def _likelihood(self, scene: int) -> float:
        return float(self.analysis.chart.y[self.scenes[scene].round])

    def _gain(self, first: int, last: int) -> float:
        """Nothing, if the likelihood fell or changed only by rounding."""
        gain = self._likelihood(last) - self._likelihood(first)
        return gain if gain > ROUNDING * self.result.n else 0.0

    def _start(self) -> None:
        script, result = self.script, self.result
        self.chapter("start")
        script.light(START)
        trials = len(result.restarts)
        self.say(f"start.{result.init}", count=result.components)
        script.play(1.8, placed=1, bic=0, ease=linear, steps=[self.scenes[0].step])
        if trials > 1:
            self.say("start.best", Priority.DETAIL, optional=True, trials=trials)
        shape = "bell" if self.analysis.view.kind == "line" else "ellipse"
        self.say(shape, Priority.DETAIL, optional=True)
        likelihood = self.words.number(self._likelihood(0), 4)
        self.say("likelihood_is", Priority.DETAIL, likelihood=likelihood)
        script.play(1.2, measured=1)

    def _first_expectation(self) -> None:
        script, analysis = self.script, self.analysis
        self.chapter("expect")
        script.light(EXPECT)
        if self.result.components == 1:
            self.say("expect_one", Priority.KEY)
            script.play(1.6, tinted=1, steps=[self.scenes[1].step - 1])
            return
        self.say("expect", optional=True)
        script.play(1.8, probe=1, ease=linear)
        script.wait(1.5)
        self.say("blend" if analysis.probe_shares.max() < _SHARED else "no_blend", Priority.KEY)
        script.play(1.5, tinted=1, steps=[self.scenes[1].step - 1])
        script.still()
        script.play(0.5, probe_fade=1)

    def _first_maximisation(self) -> None:
        script, analysis = self.script, self.analysis
        self.chapter("maximize")
        script.light(MAXIMIZE)
        name = self.style.name(analysis.clusters[analysis.lead])
        self.say("maximize", Priority.KEY, name=name)
        script.play(0.8, focus=self.result.components > 1)
        script.play(1.6, lead=1)
        script.still()
        is_still = change(self.scenes[0], self.scenes[1], analysis.view).max() < _STILL
        if is_still or not self._gain(0, 1):
            self.say("hardly_moves" if is_still else "no_better")
        else:
            self.say("others", Priority.DETAIL, count=self.result.components, gain=self._gain(0, 1))
        script.play(0.6, focus=0)
        script.play(1.5, model=1, steps=[self.scenes[1].step])

    def _iterate(self) -> None:
        script, result, last = self.script, self.result, len(self.scenes) - 1
        self.chapter("iterate")
        told = last if last == TOLD_ROUNDS + 1 else min(TOLD_ROUNDS, last)
        for scene in range(2, told + 1):
            priority = Priority.NORMAL if scene == 2 else Priority.DETAIL
            # The gain of the last round is told next.
            gain = self._gain(scene - 1, scene)
            rises = gain and scene < last and self.analysis.fell is None
            key = "again" if scene == 2 else "round_gain" if rises else "once_more"
            self.say(key, priority, round=scene, gain=gain)
            script.light(EXPECT)
            script.play(1.0, shares=scene - 1, steps=[self.scenes[scene].step - 1])
            script.light(MAXIMIZE)
            script.play(1.3, model=scene, steps=[self.scenes[scene].step])
            script.still()
        if last > told:
            self._time_lapse(last)
        script.light(UNTIL)
        if result.converged:
            gain = self.run.steps[self.scenes[last].step].stats["gain"]
            key = "settled" if gain > ROUNDING * result.n else "settled_exactly"
            self.say(key, round=result.iterations, gain=gain)
        else:
            self.say("capped", Priority.ANSWER, count=result.iterations)
        script.play(1.0, shares=last, verdict=1)
        if self.analysis.fell is not None:
            self.say("fell", Priority.DETAIL, optional=True, round=self.analysis.fell)
        if len(collapsed := self.analysis.collapsed):
            name = self.style.name(self.analysis.clusters[collapsed[0]])
            self.say("collapsed", Priority.KEY, optional=True, count=len(collapsed), name=name)

    def _time_lapse(self, last: int) -> None:
        script, plateau = self.script, self._plateau_end(last)
        legs = [("lapse", TOLD_ROUNDS, last)]
        if plateau:
            legs = [("plateau", TOLD_ROUNDS, plateau), ("escape", plateau, last)]
        script.light(EXPECT, MAXIMIZE)
        for key, start, end in legs:
            before, after = self.scenes[start].round, self.scenes[end].round
            rounds: dict[str, Any] = {"first": before + 1, "last": after, "count": after - before}
            gain = self._gain(start, end)
            self.say(key if gain else "no_gain", Priority.DETAIL, gain=gain, **rounds)
            if start == TOLD_ROUNDS:
                script.play(0.2, lapse=last > start + 1)
            steps = [scene.step for scene in self.scenes[start + 1 : end + 1]]
            seconds = min(0.6 * len(steps) + 0.4, 12 / len(legs))
            script.play(seconds, model=end, shares=end - 1, ease=linear, steps=steps)
        script.play(0.2, lapse=0)

    def _plateau_end(self, last: int) -> int | None:
        """The last scene of a slow stretch, if the run goes on to gain much more, and faster."""
        total = self._gain(TOLD_ROUNDS, last)
        slow = [i for i in range(TOLD_ROUNDS + 3, last) if self._gain(TOLD_ROUNDS, i) < total / 8]
        if not slow or total < _ESCAPE * self.result.n:
            return None
        gains, turn = np.diff(self.analysis.chart.y), self.scenes[slow[-1]].round
        return slow[-1] if gains[turn:].max() > 3 * gains[TOLD_ROUNDS:turn].mean() else None

    def conclude(self) -> None:
        script, result, words = self.script, self.result, self.words
        self.chapter("result")
        script.light(LABEL)
        if doubtful := len(self.analysis.doubtful):
            self.say("doubtful", optional=True, count=doubtful, sure=words.percent(SURE))
            script.play(1.0, doubts=1)
            script.wait(1.0)
        sizes = self.listed_sizes()
        key = "result_sizes" if sizes else "result"
        self.say(key, Priority.ANSWER, sizes=sizes, count=result.k)
        script.play(1.0, shares=len(self.scenes), doubts=0, steps=self.run.find("label"))
        self.show_sizes(1.6)
        if unused := result.components - result.k:
            self.say("unused", Priority.KEY, optional=True, count=unused)
        if (better := self.analysis.better) is not None:
            self.say("poor", Priority.KEY, optional=True, better=words.number(better, 4))
