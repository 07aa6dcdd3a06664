"""The charts of a run, and the side panel that shows one of them at a time."""

from dataclasses import dataclass, replace

import numpy as np

from clusterreel.render.draw.marks import BOLD, Group, Mark, Path, Rects, Text
from clusterreel.render.lessons.spectral.analysis import Analysis
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.look.style import HUGE, LARGE, SMALL
from clusterreel.render.parts.chart import TALL_PANEL
from clusterreel.render.parts.motion import between, during, lerp
from clusterreel.render.parts.text import fitted
from clusterreel.render.story.kit import Chart, Reading, Rect, Run, Style
from clusterreel.words import Words

_DWARFING = 3  # a later eigenvalue this many times as large would hide the jump
_SWAP = 0.3  # of a beat, in which one chart fades before the next comes
_LONG_RUN = 150  # steps, past which they go on a log axis


def matrix_name(run: Run) -> str:
    return "L" if run.result.laplacian == "unnormalized" else "D⁻¹L"


def step_chart(run: Run, statistic: str, words: Words, log_y: bool = False) -> Chart:
    """One statistic of the solver against its steps."""
    title = words(f"spectral.chart.{statistic}", matrix=matrix_name(run))
    label = words("spectral.chart.step")
    is_long = run.result.iterations > _LONG_RUN  # a log axis has no place for step 0
    chart = Chart.of(run, run.find("start", "iterate")[is_long:], "step", statistic, title, label)
    return replace(chart, log_x=is_long, log_y=log_y)


@dataclass(frozen=True, eq=False)
class Panels:
    roughness: Chart
    shown: list[int]  # the place in that chart of each step that is shown
    spectrum: Chart
    jump: Chart  # as much of the spectrum as leaves the rise after the k-th in plain sight
    scores: Chart | None

    @classmethod
    def of(cls, run: Run, analysis: Analysis, words: Words) -> Panels:
        result, k, scores = run.result, run.result.k, None

        def named(key: str) -> str:
            return words(f"spectral.chart.{key}")

        if thresholds := analysis.thresholds:
            title = named("ratio_cut" if result.laplacian == "unnormalized" else "normalized_cut")
            x, y = (thresholds.count * thresholds.tried).round(), thresholds.scores
            scores = Chart(title, x, y, named("threshold"), log_y=True)
        values = np.array(result.eigenvalues)
        ranks = np.arange(1.0, len(values) + 1)
        spectrum = Chart(named("spectrum"), ranks, values, named("rank"), "dots", marked=k - 1)
        kept = values <= (_DWARFING * values[: k + 1][-1] if k > 1 else np.inf)
        kept[k + 3 :] &= k == 1
        jump = Chart(
            named("patterns"), ranks[kept], values[kept], named("pattern"), "dots", marked=k - 1
        )
        roughness = replace(step_chart(run, "eigenvalue", words, True), title=named("roughness"))
        indices = analysis.trace.indices if analysis.trace else []
        return cls(roughness, [i - 1 - roughness.log_x for i in indices], spectrum, jump, scores)

    def reading(self, analysis: Analysis, shot: Shot, style: Style) -> Reading:
        """Roughness, then the eigenvalues, then the thresholds: each as the one before fades."""
        words, thresholds, trace = style.words, analysis.thresholds, analysis.trace
        if self.scores and thresholds and shot.split > _SWAP:
            tried = thresholds.tried
            upto = float(np.interp(shot.swept, tried, np.arange(len(tried))))
            value = words.number(self.scores.y[int(np.abs(tried - shot.threshold).argmin())], 2)
            return Reading(self.scores, upto, value, alpha=during(shot.split, _SWAP, 1))
        alpha = during(shot.split, _SWAP, 0)
        if shot.listed > _SWAP or trace is None or trace.is_imagined:
            upto = len(self.jump.y) * during(shot.listed, _SWAP, 1) - 1
            alpha *= during(shot.listed, _SWAP, 0.5)
            return Reading(self.jump, upto, self._rise(words), alpha=alpha)
        before, after, t = between(shot.at + 1e-9, len(self.shown))
        upto = lerp(float(self.shown[before]), self.shown[after], t)
        label = words(
            "spectral.chart.at_step", title=self.roughness.title, step=trace.steps[before]
        )
        value, alpha = (
            words.number(trace.roughness[before], 2),
            alpha * during(shot.listed, _SWAP, 0),
        )
        return Reading(self.roughness, upto, value, label, alpha)

    def arrow(self, reading: Reading, rect: Rect, style: Style) -> Mark:
        """Up the jump, from the last pattern that is used to the next."""
        chart, last = self.jump, self.jump.marked
        if reading.chart is not chart or not last or last + 1 >= len(chart.y):
            return Group([])
        area = chart.area(rect.trim(top=98 if rect.height >= TALL_PANEL else 38), style)
        left, x = area.x + area.width * chart.x_scale.share(chart.x[last : last + 2])
        low, high = area.bottom - area.height * chart.y_scale.share(chart.y[last : last + 2])
        ink, tip = style.theme.ink, high + 9
        marks = [
            Path([(left + 13, low), (x, low), (x, tip + 8)], ink, 2.5),
            Path([(x - 7, tip + 13), (x, tip), (x + 7, tip + 13)], fill=ink),
        ]
        return Group(marks, reading.alpha * during(reading.upto - last, 0.5, 1) * (low - tip > 14))

    def _rise(self, words: Words) -> str:
        last = self.jump.marked or 0
        if not last or last + 1 >= len(self.jump.y):
            return ""
        low, high = (words.number(value, 2) for value in self.jump.y[last : last + 2])
        return words("spectral.chart.rise", low=low, high=high)


def cut_bars(ours: float, theirs: float, grown: float, rect: Rect, style: Style) -> list[Mark]:
    """How much of the graph each method's clusters cut."""
    theme, words = style.theme, style.words
    rect = rect.inset(0, max(rect.height - 320, 0) / 2)
    heading = Text(words("spectral.chart.edges_cut"), rect.x, rect.y + 12, SMALL, theme.muted)
    marks: list[Mark] = [fitted(heading, rect.width, style)]
    rows = rect.trim(top=40)._replace(height=min(rect.height - 40, 280)).grid(1, 2)
    size = HUGE if rows[0].height > 100 else LARGE
    for row, key, weight in zip(rows, ("spectral", "kmeans"), (ours, theirs), strict=True):
        y = row.cy - 14
        number = Text(words.number(weight), row.right, y, size, theme.ink, "end", BOLD)
        name = Text(words(f"spectral.chart.{key}"), row.x, y, SMALL + 2, theme.ink)
        track = Rect(row.x, y + 0.5 * size + 6, row.width, 14)
        bar = track._replace(width=track.width * grown * weight / (max(ours, theirs) or 1))
        marks += [
            fitted(name, row.width - style.typeface.bounds(number).width - 16, style),
            number,
            Rects([track], theme.grid, radius=7),
            Rects([bar], theme.accent, radius=7),
        ]
    return marks
