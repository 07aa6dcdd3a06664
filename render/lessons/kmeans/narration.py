"""The script of the k-means film, around its rounds."""

import numpy as np

from clusterreel.algorithms.numerics.labels import cluster_means
from clusterreel.render.lessons.kmeans.analysis import analyse
from clusterreel.render.lessons.kmeans.by_hand import failure_case
from clusterreel.render.lessons.kmeans.rounds import MOVE, START, RoundsNarrator
from clusterreel.render.lessons.kmeans.shot import Shot
from clusterreel.render.lessons.kmeans.stage import KMeansStage
from clusterreel.render.story.kit import Assignment, Lit, Picture, Priority, linear


class KMeansNarrator(RoundsNarrator):
    lesson, lines = "kmeans", ("start", "assign", "move", "until")

    def facts(self) -> list[str]:
        return super().facts() + [self.words("kmeans.on_gpu")] * bool(self.analysis.gpu)

    def picture_of(self, step: int) -> Picture[Shot] | None:
        if step not in self.run.find("assign", "reseed", "move"):
            return None
        analysis = analyse(self.run, self.settings, self.words, step, self.analysis.rows)
        scene = [scene.step for scene in analysis.scenes].index(step)
        shot = Shot(appear=1, seeded=len(analysis.clusters), scene=scene, regions=1)
        return KMeansStage(self.run, analysis), shot

    def introduce(self) -> None:
        script, by_k = self.script, self.analysis.by_k
        curve = self.result.details.get("k_curve", ())
        is_chosen = len(curve) > 1
        self.say_goal()
        self.show_data(self.analysis.view, 1.6)
        if is_chosen:
            tried = {"low": max(curve[0]["k"], 2), "high": curve[-1]["k"], "k": self.result.k}
            key = "chose_k" if by_k and by_k.marked is not None else "chose_one"
            self.say(key, Priority.KEY, optional=True, **tried)
            script.play(0.3, choosing=by_k is not None)
            script.play(3.5, tried=1, ease=linear)
            script.wait(1.0)
            script.play(0.3, choosing=0)

    def say_goal(self) -> None:
        is_chosen = len(self.result.details.get("k_curve", ())) > 1
        key = "lone_point" if self.result.n == 1 else "goal_auto" if is_chosen else "goal"
        self.say(key, n=self.result.n, count=self.result.k)

    def before_start(self) -> None:
        """Under the caption of the first centre."""

    def explain(self) -> None:
        self._start()
        self.chapter("assign" if self.analysis.gpu else "iterate")
        self.iterate()

    def _start(self) -> None:
        script, k, trials = self.script, self.result.k, len(self.result.restarts)
        self.chapter("start")
        script.light(START)
        if self.analysis.weights:
            self._seed_by_weight()
        else:
            start = self.analysis.start
            start = "random" if start == "worst" and trials == 1 else start
            priority = Priority.KEY if start == "worst" else Priority.NORMAL
            self.say(f"start.{start}", priority, count=k, trials=trials)
            self.before_start()
            seconds = min(0.5 * k + 0.3, 2.4)
            script.play(seconds, seeded=k, ease=linear, steps=[self.scenes[0].step])
        view = self.analysis.view
        if not (view.x.fixed or view.y.fixed) and (
            far := (~view.holds(self.scenes[0].centers)).sum()
        ):
            self.say("start.far", optional=True, count=far)
        if trials > 1 and self.result.init != "worst":
            self.say("start.best", optional=True, trials=trials)

    def _seed_by_weight(self) -> None:
        script, seeds = self.script, self.run.find("seed")
        self.say("start.first")
        self.before_start()
        script.play(0.8, seeded=1, steps=seeds[:1])
        self.say("start.weights", bolder=Lit(self.words("kmeans.start.bolder")))
        script.play(1.5, weighted=1)
        script.still()
        script.wait(0.5)
        if not self.is_intro:
            self.say("start.draw", Priority.DETAIL)
        for count in range(2, len(self.analysis.weights) + 2):
            script.play(0.5, seeded=count, steps=[seeds[count - 1]])
            if count <= len(self.analysis.weights):
                script.play(0.45, weights=count - 1)
        script.play(0.4, weighted=0)
        if rest := seeds[len(self.analysis.weights) + 1 :]:
            script.play(min(0.3 * len(rest), 1.5), seeded=len(seeds), ease=linear, steps=rest)

    def on_the_gpu(self) -> None:
        script, gpu = self.script, self.analysis.gpu
        assert gpu
        self.chapter("gpu")
        self.say("gpu.split", Priority.KEY, count=gpu.total, size=gpu.size)
        script.play(0.5, spokes=0, away=1)
        script.play(1.8, tiled=1, ease=linear)
        self.say("gpu.partial", count=gpu.total)
        script.play(1.6, partial=1, ease=linear)
        self.say("gpu.reduce", Priority.KEY, count=gpu.total)
        script.light(MOVE)
        script.play(1.8, reduced=1, ease=linear)
        script.still()
        script.wait(1.2)
        self.chapter("iterate")
        self.say("gpu.back", Priority.DETAIL, count=len(self.run.data.columns))
        script.play(0.4, sums_fade=1)
        script.play(1.3, tiled=0, ease=linear)
        script.play(0.5, spokes=1, away=0)

    def conclude(self) -> None:
        script, result, sizes = self.script, self.result, self.listed_sizes()
        self.chapter("result")
        script.light()
        key = "result_sizes" if sizes else "result"
        self.say(key, Priority.ANSWER, count=result.k, sizes=sizes, inertia=result.objective)
        script.play(0.8, trails=0)
        self.show_sizes(1.6)
        if (better := self.analysis.better) is not None and result.converged:
            self._beside(better.inertia)
        elif self.analysis.failure and result.converged:
            self._failure()
        elif result.init == "worst" and len(result.restarts) > 1 and result.converged:
            self.say("worst_is_good", Priority.KEY, optional=True)
        if self.run.data.built_in and self.run.data.name == "uniform" and result.k > 1:
            self.say("no_clusters", Priority.ANSWER, optional=True)

    def _beside(self, better: float) -> None:
        script = self.script
        self.say("poor", Priority.ANSWER, optional=True, better=better)
        with script.together(), script.full_width():
            script.play(1.4, beside=1, verdict=0)
            script.pause()
            self.say("stuck")
            script.wait(1)
            script.say("")
            script.play(1.4, beside=0, verdict=1)

    def _failure(self) -> None:
        failure, data, clusters = self.analysis.failure, self.run.data, self.result.clusters
        assert failure
        centers, numbers = cluster_means(data.points, clusters), np.arange(self.result.k)
        final = Assignment(data, self.analysis.view, centers, clusters, numbers)
        border = Lit(self.words("kmeans.failure.border"))
        self.say("failure.cut", Priority.ANSWER, optional=True, border=border)
        with self.close_up(failure_case(failure, final, self.style), card=False):
            self.script.play(0.6, borders=1, verdict=0)
            home, name = self.lit(failure.home), self.lit(clusters[failure.row])
            self.say("failure.why", home=home, name=name)
            self.work()
            self.decide()
        self.script.play(0.3, borders=0, verdict=1)
