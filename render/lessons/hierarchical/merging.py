"""The script of the merges: the first under the camera, then at speed; or all in a table."""

from abc import ABC
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any

import numpy as np

from clusterreel.algorithms.hierarchical import listed_merges
from clusterreel.render.lessons.hierarchical.analysis import FIRST_TOLD, LAST_TOLD, Analysis
from clusterreel.render.lessons.hierarchical.by_hand import Cases, LinkCase
from clusterreel.render.lessons.hierarchical.links import Link
from clusterreel.render.lessons.hierarchical.shot import Shot
from clusterreel.render.lessons.hierarchical.table import DistanceTable
from clusterreel.render.parts.motion import smooth
from clusterreel.render.story.kit import Lit, Narrator, Priority, linear
from clusterreel.words import Phrase

START, FIND, MERGE, UNTIL, CUT = range(5)
TIED = 1e-9
_NAME_ROOM = 420


class MergingNarrator(Narrator[Shot, Analysis], ABC):
    """Step m is the m-th of `listed_merges`, which in all but large data is merge m."""

    def merge_under_the_camera(self) -> None:
        analysis, script, n = self.analysis, self.script, self.result.n
        first, defining = analysis.tree.repeats + 1, analysis.defining
        script.panels(False, False)
        if first > 1:
            self.say("repeats", count=first - 1)
            self._advance(first - 1, 1.2, 2.4)
        lone = range(first, min(first + FIRST_TOLD, defining or n))
        if lone:
            self._lone_pair("first_apart" if first > 1 else "first", first)
        self.say("record", Priority.KEY, record=Lit(self.words("hierarchical.bracket")))
        script.play(1.0, tree=1)
        if done := self._ahead()[0]:
            script.set(marked=done)
            script.play(0.7, mark=1)
            self._unmark()
        for merge in lone[1:]:
            self._lone_pair("second", merge)
        if defining:
            if (done := self._ahead()[0]) < defining - 1:
                self.say(
                    "lone",
                    Priority.DETAIL,
                    first=done + 1,
                    last=defining - 1,
                    count=defining - 1 - done,
                )
                self._advance(defining - 1, 0.6, 3)
            self._define(defining)
        self.chapter("merge")
        if example := analysis.example:
            self._lapse("lapse", example - 1)
            self._example(example)
        script.panels()
        self._lapse("lapse_again" if example else "lapse", n - 1 - LAST_TOLD)
        self.say("last", Priority.KEY, height=analysis.tree.height[-1])
        script.light(UNTIL)
        for merge in self._ahead()[1:]:
            self._advance(merge, 0.9, 0.9)
        script.wait(0.5)

    def merge_in_a_table(self, table: DistanceTable) -> None:
        script, tree, n = self.script, self.analysis.tree, self.result.n
        script.panels(False, False)
        self.say("table.fill", Priority.KEY, count=n * (n - 1) // 2)
        script.play(0.9, table=1)
        script.play(3.0, written=1, ease=linear)
        self._smallest(table, 1, "table.first")
        self.say("record", Priority.KEY, record=Lit(self.words("hierarchical.bracket")))
        script.play(1.0, tree=1)
        self._unmark()
        other = table.nearest_to(n)
        link = Link.of(self.run.data, self.analysis.view, tree.points(n), tree.points(other))
        self.say("ask", Priority.KEY, optional=True)
        with script.together():
            script.play(0.9, table=0, tree=0)
            self._rule(self._case(link, [n, other], None, "ask"), None)
            script.play(0.9, table=1, tree=1)
        self.say("table.fold")
        script.play(1.6, folded=1)
        script.wait(1.0)
        self.chapter("merge")
        for merge in range(2, n):
            self._smallest(table, merge, "table.next" if merge < n - 1 else "table.last")
            if merge == max(n // 2, 2):
                script.still()
            script.wait(0.8)
            script.say("")
            script.play(1.0, mark=0, folded=merge)

    @cached_property
    def _cases(self) -> Cases:
        table, data = self.analysis.table, self.run.data
        written: Any = partial(table.written, words=self.words) if table else self.words.number
        return Cases(
            data, self.analysis.view, self.style, self.result.linkage, written, bool(table)
        )

    def _case(self, link: Link, nodes: list[int], joins: int | None, title: str) -> LinkCase:
        a, b = self.analysis.wears[nodes].tolist()
        return self._cases.of(link, (a, b), joins, self.words(f"hierarchical.case.title.{title}"))

    def _case_of(self, merge: int, title: str) -> LinkCase:
        analysis, nodes = self.analysis, self.analysis.tree.children[merge - 1].tolist()
        joins = int(analysis.wears[self.result.n + merge - 1])
        return self._case(analysis.links[merge], nodes, joins, title)

    @contextmanager
    def _under_the_camera(self, case: LinkCase) -> Iterator[None]:
        with self.close_up(case):
            yield
        self.script.play(0.3, mark=0)

    def _lone_pair(self, key: str, merge: int) -> None:
        case = self._case_of(merge, "first" if key == "first" else "next")
        self.say(key, Priority.KEY, optional=True, height=Lit(case.measures[0].text))
        with self._under_the_camera(case):
            self.work()
            self.script.wait(0.6)
            self._join(merge)

    def _define(self, merge: int) -> None:
        if merge not in self.analysis.links:
            self.say(f"rule.{self.result.linkage}", Priority.KEY)
            self._advance(merge, 2, 2)
            return
        self.say("ask", Priority.KEY, optional=True)
        self._rule(self._case_of(merge, "ask"), merge)

    def _rule(self, case: LinkCase, merge: int | None) -> None:
        linkage = self.result.linkage
        with self._under_the_camera(case):
            self.work(1 if linkage == "ward" else len(case.measures) - (linkage == "average"))
            distance = self._cases.written(case.link.distance(linkage))
            self.say(f"measure.{linkage}", distance=Lit(distance))
            self.work()
            self._join(merge)
            self.script.still()

    def _example(self, merge: int) -> None:
        case = self._case_of(merge, "groups")
        sizes = (self.words.number(len(rows)) for rows in (case.link.one, case.link.other))
        one, other = map(Lit, sizes, case.wears, strict=True)
        distance = Lit(self._cases.written(case.link.distance(case.linkage)))
        self.say("groups", optional=True, one=one, other=other)
        with self._under_the_camera(case):
            self.work()
            self.script.still()
            self.say("groups_merge", distance=distance)
            self._join(merge)

    def _join(self, merge: int | None) -> None:
        """Decide the case, and make its merge."""
        if merge is None:
            self.decide()
            return
        self.script.set(marked=merge)
        self._advance(merge, 1.2, 1.2, decided=1, mark=1)
        self.script.wait(1.2)

    def _smallest(self, table: DistanceTable, merge: int, key: str) -> None:
        tree, script = self.analysis.tree, self.script
        nodes = sorted(tree.children[merge - 1].tolist(), key=tree.first.__getitem__)
        one, other = (Lit(table.name(node, _NAME_ROOM, self.style)) for node in nodes)
        height = Lit(table.written(table.distances[nodes[0], nodes[1]], self.words))
        priority = Priority.KEY if merge <= 2 else Priority.NORMAL
        script.say(Phrase(f"hierarchical.{key}", one=one, other=other, height=height), priority)
        if merge > 2:
            script.passages[-1].short = ""  # a short film says it once
        script.set(marked=merge)
        script.play(0.6, mark=1)
        script.wait(0.6)
        self._advance(merge, 1.1, 1.1)

    def _unmark(self) -> None:
        """What is marked stays so for as long as its caption does."""
        self.script.say("")
        self.script.play(0.4, mark=0)

    def _ahead(self) -> list[int]:
        """The merges done in this scene, and in each later one."""
        return self.analysis.scenes[round(self.script.shot.scene) :]

    def _advance(self, merges: int, seconds_each: float, longest: float, **changes: Any) -> None:
        if passed := [m for m in self._ahead()[1:] if m <= merges]:
            at = self.analysis.scenes.index(passed[-1])
            seconds = min(seconds_each * len(passed), longest)
            steps = (1 + np.flatnonzero(np.isin(listed_merges(self.result.n), passed))).tolist()
            ease = linear if len(passed) > 1 else smooth
            self.script.play(seconds, scene=at, grown=at, steps=steps, ease=ease, **changes)

    def _lapse(self, key: str, to: int) -> None:
        if (done := self._ahead()[0]) < to:
            heights = self.analysis.tree.height[self.result.n - 1 :]
            key = key if heights[to] > heights[done] * (1 + TIED) else "lapse"
            self.say(key, first=done + 1, last=to, count=to - done, left=self.result.n - to)
            self.script.light(FIND, MERGE)
            with self.time_lapse():
                self._advance(to, 0.4, 9)
