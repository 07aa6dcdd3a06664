"""The script of the hierarchical clustering film."""

from dataclasses import replace

import numpy as np

from clusterreel.algorithms.hierarchical import listed_merges
from clusterreel.render.lessons.hierarchical.analysis import FIRST_TOLD, LAST_TOLD, Analysis
from clusterreel.render.lessons.hierarchical.shot import Shot
from clusterreel.render.lessons.hierarchical.stage import HierarchicalStage
from clusterreel.render.parts.motion import smooth
from clusterreel.render.story.kit import Narrator, Picture, Priority, linear

START, FIND, MERGE, UNTIL, CUT = range(5)
_CLEAR_GAP = 1.5  # the merge above the cut is this many times as high as the one below
_TIED = 1e-9
_LOPSIDED = 0.9


class HierarchicalNarrator(Narrator[Shot, Analysis]):
    """Step m is the m-th of `listed_merges`, which in all but large data is merge m."""

    lesson, lines = "hierarchical", ("start", "find", "merge", "until", "cut")

    def facts(self) -> list[str]:
        return [self.words(f"hierarchical.linkage.{self.result.linkage}"), *super().facts()]

    def picture_of(self, step: int) -> Picture[Shot]:
        """The cut comes after the merges, and the film always shows it."""
        merges = int(listed_merges(self.result.n)[step - 1]) if step else 0
        stage = HierarchicalStage(self.run, replace(self.analysis, scenes=[0, merges]))
        return stage, Shot(appear=1, scene=1, grown=1)

    def introduce(self) -> None:
        self.say("data", Priority.KEY, count=self.result.n)
        self.script.light(START)
        self.show_data(self.analysis.view, 1.8, steps=[0])

    def explain(self) -> None:
        tree, example, n = self.analysis.tree, self.analysis.example, self.result.n
        if n > 1:
            self.chapter("merge")
        if repeats := tree.repeats:
            self.say("repeats", count=repeats)
            self.script.light(FIND, MERGE)
            self._advance(repeats, 1.2, 2.4)
        if n > repeats + 1:
            key = "first_apart" if repeats else "first"
            self.say(key, Priority.KEY, height=tree.height[n + repeats])
            self._tell(repeats + 1)
        if n > repeats + FIRST_TOLD:
            self.say("second")
            self._tell(repeats + FIRST_TOLD)
        if example:
            self._lapse("lapse", example - 1)
            self.say(f"rule.{self.result.linkage}", Priority.KEY)
            self._tell(example)
        self._lapse("lapse_again" if example else "lapse", n - 1 - LAST_TOLD)
        if last := self._ahead()[1:]:
            self.say("last", height=tree.height[-1])
            self.script.light(UNTIL)
            for merge in last:
                self._advance(merge, 0.9, 0.9)
        self._cut()

    def conclude(self) -> None:
        result = self.result
        self.chapter("result")
        self.script.light()
        self.say("result", Priority.ANSWER, count=result.k)
        self.show_sizes(2.0)
        share = result.sizes.max() / result.n
        if result.linkage == "single" and result.k > 1 and share > _LOPSIDED:
            self.say("chained", Priority.KEY, optional=True, share=self.words.percent(share))

    def _ahead(self) -> list[int]:
        """The merges done in this scene, and in each later one."""
        return self.analysis.scenes[round(self.script.shot.scene) :]

    def _advance(self, merges: int, seconds_each: float, longest: float) -> None:
        if passed := [m for m in self._ahead()[1:] if m <= merges]:
            at = self.analysis.scenes.index(passed[-1])
            seconds = min(seconds_each * len(passed), longest)
            steps = 1 + np.flatnonzero(np.isin(listed_merges(self.result.n), passed))
            ease = linear if len(passed) > 1 else smooth
            self.script.play(seconds, scene=at, grown=at, steps=steps.tolist(), ease=ease)

    def _tell(self, merge: int) -> None:
        script, is_example = self.script, merge == self.analysis.example
        script.light(FIND)
        script.set(marked=merge)
        script.play(0.9, mark=1)
        script.wait(3.5 if is_example else 0.5)
        if is_example:
            script.still()
        script.light(MERGE)
        self._advance(merge, 1.2, 1.2)
        script.play(0.4, mark=0)

    def _lapse(self, key: str, to: int) -> None:
        if (done := self._ahead()[0]) < to:
            heights = self.analysis.tree.height[self.result.n - 1 :]
            key = key if heights[to] > heights[done] * (1 + _TIED) else "lapse"
            self.say(key, first=done + 1, last=to, count=to - done, left=self.result.n - to)
            self.script.light(FIND, MERGE)
            with self.time_lapse():
                self._advance(to, 0.4, 9)

    def _cut(self) -> None:
        script, tree, n, k = self.script, self.analysis.tree, self.result.n, self.result.k
        self.chapter("cut")
        below, above = (tree.height[min(2 * n - k + i, 2 * n - 2)] for i in (-1, 0))
        is_tied = k > 1 and above - below <= _TIED * above
        self.say("cut_tied" if is_tied else "cut", Priority.KEY, count=k, height=tree.cut_height(k))
        script.light(CUT)
        script.play(0.6, knife=1)
        script.play(2.6, scene=self.analysis.scenes.index(n - k), steps=self.run.find("cut"))
        script.play(0.9, cut=1)
        if 1 < k < n and below > 0 and not is_tied:
            key = "clear_gap" if (ratio := above / below) >= _CLEAR_GAP else "narrow_gap"
            times, more = self.words.number(ratio, 2), self.words.percent(ratio - 1)
            self.say(key, optional=True, ratio=times, more=more, k=k)
