"""The script of the film about starts."""

from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.topics.starts import RANDOM, SPREAD
from clusterreel.render.lessons.starts import findings
from clusterreel.render.lessons.starts.analysis import MOST_PICKS, Analysis, cost_of
from clusterreel.render.lessons.starts.shot import COSTS, PICKS, Shot
from clusterreel.render.story.kit import Lit, Priority, linear
from clusterreel.render.story.replay import amount
from clusterreel.render.story.tiles import TiledNarrator


class StartsNarrator(TiledNarrator[Shot, Analysis]):
    lesson = "starts"
    run: Study

    def introduce(self) -> None:
        self.say("goal", Priority.KEY, count=self.result.k)
        self.show_data(self.analysis.view, 2.2)

    def explain(self) -> None:
        self._race()
        if self.analysis.stuck:
            self._stuck(self.analysis.stuck)
        self._spread()

    def conclude(self) -> None:
        script, analysis = self.script, self.analysis
        self.chapter("costs")
        self.say("many", total=len(analysis.costs[RANDOM]))
        self.arrange(COSTS)
        script.play(3, dropped=1, ease=linear)
        script.say(findings.tally(analysis, RANDOM))
        script.wait(1)
        script.pause()
        script.say(findings.tally(analysis, SPREAD))
        script.play(3, dropped=2, ease=linear)
        script.pause()
        script.still()
        script.say(findings.verdict(analysis), Priority.ANSWER)
        self.arrange(analysis.stuck or analysis.best, COSTS)
        script.result()
        script.wait(2)

    def _race(self) -> None:
        script, analysis, words = self.script, self.analysis, self.words
        self.chapter("race")
        self.say("random", count=len(analysis.racers))
        script.play(0.6, seeded=1)
        self.arrange(*analysis.racers, seconds=1.6)
        script.pause()
        self.say("race", Priority.KEY)
        script.play(5, race=0.4, ease=linear)  # the first rounds are those that decide
        script.play(2.5, race=1, ease=linear)
        script.play(0.5, named=1)
        self.say("cost_is", optional=True)
        costs = [cost_of(self.run[name]) for name in analysis.racers]
        if analysis.stuck:
            low, high = (amount(cost, words) for cost in (min(costs), max(costs)))
            self.say("ends_differ", Priority.KEY, low=Lit(low), high=high)
            self.point_at(analysis.best)
        else:
            self.say("ends_alike", Priority.KEY)
        script.wait(1)
        script.pause()

    def _stuck(self, stuck: str) -> None:
        script, analysis = self.script, self.analysis
        excess = cost_of(self.run[stuck]) / (cost_of(self.run[analysis.best]) or 1e-300) - 1
        self.chapter("stuck")
        self.say("beside", excess=self.words.percent(excess))
        self.point_at()
        self.arrange(stuck, analysis.best, seconds=1.6, judged=True)
        if waste := analysis.waste:
            matches = analysis.counterparts[stuck]
            spare, twin = self.lit(matches[waste.spare]), self.lit(matches[waste.twin])
            self.say("wasted", Priority.KEY, spare=spare, twin=twin)
            script.play(0.8, wasted=1)
            script.pause()
            self.say("needed", stretched=self.lit(matches[waste.stretched]))
            script.play(1.4, needed=1)
        else:
            self.say("borders", Priority.KEY, count=len(analysis.moved))
            script.play(0.8, wasted=1)
        script.pause()
        self.say("no_way_out", optional=True)
        self.say("local", optional=True)

    def _spread(self) -> None:
        script, k = self.script, self.result.k
        self.chapter("spread")
        self.say("first_pick")
        self.arrange(PICKS)
        script.play(0.8, picks=1)
        if k > 1:
            self.say("chances", Priority.KEY)
            script.play(1.2, chances=1)
            script.pause()
            script.still()
            self.say("second_pick")
            script.play(2.2, picks=2, ease=linear)
            script.pause()
            self.say("more_picks" if k > 2 else "spread_out")
            for count in range(3, min(k, MOST_PICKS) + 1):
                script.play(1.5, picks=count, ease=linear)
            script.play(0.8, picks=k, chances=0)
            if not self.is_intro:
                self.say("greedy", Priority.DETAIL, optional=True)
        cost = amount(cost_of(self.run[self.analysis.spread]), self.words)
        self.say("spread_run", cost=cost)
        script.play(2.2, spread_run=1, ease=linear)
        script.play(0.5, spread_named=1)
        script.pause()
