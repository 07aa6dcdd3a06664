"""The charts of a run, and the side panel that shows one of them at a time."""

from dataclasses import dataclass, replace

import numpy as np

from clusterreel.render.draw.marks import BOLD, Mark, Rects, Text
from clusterreel.render.lessons.spectral.analysis import Analysis
from clusterreel.render.lessons.spectral.closeup import found
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.look.style import HUGE, LARGE, SMALL
from clusterreel.render.parts.chart import TALL_PANEL
from clusterreel.render.parts.motion import between, lerp
from clusterreel.render.parts.text import fitted
from clusterreel.render.story.kit import Chart, Reading, Rect, Run, Style
from clusterreel.words import Words

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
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
    own: Chart
    weights: Chart
    residual: Chart
    shown: list[int]  # the place in the residual chart of each step that is shown
    spectrum: Chart
    scores: Chart | None

    @classmethod
    def of(cls, run: Run, analysis: Analysis, words: Words) -> Panels:
        result, (middles, counts), scores = run.result, analysis.weights, None

        def named(key: str) -> str:
            return words(f"spectral.chart.{key}")

        if thresholds := analysis.thresholds:
            title = named("ratio_cut" if result.laplacian == "unnormalized" else "normalized_cut")
            x, y = (thresholds.count * thresholds.tried).round(), thresholds.scores
            scores = Chart(title, x, y, named("threshold"), log_y=True)
        values, own = np.array(result.eigenvalues), analysis.focus.weights
        residual = step_chart(run, "residual", words, log_y=True)
        ranks = np.arange(1.0, len(values) + 1)
        return cls(
            Chart(named("own"), np.arange(1.0, len(own) + 1), own, named("own_rank"), "bars"),
            Chart(named("edges"), middles, counts.astype(float), named("weight"), "bars"),
            residual,
            [index - 1 - residual.log_x for index in analysis.trace.indices]
            if analysis.trace
            else [],
            Chart(named("spectrum"), ranks, values, named("rank"), "dots", marked=result.k - 1),
            scores,
        )

    def reading(self, analysis: Analysis, shot: Shot, rect: Rect, style: Style) -> Reading:
        words = style.words
        if shot.panel == "own":
            grown = found(analysis, shot.reach)
            value = words("spectral.chart.found", found=int((grown > 0).sum()), count=len(grown))
            return Reading(self.own, float(grown.sum()) - 1, value)
        if shot.panel == "edges":
            value = words.number(round(shot.edges * analysis.network.total))
            return Reading(self.weights, len(self.weights.x) * shot.edges - 1, value)
        if shot.panel == "residual" and (trace := analysis.trace):
            before, after, t = between(shot.at + 1e-9, len(self.shown))
            chart, upto = self.residual, lerp(float(self.shown[before]), self.shown[after], t)
            key = "at_step_short" if rect.height < TALL_PANEL else "at_step"
            label = words(f"spectral.chart.{key}", title=chart.title, step=trace.steps[before])
            return Reading(chart, upto, words.number(trace.residuals[before], 2), label)
        if shot.panel == "scores" and self.scores and analysis.thresholds:
            tried = analysis.thresholds.tried
            upto = float(np.interp(shot.swept, tried, np.arange(len(tried))))
            now = int(np.abs(tried - shot.threshold).argmin())
            return Reading(self.scores, upto, words.number(self.scores.y[now], 2))
        chart, k = self.spectrum, int(analysis.clusters.max()) + 1
        value = f"λ{str(k).translate(_SUBSCRIPTS)} = {words.number(chart.y[k - 1], 2)}"
        return Reading(chart, len(chart.y) * shot.listed - 1, value)


def cut_bars(ours: float, theirs: float, grown: float, rect: Rect, style: Style) -> list[Mark]:
    """How much of the graph each method's clusters cut."""
    theme, words = style.theme, style.words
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
