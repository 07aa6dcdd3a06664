"""The script of the start and the first round, in which both steps are worked by hand."""

from abc import ABC
from collections.abc import Callable

from clusterreel.render.lessons.gmm import by_hand
from clusterreel.render.lessons.gmm.analysis import Analysis
from clusterreel.render.lessons.gmm.scenes import Scene, change, mixture_of
from clusterreel.render.lessons.gmm.shot import Shot
from clusterreel.render.story.kit import MOST_ROWS, Lit, Narrator, Priority, Worksheet, linear

START, EXPECT, MAXIMIZE, UNTIL, LABEL = range(5)
_STILL = 0.01  # a change of under this share of the picture is hard to see
_SHARED = 0.95
_NAMED_WEIGHTS = 4


class FirstRoundNarrator(Narrator[Shot, Analysis], ABC):
    @property
    def scenes(self) -> list[Scene]:
        return self.analysis.scenes

    @property
    def is_tabled(self) -> bool:
        result = self.result
        return bool(
            result.n <= MOST_ROWS and 1 < result.k == result.components <= by_hand.MOST_TABLED
        )

    def word(self, key: str) -> Lit:
        return Lit(self.words(f"gmm.word.{key}"))

    def level(self, scene: int) -> str:
        likelihood = self.analysis.climb.chart.y[self.scenes[scene].round]
        return self.analysis.level(likelihood, self.words)

    def rises(self, first: int, last: int) -> bool:
        """Whether the log-likelihood is higher in the later scene, as both are written."""
        y, before, after = self.analysis.climb.chart.y, self.scenes[first], self.scenes[last]
        return bool(y[after.round] > y[before.round]) and self.level(first) != self.level(last)

    def write_shares(self, scene: int, seconds: float, title: str = "shares") -> None:
        self._write(by_hand.shares_sheet, scene, title, self.scenes[scene].round + 1, seconds)

    def write_update(self, scene: int, seconds: float) -> None:
        self._write(by_hand.update_sheet, scene, "update", self.scenes[scene].round, seconds)

    def _write(
        self, sheet: Callable[..., Worksheet], scene: int, key: str, number: int, seconds: float
    ) -> None:
        if self.is_tabled:
            mixture = mixture_of(self.run.steps[self.scenes[scene].step])
            title, clusters = self.words(f"gmm.table.{key}", round=number), self.analysis.clusters
            self.fill(sheet(self.run.data, mixture, clusters, title, self.style), seconds)

    def start(self) -> None:
        script, result, analysis = self.script, self.result, self.analysis
        self.chapter("start")
        shape = "bell" if analysis.view.kind == "line" else "ellipse"
        self.say(f"start.{result.init}", count=result.components)
        script.panels(code=False, chart=False)
        script.play(1.8, placed=1, bic=0, ease=linear, steps=[self.scenes[0].step])
        self.say(shape, optional=True, name=self.word("gaussian"))
        script.play(1.5, hills=1)
        script.wait(2.0)
        script.play(0.8, hills=0)
        script.light(START)
        if 1 < result.k == result.components <= _NAMED_WEIGHTS:
            weights = self.scenes[0].weights[analysis.clusters.argsort()]
            listed = self.words.join([self.words.percent(weight) for weight in weights])
            self.say("weights", Priority.DETAIL, optional=True, weights=listed)
        if (trials := len(result.restarts)) > 1:
            self.say("start.best", Priority.DETAIL, optional=True, trials=trials)
        name = self.word("likelihood")
        self.say("likelihood_is", Priority.DETAIL, likelihood=self.level(0), name=name)
        script.panels()
        script.play(1.2, measured=1)

    def one_point(self) -> None:
        script, analysis = self.script, self.analysis
        case = by_hand.shares_case(self.run.data, analysis, self.style, self.is_intro)
        if not case:
            return
        self.say("expect", optional=True, subject=self.subject(analysis.probe))
        with self.close_up(case, card=False):
            script.play(0.8, probe=0.3)
            script.wait(0.5)
            self.say("bids")
            self.work(2)
            script.wait(1.5)
            first, second = (
                Lit(by_hand.whole_percent(share, self.style), measure.cluster)
                for share, measure in zip(
                    sorted(analysis.probe_shares, reverse=True), case.measures[:2], strict=False
                )
            )
            rest = 100 - sum(sorted(round(100 * float(s)) for s in analysis.probe_shares)[-2:])
            is_left = rest > 0 and self.result.components > 2
            left = by_hand.whole_percent(rest / 100, self.style)
            self.say(
                "divided_rest" if is_left else "divided", first=first, second=second, rest=left
            )
            self.work()
            script.play(0.8, probe=1, ease=linear)
            script.wait(1.5)

    def announce_expectation(self) -> None:
        shared = "blend" if self.analysis.probe_shares.max() < _SHARED else "no_blend"
        key = shared if self.result.components > 1 else "expect_one"
        self.say(key, Priority.KEY, name=self.word("expect"))

    def first_expectation(self) -> None:
        script = self.script
        if self.is_tabled:
            script.play(0.4, probe_fade=1)
            self.write_shares(0, 0.6 * self.result.n)
        script.play(1.5, tinted=1, steps=[self.scenes[1].step - 1])
        script.still()
        script.play(0.5, probe_fade=1)

    def first_maximisation(self) -> None:
        script, analysis = self.script, self.analysis
        self.chapter("maximize")
        script.light(MAXIMIZE)
        if not self.is_tabled:
            self._one_update()
        is_still = change(self.scenes[0], self.scenes[1], analysis.view).max() < _STILL
        key = "others" if self.rises(0, 1) else "hardly_moves" if is_still else "no_better"
        name, count = self.word("maximize"), self.result.components
        self.say(key, Priority.KEY, name=name, count=count, likelihood=self.level(1))
        self.write_update(1, 5)
        script.play(1.5, model=1, ghosts=analysis.moves_little, steps=[self.scenes[1].step])

    def _one_update(self) -> None:
        script, analysis = self.script, self.analysis
        name = self.lit(analysis.clusters[analysis.lead])
        self.say("refit", optional=True, name=name)
        case = by_hand.update_case(self.run.data, analysis, self.style)
        with self.close_up(case):
            script.play(0.8, focus=self.result.components > 1)
            self.work(1)
            script.wait(0.8)
            self.say("refit_weight", name=name, mass=case.measures[0].text, n=self.result.n)
            self.work(2)
            moved = change(self.scenes[0], self.scenes[1], analysis.view)[analysis.lead]
            self.say("refit_centre" if moved > 3 * _STILL else "refit_close", name=name)
            self.work()
            script.play(1.6, lead=1, decided=1, ghosts=1)
            script.still()
            script.wait(1.0)
            script.play(0.6, focus=0)
