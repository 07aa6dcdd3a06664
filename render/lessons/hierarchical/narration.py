"""The script of the hierarchical clustering film."""

from dataclasses import replace

from clusterreel.algorithms.hierarchical import listed_merges
from clusterreel.render.lessons.hierarchical.merging import CUT, START, TIED, MergingNarrator
from clusterreel.render.lessons.hierarchical.shot import Shot
from clusterreel.render.lessons.hierarchical.stage import HierarchicalStage
from clusterreel.render.lessons.hierarchical.tree_card import TreeCard
from clusterreel.render.story.kit import Lit, Picture, Priority

_CLEAR_GAP = 1.5  # the merge above the cut is this many times as high as the one below
_LOPSIDED = 0.9


class HierarchicalNarrator(MergingNarrator):
    lesson, lines = "hierarchical", ("start", "find", "merge", "until", "cut")

    def facts(self) -> list[str]:
        return [self.words(f"hierarchical.linkage.{self.result.linkage}"), *super().facts()]

    def picture_of(self, step: int) -> Picture[Shot]:
        """The cut comes after the merges, and the film always shows it."""
        merges = int(listed_merges(self.result.n)[step - 1]) if step else 0
        stage = HierarchicalStage(self.run, replace(self.analysis, scenes=[0, merges]))
        return stage, Shot(appear=1, scene=1, grown=1, tree=1)

    def introduce(self) -> None:
        self.say("goal", Priority.KEY, count=self.result.n)
        self.show_data(self.analysis.view, 1.8, steps=[0])
        self.say("data", optional=True, count=self.result.n)
        self.script.light(START)
        self.script.play(0.8, alone=1)
        self.script.wait(0.8)
        self.script.play(0.8, alone=0)

    def explain(self) -> None:
        self.script.light()
        if self.result.n > 1:
            self.chapter("linkage")
            if table := self.analysis.table:
                self.merge_in_a_table(table)
            else:
                self.merge_under_the_camera()
        self.chapter("cut")
        self._cut()

    def conclude(self) -> None:
        result, script = self.result, self.script
        self.chapter("result")
        script.light()
        if sizes := self.listed_sizes():
            self.say("result_sizes", Priority.ANSWER, count=result.k, sizes=sizes)
        else:
            self.say("result", Priority.ANSWER, count=result.k)
        script.play(1.6, cut=1, mark=0)
        script.result()
        share = result.sizes.max() / result.n
        if result.linkage == "single" and result.k > 1 and share > _LOPSIDED:
            name = self.lit(int(result.sizes.argmax()))
            self.say(
                "chained", Priority.KEY, optional=True, name=name, share=self.words.percent(share)
            )

    def _cut(self) -> None:
        script, tree, n, k = self.script, self.analysis.tree, self.result.n, self.result.k
        if n > 1 and TreeCard(self.analysis, k).width_for_names(self.style):
            self.say("read")
            script.panels(False, False)
            script.play(1.4, table=0, spread=1)
            script.wait(1.5)
        below, above = (tree.height[min(2 * n - k + i, 2 * n - 2)] for i in (-1, 0))
        is_tied = k > 1 and above - below <= TIED * above
        line = Lit(self.words("hierarchical.line"))
        self.say("cut_tied" if is_tied else "cut", Priority.KEY, count=k, line=line)
        script.panels(False, False)
        script.light(CUT)
        script.play(0.6, knife=1, tree=1)
        script.play(2.6, scene=self.analysis.scenes.index(n - k), steps=self.run.find("cut"))
        if 1 < k < n and below > 0 and not is_tied:
            key = "clear_gap" if (ratio := above / below) >= _CLEAR_GAP else "narrow_gap"
            times, more = self.words.number(ratio, 2), self.words.percent(ratio - 1)
            self.say(key, optional=True, ratio=times, more=more, k=k)
            script.set(marked=n - k + 1)
            script.play(0.8, mark=1)
