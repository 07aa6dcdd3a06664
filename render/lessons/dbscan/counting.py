"""The first half of the script: the radius, and which points it makes core."""

from abc import ABC

from clusterreel.render.lessons.dbscan import by_hand
from clusterreel.render.lessons.dbscan.analysis import Analysis
from clusterreel.render.lessons.dbscan.shot import Shot
from clusterreel.render.story.kit import MOST_ROWS, Lit, Narrator, Plot, Priority, linear
from clusterreel.render.story.layout import Layout

RADIUS, CORE, SEED, SPREAD, BORDER, NOISE = range(6)


class CountingNarrator(Narrator[Shot, Analysis], ABC):
    @property
    def _is_tabled(self) -> bool:
        return self.result.n <= MOST_ROWS

    def _word(self, key: str) -> Lit:
        return Lit(self.words(f"dbscan.word.{key}"))

    def choose_radius(self) -> None:
        script, analysis, result = self.script, self.analysis, self.result
        self.chapter("radius")
        shape = "circle" if analysis.view.kind == "plane" else "reach"
        if self.is_intro or self._is_tabled:
            key = "given" if self.run.algorithm.changed().get("eps") is not None else "chosen"
            self.say(f"plain.{key}", Priority.KEY, eps=Lit(analysis.eps_text))
            script.panels(code=False, chart=False)
            script.play(0.4, crowded=1, lonely=1, curve=1, cut=1)
            script.play(1.5, crowded_reach=2, lonely_reach=2, steps=self.run.find("measure"))
        else:
            self._curve(shape)
            key, suggested = self._cut_key(), result.suggested_eps
            self.say(key, Priority.KEY, eps=Lit(analysis.eps_text), suggested=suggested)
            script.play(0.4, crowded=1, lonely=1)
            script.play(1.5, cut=1, crowded_reach=2, lonely_reach=2)
        script.still()
        script.panels()
        layout = Layout.of(self.settings.pixels, self.settings.hide, len(self.lines), True)
        if shape == "circle" and not Plot(analysis.view, layout.stage, self.style).equal:
            self.say("ellipses", optional=True)

    def _curve(self, shape: str) -> None:
        script, analysis = self.script, self.analysis
        crowded, *lonely = analysis.probes
        # These can be optional: the next passage hides the probes, wherever they have got to.
        radius = Lit(self.words.number(crowded.k_distance))
        self.say(f"measure_{shape}", optional=True, count=analysis.k, radius=radius)
        with script.full_width():
            script.play(0.4, crowded=1)
            script.play(0.8, crowded_reach=1)
            script.wait(2.0)
            if lonely:
                radius = Lit(self.words.number(lonely[0].k_distance))
                self.say("measure_lonely", Priority.DETAIL, optional=True, radius=radius)
                script.play(0.3, lonely=1)
                script.play(1.0, lonely_reach=1)
                script.wait(1.2)
        script.light(RADIUS)
        sampled = len(analysis.measured) < self.result.n
        self.say("curve_sample" if sampled else "curve", count=len(analysis.measured))
        script.play(0.3, crowded=0, lonely=0, glow=1)
        script.play(2.6, curve=1, steps=self.run.find("measure"))
        script.play(0.4, glow=0)

    def _cut_key(self) -> str:
        if self.result.eps != self.result.suggested_eps:
            return "cut_lasting" if self.result.from_tree else "cut_given"
        if self.result.widened:
            return "cut_widened"
        if self.result.eps == 0:
            return "cut_zero"
        return "cut_above" if self.result.eps >= self.analysis.curve.y[-1] else "cut"

    def find_core(self) -> None:
        script, analysis, result = self.script, self.analysis, self.result
        self.chapter("core")
        script.light()
        script.say("")
        script.play(0.4, crowded=0, lonely=0)
        self._counts()
        if self._is_tabled:
            self.say("table.told", optional=True)
            with script.together(), self.blackboard():
                self.fill(by_hand.count_sheet(self.run.data, analysis, self.style), 1.1 * result.n)
                script.wait(1)
        script.light(CORE)
        key = "sorted_out" if result.core < result.n else "all_core"
        key = key if result.core else "none_core"
        self.say(key, Priority.KEY, count=result.core, n=result.n, needed=result.min_samples)
        script.panels(chart=False)
        script.play(1.4, sorted=1, steps=self.run.find("core"))
        script.panels()

    def _counts(self) -> None:
        """One point that passes the test and one that fails, as far as there are such."""
        analysis, needed = self.analysis, self.result.min_samples
        outcomes = {probe.count(analysis.eps) >= needed: probe for probe in analysis.probes[::-1]}
        for turn, (is_core, probe) in enumerate(sorted(outcomes.items(), reverse=True)):
            key, priority = ("count_again", Priority.DETAIL) if turn else ("count", Priority.KEY)
            self.say(key, priority, optional=True, subject=self.subject(probe.row))
            with self.close_up(by_hand.count_case(self.run.data, probe, analysis, self.style)):
                self.script.play(1.2 if turn else 2.4, worked=1, ease=linear)
                self.work(2)
                count, name = Lit(self.words.number(probe.count(analysis.eps))), self._word("core")
                self.say("passes" if is_core else "fails", found=count, needed=needed, name=name)
                self.work()
                self.decide()
