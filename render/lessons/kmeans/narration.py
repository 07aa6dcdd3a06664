"""The script of the k-means film."""

from clusterreel.render.lessons.kmeans.analysis import Analysis, Scene, analyse
from clusterreel.render.lessons.kmeans.shot import Shot
from clusterreel.render.lessons.kmeans.stage import KMeansStage
from clusterreel.render.parts.motion import Ease, smooth
from clusterreel.render.story.kit import Narrator, Picture, Priority, linear

START, ASSIGN, MOVE, UNTIL = range(4)


class KMeansNarrator(Narrator[Shot, Analysis]):
    lesson, lines = "kmeans", ("start", "assign", "move", "until")

    @property
    def scenes(self) -> list[Scene]:
        return self.analysis.scenes

    def facts(self) -> list[str]:
        return super().facts() + [self.words("kmeans.on_gpu")] * bool(self.analysis.gpu)

    def picture_of(self, step: int) -> Picture[Shot] | None:
        if step not in self.run.find("assign", "reseed", "move"):
            return None
        analysis = analyse(self.run, self.settings, self.words, also=step)
        scene = [scene.step for scene in analysis.scenes].index(step)
        shot = Shot(appear=1, seeded=len(analysis.clusters), scene=scene, regions=1)
        return KMeansStage(self.run, analysis), shot

    def introduce(self) -> None:
        script, by_k = self.script, self.analysis.by_k
        curve = self.result.details.get("k_curve", ())
        is_chosen = len(curve) > 1
        key = "lone_point" if self.result.n == 1 else "goal_auto" if is_chosen else "goal"
        self.say(key, n=self.result.n, count=self.result.k)
        self.show_data(self.analysis.view, 1.6)
        if is_chosen:
            tried = {"low": max(curve[0]["k"], 2), "high": curve[-1]["k"], "k": self.result.k}
            key = "chose_k" if by_k and by_k.marked is not None else "chose_one"
            self.say(key, Priority.KEY, optional=True, **tried)
            script.play(0.3, choosing=by_k is not None)
            script.play(3.5, tried=1, ease=linear)
            script.wait(1.0)
            script.play(0.3, choosing=0)

    def explain(self) -> None:
        self._start()
        self.chapter("assign" if self.analysis.gpu else "iterate")
        self._first_assignment()
        self._iterate()

    def _go(self, scene: int, seconds: float, ease: Ease = smooth) -> None:
        self.script.play(seconds, scene=scene, ease=ease, steps=[self.scenes[scene].step])

    def _stat(self, scene: int, name: str) -> float:
        return self.run.steps[self.scenes[scene].step].stats[name]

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
        script.play(0.8, seeded=1, steps=seeds[:1])
        self.say("start.weights")
        script.play(1.5, weighted=1)
        script.still()
        script.wait(0.5)
        self.say("start.draw", Priority.DETAIL)
        for count in range(2, len(self.analysis.weights) + 2):
            script.play(0.5, seeded=count, steps=[seeds[count - 1]])
            if count <= len(self.analysis.weights):
                script.play(0.45, weights=count - 1)
        script.play(0.4, weighted=0)
        if rest := seeds[len(self.analysis.weights) + 1 :]:
            script.play(min(0.3 * len(rest), 1.5), seeded=len(seeds), ease=linear, steps=rest)

    def _first_assignment(self) -> None:
        script, analysis = self.script, self.analysis
        script.light(ASSIGN)
        if analysis.probe is not None:
            cluster = analysis.clusters[self.scenes[1].labels[analysis.probe]]
            self.say("probe", optional=True, name=self.style.name(cluster))
            script.play(1.0, probe=1)
            script.play(0.8, chosen=1)
            script.wait(0.9)
            script.play(0.4, probe_fade=1)
        has_regions = analysis.view.faithful and self.result.k > 1
        self.say("assign_regions" if has_regions else "assign", Priority.KEY)
        script.play(1.4, scene=1, spokes=1, steps=[self.scenes[1].step])
        script.play(0.9, regions=1)
        self.say("inertia_is", inertia=self._stat(1, "inertia"))
        script.play(0.8, emphasis=1)
        script.play(0.8, emphasis=0)
        if gpu := analysis.gpu:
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

    def _iterate(self) -> None:
        at, last = 2, len(self.scenes) - 1
        while at <= last:
            scene = self.scenes[at]
            if scene.phase == "reseed":
                at = self._reseed(at)
            elif at == last:
                self._last_assignment()
                at += 1
            elif scene.round > self.analysis.told:
                at = self._time_lapse(at)
            elif scene.phase == "move":
                self._told_move(at)
                at += 1
            else:
                at = self._told_round(at)

    def _told_move(self, at: int) -> None:
        self.script.light(MOVE)
        inertia = self._stat(at, "inertia")
        before = self.run.steps[self.scenes[at].step - 1].stats["inertia"]
        if inertia >= before:
            self.say("move_still")
        elif self.scenes[at].round == 1:
            self.say("move", Priority.KEY, fall=self._fall(before, inertia))
        else:
            self.say("move_again", Priority.DETAIL, fall=self._fall(before, inertia))
        self._go(at, 2.0)
        if self.script.shot.spokes:
            self.script.play(0.6, spokes=0)

    def _told_round(self, at: int) -> int:
        """The second round is explained in two passages, and later ones take one."""
        number, switches = self.scenes[at].round, int(self._stat(at, "switches"))
        before, after = self._stat(at - 1, "inertia"), self._stat(at + 1, "inertia")
        whole = number > 2 and self.scenes[at + 1].phase == "move" and after < before
        if whole:
            fall = self._fall(before, after)
            self.say("whole_round", Priority.DETAIL, round=number, count=switches, fall=fall)
        else:
            self.say("switch", Priority.KEY, round=number, count=switches)
        self.script.light(ASSIGN)
        self.script.set(ringed=at)
        self.script.play(0.4 if whole else 0.8, rings=1, spokes=0)
        self._go(at, 0.7 if whole else 1.4)
        if number == 2:
            self.script.still()
        self.script.play(0.3, rings=0)
        if whole:
            self.script.light(MOVE)
            self._go(at + 1, 1.0)
        return at + 1 + whole

    def _reseed(self, at: int) -> int:
        end = next(i for i in range(at, len(self.scenes)) if self.scenes[i].phase != "reseed")
        number = self.scenes[at].round
        empty = sum(self.run.steps[i].stats["round"] == number for i in self.run.find("reseed"))
        row = self.scenes[at].reseeded
        name = self.style.name(self.analysis.clusters[row])
        self.say("reseed", Priority.KEY, count=empty, name=name)
        self.script.light(MOVE)
        self.script.set(emptied=row)
        self.script.play(0.8, empty=1)
        for scene in range(at, end):
            self._go(scene, max(1.6 / (end - at), 0.5))
        self.script.play(0.4, empty=0)
        return end

    def _time_lapse(self, at: int) -> int:
        script, end = self.script, at + 1
        while end < len(self.scenes) - 1 and self.scenes[end].phase != "reseed":
            end += 1
        first, last = self.scenes[at].round, self.scenes[end - 1].round
        before, after = self._stat(at - 1, "inertia"), self._stat(end - 1, "inertia")
        fall = self._fall(before, after)
        self.say("lapse", fall=fall, first=first, last=last, count=last - first + 1)
        script.light(ASSIGN, MOVE)
        # Half of the time is shared evenly, and half goes to the rounds that gain the most.
        count, seconds = end - at, min(0.9 * (end - at), 7)
        with self.time_lapse(last > first):
            for scene in range(at, end):
                gain = self._stat(scene - 1, "inertia") - self._stat(scene, "inertia")
                share = max(gain, 0) / (before - after) if after < before else 1 / count
                self._go(scene, seconds * (share + 1 / count) / 2, linear)
        return end

    def _last_assignment(self) -> None:
        last, result = len(self.scenes) - 1, self.result
        self.script.light(UNTIL)
        if result.converged:
            self.say("settled", Priority.KEY, round=self.scenes[last].round)
        else:
            self.say("capped", Priority.ANSWER, count=result.iterations)
        self._go(last, 0.6)
        self.script.play(0.6, verdict=1, spokes=0)

    def conclude(self) -> None:
        script, result, sizes = self.script, self.result, self.listed_sizes()
        self.chapter("result")
        script.light()
        key = "result_sizes" if sizes else "result"
        self.say(key, Priority.ANSWER, count=result.k, sizes=sizes, inertia=result.objective)
        script.play(0.8, trails=0)
        self.show_sizes(1.6)
        if (better := self.analysis.better) is not None and result.converged:
            self.say("poor", Priority.KEY, optional=True, better=better)
        elif result.init == "worst" and len(result.restarts) > 1 and result.converged:
            self.say("worst_is_good", Priority.KEY, optional=True)
        if self.run.data.built_in and self.run.data.name == "uniform" and result.k > 1:
            self.say("no_clusters", Priority.KEY, optional=True)

    def _fall(self, before: float, after: float) -> str:
        return self.words.percent(max(1 - after / before, 0) if before else 0)
