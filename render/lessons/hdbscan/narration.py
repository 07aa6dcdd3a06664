"""The script of the HDBSCAN film."""

import numpy as np

from clusterreel.render.lessons.hdbscan import by_hand
from clusterreel.render.lessons.hdbscan.analysis import Analysis
from clusterreel.render.lessons.hdbscan.shot import Shot
from clusterreel.render.lessons.hdbscan.tree_panel import scores_of
from clusterreel.render.story.kit import MOST_ROWS, Lit, Narrator, Priority, linear
from clusterreel.render.story.reach import widening
from clusterreel.words import Phrase

CORE, SPAN, DROP, SELECT, NOISE = range(5)
_HEADROOM = 1.6  # the axis of the growing tree reaches this many times its depth
_DROP_SECONDS = 13  # for all the edges, apart from those that are told one by one


class HdbscanNarrator(Narrator[Shot, Analysis]):
    lesson, lines = "hdbscan", ("core", "span", "drop", "select", "noise")

    @property
    def edges(self) -> int:
        return self.result.n - 1

    def facts(self) -> list[str]:
        names = "min_cluster_size", "min_samples"
        return [self.words(f"hdbscan.{name}", count=self.result.details[name]) for name in names]

    def introduce(self) -> None:
        self.say("goal")
        self.show_data(self.analysis.view, 1.6)

    def explain(self) -> None:
        self._cores()
        if self.analysis.lengths.any():
            self._span()
            self._drop()
            self._select()

    def _word(self, key: str, cluster: int | None = None) -> Lit:
        text = self.words(f"hdbscan.word.{key}")
        return Lit(text) if cluster is None or cluster < 0 else Lit(text, int(cluster))

    def _cores(self) -> None:
        script, analysis, data = self.script, self.analysis, self.run.data
        self.chapter("core")
        count = min(self.result.min_samples, data.n)
        probes = by_hand.probes(data, analysis, count)
        for turn, circle in enumerate(probes):
            frame = min(probes[-1].radii[-1], 2.5 * circle.radii[-1])  # so the second looks larger
            verdict, frame = self.words("hdbscan.radius"), frame * (data.n > MOST_ROWS)
            case = widening(circle, data, analysis.view, self.style, verdict, frame)
            subject, radius = self.subject(int(circle.near[0])), case.measures[-1].text
            shape = "circle" if analysis.view.kind == "plane" else "reach"
            key, priority = ("lonely", Priority.DETAIL) if turn else (shape, Priority.NORMAL)
            self.say(key, priority, optional=True, subject=subject, count=count, radius=radius)
            with self.close_up(case):
                self.work()
                if not turn:
                    self.say("core_is", radius=radius, name=self._word("core_distance"))
                self.decide()
        if data.n <= MOST_ROWS and probes:
            self.say("table.cores_told", optional=True, count=count)
            with script.together(), self.blackboard():
                self.fill(by_hand.core_sheet(data, analysis, count, self.style), 0.8 * data.n)
                script.wait(1)
        script.light(CORE)
        circled, glow = len(analysis.circled), self._word("glow")
        key = "all_circles" if circled == data.n else "some_circles" if circled else "all_cores"
        key = key if np.ptp(analysis.cores) else "equal_cores"
        self.say(key, Priority.KEY, count=circled, glow=glow, radius=analysis.cores[0])
        script.play(2.2, widened=1, steps=self.run.find("core"))
        script.still()
        script.wait(1)

    def _span(self) -> None:
        script, analysis, data = self.script, self.analysis, self.run.data
        self.chapter("span")
        script.light()
        case = by_hand.edge_case(data, analysis, self.style)
        self.say("edge.next" if case else "edge.rule")
        with script.full_width():
            script.play(0.8, cores=0)
        if case:
            apart, _, length = (measure.text for measure in case.measures)
            self.say("edge.take", optional=True, pair=self._word("pair"), apart=apart)
            with self.close_up(case):
                self.work(1)
                script.wait(0.6)
                self.say("edge.counts", length=Lit(length))
                self.work()
                self.decide()
        script.light(SPAN)
        key = "span_some" if analysis.hidden_edges else "span"
        self.say(key, Priority.KEY, count=self.edges, drawn=len(analysis.ends))
        if data.n <= MOST_ROWS:
            sheet = by_hand.edge_sheet(data, analysis, self.style)
            with self.blackboard():
                self.fill(sheet, 0, rows=0)
                cells = sheet.blanks * self.edges
                script.play(1.2 * self.edges, filled=cells, spanned=self.edges, ease=linear)
                script.wait(1)
        else:
            # The few longest edges are the ones to watch.
            script.play(3, spanned=self.edges - min(self.edges // 8, 300), ease=linear)
            script.play(2, spanned=self.edges, ease=linear)
        self.say("span_is", Priority.DETAIL, name=self._word("spanning_tree"))
        script.play(1.0, steps=self.run.find("span"))

    def _drop(self) -> None:
        script, analysis, tree = self.script, self.analysis, self.analysis.tree
        self.chapter("drop")
        script.light(DROP)
        least, longest = self.result.min_cluster_size, self.edges - 1
        splits = self._told_splits()
        self.say("drop", Priority.KEY, edge=self._word("longest"), length=analysis.lengths[-1])
        script.panels(chart=False)
        script.play(0.6, marked=longest, mark=1)
        script.wait(0.8)
        script.set(foot=self._foot(tree.born[1] if splits else 0))
        if not splits or tree.born[1] != longest:
            count = int((tree.falls == longest).sum())
            key = "falls" if count < self.result.n else "all_fall"
            self.say(key, count=count, least=least)
            self._drop_to(longest, 1.0, mark=0)
            script.wait(1)
        self.say("tree_begins", Priority.KEY)
        with script.full_width():
            script.play(1.0, tree=1)
            for first in splits:
                edge = int(tree.born[first])
                if first > 1 and self.edges - script.shot.dropped > edge + 1:
                    self.say("wears", Priority.DETAIL)
                self._run_to(edge + 1)
                self._split(first, edge)
            self.say("drop_on" if splits else "never_splits", least=least)
            with self.time_lapse(self.result.n > MOST_ROWS):
                self._run_to(0)
            if not self.is_intro:
                self.say(
                    "tree_is", Priority.DETAIL, optional=True, name=self._word("condensed_tree")
                )
                script.wait(1)
        script.panels()

    def _told_splits(self) -> list[int]:
        """The first branch of the first split, and that of the largest split after it."""
        tree = self.analysis.tree
        sizes = tree.sizes * (tree.stabilities > 0)  # a branch that does not last is not seen
        smaller = np.minimum(sizes[3::2], sizes[4::2])
        return [1, 3 + 2 * int(smaller.argmax())] if smaller.any() else [1] * (len(sizes) > 1)

    def _foot(self, edge: int) -> float:
        return min(_HEADROOM * self.analysis.branches.depth(self.analysis.lengths[edge]), 1)

    def _split(self, first: int, edge: int) -> None:
        script, analysis = self.script, self.analysis
        sizes = [
            Lit(self.words.number(analysis.tree.sizes[part]), tint if tint >= 0 else None)
            for part, tint in enumerate(analysis.tints[first : first + 2].tolist(), first)
        ]
        key, priority = ("split", Priority.KEY) if first == 1 else ("split_again", Priority.DETAIL)
        length = Lit(self.words.number(analysis.lengths[edge]))
        self.say(key, priority, first=sizes[0], second=sizes[1], length=length)
        if edge >= analysis.hidden_edges:
            script.play(0.5, marked=edge, mark=1)
            script.wait(0.8)
        self._drop_to(edge, 1.0, mark=0)
        script.pause()
        script.wait(1)

    def _drop_to(self, left: int, seconds: float, **changes: float) -> None:
        steps = [i for i in self.run.find("drop") if self.run.steps[i].stats["edges"] == left]
        changes["foot"] = max(self._foot(left), self.script.shot.foot)
        self.script.play(seconds, dropped=self.edges - left, ease=linear, steps=steps, **changes)

    def _run_to(self, left: int) -> None:
        """Half of the time goes to the edges evenly, and half to the depth of the tree."""
        now, depth = self.edges - round(self.script.shot.dropped), self.analysis.branches.depth
        lengths = np.append(self.analysis.lengths, np.inf)
        stops = {int(self.run.steps[i].stats["edges"]) for i in self.run.find("drop")} | {left}
        for stop in sorted((stop for stop in stops if left <= stop < now), reverse=True):
            deeper = depth(lengths[stop]) - depth(lengths[now])
            share = ((now - stop) / self.edges + deeper) / 2
            self._drop_to(stop, share * min(_DROP_SECONDS, 1.2 * self.edges))
            if depth(lengths[now]) < 0.5 <= depth(lengths[stop]):
                self.script.still()
            now = stop

    def _select(self) -> None:
        script, analysis, k = self.script, self.analysis, self.result.k
        if not k:
            return
        self.chapter("select")
        script.light(SELECT)
        self.say("score_summed" if analysis.branches.axis.log else "score", Priority.KEY)
        with script.full_width():
            script.play(1.2, recalled=1)
            script.wait(1.5)
            for turn, duel in enumerate(analysis.duels):
                score, _, _, parts = scores_of(duel, self.words)
                branch = self._word("branch", analysis.tints[duel.branch])
                key = "stays_whole" if duel.stays_whole else "gives_way"
                self.say(key, optional=True, branch=branch, score=score, parts=parts)
                script.play(0.8, duel=turn, weighed=1)
                script.wait(2)
                script.play(0.7, won=1)
                script.pause()
                script.wait(2.5)
                script.play(0.5, weighed=0)
                script.set(won=0)
            self.say(
                "both" if (analysis.branches.count, k) == (3, 2) else "chosen",
                Priority.KEY,
                count=k,
            )
            script.play(1.6, chosen=1, steps=self.run.find("select"))
            script.still()
            script.wait(1)

    def conclude(self) -> None:
        script, result = self.script, self.result
        self.chapter("result")
        script.light(NOISE)
        if not result.k or self.analysis.chosen[0]:
            key = "all_equal" if result.k else "only_noise"
            key = "too_few" if result.min_samples > result.n else key
            self.say(key, Priority.ANSWER, count=result.min_samples)
            script.play(0.8, tree=0, cores=0)
            script.play(1.4, chosen=1, noise=1, steps=self.run.find("select"))
            script.result()
            return
        if result.noise:
            self.say("noise", count=result.noise, name=self._word("noise"))
            script.panels(chart=False)
            script.play(0.9, tree=0)
            script.play(1.0, noise=1)
            script.panels()
        script.light()
        noise = Phrase("hdbscan.noise_points", count=result.noise)
        key = "result" if result.noise else "result_clean"
        self.say(key, Priority.ANSWER, count=result.k, noise=noise)
        if script.shot.tree:
            script.play(0.9, tree=0)
        self.show_sizes(1.6)
