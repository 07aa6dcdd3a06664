"""The script of the DBSCAN film."""

from contextlib import nullcontext
from typing import Any

from clusterreel.render.lessons.dbscan import by_hand
from clusterreel.render.lessons.dbscan.counting import BORDER, NOISE, SEED, SPREAD, CountingNarrator
from clusterreel.render.story.kit import Priority, linear
from clusterreel.words import Phrase

_SLOW_WAVES = 2  # after the first seed
_WAVE_SECONDS = 0.4
_FASTEST_FRONTIER = 12  # waves a second; past this its outlines would flicker


class DbscanNarrator(CountingNarrator):
    lesson, lines = "dbscan", ("radius", "core", "seed", "spread", "border", "noise")

    def facts(self) -> list[str]:
        eps = self.words("dbscan.eps", eps=self.analysis.eps_text)
        return [eps, self.words("dbscan.min_samples", count=self.result.min_samples)]

    def code(self) -> list[str]:
        count = self.result.min_samples
        return [self.words(f"dbscan.code.{line}", count=count) for line in self.lines]

    def introduce(self) -> None:
        self.say("goal")
        self.show_data(self.analysis.view, 1.6)

    def explain(self) -> None:
        self.choose_radius()
        self.find_core()
        if self.result.k:
            self.chapter("grow")
            self.say("seed", Priority.KEY, seed=self._word("core"))
            with self.blackboard() if self._is_tabled else nullcontext():
                self._grow()
                self._border()

    def _grow(self) -> None:
        script, analysis = self.script, self.analysis
        script.light(SEED)
        end, glance = int(analysis.seeds[1]), None
        if self._is_tabled:
            self.fill(by_hand.growth_sheet(analysis, self.style), 0, rows=0)
        elif glance := by_hand.first_waves(analysis):
            script.panels(chart=False)
            script.set(case=glance)
        script.play(1.2 if glance else 0.5, growth_chart=1, closer=glance is not None)
        self._advance(1, 1.2)
        script.light(SPREAD)
        if end > 1:
            self.say("first_wave", count=len(analysis.wave(1)))
            self._advance(2, 1.4)
        if end > 2:
            self.say("spread", Priority.KEY)
            for wave in range(3, min(2 + _SLOW_WAVES, end) + 1):
                self._advance(wave, 0.9)
            script.still()
        if glance:
            script.play(1.0, closer=0)
            script.set(case=None)
            script.panels()
        self._run_on(end, 5, still=True)
        name = self.lit(analysis.clusters[analysis.core[0]])
        self.say("complete", Priority.DETAIL, count=len(analysis.cluster(0)), name=name)
        script.play(0.8, named=1)
        self._later_clusters()
        script.play(0.4, frontier=0)

    def _later_clusters(self) -> None:
        script, analysis, k = self.script, self.analysis, self.result.k
        if k > 1:
            self.say("second")
            script.light(SEED)
            self._advance(int(analysis.seeds[1]) + 1, 1.0)
            script.light(SPREAD)
            self._run_on(int(analysis.seeds[2]), 4)
            script.play(0.4, named=2)
        if k > 2:
            self.say("more", count=k - 2)
            script.light(SEED, SPREAD)
            self._run_on(analysis.waves, 5)
            script.play(0.6, named=k)

    def _run_on(self, wave: int, longest: float, still: bool = False) -> None:
        """Go on to this wave at a steady pace, or as a time-lapse if that would take too long."""
        script, count = self.script, wave - round(self.script.shot.waves)
        if not count:
            return
        pace = min(_WAVE_SECONDS, longest / count)
        if pace < _WAVE_SECONDS:
            script.play(0.2, lapse=1, frontier=pace * _FASTEST_FRONTIER >= 1)
        if half := count // 2:
            self._advance(wave - count + half, pace * half)
            if still:
                script.still()
        self._advance(wave, pace * (count - half))
        if pace < _WAVE_SECONDS:
            script.play(0.2, lapse=0, frontier=1)

    def _advance(self, wave: int, seconds: float) -> None:
        passed = set(range(round(self.script.shot.waves) + 1, wave + 1))
        steps = [i for i in self.run.find("grow") if self.run.steps[i].stats["wave"] in passed]
        joined = int(self.analysis.wave_starts[wave])
        self._settle(joined, seconds, waves=wave, steps=steps)

    def _settle(self, rows: int, seconds: float, **changes: Any) -> None:
        """A beat that leaves this many rows settled. On the blackboard it writes them down."""
        if sheet := self.script.shot.sheet:
            changes["filled"] = rows * sheet.blanks
            seconds = max(seconds, 0.6 * (changes["filled"] - self.script.shot.filled))
        self.script.play(seconds, ease=linear, **changes)

    def _border(self) -> None:
        script, result = self.script, self.result
        self.chapter("border")
        script.light(BORDER)
        if not self._is_tabled:
            self._one_border_point()
        if result.border:
            self.say("border", Priority.KEY, count=result.border, name=self._word("border"))
        else:
            self.say("no_border", Priority.DETAIL)
        if not self._is_tabled:
            script.panels(chart=False)
        script.play(0.8 * bool(result.border), waiting=bool(result.border))
        self._settle(result.n - result.noise, 1.2, border=1, steps=self.run.find("border"))
        script.still()
        script.play(0.5 * bool(result.border), waiting=0)
        script.light(NOISE)
        if result.noise:
            self.say("noise", Priority.KEY, count=result.noise, name=self._word("noise"))
        self._settle(result.n, 1.2, noise=1)
        if not self._is_tabled:
            script.panels()

    def _one_border_point(self) -> None:
        if case := by_hand.border_case(self.run.data, self.analysis, self.style):
            assert case.ringed is not None and case.joins is not None
            self.say("border_ask", optional=True, subject=self.subject(case.ringed))
            with self.close_up(case):
                self.work(3)
                self.say("border_joins", name=self.lit(case.joins))
                self.work()
                self.decide()

    def conclude(self) -> None:
        script, result = self.script, self.result
        self.chapter("result")
        if not result.k:
            script.light(NOISE)
            self.say("only_noise", Priority.ANSWER)
            script.play(1.6, border=1, noise=1, steps=self.run.find("border"))
            script.result()
            return
        script.light()
        noise = Phrase("dbscan.noise_points", count=result.noise)
        key = "result" if result.noise else "result_clean"
        self.say(key, Priority.ANSWER, count=result.k, noise=noise)
        script.play(0.8, links=0)
        self.show_sizes(1.6)
