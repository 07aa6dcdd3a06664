"""The charts of a run, and the side panel that shows one of them at a time."""

from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.arrays import Ints
from clusterreel.render.draw.marks import BOLD, Mark, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.lessons.spectral.analysis import Analysis
from clusterreel.render.lessons.spectral.closeup import found
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.look.style import HUGE, LARGE, SMALL, Style
from clusterreel.render.parts.chart import Chart, live_chart
from clusterreel.render.parts.labels import size_bars
from clusterreel.render.parts.motion import between, lerp
from clusterreel.render.parts.text import fitted
from clusterreel.words import Words

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_TALL = 290  # a shorter panel has its reading beside its heading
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
    sizes: Ints
    cut_weight: float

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
            result.sizes,
            result.cut_weight,
        )

    def draw(self, analysis: Analysis, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        words, trace, k = style.words, analysis.trace, len(self.sizes)
        if shot.panel == "own":
            grown = found(analysis, shot.reach)
            chart, upto, label = self.own, float(grown.sum()) - 1, ""
            value = words("spectral.chart.found", found=int((grown > 0).sum()), count=len(grown))
        elif shot.panel == "edges":
            chart, upto, label = self.weights, len(self.weights.x) * shot.edges - 1, ""
            value = words.number(round(shot.edges * analysis.network.total))
        elif shot.panel == "residual" and trace:
            before, after, t = between(shot.at + 1e-9, len(self.shown))
            chart, upto = self.residual, lerp(self.shown[before], self.shown[after], t)
            label = words("spectral.chart.at_step", title=chart.title, step=trace.steps[before])
            if rect.height < _TALL:
                label = words("spectral.chart.at_step_short", step=trace.steps[before])
            value = words.number(trace.residuals[before], 2)
        elif shot.panel == "spectrum":
            chart, upto, label = self.spectrum, len(self.spectrum.y) * shot.listed - 1, ""
            value = f"λ{str(k).translate(_SUBSCRIPTS)} = {words.number(chart.y[k - 1], 2)}"
        elif shot.panel == "scores" and self.scores and analysis.thresholds:
            chart, label, tried = self.scores, "", analysis.thresholds.tried
            upto = float(np.interp(shot.swept, tried, np.arange(len(tried))))
            now = int(np.abs(tried - shot.threshold).argmin())
            value = words.number(chart.y[now], 2)
        elif shot.panel == "kmeans" and analysis.kmeans:
            return _cuts(self.cut_weight, analysis.kmeans.cut_weight, shot.kmeans, rect, style)
        else:
            return size_bars(self.sizes, rect, style)
        return live_chart(chart, upto, label or chart.title, value, rect, style)


def _cuts(ours: float, theirs: float, grown: float, rect: Rect, style: Style) -> list[Mark]:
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
