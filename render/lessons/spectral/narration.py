"""The script: what is said and shown, for the solver that ran and the graph that it met."""

from typing import Any

from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.spectral.splitting import has_gap
from clusterreel.render.lessons.spectral.analysis import Analysis, KMeansResult, Thresholds, Trace
from clusterreel.render.lessons.spectral.network import MOST_EDGES
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.parts.motion import linear
from clusterreel.render.story.narrator import Narrator, say_how_data_is_shown
from clusterreel.render.story.script import Priority
from clusterreel.words import Words

DETAIL, NORMAL, KEY, ANSWER = Priority
# The lines of the pseudocode that come before the last. Without a solver there are only three.
GRAPH, START, SMOOTH, TIDY, UNTIL = range(5)

_TINY = 1e-4
_FEW_EDGES = 60  # more cut edges than this would clutter the result


class SpectralNarrator(Narrator):
    lesson, captions = "spectral", "say."

    def __init__(self, run: Run, analysis: Analysis, words: Words, last_line: int) -> None:
        super().__init__(run, words, Shot())
        self.analysis, self.last_line, self.options = analysis, last_line, vars(run.algorithm)
        self._data()
        self._graph()
        if analysis.trace and analysis.trace.indices:
            self._solve(analysis.trace)
        elif analysis.trace:
            self._pieces()
        if analysis.thresholds:
            self._cut(analysis.thresholds)
        elif analysis.embedding:
            self._embed()
        else:
            self._colour()
        if analysis.kmeans:
            self._compare(analysis.kmeans)

    def _panel(self, name: str, seconds: float = 0.4, **changes: Any) -> None:
        """Swap the side panel, while making these changes."""
        self.script.play(0.12, panel_alpha=0)
        self.script.play(seconds, panel=name, panel_alpha=1, **changes)

    def _cut_share(self) -> str:
        if self.analysis.cut_share < _TINY:
            return self.words("spectral.say.under", share=self.words.percent(_TINY))
        return self.words.percent(self.analysis.cut_share)

    def _data(self) -> None:
        self._chapter("data")
        self.script.say(self.words("spectral.idea"))
        self.script.play(1.1, points=1, ease=linear)
        say_how_data_is_shown(self.script, self.analysis.view, self.words)

    def _graph(self) -> None:
        script, result, count = self.script, self.result, len(self.analysis.focus.neighbors)
        self._chapter("graph")
        script.light(GRAPH)
        if result.pooled:
            self._say("pooled", KEY, count=result.pooled)
        if count:
            self._say("neighbors", KEY, count=count)
            script.play(0.8, zoom=1, close_up=1)
            script.play(1.1, reach=1, ease=linear)
        if count > 1 and self.options["sharpness"]:
            self._say("weights")
            script.play(0.8, weights=1)
        pieces, total = min(result.components, result.k), self.analysis.network.total
        if result.components > result.k:
            self._say("graph_joined", KEY, count=result.components, k=result.k)
        elif not total:
            self._say("no_graph")
        else:
            self._say("graph_pieces" if pieces > 1 else "graph", count=total, pieces=pieces)
        if self.analysis.network.total > MOST_EDGES:  # they show only from close up
            script.play(1, edges=0.3, close_up=0)
        self._panel("edges", 1, zoom=0, close_up=0, edges=0.4)
        script.play(0.7, edges=1, steps=[0])
        script.still()
        script.wait(0.5)
        if result.components > result.k:
            self._show_added()
        elif result.strays:
            self._say("strays", DETAIL, aside=True, count=result.strays)
            self._show_added()

    def _show_added(self) -> None:
        self.script.play(0.5, added=1)
        self.script.wait(2.5)
        self.script.play(0.5, added=0)

    def _solve(self, trace: Trace) -> None:
        script, result, last = self.script, self.result, len(trace.indices) - 1
        by_power, is_pair = result.solver == "power", result.k == 2
        self._chapter("iterate" if by_power else "solve")
        script.light(START)
        self._say("random" if is_pair else "random_many")
        self._panel("residual", 0.5, room=1)
        script.play(0.7, tint=1, steps=trace.indices[:1])
        if last:
            (self._first_step if by_power else self._first_round)(trace)
        script.light(SMOOTH, TIDY)
        settled = trace.flips.index(trace.flips[-1]) if is_pair and result.converged else last
        busy = min(max(settled, 1), last)
        if busy > 1:
            merged = trace.cut_edges[busy] < trace.cut_edges[1] / 2
            self._say("merge" if is_pair and merged else "smooth", KEY)
            script.play(0.25, cut=is_pair)
            self._advance(trace, min(busy, 5), 0.4 if by_power else 0.8)
            self._advance(trace, min(busy, 2 * last // 5), 0.1 if by_power else 0.3)
            script.still()
            self._advance(trace, busy, 0.08 if by_power else 0.2)
        if busy < last:
            self._say("tail", step=self._last_flip())
            script.play(0.15, cut=1)
            self._advance(trace, last, min(1.2 / (last - busy), 0.2))
        script.light(UNTIL)
        ending = "fiedler" if is_pair else "converged"
        key = "converged_pieces" if is_pair and result.components > 1 else ending
        key = key if result.iterations else "at_once"
        self._say(key if result.converged else "capped", KEY, count=result.iterations, k=result.k)
        script.play(0.15, tag_alpha=0)
        verdict = "converged" if result.converged else "stopped"
        script.play(0.5, tag=verdict, tag_alpha=1, cut=is_pair, at=last)
        script.wait(0.6)
        if result.converged:
            self._spectrum()

    def _first_step(self, trace: Trace) -> None:
        """Two asides: a short film goes straight to the time-lapse, which then begins at step 0."""
        script, words, (before, after) = self.script, self.words, trace.focus_values[:2]
        script.light(SMOOTH)
        # On a tiny graph, rescaling can outweigh the pull on every point.
        is_pulled = (after - before) * (self.analysis.focus.average - before) > 0
        numbers = {"before": words.number(before, 2), "after": words.number(after, 2)}
        self._say("average" if is_pulled else "average_plain", NORMAL, aside=True, **numbers)
        script.set(value=1)
        script.play(0.9, zoom=is_pulled, close_up=is_pulled)
        script.wait(0.8)
        script.play(1.3, at=1, steps=trace.indices[1:2])
        script.wait(2)
        script.play(0.9, zoom=0, close_up=0)
        script.set(value=0)
        script.light(TIDY)
        self._say("rescale" if self.result.k == 2 else "rescale_many", DETAIL, aside=True)
        script.wait(0.5)

    def _first_round(self, trace: Trace) -> None:
        self.script.light(SMOOTH, TIDY)
        self._say("eigensolver", KEY)
        self.script.wait(0.3)
        self.script.play(1.5, at=1, steps=trace.indices[1:2])

    def _advance(self, trace: Trace, to: int, seconds_each: float) -> None:
        """Play the shown steps up to this one, and say so once some are being skipped."""
        script, start = self.script, int(self.script.shot.at)
        if to <= start:
            return
        if not script.shot.tag and (trace.steps[to] > to or seconds_each <= 0.1):
            script.play(0.15, tag="time_lapse", tag_alpha=1)
        steps = trace.indices[start + 1 : to + 1]
        script.play(seconds_each * len(steps), at=to, steps=steps, ease=linear)

    def _last_flip(self) -> int:
        """A step by which the signs had stopped changing."""
        flipped = (step.stats["step"] for step in self.run.steps if step.stats.get("flips"))
        return int(max(flipped, default=0))

    def _pieces(self) -> None:
        self._chapter("solve")
        self.script.light(START, SMOOTH)
        self._say("flat", KEY)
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
        elif self.options["k"] == "auto":
            key = "chosen"
        else:
            key = "zeros" if result.components >= k else "gap"
        self._say(key, k=k)
        self._show_spectrum()

    def _show_spectrum(self) -> None:
        self._panel("spectrum", 0.15)
        self.script.play(1.1, listed=1, ease=linear)

    def _cut(self, thresholds: Thresholds) -> None:
        script, result, tried = self.script, self.result, thresholds.tried
        self._chapter("cut")
        script.light(self.last_line)
        self._say("sweep")
        script.set(threshold=thresholds.at_zero)
        self._panel("scores", 0.3, split=1, tag_alpha=0)
        script.play(0.45, threshold=tried[0], swept=tried[0])
        script.play(1.7, threshold=tried[-1], swept=tried[-1])
        values = result.eigenvalues
        is_neck = result.converged and thresholds.stands_out and 2 * values[1] < values[:3][-1]
        key = "no_cut" if not result.cut_edges else "bottleneck" if is_neck else "best_cut"
        self._say(key, count=result.cut_edges, share=self._cut_share())
        script.play(0.8, threshold=tried[thresholds.best], steps=[len(self.run.steps) - 1])
        script.still()
        if thresholds.moved:
            self._say("signs_missed", NORMAL, aside=True, count=thresholds.moved)
            script.play(0.9, threshold=thresholds.at_zero)
            script.wait(0.8)
            script.play(0.9, threshold=tried[thresholds.best])
        script.set(grouped=1)
        self._answer(room=0)

    def _embed(self) -> None:
        script, k = self.script, self.result.k
        self._chapter("embed")
        script.light(self.last_line)
        self._say("embed", KEY, k=k)
        script.play(0.5, room=0, tint=0, tag_alpha=0)
        script.play(2, embedded=1)
        self._say("collapse" if self.result.solver == "components" else "group", k=k)
        script.play(0.8, grouped=1, named=1, steps=[len(self.run.steps) - 1])
        script.still()
        script.wait(0.4)
        self._chapter("cut")
        self._say("back" if self.result.cut_edges else "back_whole", share=self._cut_share())
        script.play(1.6, embedded=0)
        script.play(0.4, cut=1)
        script.still()
        self._answer()

    def _colour(self) -> None:
        """Name the clusters of a graph that needs no cut."""
        self._chapter("cut")
        if self.result.k == 1 and self.options["k"] == "auto" and len(self.result.eigenvalues) > 1:
            self._say("chosen_one", KEY)
            self._show_spectrum()
        self.script.light(self.last_line)
        self._say("whole" if self.result.k > 1 else "single", KEY)
        self.script.play(1.4, grouped=1, steps=[len(self.run.steps) - 1])
        self._answer(room=0)

    def _answer(self, **changes: float) -> None:
        result, sizes = self.result, sorted(self.result.sizes.tolist())
        named = self.words.join([self.words.number(size) for size in result.sizes[:4]])
        key = "answer" if result.k <= 4 else "answer_many"
        key = "answer_singles" if 1 < result.k == result.n else key
        self._say(key, ANSWER, count=result.k, sizes=named, least=sizes[0], most=sizes[-1])
        self._panel("sizes", 0.7, named=1, cut=result.cut_edges <= _FEW_EDGES, **changes)
        self.script.result()
        self.script.wait(0.5)

    def _compare(self, kmeans: KMeansResult) -> None:
        script, result, words = self.script, self.result, self.words
        self._chapter("compare")
        script.light()
        self._say("kmeans" if self.analysis.view.kind == "plane" else "kmeans_unseen")
        self._panel("kmeans", 1.4, kmeans=1)
        count = int(kmeans.missed.sum())
        key = "same" if not count else "wrong" if kmeans.is_wrong else "differs"
        self._say(key, KEY, count=count, total=result.n)
        script.play(0.9, missed=1)
        script.still()
        script.wait(0.6)
        if result.ari is None or kmeans.ari is None:
            self._say("closing")
        elif result.ari == 1:
            self._say("closing_exact")
        else:
            ours, theirs = words.score(result.ari), words.score(kmeans.ari)
            self._say("closing_scores", ours=ours, theirs=theirs)
        script.play(0.3, missed=0)
        self._panel("sizes", 1.3, kmeans=0)
