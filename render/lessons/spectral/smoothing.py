"""The script of the smoothing: one pull by hand, then the run's own steps, then their names."""

from abc import ABC
from contextlib import nullcontext

from clusterreel.algorithms.spectral.splitting import has_gap
from clusterreel.render.lessons.spectral import by_hand
from clusterreel.render.lessons.spectral.analysis import Analysis
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.lessons.spectral.trace import Trace
from clusterreel.render.story.kit import MOST_ROWS, Lit, Narrator, Priority, linear

DETAIL, NORMAL, KEY, ANSWER = Priority
PULL, TIDY, UNTIL, CUT = range(2, 6)  # lines of the pseudocode, which waits until a pull is seen


class SmoothingNarrator(Narrator[Shot, Analysis], ABC):
    @property
    def sheets(self) -> by_hand.Sheets | None:
        trace, is_few = self.analysis.trace, self.result.n <= MOST_ROWS
        return by_hand.Sheets(self.analysis, trace, self.style) if trace and is_few else None

    def smooth(self, trace: Trace) -> None:
        script, result = self.script, self.result
        self.chapter("iterate" if result.solver == "power" else "solve")
        self._random_values(trace)
        script.light(PULL)
        self._one_pull(trace)
        script.panels(chart=False)  # until there is roughness to speak of
        is_step = result.solver == "power" and not trace.is_imagined
        if is_step or self.sheets:
            self.say("every" if is_step else "every_would", optional=not self.sheets)
        with self.blackboard() if self.sheets else nullcontext():
            self._every_pull(trace, is_step)
            script.light(PULL, TIDY)
            if trace.is_imagined:
                self._to_the_end(trace)
            else:
                self._steps(trace)
        script.panels(chart=False if trace.is_imagined else None)
        script.light(UNTIL)
        if not trace.is_imagined:
            self._last_step(trace)
        if result.converged and not self.is_intro:
            self.say("fiedler" if result.k == 2 else "eigenvectors", DETAIL, True, k=result.k)
            script.wait(1)
        if result.converged:
            self._jump()

    def _random_values(self, trace: Trace) -> None:
        key, sides, words = (
            "imagine" if trace.is_imagined else "random",
            self.analysis.sides,
            self.words,
        )
        if sides:
            low, high = (words(f"spectral.say.{sign}") for sign in ("negative", "positive"))
            self.say(key, KEY, negative=Lit(low, sides[0]), positive=Lit(high, sides[1]))
        else:
            self.say(f"{key}_many", KEY)
        self.script.play(0.6, room=1)
        self.script.play(0.8, tint=1, steps=() if trace.is_imagined else trace.indices[:1])

    def _one_pull(self, trace: Trace) -> None:
        script, focus = self.script, self.analysis.focus
        case = by_hand.pulling(self.analysis, trace, self.style)
        before, average, after = (measure.text for measure in case.measures)
        if before == after:
            return
        subject = self.subject(focus.row)
        subject = (
            subject if self.style.rows.name(focus.row) else Lit(self.words("spectral.say.ours"))
        )
        self.say("own", optional=True, subject=subject, before=Lit(before))
        with self.close_up(case, seconds=2):
            self.work(1)
            self.say("average", count=len(focus.linked), average=average)
            script.play(1.4, worked=2, ease=linear)
            script.wait(1)
            share = self.words.percent(trace.pull.share[focus.row])
            self.say("pull", share=share, before=Lit(before), after=Lit(after))
            script.wait(0.5)
            script.play(2, worked=3, ease=linear)
            script.wait(1.5)

    def _every_pull(self, trace: Trace, is_step: bool) -> None:
        """`is_step` if the pull is the run's own first step, and not only what that stands for."""
        if sheets := self.sheets:
            self.fill(sheets.pull(is_step), 0.8 * self.result.n)
        if is_step:
            self.script.play(1.6, at=1, steps=trace.indices[1:2])
            self.script.light(TIDY)
            self.say("rescale" if self.result.k == 2 else "rescale_many", DETAIL, optional=True)
            self.script.wait(0.5)

    def _to_the_end(self, trace: Trace) -> None:
        self.say("flat" if self.result.solver == "components" else "at_once", KEY)
        if self.sheets:
            self._write_steps(trace)
        else:
            self.script.play(3, at=1, steps=trace.indices)
        self.script.still()

    def _steps(self, trace: Trace) -> None:
        script, result, last = self.script, self.result, len(trace.indices) - 1
        by_power, is_pair = result.solver == "power", result.k == 2
        self.say("repeat" if by_power else "short_cut", KEY)
        if self.sheets:
            self._write_steps(trace)
            script.still()
            return
        settled = trace.flips.index(trace.flips[-1]) if is_pair and result.converged else last
        busy = min(max(settled, 1), last)
        self._advance(trace, min(busy, 5 if by_power else 2), 0.5 if by_power else 1.5)
        if busy > script.shot.at:
            self.say("roughness", NORMAL)
            script.panels(chart=True)
            self._advance(trace, min(busy, last // 3), 0.18 if by_power else 0.6)
            if is_pair and trace.cut_edges[busy] < trace.cut_edges[1] / 2:
                self.say("merge", NORMAL)
            script.play(0.25, cut=is_pair)
            self._advance(trace, min(busy, 2 * last // 5), 0.18 if by_power else 0.4)
            script.still()
            self._advance(trace, busy, 0.18 if by_power else 0.3)
        if busy < last:
            flipped = (step.stats["step"] for step in self.run.steps if step.stats.get("flips"))
            self.say("tail", DETAIL, step=int(max(flipped, default=0)))
            script.play(0.15, cut=1)
            self._advance(trace, last, min(3 / (last - busy), 0.2))

    def _advance(self, trace: Trace, to: int, seconds_each: float) -> None:
        """Play the shown steps up to this one, and say so once some are being skipped."""
        script, start = self.script, int(self.script.shot.at)
        if to <= start:
            return
        if not script.shot.lapse and (trace.steps[to] > to or seconds_each <= 0.2):
            script.play(0.15, lapse=1)
        steps = trace.indices[start + 1 : to + 1]
        script.play(seconds_each * len(steps), at=to, steps=steps, ease=linear)

    def _write_steps(self, trace: Trace) -> None:
        """A column at a time, as the points take its values."""
        script, sheets = self.script, self.sheets
        assert sheets
        script.play(0.3, filled=0)
        for at, sheet in sheets.steps():
            script.set(sheet=sheet, filled=0)
            steps = trace.indices[int(script.shot.at) + 1 : at + 1]
            steps = trace.indices if trace.is_imagined else steps
            script.play(2, at=at, filled=sheet.blanks * self.result.n, steps=steps, ease=linear)
            script.wait(0.6)

    def _last_step(self, trace: Trace) -> None:
        script, result = self.script, self.result
        key = "settled" if result.k > 2 else "level" if result.components > 1 else "smoothest"
        if result.converged:
            self.say(key, KEY, count=result.iterations, k=result.k)
        else:
            self.say("capped", ANSWER, count=result.iterations)
        script.play(0.15, lapse=0)
        script.play(0.5, verdict=1, cut=result.k == 2, at=len(trace.indices) - 1)
        script.wait(0.6)

    def _jump(self) -> None:
        """The eigenvalues. An introduction has them only if k was chosen by them."""
        result, k, values = self.result, self.result.k, self.result.eigenvalues
        is_auto = vars(self.run.algorithm)["k"] == "auto"
        if k == len(values) or (self.is_intro and not is_auto):
            return
        self.script.light()
        self.say("patterns", NORMAL if is_auto else DETAIL, optional=True)
        self.script.panels(False, True)
        with self.script.together():
            self.script.play(1.8, listed=1, ease=linear)
            key = "zeros" if result.components >= k else "gap" if has_gap(values, k) else "no_gap"
            low, high = (self.words.number(value, 2) for value in values[k - 1 : k + 1])
            self.say(f"{key}_chosen" if is_auto else key, k=k, low=low, high=high)
            self.script.wait(1)
        self.script.panels()
