"""The script: a graph is built, values are smoothed along it, and it is cut where they change."""

from contextlib import nullcontext

from clusterreel.algorithms.spectral.choosing import FEWEST_NEIGHBORS
from clusterreel.render.lessons.spectral import by_hand
from clusterreel.render.lessons.spectral.analysis import Thresholds, analyse
from clusterreel.render.lessons.spectral.network import MOST_EDGES
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.lessons.spectral.smoothing import CUT, SmoothingNarrator
from clusterreel.render.lessons.spectral.stage import SpectralStage
from clusterreel.render.story.kit import Lit, Picture, Priority, linear
from clusterreel.words import Phrase, Wording

DETAIL, NORMAL, KEY, ANSWER = Priority

_TINY = 1e-4
_FEW_EDGES = 60  # more cut edges than this would clutter the result


class SpectralNarrator(SmoothingNarrator):
    lesson, captions = "spectral", "say."

    def facts(self) -> list[str]:
        return [self.words("spectral.neighbors", count=self.result.neighbors), *super().facts()]

    def code(self) -> list[str]:
        many = "_many" * (self.result.k > 2)
        keys = ["graph", f"start{many}", "pull", f"tidy{many}", "until", f"cut{many}"]
        return [self.words(f"spectral.code.{key}") for key in keys]

    def picture_of(self, step: int) -> Picture[Shot] | None:
        if step not in self.run.find("start", "iterate"):
            return None
        analysis = analyse(self.run, self.settings, self.words, also=[step])
        assert analysis.trace is not None
        at, is_pair = (
            analysis.trace.indices.index(step) + analysis.trace.is_imagined,
            self.result.k == 2,
        )
        shot = Shot(appear=1, edges=1, room=1, tint=1, at=at, cut=is_pair)
        return SpectralStage(self.run, analysis, self.words), shot

    def introduce(self) -> None:
        self.say("goal", KEY)
        self.show_data(self.analysis.view, 1.1)

    def explain(self) -> None:
        self._graph()
        if trace := self.analysis.trace:
            self.smooth(trace)
        if self.analysis.thresholds:
            self._cut(self.analysis.thresholds)
        elif self.analysis.embedding:
            self._embed()
        else:
            self._colour()

    def _cut_share(self) -> Wording:
        if self.analysis.cut_share < _TINY:
            return Phrase("spectral.say.under", share=self.words.percent(_TINY))
        return self.words.percent(self.analysis.cut_share)

    def _graph(self) -> None:
        script, result, count = self.script, self.result, len(self.analysis.focus.neighbors)
        self.chapter("graph")
        if result.pooled:
            self.say("pooled", KEY, count=result.pooled)
        if count:
            self._one_point(count)
        pieces, total = min(result.components, result.k), self.analysis.network.total
        if result.components > result.k:
            self.say("graph_joined", KEY, count=result.components, k=result.k)
        elif not total:
            self.say("no_graph")
        else:
            self.say("graph_pieces" if pieces > 1 else "graph", KEY, count=total, pieces=pieces)
        script.panels(False, False)
        script.play(2.4, edges=1, steps=[0], ease=linear)
        script.still()
        script.wait(0.5)
        if result.components > result.k:
            self._show_added()
        elif result.strays:
            self.say("strays", DETAIL, optional=True, count=result.strays)
            self._show_added()
        if vars(self.run.algorithm)["neighbors"] is None and result.neighbors > FEWEST_NEIGHBORS:
            self.say("widened", DETAIL, True, count=result.neighbors, fewest=FEWEST_NEIGHBORS)
            script.wait(0.5)

    def _one_point(self, count: int) -> None:
        script, focus = self.script, self.analysis.focus
        case = by_hand.joining(self.analysis, self.style)
        self.say("neighbors", optional=True, subject=self.subject(focus.row), count=count)
        with self.close_up(case, card=False, seconds=2):
            script.play(2, reach=1, ease=linear)
            script.wait(0.5)
            if focus.weights[0] > 1.1 * focus.weights[-1]:
                near, far = case.measures[0].text, case.measures[-1].text
                self.say("weights", near=Lit(near), far=Lit(far))
                script.play(0.8, weights=1, card=1)
                self.work()
                script.wait(1)
            if self.analysis.network.total > MOST_EDGES:  # they show only from close up
                script.play(1, edges=0.3)
        script.set(reach=0, weights=0)

    def _show_added(self) -> None:
        self.script.play(0.5, added=1)
        self.script.wait(2.5)
        self.script.play(0.5, added=0)

    def _cut(self, thresholds: Thresholds) -> None:
        script, result, tried, sheets = self.script, self.result, thresholds.tried, self.sheets
        self.chapter("cut")
        script.light(CUT)
        self.say("sweep", KEY)
        with self.blackboard() if sheets else nullcontext():
            script.set(threshold=thresholds.at_zero)
            script.play(0.6, split=1, verdict=0)
            script.play(0.45, threshold=tried[0], swept=tried[0])
            script.play(2.6, threshold=tried[-1], swept=tried[-1])
            if sheets:
                self.fill(sheets.thresholds(thresholds), 0.4 * result.n)
            values = result.eigenvalues
            is_neck = result.converged and thresholds.stands_out and 2 * values[1] < values[:3][-1]
            key = "no_cut" if not result.cut_edges else "bottleneck" if is_neck else "best_cut"
            self.say(key, KEY, count=result.cut_edges, share=self._cut_share())
            script.play(1, threshold=tried[thresholds.best], steps=[len(self.run.steps) - 1])
            script.still()
            if sheets:
                script.wait(2)
                self.fill(sheets.clusters(), 0.25 * result.n)
        if thresholds.moved:
            self.say("signs_missed", DETAIL, optional=True, count=thresholds.moved)
            script.play(0.9, threshold=thresholds.at_zero)
            script.wait(0.8)
            script.play(0.9, threshold=tried[thresholds.best])
        script.set(grouped=1)

    def _embed(self) -> None:
        script, k, sheets = self.script, self.result.k, self.sheets
        self.chapter("embed")
        script.light(CUT)
        self.say("embed", KEY, k=k)
        script.panels(chart=False)
        script.play(0.5, room=0, tint=0, verdict=0)
        script.play(2, embedded=1)
        self.say("collapse" if self.result.solver == "components" else "group", KEY, k=k)
        with self.blackboard() if sheets else nullcontext():
            if sheets:
                self.fill(sheets.clusters(), 0.4 * self.result.n)
            script.play(0.8, grouped=1, named=1, steps=[len(self.run.steps) - 1])
            script.still()
            script.wait(0.4)
        self.chapter("cut")
        script.light()
        self.say("back" if self.result.cut_edges else "back_whole", share=self._cut_share())
        script.play(0.3, named=0)
        script.play(1.6, embedded=0)
        script.play(0.4, cut=1, named=1)
        script.still()
        script.set(sizes=1)  # out of sight, so that the panel comes back with the sizes

    def _colour(self) -> None:
        """Name the clusters of a graph that needs no cut."""
        script, result = self.script, self.result
        self.chapter("cut")
        if result.k == 1 < len(result.eigenvalues) and vars(self.run.algorithm)["k"] == "auto":
            script.light()
            self.say("chosen_one", KEY)
            script.panels(False, True)
            script.play(1.8, listed=1, ease=linear)
        script.light(CUT)
        self.say("whole" if result.k > 1 else "single", KEY)
        script.panels(chart=False)
        script.play(1.4, grouped=1, steps=[len(self.run.steps) - 1])
        script.set(sizes=1)

    def conclude(self) -> None:
        result, sizes = self.result, sorted(self.result.sizes.tolist())
        named = self.words.join([self.words.number(size) for size in result.sizes[:4]])
        key = "answer" if result.k <= 4 else "answer_many"
        key = "answer_singles" if 1 < result.k == result.n else key
        self.script.light()
        self.say(key, ANSWER, count=result.k, sizes=named, least=sizes[0], most=sizes[-1])
        self.script.panels(False, True)
        self.script.play(
            1, sizes=1, named=1, cut=result.cut_edges <= min(_FEW_EDGES, result.n / 2), room=0
        )
        self.script.result()
        self.script.wait(0.5)

    def score(self) -> None:
        """Against k-means."""
        if (kmeans := self.analysis.kmeans) is None:
            return
        script, result = self.script, self.result
        self.chapter("compare")
        count, is_seen = int(kmeans.missed.sum()), self.analysis.view.kind == "plane"
        self.say("kmeans" if is_seen else "kmeans_unseen", KEY if count else NORMAL, optional=True)
        with script.together():
            script.play(0.3, named=0)
            script.play(1.4, kmeans=1)
            script.play(0.3, named=1)
            key = "same" if not count else "wrong" if kmeans.is_wrong else "differs"
            self.say(key, count=count, total=result.n)
            script.play(0.9, missed=1)
            script.still()
            script.wait(0.6)
            self.say("closing")
            script.play(0.3, missed=0, named=0)
            script.play(1.3, kmeans=0)
            script.play(0.3, named=1)
