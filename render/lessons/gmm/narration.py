"""The script of the mixture film."""

from contextlib import nullcontext
from typing import Any

import numpy as np

from clusterreel.render.lessons.gmm.analysis import ROUNDING, SURE, analyse
from clusterreel.render.lessons.gmm.first_round import (
    EXPECT,
    LABEL,
    MAXIMIZE,
    UNTIL,
    FirstRoundNarrator,
)
from clusterreel.render.lessons.gmm.scenes import TOLD_ROUNDS, Scene
from clusterreel.render.lessons.gmm.shot import Shot
from clusterreel.render.lessons.gmm.stage import MixtureStage
from clusterreel.render.story.kit import Picture, Priority, linear

_TWO_BEATS = 0.4  # seconds; a round that has this long shows its two steps apart
_ESCAPE = 0.05  # log-likelihood a point


class MixtureNarrator(FirstRoundNarrator):
    lesson, lines = "gmm", ("start", "expect", "maximize", "until", "label")

    def facts(self) -> list[str]:
        kind = self.result.covariance
        shapes = [] if kind == "full" else [self.words(f"gmm.covariance.{kind}")]
        return [self.words("film.k", k=self.result.components), *shapes]

    def picture_of(self, step: int) -> Picture[Shot] | None:
        """An E step shows a model with its own shares, and an M step the next model with those."""
        if (phase := self.run.steps[step].phase) not in ("expect", "maximize"):
            return None
        fitted = [index for index in self.run.find("start", "maximize") if index <= step]
        analysis = analyse(self.run, self.settings, self.style, also=fitted[-2:])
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
        self.start()
        self.chapter("expect")
        self.script.light(EXPECT)
        self.one_point()
        self.announce_expectation()
        with self.blackboard() if self.is_tabled else nullcontext():
            self.first_expectation()
            self.first_maximisation()
            self._iterate()
        self._what_was_learnt()

    def _gain(self, first: int, last: int) -> float:
        """Nothing, if the likelihood fell or changed only by rounding."""
        before, after = self.analysis.climb.chart.y[[self.scenes[i].round for i in (first, last)]]
        return float(after - before) if after - before > ROUNDING * self.result.n else 0.0

    def _iterate(self) -> None:
        script, result, last = self.script, self.result, len(self.scenes) - 1
        self.chapter("iterate")
        told = TOLD_ROUNDS - self.analysis.moves_little
        told = last if last <= told + 1 else told
        for scene in range(2, told + 1):
            rises = self.rises(scene - 1, scene) and self.analysis.fell is None
            key = "again" if scene == 2 else "round_gain" if rises else "once_more"
            priority = Priority.KEY if scene == 2 else Priority.DETAIL
            self.say(key, priority, round=scene, likelihood=self.level(scene))
            script.light(EXPECT)
            self.write_shares(scene - 1, 0.25 * result.n)
            script.play(1.0, shares=scene - 1, steps=[self.scenes[scene].step - 1])
            script.light(MAXIMIZE)
            self.write_update(scene, 1.5)
            script.play(1.3, model=scene, steps=[self.scenes[scene].step])
            script.still()
        if last > told:
            self._time_lapse(told, last)
        script.light(UNTIL)
        if result.converged:
            gain = self.run.steps[self.scenes[last].step].stats["gain"]
            key = "settled" if gain > ROUNDING * result.n else "settled_exactly"
            self.say(key, round=result.iterations)
        else:
            self.say("capped", Priority.ANSWER, count=result.iterations)
        self.write_shares(last, 0.25 * result.n, "last_shares")
        script.play(1.0, shares=last, verdict=1)

    def _time_lapse(self, told: int, last: int) -> None:
        script, legs = self.script, [("lapse", told, last)]
        if told == TOLD_ROUNDS and (plateau := self._plateau_end(last)):
            legs = [("plateau", told, plateau), ("escape", plateau, last)]
        script.light(EXPECT, MAXIMIZE)
        longest = 4 if self.analysis.moves_little else 12 / len(legs)
        for key, start, end in legs:
            before, after = self.scenes[start].round, self.scenes[end].round
            rounds: dict[str, Any] = {"first": before + 1, "last": after, "count": after - before}
            key = key if self.rises(start, end) else "no_gain"
            self.say(key, Priority.DETAIL, likelihood=self.level(end), **rounds)
            if start == told:
                script.play(0.2, lapse=last > start + 1, filled=0)
            steps = [scene.step for scene in self.scenes[start + 1 : end + 1]]
            seconds = min(0.6 * len(steps) + 0.4, longest)
            if after - before == len(steps) and seconds >= _TWO_BEATS * len(steps):
                for scene, step in enumerate(steps, start + 1):
                    half = seconds / len(steps) / 2
                    script.play(half, shares=scene - 1, ease=linear, steps=[step - 1])
                    script.play(half, model=scene, ease=linear, steps=[step])
            else:
                script.play(seconds, model=end, shares=end - 1, ease=linear, steps=steps)
        script.play(0.2, lapse=0)

    def _what_was_learnt(self) -> None:
        script, analysis = self.script, self.analysis
        script.light()
        if analysis.fell is not None and not self.is_intro:
            self.say("fell", Priority.DETAIL, optional=True, round=analysis.fell)
        if len(collapsed := analysis.collapsed):
            name = self.lit(analysis.clusters[collapsed[0]])
            self.say("collapsed", Priority.KEY, optional=True, count=len(collapsed), name=name)
        if analysis.moves_little and self.result.components > 1:
            count = len(analysis.switched)
            self.say("learnt" if count else "learnt_nothing", optional=True, count=count)
            with script.full_width():
                script.play(1.0, switched=1)
                script.wait(3.0)
                script.play(0.4, switched=0)
        if analysis.rerun:
            self._rerun(analysis.rerun.scenes)

    def _rerun(self, scenes: list[Scene]) -> None:
        script = self.script
        self.say("rerun.begin", optional=True)
        with script.together():
            script.play(1.8, rerun=1)
            script.pause()
            script.light(EXPECT, MAXIMIZE)
            self.say("rerun.climb", count=scenes[-1].round)
            script.play(min(0.7 * len(scenes), 9), remodel=len(scenes) - 1, ease=linear)
            script.light()
            self.say("rerun.end")
            script.wait(1.5)
            script.play(1.2, rerun=0)

    def _plateau_end(self, last: int) -> int | None:
        """The last scene of a slow stretch, if the run goes on to gain much more, and faster."""
        total = self._gain(TOLD_ROUNDS, last)
        slow = [i for i in range(TOLD_ROUNDS + 3, last) if self._gain(TOLD_ROUNDS, i) < total / 8]
        if not slow or total < _ESCAPE * self.result.n:
            return None
        gains, turn = np.diff(self.analysis.climb.chart.y), self.scenes[slow[-1]].round
        return slow[-1] if gains[turn:].max() > 3 * gains[TOLD_ROUNDS:turn].mean() else None

    def conclude(self) -> None:
        script, result, words = self.script, self.result, self.words
        self.chapter("result")
        script.light(LABEL)
        if doubtful := len(self.analysis.doubtful):
            self.say(
                "doubtful", Priority.DETAIL, optional=True, count=doubtful, sure=words.percent(SURE)
            )
            script.play(1.0, doubts=1, ghosts=0)
            script.wait(1.0)
        sizes = self.listed_sizes()
        key = "result_sizes" if sizes else "result"
        self.say(key, Priority.ANSWER, sizes=sizes, count=result.k)
        script.play(1.0, shares=len(self.scenes), doubts=0, ghosts=0, steps=self.run.find("label"))
        self.show_sizes(1.6)
        if unused := result.components - result.k:
            self.say("unused", Priority.KEY, optional=True, count=unused)
        if (better := self.analysis.better) is not None:
            self.say("poor", Priority.KEY, optional=True, better=self.analysis.level(better, words))
