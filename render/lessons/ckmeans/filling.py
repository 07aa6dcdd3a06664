"""The script of the tables: one row, one cell by hand, and only then the rest."""

from abc import ABC
from typing import Any

import numpy as np

from clusterreel.render.lessons.ckmeans.analysis import Analysis
from clusterreel.render.lessons.ckmeans.answer import cost_text
from clusterreel.render.lessons.ckmeans.shot import Shot
from clusterreel.render.lessons.ckmeans.sums import LEFT, RIGHT
from clusterreel.render.lessons.ckmeans.tables import FIRST_CELLS, Tables
from clusterreel.render.story.kit import MOST_ROWS, Lit, Narrator, Priority, linear

MOST_FOLLOWED = 30  # columns; in a wider table the cursor is too quick to show each split
_SLOWEST_CELL = 1.2  # seconds


class FillNarrator(Narrator[Shot, Analysis], ABC):
    @property
    def tables(self) -> Tables:
        return self.analysis.tables

    def cost(self, value: float, side: int | None = None) -> Lit:
        return Lit(cost_text(value, self.words), side)

    def fill_tables(self) -> None:
        script, tables = self.script, self.tables
        self.chapter("fill")
        self.say("first_row", Priority.KEY)
        script.play(1 if script.shot.ladder else 0.35, input=0, ladder=0)
        script.play(0.4, tables=1)
        script.play(0.25, cursor=1, split=1, glow=1)
        self._advance(tables.row_ends[0], 4.5)
        script.still()  # unless a search makes a better one
        for index, trial in enumerate(tables.trials):
            if index == 0:
                self._first_cell()
            elif tables.visits[trial.visit].row == tables.rows:
                self._last_cell(index)
            elif not self.is_intro:
                self._pruned_cell(index)
        self._rest(len(tables.visits))
        script.say("")
        script.play(0.4, cursor=0, split=0, glow=0, search=0, lapse=0)
        script.set(trial=None)
        self._make_room()
        tried, naive = self.result.evaluations, self.result.naive_evaluations
        if not (tables.binned or self.is_intro) and tried < naive:
            self.say("saving", Priority.DETAIL, optional=True, tried=tried, naive=naive)
            self._show_under_caption("counted")
        elif tables.windows:
            self._refine()
        elif tables.binned:
            script.set(steps=self.run.find("bound", "refine"))

    def _show_under_caption(self, field: str) -> None:
        """For as long as the caption just begun is there."""
        shown: dict[str, Any] = {field: 1}
        gone: dict[str, Any] = {field: 0}
        with self.script.together():
            self.script.play(0.6, **shown)
            self.script.say("")
            self.script.play(0.4, **gone)

    def _make_room(self) -> None:
        """For the other rows, and the table of starts."""
        if self.script.shot.early:
            self.script.play(1.2 * self.script.shot.early, early=0)

    def _advance(self, clock: int, seconds: float) -> None:
        """Fill cells up to this visit, with a beat for each row so that each step has its stop."""
        script, begun = self.script, self.script.shot.clock
        seconds = min(seconds, _SLOWEST_CELL * (clock - begun))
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
        script, tables, trial = self.script, self.tables, self.tables.trials[0]
        visit = tables.visits[trial.visit]
        count, start = int(tables.positions[visit.column]), int(tables.positions[visit.cut]) + 1
        last = Lit(self.words("ckmeans.say.last_cluster"), RIGHT)
        self.say("first_cell", Priority.KEY, count=count, last=last)
        script.play(0.2, cursor=0, split=0, glow=0)
        script.play(1, early=1)
        self._open(0)
        self._sweep(0, 0.55, 4.4)
        before, spread = (
            self.cost(visit.before, LEFT),
            self.cost(max(visit.cost - visit.before, 0), RIGHT),
        )
        self.say("parts", start=start, before=before, spread=spread)
        script.play(0.9, candidate=np.searchsorted(trial.cuts, visit.cut))
        script.wait(1.5)
        self.say("cheapest", Priority.NORMAL, cost=self.cost(visit.cost))
        self._settle(0)
        script.still()
        script.wait(0.8)
        self.say("starts", Priority.KEY, start=Lit(self.words.number(start)))
        self._make_room()
        script.wait(1)
        if not self.is_intro:
            self.say("rule", Priority.DETAIL, optional=True)
            self._show_under_caption("rule")

    def _pruned_cell(self, index: int) -> None:
        trial = self.tables.trials[index]
        visit = self.tables.visits[trial.visit]
        self.say("midpoint", Priority.DETAIL)
        self._close(follow=self.tables.columns <= MOST_FOLLOWED)
        slow = 3 if self.result.n <= MOST_ROWS else 1
        self._advance(min(self.tables.row_ends[0] + FIRST_CELLS, trial.visit), 2.4 * slow)
        self._advance(trial.visit, 2.6 * slow)
        self.say("pruned", skipped=visit.skipped, count=visit.possible)
        self._open(index)
        self.script.play(0.5, skipped=1)
        self.script.wait(0.4)
        self._sweep(index, 0.25, 2.2)
        self._settle(index)

    def _rest(self, clock: int) -> None:
        """A dozen rows or fewer are worked to the end, with each cell's sum."""
        script, is_few = self.script, self.result.n <= MOST_ROWS
        if script.shot.clock < clock:
            self.say("rest", Priority.KEY)
            self._close(follow=is_few)
            self._make_room()
            script.play(0.2, lapse=not is_few)
            self._advance(clock, 30 if is_few else 3.5 if self.tables.rows < 7 else 5)

    def _last_cell(self, index: int) -> None:
        script, tables = self.script, self.tables
        self._rest(tables.trials[index].visit)
        self.say("last_cell", count=tables.rows, cost=self.cost(tables.visits[-1].cost))
        self._open(index)
        self._sweep(index, 0.15, 2.4)
        self._settle(index)
        script.wait(1.5)

    def _refine(self) -> None:
        refined = sum(self.run.steps[i].stats["cells"] for i in self.run.find("refine")[1:])
        share = refined / ((self.tables.rows - 1) * self.result.distinct)
        self.say("refine", Priority.KEY, share=self.words.percent(share))
        self.script.play(0.8, windows=1, steps=self.run.find("bound"))
        self.script.play(1.5, steps=self.run.find("refine"))
        self.script.wait(2.5)
        self.script.play(0.5, windows=0)
