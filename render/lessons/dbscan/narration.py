"""The script of the DBSCAN film."""

from clusterreel.render.lessons.dbscan.analysis import Analysis
from clusterreel.render.lessons.dbscan.shot import Shot
from clusterreel.render.story.kit import Narrator, Plot, Priority, linear
from clusterreel.render.story.layout import Layout
from clusterreel.words import Phrase

RADIUS, CORE, SEED, SPREAD, BORDER, NOISE = range(6)
_SLOW_WAVES = 2  # after the first seed
_WAVE_SECONDS = 0.4
_FASTEST_FRONTIER = 12  # waves a second; past this its outlines would flicker


class DbscanNarrator(Narrator[Shot, Analysis]):
    lesson, lines = "dbscan", ("radius", "core", "seed", "spread", "border", "noise")

    def facts(self) -> list[str]:
        eps = self.words("dbscan.eps", eps=self.analysis.eps_text)
        return [eps, self.words("dbscan.min_samples", count=self.result.min_samples)]

    def code(self) -> list[str]:
        count = self.result.min_samples
        return [self.words(f"dbscan.code.{line}", count=count) for line in self.lines]

    def introduce(self) -> None:
        self.say("goal")
        self.show_data(self.analysis.view, 1.6)

    def explain(self) -> None:
        self._radius()
        self._core()
        if self.result.k:
            self._grow()
            self._border()

    def _radius(self) -> None:
        script, analysis, result = self.script, self.analysis, self.result
        self.chapter("radius")
        script.light(RADIUS)
        crowded, *lonely = analysis.probes
        shape = "circle" if analysis.view.kind == "plane" else "reach"
        # These can be optional: the next passage hides the probes, wherever they have got to.
        self.say(f"measure_{shape}", optional=True, count=analysis.k, radius=crowded.k_distance)
        script.play(0.4, crowded=1)
        script.play(0.8, crowded_reach=1)
        script.wait(2.0)
        if lonely:
            self.say("measure_lonely", Priority.DETAIL, optional=True, radius=lonely[0].k_distance)
            script.play(0.3, lonely=1)
            script.play(1.0, lonely_reach=1)
            script.wait(1.2)
        layout = Layout.of(self.settings.pixels, self.settings.hide, len(self.lines), True)
        if shape == "circle" and not Plot(analysis.view, layout.stage, self.style).equal:
            self.say("ellipses", optional=True)
        sampled = len(analysis.measured) < result.n
        self.say("curve_sample" if sampled else "curve", count=len(analysis.measured))
        script.play(0.3, crowded=0, lonely=0, glow=1)
        script.play(2.6, curve=1, steps=self.run.find("measure"))
        script.play(0.4, glow=0)
        self.say(self._cut_key(), eps=analysis.eps_text, suggested=result.suggested_eps)
        script.play(0.4, crowded=1, lonely=1)
        script.play(1.5, cut=1, crowded_reach=2, lonely_reach=2)

    def _cut_key(self) -> str:
        if self.result.eps != self.result.suggested_eps:
            return "cut_lasting" if self.result.from_tree else "cut_given"
        if self.result.widened:
            return "cut_widened"
        if self.result.eps == 0:
            return "cut_zero" if self.result.n > 1 else "cut_alone"
        return "cut_above" if self.result.eps >= self.analysis.curve.y[-1] else "cut"

    def _core(self) -> None:
        script, analysis, result = self.script, self.analysis, self.result
        self.chapter("core")
        script.light(CORE)
        counts = [probe.count(analysis.eps) for probe in analysis.probes]
        contrast = len(counts) == 2 and counts[0] >= result.min_samples > counts[1]
        values = {"crowded": counts[0], "lonely": counts[-1], "count": result.min_samples}
        self.say("rule_contrast" if contrast else "rule", Priority.KEY, **values)
        script.play(1.0, judged=1)
        others = result.n - result.core
        key = "none_core" if not result.core else "sorted_out" if others else "all_core"
        self.say(key, count=result.core, n=result.n)
        script.play(0.5, crowded=0, lonely=0)
        script.play(1.4, sorted=1, steps=self.run.find("core"))

    def _grow(self) -> None:
        script, analysis = self.script, self.analysis
        self.chapter("grow")
        script.light(SEED)
        end = int(analysis.seeds[1])
        self.say("seed")
        script.play(0.5, growth_chart=1)
        self._advance(1, 1.2)
        script.light(SPREAD)
        if end > 1:
            self.say("first_wave", count=len(analysis.wave(1)))
            self._advance(2, 1.4)
        if end > 2:
            self.say("spread", Priority.KEY)
            slow = min(2 + _SLOW_WAVES, end)
            for wave in range(3, slow + 1):
                self._advance(wave, 0.9)
            script.still()
            self._run_on(end, 5, still=True)
        self.say("complete", Priority.DETAIL, count=len(analysis.cluster(0)))
        script.play(0.8, named=1)
        self._later_clusters()
        script.play(0.4, frontier=0)

    def _later_clusters(self) -> None:
        script, analysis, k = self.script, self.analysis, self.result.k
        if k > 1:
            self.say("second")
            script.light(SEED)
            self._advance(int(analysis.seeds[1]) + 1, 1.0)
            script.light(SPREAD)
            self._run_on(int(analysis.seeds[2]), 4)
            script.play(0.4, named=2)
        if k > 2:
            self.say("more", count=k - 2)
            script.light(SEED, SPREAD)
            self._run_on(analysis.waves, 5)
            script.play(0.6, named=k)

    def _run_on(self, wave: int, longest: float, still: bool = False) -> None:
        """Go on to this wave at a steady pace, or as a time-lapse if that would take too long."""
        script, count = self.script, wave - round(self.script.shot.waves)
        if not count:
            return
        pace = min(_WAVE_SECONDS, longest / count)
        if pace < _WAVE_SECONDS:
            script.play(0.2, lapse=1, frontier=pace * _FASTEST_FRONTIER >= 1)
        if half := count // 2:
            self._advance(wave - count + half, pace * half)
            if still:
                script.still()
        self._advance(wave, pace * (count - half))
        if pace < _WAVE_SECONDS:
            script.play(0.2, lapse=0, frontier=1)

    def _advance(self, wave: int, seconds: float) -> None:
        passed = set(range(round(self.script.shot.waves) + 1, wave + 1))
        steps = [i for i in self.run.find("grow") if self.run.steps[i].stats["wave"] in passed]
        self.script.play(seconds, waves=wave, ease=linear, steps=steps)

    def _border(self) -> None:
        script, result = self.script, self.result
        self.chapter("border")
        script.light(BORDER)
        if result.border:
            self.say("border", Priority.KEY, count=result.border)
            script.play(0.8, waiting=1)
        else:
            self.say("no_border", Priority.DETAIL)
        script.play(1.2, border=1, steps=self.run.find("border"))
        script.still()
        script.play(0.5 * bool(result.border), waiting=0)
        script.light(NOISE)
        if result.noise:
            self.say("noise", count=result.noise)
        script.play(1.2, noise=1)

    def conclude(self) -> None:
        script, result = self.script, self.result
        self.chapter("result")
        if not result.k:
            script.light(NOISE)
            self.say("only_noise", Priority.ANSWER)
            script.play(1.6, border=1, noise=1, steps=self.run.find("border"))
            script.result()
            return
        script.light()
        noise = Phrase("dbscan.noise_points", count=result.noise)
        key = "result" if result.noise else "result_clean"
        self.say(key, Priority.ANSWER, count=result.k, noise=noise)
        script.play(0.8, links=0)
        self.show_sizes(1.6)
