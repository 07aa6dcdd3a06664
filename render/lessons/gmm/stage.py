"""The picture of the mixture film."""

from dataclasses import dataclass

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import Dots, Group, Mark
from clusterreel.render.draw.rect import Rect
from clusterreel.render.lessons.gmm.analysis import Analysis
from clusterreel.render.lessons.gmm.blends import paired
from clusterreel.render.lessons.gmm.shapes import bell, ellipses, shares_of_point
from clusterreel.render.look.style import Style
from clusterreel.render.parts.badges import badges
from clusterreel.render.parts.chart import live_chart
from clusterreel.render.parts.labels import chart_then_sizes, time_lapse, verdict
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import between, during, lerp, stagger
from clusterreel.render.parts.plot import Plot, plot_in

_MOST_DETAILED = 8  # components drawn with two contours
_MOST_RINGS = 250
_CARD_MARGIN = 26


@dataclass(frozen=True)
class Shot:
    """A field runs from 0 (absent) to 1 (shown) unless its comment says otherwise."""

    appear: float = 0.0
    bic: float = 0.0  # the panel shows BIC by k
    tried: float = 0.0  # how much of that curve is drawn
    placed: float = 0.0
    probe: float = 0.0
    probe_fade: float = 0.0
    tinted: float = 0.0
    shares: float = 0.0  # a place in `Analysis.scenes`; one past the last is the hard labels
    model: float = 0.0  # a place in `Analysis.scenes`
    measured: float = 0.0  # the log-likelihood has its first value
    focus: float = 0.0  # on the lead component and its shares
    lead: float = 0.0  # it takes its first step ahead of the others
    lapse: float = 0.0
    converged: bool = True
    verdict: float = 0.0
    doubts: float = 0.0
    sizes: float = 0.0


class MixtureStage:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.scenes = analysis, analysis.scenes
        self._blends = [*(scene.blends for scene in self.scenes), analysis.labels]

    def draw(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        plot, analysis = plot_in(self.analysis.view, rect, style), self.analysis
        marks = [plot.backdrop, plot.axes]
        if shot.appear < 1:
            return [*marks, plot.appearing(shot.appear, style.theme.neutral)]
        k = len(analysis.clusters)
        placed = stagger(shot.placed, np.linspace(0, 1, k), 0.6 if k > 1 else 1)
        present = placed * np.where(np.arange(k) == analysis.lead, 1, 1 - 0.85 * shot.focus)
        xy, tags, grounds, outlines = self._components(shot, placed, present, plot)
        marks += [plot.clipped(grounds), plot.dots(*self._colors(shot, style))]
        if shot.doubts:
            marks.append(plot.clipped([self._doubts(plot)], shot.doubts))
        lines: Mark = Group([])
        pie, named = lines, present * (analysis.clusters >= 0)
        if shot.probe and shot.probe_fade < 1:
            at, shares = plot.xy[analysis.probe].astype(float), analysis.probe_shares
            lines, pie, card = shares_of_point(at, xy, shares, analysis.clusters, shot.probe, plot)
            if card:
                apart = np.abs(tags - (card.cx, card.cy)) - (card.width / 2, card.height / 2)
                covered = apart.max(axis=1) < _CARD_MARGIN
                named *= 1 - covered * during(shot.probe, 0.3, 0.6) * (1 - shot.probe_fade)
        nameless = Dots(xy[analysis.clusters < 0], 9, style.theme.neutral, edge=style.theme.ink)
        signs = [
            time_lapse(plot.rect, style, shot.lapse, plot.corner),
            verdict(shot.converged, plot.rect, style, shot.verdict, plot.corner),
        ]
        return [
            *marks,
            plot.clipped([*outlines, Group([nameless], shot.placed)]),
            plot.clipped([lines], 1 - shot.probe_fade),
            *badges(tags, analysis.clusters, plot.rect, style, named, signs),
            plot.clipped([pie], 1 - shot.probe_fade),
            *signs,
        ]

    def panel(self, shot: Shot, rect: Rect, style: Style) -> list[Mark]:
        analysis, words = self.analysis, style.words
        if analysis.bic and shot.bic > 0.5:
            bic, upto = analysis.bic, shot.tried * (len(analysis.bic.x) - 1)
            best = words("film.k", k=int(bic.x[bic.y[: int(upto) + 1].argmax()]))
            live = live_chart(bic, upto, words("gmm.best_bic"), best, rect, style)
            return [Group(live, 2 * shot.bic - 1)]
        before, after, t = between(shot.model, len(self.scenes))
        upto = lerp(float(self.scenes[before].round), self.scenes[after].round, t)
        label, value = analysis.chart.title, "–"
        if shot.measured >= 0.5:
            now = round(upto)
            label = words("gmm.likelihood_now" if now else "gmm.likelihood_start", round=now)
            value = words.number(analysis.chart.y[now], 4)
        live = live_chart(analysis.chart, upto + shot.measured - 1, label, value, rect, style)
        marks = chart_then_sizes(live, analysis.sizes, shot.sizes, rect, style)
        return [Group(marks, 1 - 2 * shot.bic)]

    def _components(
        self, shot: Shot, grown: Floats, alphas: Floats, plot: Plot
    ) -> tuple[Floats, Floats, list[Mark], list[Mark]]:
        """The components' means and badges, what lies under the points, and what over them."""
        first, second, share = between(shot.model, len(self.scenes))
        before, after, t = self.scenes[first], self.scenes[second], np.full(len(grown), share)
        if first == 0:
            t[self.analysis.lead] = max(share, shot.lead)
        xy = plot.to_screen(lerp(before.means, after.means, t[:, None]))
        spreads = lerp(before.covariances, after.covariances, t[:, None, None])
        colors = [plot.style.color(cluster) for cluster in self.analysis.clusters]
        if plot.view.kind == "line":
            widths = np.sqrt(spreads[:, 0, 0])
            peaks = lerp(before.weights, after.weights, t) / widths / self._tallest()
            heights = np.minimum(peaks, 1) * grown * (plot.rect.height - 90)
            parts = zip(xy[:, 0], widths, heights, colors, strict=True)
            shapes = [bell(*part, plot) for part in parts]
            xy[:, 1] = plot.rect.bottom - heights
            tags = xy - (0, 24)
        else:
            lean = len(xy) > _MOST_DETAILED or plot.style.compact
            parts = zip(xy, spreads, grown, colors, strict=True)
            shapes = [ellipses(*part, plot, lean) for part in parts]
            tags = xy if lean else self._uncovering(xy, spreads, plot)
        grounds, outlines = (
            [Group([mark], alpha) for mark, alpha in zip(layer, alphas.tolist(), strict=True)]
            for layer in zip(*shapes, strict=True)
        )
        return xy, tags, [*grounds], [*outlines]

    def _uncovering(self, xy: Floats, spreads: Floats, plot: Plot) -> Floats:
        """Places for the badges: one slides off its mean when it would hide the whole ellipse."""
        reach = 2 * np.sqrt(np.diagonal(spreads, axis1=1, axis2=2)) * np.abs(plot.scale)
        aside = np.clip((46 - reach.max(axis=1)) / 14, 0, 1) * (1.4 * reach[:, 0] + 28)
        inwards = np.where(plot.to_screen(self.scenes[-1].means)[:, 0] < plot.rect.cx, 1, -1)
        tags: Floats = xy + (aside * inwards)[:, None] * (1, 0)
        return tags

    @remembered
    def _tallest(self) -> float:
        """The highest peak of any bell, but for a collapsed one, which would flatten the rest."""
        peaks = np.array([s.weights / np.sqrt(s.covariances[:, 0, 0]) for s in self.scenes])
        view = self.analysis.view
        plausible = peaks[peaks * (view.x.high - view.x.low) < 100]
        return float(plausible.max() if len(plausible) else peaks.max())

    def _colors(self, shot: Shot, style: Style) -> tuple[Floats, Ints]:
        before, after, t = between(shot.shares, len(self._blends))
        start, end, lead, pick = self._fade(before, after if t else before, style)
        table = lerp(np.array(style.theme.neutral), lerp(start, end, t), shot.tinted)
        if shot.focus:
            own = np.array(style.color(self.analysis.clusters[self.analysis.lead]))
            weighted = lerp(np.array(fade(style.theme.neutral, 0.16)), own, lead[:, None])
            table = lerp(table, weighted, shot.focus)
        return table, pick

    @remembered
    def _fade(self, before: int, after: int, style: Style) -> tuple[Floats, Floats, Floats, Ints]:
        """Colours before and after, and the lead's shares, for each kind of point; and its kind."""
        first, second = self._blends[before], self._blends[after]
        palette = style.table[style.pick(self.analysis.clusters)]
        old, new, pick = paired(first, second)
        lead = first.shares[old, self.analysis.lead]
        return first.colors(palette)[old], second.colors(palette)[new], lead, pick

    def _doubts(self, plot: Plot) -> Mark:
        xy, ink = plot.xy[self.analysis.doubtful], plot.style.theme.ink
        if len(xy) > _MOST_RINGS or plot.radius < 2:
            return Dots(xy, plot.radius, fade(ink, plot.opacity))
        return Dots(xy, plot.radius + 5, ink, ring=2)
