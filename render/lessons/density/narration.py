"""The script of the film about density."""

import numpy as np

from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.numerics.distances import Space
from clusterreel.arrays import Ints
from clusterreel.render.lessons.density import findings
from clusterreel.render.lessons.density.analysis import Analysis, Dilemma
from clusterreel.render.lessons.density.shot import CROWDS, CURVE, NARROW, RANGES, SWEEP, WIDE, Shot
from clusterreel.render.lessons.density.stage import has_discs
from clusterreel.render.story.cases import distance_heading, row_title
from clusterreel.render.story.kit import Lit, Measure, Priority, linear
from clusterreel.render.story.reach import Circle, Reach
from clusterreel.render.story.tiles import TiledNarrator

_LOOSER = 1.5
_SWEEP_SECONDS = 15
_MOST_COUNTED = 60


class DensityNarrator(TiledNarrator[Shot, Analysis]):
    lesson = "density"
    run: Study

    def facts(self) -> list[str]:
        return [self.words("hdbscan.min_samples", count=self.result.min_samples)]

    def introduce(self) -> None:
        analysis, needed = self.analysis, self.result.min_samples
        self.say("goal", Priority.KEY)
        self.show_data(analysis.view, 2.2)
        eps = float(analysis.radii[self._stops()[0]])
        if case := self._count(np.flatnonzero(analysis.cores <= eps), eps, 0.85 * eps):
            self.say("circle", optional=True, subject=self.subject(case.subject[0]), eps=eps)
            with self.close_up(case):
                self.work()
                self.say("core", count=len(case.circles[0].near), needed=needed, name=self._core())
                self.decide()

    def explain(self) -> None:
        script, analysis, last = self.script, self.analysis, len(self.analysis.radii) - 1
        self.chapter("sweep")
        is_empty = analysis.noise[0] == self.result.n
        self.say("all_noise" if is_empty else "begin", Priority.KEY, eps=float(analysis.radii[0]))
        self.arrange(SWEEP, CURVE)
        script.play(0.8, judged=1)
        script.pause()
        if not last:
            return
        self.say("discs" if has_discs(analysis.view) else "widen", Priority.KEY, name=self._core())
        for number, rung in enumerate(sorted({*self._stops(), last} - {0})):
            if number:
                self.say("wider" if rung < last else "widest", Priority.DETAIL)
            seconds = _SWEEP_SECONDS * (rung - script.shot.rung) / last
            script.play(max(seconds, 2), rung=rung, charted=rung, ease=linear)
            count, noise = int(analysis.curve.y[rung]), analysis.noise[rung]
            is_end = rung == last and count == 1 and not noise
            key, priority = ("one", Priority.KEY) if is_end else ("stop", Priority.NORMAL)
            self.say(key, priority, eps=float(analysis.radii[rung]), count=count, noise=noise)
            script.wait(0.6)
            script.pause()
            if not number:
                script.still()

    def conclude(self) -> None:
        script, analysis = self.script, self.analysis
        self.chapter("ranges")
        verdict = findings.verdict(self.run, analysis, self.style)
        if self.result.k < 2:
            script.say(verdict, Priority.ANSWER)
            script.play(3, rung=self._stops()[0])
            script.result()
            self.say("advice", Priority.KEY, optional=True)
            return
        self._find_ranges()
        script.say(verdict, Priority.ANSWER)
        script.play(1.8, window=1, rung=self._stops()[0])
        script.still()
        script.pause()
        if analysis.dilemma:
            self._either_way(analysis.dilemma)
        self.chapter("hdbscan")
        self.say("own" if analysis.dilemma else "own_anyway")
        self.arrange(CROWDS, RANGES, window=0)
        script.play(1.2, own=1)
        self.say("hdbscan", Priority.ANSWER, count=self.result.k)
        script.play(0.6, credited=1)
        script.pause()
        for finding in findings.against_classes(self.run):
            script.say(finding, optional=True)
        self.say("advice")
        if analysis.dilemma:
            self.arrange(NARROW, WIDE, CROWDS, RANGES, seconds=1.6, window=1)
        script.wait(1.5)
        script.result()

    def _find_ranges(self) -> None:
        script, analysis, found = self.script, self.analysis, self.analysis.dilemma
        last, count = len(analysis.radii) - 1, self.result.k
        ratio = self._spacing(found.loose) / (self._spacing(found.tight) or np.inf) if found else 0
        if found and ratio >= _LOOSER:
            tight, loose = self.lit(found.tight), self.lit(found.loose)
            times = self.words.number(ratio, 2)
            self.say("unlike", count=count, tight=tight, loose=loose, times=times)
        else:
            self.say("crowds", count=count)
        self.arrange(CROWDS)
        script.play(0.9, marked=1)
        script.set(rung=0)
        script.pause()
        self.say("ranges", Priority.KEY)
        self.arrange(SWEEP, RANGES)
        script.play(7, rung=last, ranged=last, ease=linear)

    def _either_way(self, found: Dilemma) -> None:
        script, analysis = self.script, self.analysis
        self.chapter("dilemma")
        narrow, wide = findings.either_way(analysis, self.style)
        script.say(narrow)
        self.arrange(SWEEP)
        script.pause()
        eps = float(analysis.radii[found.narrow])
        rows = np.flatnonzero((self.result.clusters == found.loose) & (analysis.cores > eps))
        if case := self._count(rows, eps, 1.4 * eps):
            self.say("same_circle", optional=True, loose=self.lit(found.loose))
            with self.close_up(case):
                self.work()
                self.say("too_few", count=len(case.circles[0].near), needed=self.result.min_samples)
                self.decide()
        script.say(wide)
        script.play(3, rung=found.wide)
        script.pause()
        self.say("either")
        self.arrange(NARROW, WIDE)
        script.pause()

    def _stops(self) -> list[int]:
        """The rungs that are worth a word. The first is the most telling."""
        analysis = self.analysis
        if found := analysis.dilemma:
            return [found.narrow, found.wide]
        if len(suited := analysis.suited):
            return [int(suited[len(suited) // 2])]
        return [int(np.abs(np.array(analysis.noise) - self.result.n / 3).argmin())]

    def _spacing(self, crowd: int) -> float:
        return float(np.median(self.analysis.cores[self.result.clusters == crowd]))

    def _core(self) -> Lit:
        return Lit(self.words("density.core_point"))

    def _count(self, rows: Ints, eps: float, core: float) -> Reach | None:
        """The points within eps of the one of these rows whose core distance is nearest `core`."""
        data, view, words = self.run.data, self.analysis.view, self.words
        needed, space = self.result.min_samples, Space.of(data)
        if not len(rows := rows[view.holds(view.xy[rows])]):
            return None
        row = int(rows[np.abs(self.analysis.cores[rows] - core).argmin()])
        count = int((space.squares_from(row) <= space.reach(eps)).sum())
        if count > _MOST_COUNTED or (count >= needed) != (core <= eps):
            return None
        near, distances, *_ = Circle.holding(space, row, count)
        circle = Circle(near, distances.clip(0, eps), [0, eps])
        return Reach(
            row_title(row, self.style),
            [row],
            [
                Measure(words("dbscan.card.radius"), words.number(eps)),
                Measure(words("dbscan.card.inside"), words.number(count), count),
                Measure(words("dbscan.card.needed"), words.number(needed), needed),
            ],
            about="" if view.faithful else distance_heading(data, view, words),
            conclusion=words(f"dbscan.card.{'enough' if count >= needed else 'too_few'}"),
            framed=circle.frame(view, 1.6 * eps),
            circles=[circle],
        )
