"""The script of the film about choosing k."""

from typing import Any

import numpy as np

from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.topics.choose_k import NOISE
from clusterreel.render.lessons.choose_k import findings
from clusterreel.render.lessons.choose_k.analysis import Analysis, Probe
from clusterreel.render.lessons.choose_k.shot import BLADES, COST, CURVES, POINTS, SCORES, Shot
from clusterreel.render.story.cases import alike, distance_heading, row_title
from clusterreel.render.story.kit import Case, Measure, Priority
from clusterreel.render.story.replay import amount
from clusterreel.render.story.tiles import TiledNarrator

_FENCE = 0.25  # a silhouette below this
_TOO_MANY = 2  # clusters past the best


class ChooseKNarrator(TiledNarrator[Shot, Analysis]):
    lesson = "choose_k"
    run: Study

    def facts(self) -> list[str]:
        ks = list(self.analysis.costs)
        return [self.words("choose_k.range", low=ks[0], high=ks[-1])] * (len(ks) > 1)

    def introduce(self) -> None:
        self.say("goal", Priority.KEY)
        self.show_data(self.analysis.view, 2.5)

    def explain(self) -> None:
        self._cost()
        if k := self.analysis.roundest:
            self._silhouette(k)
        if self.analysis.gap:
            self._gap()

    def conclude(self) -> None:
        script, analysis = self.script, self.analysis
        self.chapter("verdict")
        verdict = findings.verdict(self.run, analysis, self.words)
        script.say(verdict, Priority.ANSWER)
        if not analysis.gap:  # or a chart would turn into its summary in plain sight
            self.arrange(POINTS)
        script.set(summary=True)
        self.arrange(POINTS, *analysis.charts)
        self._turn(self.result.k, 1.0, spokes=0, named=1)
        script.result()
        script.wait(2)
        if verdict.key in ("choose_k.differ", "choose_k.none"):
            self.say(f"{verdict.key.partition('.')[2]}_advice", Priority.KEY, optional=True)
            if verdict.key == "choose_k.differ" and analysis.gap:
                self._turn(analysis.gap["k"], 1.2)
                script.wait(2.5)
                script.pause()
                self._turn(self.result.k, 1.2)
        else:
            self.say("advice", optional=True)

    def _cost(self) -> None:
        script, words, costs = self.script, self.words, self.analysis.costs
        first, *others = costs
        self.chapter("cost")
        self.say("begin", count=first)
        self._turn(first, 0.9)
        script.play(1.2, spokes=1)
        self.say("cost_is", cost=amount(costs[first], words))
        self.arrange(POINTS, COST)
        script.play(0.6, costs=0)
        script.pause()
        if not others:
            script.play(0.5, spokes=0)
            return
        fall = 1 - costs[others[0]] / costs[first]
        self.say("next", k=others[0], fall=words.percent(fall))
        self._turn(others[0], 1.4, costs=1)
        if others[1:]:
            self.say("and_on", high=others[-1])
        for index, k in enumerate(others[1:], 2):
            self._turn(k, 0.8, costs=index)
            script.wait(0.35)
        self.say("always_falls", Priority.KEY)
        self.point_at(COST)
        script.wait(1)
        script.say(findings.bend(self.analysis, words))
        if elbow := self.analysis.elbow:
            self._turn(elbow.k, 1.0, bend=1)
        script.wait(0.5)
        script.pause()
        script.still()

    def _silhouette(self, best: int) -> None:
        script, analysis, words = self.script, self.analysis, self.words
        scores = analysis.scores
        self.chapter("silhouette")
        self.say("need_score", k=best)
        self.point_at()
        self.arrange(POINTS, spokes=0)
        self._turn(best, 0.9, named=1)
        if analysis.probe:
            self._by_hand(analysis.probe)
        self.say("blades", Priority.KEY, score=words.score(scores[best]))
        self.arrange(POINTS, BLADES)
        script.play(2, grown=1)
        script.pause()
        script.still()
        k = min(best + _TOO_MANY, max(scores))
        if scores[k] < scores[best] - 0.01 and self._on_the_fence(k) > self._on_the_fence(best):
            self.say("too_many", optional=True, k=k, score=words.score(scores[k]))
            self._turn(k, 1.4)
            script.pause()
            with script.together():
                script.say("")
                self._turn(best, 0.7)
        self.say("each_mean")
        self.arrange(POINTS, SCORES)
        for index, k in enumerate(scores):
            self._turn(k, 0.65, scores=index)
        script.say(findings.peak(analysis, best, words), Priority.KEY)
        self._turn(best, 1.0)
        script.pause()

    def _on_the_fence(self, k: int) -> float:
        scored = self.run[f"k{k}"].result.silhouettes
        assert scored
        return float(np.average(scored.values < _FENCE, weights=scored.weights))

    def _by_hand(self, probe: Probe) -> None:
        words, (own, other), (a, b) = self.words, probe.clusters, probe.means
        texts, score = alike(np.array(probe.means), words), words.score((b - a) / max(a, b))
        labels = self.analysis.levels[self.script.shot.k].labels
        rows = np.flatnonzero(np.isin(labels, probe.clusters))
        sides = {"own": self.style.name(own), "other": self.style.name(other)}
        names = [words(f"choose_k.card.{key}", name=name) for key, name in sides.items()]
        working = {"a": texts[0], "b": texts[1], "larger": texts[b >= a], "score": score}
        case = Case(
            row_title(probe.row, self.style),
            rows,
            [Measure(*row) for row in zip(names, texts, probe.means, probe.clusters, strict=True)],
            heading=distance_heading(self.run.data, self.analysis.view, words),
            conclusion=words("choose_k.card.working", **working),
            cluster=labels[rows],
            ringed=probe.row,
        )
        self.say("ask", optional=True, subject=self.subject(probe.row))
        with self.close_up(case):
            self.say("inside", name=self.lit(own), mean=texts[0])
            self.work(1)
            self.say("outside", name=self.lit(other), mean=texts[1])
            self.work(2)
            self.say("named", score=score)
            self.decide()
            self.say("reading")
            self.script.wait(1)

    def _gap(self) -> None:
        script, gap = self.script, self.analysis.gap
        assert gap
        self.chapter("gap")
        self.say(f"noise_{gap['reference']}", Priority.KEY)
        self.arrange(POINTS, NOISE)
        self.say("cuts_noise", count=self.run[NOISE].result.k)
        script.play(2.5, noise=1)
        script.pause()
        self.say("curves")
        self.arrange(POINTS, CURVES)
        script.play(1.6, curves=2)
        self.say("gap_is")
        script.play(1.2, gaps=1)
        script.say(findings.gap(self.analysis, self.words), Priority.KEY)
        self._turn(gap["k"] or script.shot.k, 1.0, widest=1)
        script.pause()

    def _turn(self, k: int, seconds: float, **changes: Any) -> None:
        """Cross from the clustering in view to the one at this k."""
        script = self.script
        if k != script.shot.k:
            script.set(was=script.shot.k, k=k, turned=0)
        script.play(seconds, turned=1, **changes)
