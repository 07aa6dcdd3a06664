"""What the Ckmeans film says and does. Every number and claim comes from the run."""

import math

import numpy as np

from clusterreel.render.lessons.ckmeans.alternatives import LLOYD_STARTS
from clusterreel.render.lessons.ckmeans.answer import cost_text, in_full
from clusterreel.render.lessons.ckmeans.cutting import Cutting
from clusterreel.render.lessons.ckmeans.filling import FillNarrator
from clusterreel.render.lessons.ckmeans.sums import LEFT, RIGHT
from clusterreel.render.story import prepared
from clusterreel.render.story.kit import Lit, Priority, linear

MOST_LISTED = 5  # sizes or breaks in one caption
MOST_PAUSED = 8  # hops of the backtrack
MOST_WAYS = 10**300  # the largest count of ways to cut that a caption can write

# The seconds that a film needs to have its last chapter, and to move at its ease.
COMPARISON_FROM = 25
FULL_TEMPO_FROM = 60


class CkmeansNarrator(FillNarrator):
    lesson, captions = "ckmeans", "say."

    def facts(self) -> list[str]:
        facts = [self.words("ckmeans.k_by_bic")] if self.analysis.charts else super().facts()
        facts += [self.words("ckmeans.weighted")] * (self.run.data.weights is not None)
        return facts + [self.words("ckmeans.standardized")] * (
            self.run.data.preparation.scale == "standard"
        )

    def introduce(self) -> None:
        # A short film moves more briskly from the outset, which leaves room for more captions.
        self.script.tempo = min(max((self.settings.duration or math.inf) / FULL_TEMPO_FROM, 0.4), 1)
        key = "goal_auto" if self.analysis.charts else "goal" if self.result.k > 1 else "goal_one"
        self.say(key, Priority.KEY, count=self.result.n, k=self.result.k)
        self.script.play(1.8, ease=linear, appear=1)
        if self.run.data.weights is not None:
            self.say("weights", optional=True)
            self.script.wait(0.5)
        for step in prepared.step_captions(self.run, by_distance=False):
            if step.key == "preparation.say.logged":
                self.say("logged", Priority.KEY, optional=True)
            else:
                self.script.say(step, optional=True)

    def explain(self) -> None:
        self._sort()
        if cutting := self.analysis.cutting:
            self._one_cut(cutting)
        self.fill_tables()
        if self.analysis.charts:
            self._choose()
        self._backtrack()

    def _sort(self) -> None:
        script, result = self.script, self.result
        self.chapter("sort")
        is_sorted = (np.diff(self.run.data.values[:, 0]) >= 0).all()
        self.say("in_order" if is_sorted else "sort", Priority.KEY)
        script.play(0.8, enlarged=0)
        script.play(1, ease=linear, input=1)
        script.wait(0.5)
        script.play(2.2, ease=linear, ordered=1, steps=self.run.find("sort"))
        if self.tables.binned:
            self.say("bins", Priority.KEY, optional=True, count=self.tables.columns)
        elif result.distinct < result.n:
            self.say("merged", Priority.NORMAL, optional=True, count=result.distinct)
        script.wait(0.3)

    def _one_cut(self, cutting: Cutting) -> None:
        """What a cut costs, and why the cuts are not all tried. A short film leaves it out."""
        script, result, words = self.script, self.result, self.words
        first, last = cutting.stops[0], cutting.stops[-1]
        self.chapter("cost")
        if first.left:
            self.say("try_cut", optional=True, cut=Lit(words("ckmeans.say.one_cut")))
        else:
            self.say("no_cut", optional=True)
        with script.together():
            script.play(0.4, input=0)
            script.play(1.6, ladder=1)
            script.play(0.8, parted=1)
            self.say("distances", cluster=Lit(words("ckmeans.say.this_cluster"), RIGHT))
            script.play(2, ease=linear, reached=1)
            script.pause()
            is_weighed = any(term.weight != 1 for term in cutting.terms)
            self.say(
                "weighed" if is_weighed else "squares", cost=self.cost(first.right.cost, RIGHT)
            )
            script.play(3.5, ease=linear, squared=1)
            script.wait(1.5)
            script.still()
            if not first.left:
                return
            self.say("both", left=self.cost(first.left.cost, LEFT), cost=self.cost(first.cost))
            script.play(1.4, ease=linear, reached=2)
            script.play(0.8, added=1)
            script.wait(1)
            script.pause()
            if last.cost < 0.999 * first.cost:
                self.say("moved", cost=self.cost(last.cost))
                script.play(2.5, slid=len(cutting.stops) - 1)
                script.wait(1)
                script.pause()
            ways = math.comb(result.distinct - 1, result.k - 1)
            if self.analysis.charts or result.k < 3 or not 2 <= ways < MOST_WAYS:
                self.say("plan")
            else:
                self.say("ways", k=result.k, cuts=result.k - 1, ways=words.number(float(ways), 2))
            script.wait(1)

    def _choose(self) -> None:
        script, k = self.script, self.result.k
        self.chapter("choose")
        self.say("penalty")
        script.play(0.4, tables=0)
        script.play(0.4, charts=1)
        script.play(2.2, ease=linear, scored=1)
        at_limit = k == max(self.result.bic) < self.result.distinct
        self.say("chosen_limit" if at_limit else "chosen", Priority.KEY, k=k)
        script.wait(1)
        script.still()

    def _backtrack(self) -> None:
        script, hops = self.script, self.tables.hops
        self.chapter("backtrack")
        answer = self.analysis.picture.answer
        low = answer.value(answer.clusters[-1].lower, self.words)
        key = (
            "only_hop" if len(hops) == 1 else "first_hop" if answer.quoted else "first_hop_unquoted"
        )
        self.say(
            key,
            Priority.KEY,
            k=len(hops),
            start=Lit(self.words.number(hops[0].start)),
            value=Lit(low, len(hops) - 1),
        )
        if self.analysis.charts:
            script.play(0.3, charts=0)
            script.play(0.4, tables=1)
        script.play(0.4, pointers=1)
        script.play(1.4, ease=linear, hops=1)
        if len(hops) > 1:
            script.pause()
            self.say("next_hops")
            self._follow(len(hops))
        script.play(0.05, steps=self.run.find("backtrack"))
        script.still()
        script.wait(0.6)

    def _follow(self, hops: int) -> None:
        """The hops after the first, with a pause between them if they are slow enough to see."""
        seconds = min(1.4 * (hops - 1), 6)
        if hops <= MOST_PAUSED:
            for made in range(2, hops):
                self.script.play(seconds / (hops - 1), ease=linear, hops=made)
                self.script.pause()
            seconds /= hops - 1
        self.script.play(seconds, ease=linear, hops=hops)

    def conclude(self) -> None:
        script, result, words = self.script, self.result, self.words
        self.chapter("result")
        sizes = words.join([words.number(size) for size in result.sizes])
        key = "answer_sizes" if result.k <= MOST_LISTED else "answer"
        key, cost = key if result.k > 1 else "answer_one", cost_text(result.objective or 0, words)
        self.say(key, Priority.ANSWER, k=result.k, sizes=sizes, cost=cost)
        script.play(0.5, leaving=1)
        script.play(0.9, enlarged=1)
        script.play(0.9, ease=linear, cards=1)
        if breaks := self.analysis.picture.answer.breaks:
            listed = words.join([in_full(value, words) for value in breaks])
            key = "breaks" if len(breaks) < MOST_LISTED else "many_breaks"
            self.say(key, Priority.DETAIL, count=len(breaks), breaks=listed)
            script.play(0.7, breaks=1)
        script.wait(0.6)
        script.result()
        script.pause()

    def score(self) -> None:
        """Against the usual other ways to cut a column."""
        script, alternatives = self.script, self.analysis.picture.alternatives
        if not alternatives or (self.settings.duration or math.inf) < COMPARISON_FROM:
            return
        self.chapter("compare")
        _, intervals, quantiles, _ = alternatives.entries
        ties = alternatives.ties(intervals), alternatives.ties(quantiles)
        key = ("rules_lose", "quantiles_tie", "intervals_tie", "rules_tie")[2 * ties[0] + ties[1]]
        self.say(key)
        script.play(0.9, compared=1)
        script.play(1.4, ease=linear, methods=2)
        script.pause()
        hits = alternatives.lloyd_hits
        key = "always" if hits == LLOYD_STARTS else "sometimes" if hits else "never"
        self.say(f"lloyd_{key}", hits=hits, starts=LLOYD_STARTS)
        script.play(0.7, ease=linear, methods=3)
        script.wait(0.5)
