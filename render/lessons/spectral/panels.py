"""The charts of a run, and the side panel that shows one of them at a time."""

from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.run import Run
from clusterreel.arrays import Ints
from clusterreel.render.draw.marks import BOLD, Mark, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.lessons.spectral.analysis import Analysis
from clusterreel.render.lessons.spectral.closeup import found
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.motion import between, lerp
from clusterreel.render.parts.chart import Chart, live_chart
from clusterreel.render.parts.labels import size_bars
from clusterreel.render.parts.text import fitted
from clusterreel.render.style import HUGE, LARGE, SMALL, Style
from clusterreel.render.words import Words

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LONG_RUN = 150  # steps, past which they go on a log axis


def matrix_name(run: Run) -> str:
    return "L" if run.result.laplacian == "unnormalized" else "D⁻¹L"


def step_chart(run: Run, statistic: str, words: Words, log_y: bool = False) -> Chart:
    """One statistic of the solver against its steps."""
    title = words(f"spectral.chart.{statistic}", matrix=matrix_name(run))
    label = words("spectral.chart.step")
    chart = Chart.of(run, run.find("iterate") or run.find("start"), "step", statistic, title, label)
    return replace(chart, log_x=run.result.iterations > _LONG_RUN, log_y=log_y)


@dataclass(frozen=True, eq=False)
class Panels:
    weights: Chart
    residual: Chart
    shown: list[int]  # the place in the residual chart of each step that is shown; -1 for the start
    spectrum: Chart
    scores: Chart | None
    sizes: Ints
    cut_edges: int

    @classmethod
    def of(cls, run: Run, analysis: Analysis, words: Words) -> "Panels":
        result, (middles, counts), scores = run.result, analysis.weights, None

        def named(key: str) -> str:
            return words(f"spectral.chart.{key}")

        if thresholds := analysis.thresholds:
            title = named("ratio_cut" if result.laplacian == "unnormalized" else "normalized_cut")
            x, y = 100 * thresholds.tried, thresholds.scores
            scores = Chart(title, x, y, named("threshold"), log_y=True)
        values = np.array(result.eigenvalues)
        ranks = np.arange(1.0, len(values) + 1)
        return cls(
            Chart(named("edges"), middles, counts.astype(float), named("weight"), "bars"),
            step_chart(run, "residual", words, log_y=True),
            [index - 2 for index in analysis.trace.indices] if analysis.trace else [],
            Chart(named("spectrum"), ranks, values, named("rank"), "dots", marked=result.k - 1),
            scores,
            result.sizes,
            result.cut_edges,
        )

    def draw(self, analysis: Analysis, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        words, trace, k = style.words, analysis.trace, len(self.sizes)
        if shot.panel == "edges":
            own = int((found(analysis, shot.reach) > 0).sum())
            count = max(own, round(shot.edges * analysis.network.total))
            chart, upto, label, value = self.weights, 10 * shot.edges - 1, "", words.number(count)
        elif shot.panel == "residual" and trace:
            before, after, t = between(shot.at + 1e-9, len(self.shown))
            chart, upto = self.residual, lerp(self.shown[before], self.shown[after], t)
            label = words("spectral.chart.at_step", title=chart.title, step=trace.steps[before])
            value = words.number(trace.residuals[before], 2)
        elif shot.panel == "spectrum":
            chart, upto, label = self.spectrum, len(self.spectrum.y), ""
            value = f"λ{str(k).translate(_SUBSCRIPTS)} = {words.number(chart.y[k - 1], 2)}"
        elif shot.panel == "scores" and self.scores:
            chart, label = self.scores, ""
            upto = float(np.interp(100 * shot.swept, chart.x, np.arange(len(chart.x))))
            now = int(np.abs(chart.x - 100 * shot.threshold).argmin())
            value = words.number(chart.y[now], 2)
        elif shot.panel == "rival" and analysis.rival:
            return _cut_counts(self.cut_edges, analysis.rival.cut_edges, shot.rival, rect, style)
        else:
            return size_bars(self.sizes, rect, style)
        return live_chart(chart, upto, label or chart.title, value, rect, style)


def _cut_counts(ours: int, theirs: int, grown: float, rect: Rect, style: Style) -> list[Mark]:
    """How many edges of the graph each method's clusters cut."""
    theme, words = style.theme, style.words
    heading = Text(words("spectral.chart.edges_cut"), rect.x, rect.y + 12, SMALL, theme.muted)
    marks: list[Mark] = [fitted(heading, rect.width, style)]
    rows = rect.trim(top=40)._replace(height=min(rect.height - 40, 280)).grid(1, 2)
    size = HUGE if rows[0].height > 100 else LARGE
    for row, key, count in zip(rows, ("spectral", "kmeans"), (ours, theirs), strict=True):
        y = row.cy - 14
        number = Text(words.number(count), row.right, y, size, theme.ink, "end", BOLD)
        name = Text(words(f"spectral.chart.{key}"), row.x, y, SMALL + 2, theme.ink)
        track = Rect(row.x, y + 0.5 * size + 6, row.width, 14)
        bar = track._replace(width=track.width * grown * count / max(ours, theirs, 1))
        marks += [
            fitted(name, row.width - style.typeface.bounds(number).width - 16, style),
            number,
            Rects([track], theme.grid, radius=7),
            Rects([bar], theme.accent, radius=7),
        ]
    return marks
