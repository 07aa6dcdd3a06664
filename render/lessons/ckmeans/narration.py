"""What the Ckmeans film says and does. Every number and claim comes from the run."""

import math

import numpy as np

from clusterreel.render.lessons.ckmeans.alternatives import LLOYD_STARTS
from clusterreel.render.lessons.ckmeans.analysis import Analysis
from clusterreel.render.lessons.ckmeans.answer import in_full
from clusterreel.render.lessons.ckmeans.shot import Shot
from clusterreel.render.lessons.ckmeans.tables import FIRST_CELLS, Tables
from clusterreel.render.story.kit import Narrator, Priority, linear

MOST_LISTED = 5  # sizes or breaks in one caption
MOST_FOLLOWED = 30  # columns; in a wider table the cursor is too quick to show each split
MOST_PAUSED = 8  # hops of the backtrack
MOST_WAYS = 10**300  # the largest count of ways to cut that a caption can write

# The seconds that a film needs to have its last chapter, and to move at its ease.
COMPARISON_FROM = 25
FULL_TEMPO_FROM = 60


class CkmeansNarrator(Narrator[Shot, Analysis]):
    lesson, captions = "ckmeans", "say."

    @property
    def tables(self) -> Tables:
        return self.analysis.tables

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

    def explain(self) -> None:
        self._sort()
        self._fill()
        if self.analysis.charts:
            self._choose()
        self._backtrack()

    def _sort(self) -> None:
        script, result = self.script, self.result
        self.chapter("sort")
        ways = math.comb(result.distinct - 1, result.k - 1)
        if (np.diff(self.run.data.values[:, 0]) >= 0).all():
            self.say("in_order")
        elif self.analysis.charts or not 2 <= ways < MOST_WAYS:
            self.say("sort")
        else:
            self.say("sort_ways", ways=self.words.number(float(ways), 2))
        script.play(2.2, ease=linear, ordered=1, steps=self.run.find("sort"))
        if self.tables.binned:
            self.say("bins", Priority.KEY, optional=True, count=self.tables.columns)
        elif result.distinct < result.n:
            self.say("merged", Priority.NORMAL, optional=True, count=result.distinct)
        script.wait(0.3)

    def _fill(self) -> None:
        script, tables = self.script, self.tables
        self.chapter("fill")
        self.say("first_row")
        script.play(0.35, input=0)
        script.play(0.4, tables=1)
        script.play(0.25, cursor=1, split=1, glow=1)
        self._advance(tables.row_ends[0], 3.2)
        script.still()  # unless a search makes a better one
        for index, trial in enumerate(tables.trials):
            visit = tables.visits[trial.visit]
            if visit.row == tables.rows:
                self._last_cell(index)
            elif index == 0:
                self._first_cell()
            else:
                self._pruned_cell(index)
        self._rest(len(tables.visits))
        script.play(0.4, cursor=0, split=0, glow=0, search=0, lapse=0)
        script.set(trial=None)
        tried, naive = self.result.evaluations, self.result.naive_evaluations
        if not tables.binned and tried < naive:
            self.say("saving", Priority.DETAIL, optional=True, tried=tried, naive=naive)
            script.wait(0.5)
        elif tables.windows:
            self._refine()
        elif tables.binned:
            script.set(steps=self.run.find("bound", "refine"))

    def _advance(self, clock: int, seconds: float) -> None:
        """Fill cells up to this visit, with a beat for each row so that each step has its stop."""
        script, begun = self.script, self.script.shot.clock
        seconds = min(seconds, 0.45 * (clock - begun))
        for step, end in zip(self.run.find("row"), self.tables.row_ends, strict=True):
            if (reached := min(end, clock)) > script.shot.clock:
                share = (reached - script.shot.clock) / (clock - begun)
                steps = [step] if reached == end else []
                script.play(seconds * share, ease=linear, clock=reached, steps=steps)

    def _open(self, index: int) -> None:
        self.script.play(0.2, cursor=0, split=0, glow=0, lapse=0, search=0, skipped=0)
        self.script.set(trial=index, candidate=0, tried=0, search=1)
        self.script.play(0.3, cursor=1, split=1)

    def _sweep(self, index: int, each: float, most: float) -> None:
        count = len(self.tables.trials[index].cuts)
        self.script.play(0.2, tried=1)
        self.script.pause()
        seconds = min(each * (count - 1), most)
        self.script.play(seconds, ease=linear, candidate=count - 1, tried=count)
        self.script.pause()  # every start has been tried: which one wins?

    def _settle(self, index: int) -> None:
        trial = self.tables.trials[index]
        best = np.searchsorted(trial.cuts, self.tables.visits[trial.visit].cut)
        self.script.play(0.6, candidate=best, glow=0)
        self._advance(trial.visit + 1, 0.2)
        self.script.play(0.25, glow=1)
        if trial.visit + 1 not in self.tables.row_ends:  # a row's end is a step already
            self.script.pause()

    def _close(self, follow: bool) -> None:
        self.script.play(0.3, search=0, skipped=0, split=follow)
        self.script.set(trial=None)

    def _first_cell(self) -> None:
        visit = self.tables.visits[self.tables.trials[0].visit]
        self.say("first_cell", Priority.KEY)
        self._open(0)
        self._sweep(0, 0.55, 4.4)
        start, cost = self.tables.positions[visit.cut] + 1, self.words.number(visit.cost, 4)
        self.say("cheapest", Priority.DETAIL, start=start, cost=cost)
        self._settle(0)
        self.script.still()
        self.script.wait(0.8)

    def _pruned_cell(self, index: int) -> None:
        trial = self.tables.trials[index]
        visit = self.tables.visits[trial.visit]
        self.say("midpoint", Priority.DETAIL)
        self._close(follow=self.tables.columns <= MOST_FOLLOWED)
        self._advance(min(self.tables.row_ends[0] + FIRST_CELLS, trial.visit), 1.8)
        self._advance(trial.visit, 2.6)
        self.say("pruned", skipped=visit.skipped, count=visit.possible)
        self._open(index)
        self.script.play(0.5, skipped=1)
        self.script.wait(0.4)
        self._sweep(index, 0.25, 2.2)
        self._settle(index)
        self.script.still()

    def _rest(self, clock: int) -> None:
        if self.script.shot.clock < clock:
            self.say("rest", Priority.DETAIL if self.tables.trials else Priority.KEY)
            self._close(follow=False)
            self.script.play(0.2, lapse=1)
            self._advance(clock, 3.5 if self.tables.rows < 7 else 5)

    def _last_cell(self, index: int) -> None:
        script, tables = self.script, self.tables
        self._rest(tables.trials[index].visit)
        self.say("last_cell" if index else "only_cell", count=tables.rows)
        self._open(index)
        self._sweep(index, 0.15 if index else 0.5, 1.8 if index else 5)
        self._settle(index)
        if not index:
            script.still()
        script.wait(0.5)

    def _refine(self) -> None:
        refined = sum(self.run.steps[i].stats["cells"] for i in self.run.find("refine")[1:])
        share = refined / ((self.tables.rows - 1) * self.result.distinct)
        self.say("refine", Priority.KEY, share=self.words.percent(share))
        self.script.play(0.8, windows=1, steps=self.run.find("bound"))
        self.script.play(1.5, steps=self.run.find("refine"))
        self.script.wait(2.5)
        self.script.play(0.5, windows=0)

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
        self.say(key, Priority.KEY, k=len(hops), start=hops[0].start, value=low)
        if self.analysis.charts:
            script.play(0.3, charts=0)
            script.play(0.4, tables=1)
        script.play(0.4, pointers=1)
        script.play(1.4, ease=linear, hops=1)
        if len(hops) > 1:
            script.pause()
            self.say("next_hops", Priority.DETAIL)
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
        key, cost = key if result.k > 1 else "answer_one", words.number(result.objective, 4)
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
