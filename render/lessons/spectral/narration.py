"""The script: what is said and shown, for the solver that ran and the graph that it met."""

from typing import Any

from clusterreel.algorithms.spectral.splitting import has_gap
from clusterreel.render.lessons.spectral.analysis import (
    Analysis,
    Thresholds,
    Trace,
    analyse,
)
from clusterreel.render.lessons.spectral.network import MOST_EDGES
from clusterreel.render.lessons.spectral.panels import matrix_name
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.lessons.spectral.stage import SpectralStage
from clusterreel.render.story.kit import Narrator, Picture, Priority, linear
from clusterreel.words import Phrase, Wording

DETAIL, NORMAL, KEY, ANSWER = Priority
# The lines of the pseudocode that come before the last. Without a solver there are only three.
GRAPH, START, SMOOTH, TIDY, UNTIL = range(5)

_TINY = 1e-4
_FEW_EDGES = 60  # more cut edges than this would clutter the result


class SpectralNarrator(Narrator[Shot, Analysis]):
    lesson, captions = "spectral", "say."

    def facts(self) -> list[str]:
        return [self.words("spectral.neighbors", count=self.result.neighbors), *super().facts()]

    def code(self) -> list[str]:
        """The lines of the solver that ran."""
        many, matrix = "_many" * (self.result.k > 2), matrix_name(self.run)
        step = "step" if self.result.laplacian == "unnormalized" else "step_normalized"
        keys = ["pieces", "flat", "whole"]
        loops = {"power": [step, f"tidy{many}"], "eigen": ["correct", "mix"]}
        if loop := loops.get(self.result.solver):
            keys = [f"start{many}", *loop, "until", f"cut{many}"]
        return [self.words(f"spectral.code.{key}", matrix=matrix) for key in ["graph", *keys]]

    def picture_of(self, step: int) -> Picture[Shot] | None:
        if step not in self.run.find("start", "iterate"):
            return None
        analysis = analyse(self.run, self.settings, self.words, also=[step])
        assert analysis.trace is not None
        at, is_pair = analysis.trace.indices.index(step), self.result.k == 2
        shot = Shot(appear=1, edges=1, room=1, tint=1, at=at, cut=is_pair)
        return SpectralStage(self.run, analysis, self.words), shot

    def introduce(self) -> None:
        self.script.say(Phrase("spectral.idea"))
        self.show_data(self.analysis.view, 1.1)

    def explain(self) -> None:
        self._graph()
        if (trace := self.analysis.trace) and trace.indices:
            self._solve(trace)
        elif trace:
            self._pieces()
        if self.analysis.thresholds:
            self._cut(self.analysis.thresholds)
        elif self.analysis.embedding:
            self._embed()
        else:
            self._colour()

    def _panel(self, name: str, seconds: float = 0.4, **changes: Any) -> None:
        """Swap the side panel, while making these changes."""
        self.script.play(0.12, panel_alpha=0)
        self.script.play(seconds, panel=name, panel_alpha=1, **changes)

    def _cut_share(self) -> Wording:
        if self.analysis.cut_share < _TINY:
            return Phrase("spectral.say.under", share=self.words.percent(_TINY))
        return self.words.percent(self.analysis.cut_share)

    def _graph(self) -> None:
        script, result, count = self.script, self.result, len(self.analysis.focus.neighbors)
        self.chapter("graph")
        script.light(GRAPH)
        if result.pooled:
            self.say("pooled", KEY, count=result.pooled)
        if count:
            self.say("neighbors", KEY, count=count)
            script.play(0.8, zoom=1, close_up=1)
            script.play(1.1, reach=1, ease=linear)
        if count > 1 and vars(self.run.algorithm)["sharpness"]:
            self.say("weights")
            script.play(0.8, weights=1)
        pieces, total = min(result.components, result.k), self.analysis.network.total
        if result.components > result.k:
            self.say("graph_joined", KEY, count=result.components, k=result.k)
        elif not total:
            self.say("no_graph")
        else:
            self.say("graph_pieces" if pieces > 1 else "graph", count=total, pieces=pieces)
        if self.analysis.network.total > MOST_EDGES:  # they show only from close up
            script.play(1, edges=0.3, close_up=0)
        self._panel("edges", 1, zoom=0, close_up=0, edges=0.4)
        script.play(0.7, edges=1, steps=[0])
        script.still()
        script.wait(0.5)
        if result.components > result.k:
            self._show_added()
        elif result.strays:
            self.say("strays", DETAIL, optional=True, count=result.strays)
            self._show_added()

    def _show_added(self) -> None:
        self.script.play(0.5, added=1)
        self.script.wait(2.5)
        self.script.play(0.5, added=0)

    def _solve(self, trace: Trace) -> None:
        script, result, last = self.script, self.result, len(trace.indices) - 1
        by_power, is_pair = result.solver == "power", result.k == 2
        self.chapter("iterate" if by_power else "solve")
        script.light(START)
        self.say("random" if is_pair else "random_many")
        self._panel("residual", 0.5, room=1)
        script.play(0.7, tint=1, steps=trace.indices[:1])
        if last:
            (self._first_step if by_power else self._first_round)(trace)
        script.light(SMOOTH, TIDY)
        settled = trace.flips.index(trace.flips[-1]) if is_pair and result.converged else last
        busy = min(max(settled, 1), last)
        if busy > 1:
            merged = trace.cut_edges[busy] < trace.cut_edges[1] / 2
            self.say("merge" if is_pair and merged else "smooth", KEY)
            script.play(0.25, cut=is_pair)
            self._advance(trace, min(busy, 5), 0.4 if by_power else 0.8)
            self._advance(trace, min(busy, 2 * last // 5), 0.1 if by_power else 0.3)
            script.still()
            self._advance(trace, busy, 0.08 if by_power else 0.2)
        if busy < last:
            self.say("tail", step=self._last_flip())
            script.play(0.15, cut=1)
            self._advance(trace, last, min(1.2 / (last - busy), 0.2))
        script.light(UNTIL)
        ending = "fiedler" if is_pair else "converged"
        key = "converged_pieces" if is_pair and result.components > 1 else ending
        key = key if result.iterations else "at_once"
        self.say(key if result.converged else "capped", KEY, count=result.iterations, k=result.k)
        script.play(0.15, lapse=0)
        script.play(0.5, verdict=1, cut=is_pair, at=last)
        script.wait(0.6)
        if result.converged:
            self._spectrum()

    def _first_step(self, trace: Trace) -> None:
        """Optional: a short film goes straight to the time-lapse, which then begins at step 0."""
        script, words, (before, after) = self.script, self.words, trace.focus_values[:2]
        script.light(SMOOTH)
        # On a tiny graph, rescaling can outweigh the pull on every point.
        is_pulled = (after - before) * (self.analysis.focus.average - before) > 0
        numbers = {"before": words.number(before, 2), "after": words.number(after, 2)}
        self.say("average" if is_pulled else "average_plain", NORMAL, optional=True, **numbers)
        script.set(value=1)
        script.play(0.9, zoom=is_pulled, close_up=is_pulled)
        script.wait(0.8)
        script.play(1.3, at=1, steps=trace.indices[1:2])
        script.wait(2)
        script.play(0.9, zoom=0, close_up=0)
        script.set(value=0)
        script.light(TIDY)
        self.say("rescale" if self.result.k == 2 else "rescale_many", DETAIL, optional=True)
        script.wait(0.5)

    def _first_round(self, trace: Trace) -> None:
        self.script.light(SMOOTH, TIDY)
        self.say("eigensolver", KEY)
        self.script.wait(0.3)
        self.script.play(1.5, at=1, steps=trace.indices[1:2])

    def _advance(self, trace: Trace, to: int, seconds_each: float) -> None:
        """Play the shown steps up to this one, and say so once some are being skipped."""
        script, start = self.script, int(self.script.shot.at)
        if to <= start:
            return
        if not script.shot.lapse and (trace.steps[to] > to or seconds_each <= 0.1):
            script.play(0.15, lapse=1)
        steps = trace.indices[start + 1 : to + 1]
        script.play(seconds_each * len(steps), at=to, steps=steps, ease=linear)

    def _last_flip(self) -> int:
        """A step by which the signs had stopped changing."""
        flipped = (step.stats["step"] for step in self.run.steps if step.stats.get("flips"))
        return int(max(flipped, default=0))

    def _pieces(self) -> None:
        self.chapter("solve")
        self.script.light(START, SMOOTH)
        self.say("flat", KEY)
        self.script.play(0.8, room=1)
        self.script.play(1.6, tint=1)
        self.script.still()
        self._spectrum()

    def _spectrum(self) -> None:
        result, k, values = self.result, self.result.k, self.result.eigenvalues
        if k == len(values):
            return
        if not has_gap(values, k):
            key = "no_gap"
        elif vars(self.run.algorithm)["k"] == "auto":
            key = "chosen"
        else:
            key = "zeros" if result.components >= k else "gap"
        self.say(key, k=k)
        self._show_spectrum()

    def _show_spectrum(self) -> None:
        self._panel("spectrum", 0.15)
        self.script.play(1.1, listed=1, ease=linear)

    def _cut(self, thresholds: Thresholds) -> None:
        script, result, tried = self.script, self.result, thresholds.tried
        self.chapter("cut")
        script.light(len(self.code()) - 1)
        self.say("sweep")
        script.set(threshold=thresholds.at_zero)
        self._panel("scores", 0.3, split=1, verdict=0)
        script.play(0.45, threshold=tried[0], swept=tried[0])
        script.play(1.7, threshold=tried[-1], swept=tried[-1])
        values = result.eigenvalues
        is_neck = result.converged and thresholds.stands_out and 2 * values[1] < values[:3][-1]
        key = "no_cut" if not result.cut_edges else "bottleneck" if is_neck else "best_cut"
        self.say(key, count=result.cut_edges, share=self._cut_share())
        script.play(0.8, threshold=tried[thresholds.best], steps=[len(self.run.steps) - 1])
        script.still()
        if thresholds.moved:
            self.say("signs_missed", NORMAL, optional=True, count=thresholds.moved)
            script.play(0.9, threshold=thresholds.at_zero)
            script.wait(0.8)
            script.play(0.9, threshold=tried[thresholds.best])
        script.set(grouped=1)

    def _embed(self) -> None:
        script, k = self.script, self.result.k
        self.chapter("embed")
        script.light(len(self.code()) - 1)
        self.say("embed", KEY, k=k)
        script.play(0.5, room=0, tint=0, verdict=0)
        script.play(2, embedded=1)
        self.say("collapse" if self.result.solver == "components" else "group", k=k)
        script.play(0.8, grouped=1, named=1, steps=[len(self.run.steps) - 1])
        script.still()
        script.wait(0.4)
        self.chapter("cut")
        self.say("back" if self.result.cut_edges else "back_whole", share=self._cut_share())
        script.play(1.6, embedded=0)
        script.play(0.4, cut=1)
        script.still()

    def _colour(self) -> None:
        """Name the clusters of a graph that needs no cut."""
        self.chapter("cut")
        if (
            self.result.k == 1
            and vars(self.run.algorithm)["k"] == "auto"
            and len(self.result.eigenvalues) > 1
        ):
            self.say("chosen_one", KEY)
            self._show_spectrum()
        self.script.light(len(self.code()) - 1)
        self.say("whole" if self.result.k > 1 else "single", KEY)
        self.script.play(1.4, grouped=1, steps=[len(self.run.steps) - 1])

    def conclude(self) -> None:
        result, sizes = self.result, sorted(self.result.sizes.tolist())
        named = self.words.join([self.words.number(size) for size in result.sizes[:4]])
        key = "answer" if result.k <= 4 else "answer_many"
        key = "answer_singles" if 1 < result.k == result.n else key
        self.say(key, ANSWER, count=result.k, sizes=named, least=sizes[0], most=sizes[-1])
        self._panel("sizes", 0.7, named=1, cut=result.cut_edges <= _FEW_EDGES, room=0)
        self.script.result()
        self.script.wait(0.5)

    def score(self) -> None:
        """Against k-means first, and then both against the known classes."""
        if (kmeans := self.analysis.kmeans) is None:
            return
        script, result, words = self.script, self.result, self.words
        self.chapter("compare")
        script.light()
        self.say("kmeans" if self.analysis.view.kind == "plane" else "kmeans_unseen")
        self._panel("kmeans", 1.4, kmeans=1)
        count = int(kmeans.missed.sum())
        key = "same" if not count else "wrong" if kmeans.is_wrong else "differs"
        self.say(key, KEY, count=count, total=result.n)
        script.play(0.9, missed=1)
        script.still()
        script.wait(0.6)
        if result.ari is None or kmeans.ari is None:
            self.say("closing")
        elif result.ari == 1:
            self.say("closing_exact")
        else:
            ours, theirs = words.score(result.ari), words.score(kmeans.ari)
            self.say("closing_scores", ours=ours, theirs=theirs)
        script.play(0.3, missed=0)
        self._panel("sizes", 1.3, kmeans=0)
