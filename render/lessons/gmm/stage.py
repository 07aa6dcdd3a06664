"""The picture of the mixture film."""

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import Dots, Group, Mark
from clusterreel.render.lessons.gmm.analysis import Analysis
from clusterreel.render.lessons.gmm.blends import paired
from clusterreel.render.lessons.gmm.shapes import bell, ellipses, shares_of_point
from clusterreel.render.lessons.gmm.shot import Shot
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import between, during, lerp, stagger
from clusterreel.render.parts.outlines import ringed
from clusterreel.render.story.kit import Names, Plot, Reading, Rect, Run, ScatterStage, Style

_MOST_DETAILED = 8  # components drawn with two contours
_CARD_MARGIN = 26


class MixtureStage(ScatterStage[Shot, Analysis]):
    def __init__(self, run: Run, analysis: Analysis) -> None:
        super().__init__(run, analysis)
        self.scenes = analysis.scenes
        self._blends = [*(scene.blends for scene in self.scenes), analysis.labels]

    def layers(self, shot: Shot, plot: Plot) -> list[Mark]:
        analysis, theme = self.analysis, plot.style.theme
        xy, _, grounds, outlines = self._components(shot, plot)
        marks = [plot.clipped(grounds), plot.dots(*self._colors(shot, plot.style))]
        if shot.doubts:
            rings = ringed(plot.xy[analysis.doubtful], plot, gap=5, width=2, ink=1, glow=1)
            marks.append(plot.clipped([rings], shot.doubts))
        nameless = Dots(xy[analysis.clusters < 0], 9, theme.neutral, edge=theme.ink)
        marks.append(plot.clipped([*outlines, Group([nameless], shot.placed)]))
        return [*marks, plot.clipped([self._probe(shot, plot)[0]], 1 - shot.probe_fade)]

    def names(self, shot: Shot, plot: Plot) -> Names:
        xy, clusters, alpha, *_ = self._components(shot, plot)[1]
        if card := self._probe(shot, plot)[2]:
            apart = np.abs(xy - (card.cx, card.cy)) - (card.width / 2, card.height / 2)
            covered = apart.max(axis=1) < _CARD_MARGIN
            alpha = alpha * (1 - covered * during(shot.probe, 0.3, 0.6) * (1 - shot.probe_fade))
        return Names(xy, clusters, alpha)

    def overlay(self, shot: Shot, plot: Plot, rect: Rect) -> list[Mark]:
        return [plot.clipped([self._probe(shot, plot)[1]], 1 - shot.probe_fade)]

    def reading(self, shot: Shot, rect: Rect, style: Style) -> Reading:
        chart, words, alpha = self.analysis.chart, style.words, abs(2 * shot.bic - 1)
        if shot.bic > 0.5 and (bic := self.analysis.bic):
            upto, best = bic.best_so_far(shot.tried)
            k = words("film.k", k=int(bic.x[best]))
            return Reading(bic, upto, k, words("gmm.best_bic"), alpha)
        before, after, t = between(shot.model, len(self.scenes))
        rounds = lerp(float(self.scenes[before].round), self.scenes[after].round, t)
        upto, now = rounds + shot.measured - 1, round(rounds)
        if shot.measured < 0.5:
            return Reading(chart, upto, alpha=alpha)
        label = words("gmm.likelihood_now" if now else "gmm.likelihood_start", round=now)
        return Reading(chart, upto, words.number(chart.y[now], 4), label, alpha)

    @remembered
    def _probe(self, shot: Shot, plot: Plot) -> tuple[Mark, Mark, Rect | None]:
        if not shot.probe or shot.probe_fade == 1:
            return Group([]), Group([]), None
        analysis, means = self.analysis, self._components(shot, plot)[0]
        at, shares = plot.xy[analysis.probe].astype(float), analysis.probe_shares
        return shares_of_point(at, means, shares, analysis.clusters, shot.probe, plot)

    @remembered
    def _components(self, shot: Shot, plot: Plot) -> tuple[Floats, Names, list[Mark], list[Mark]]:
        """The components' means and badges, what lies under the points, and what over them."""
        k = len(clusters := self.analysis.clusters)
        grown = stagger(shot.placed, np.linspace(0, 1, k), 0.6 if k > 1 else 1)
        alphas = grown * np.where(np.arange(k) == self.analysis.lead, 1, 1 - 0.85 * shot.focus)
        first, second, share = between(shot.model, len(self.scenes))
        before, after, t = self.scenes[first], self.scenes[second], np.full(k, share)
        if first == 0:
            t[self.analysis.lead] = max(share, shot.lead)
        xy = plot.to_screen(lerp(before.means, after.means, t[:, None]))
        spreads = lerp(before.covariances, after.covariances, t[:, None, None])
        colors = [plot.style.color(cluster) for cluster in clusters]
        if plot.view.kind == "line":
            widths = np.sqrt(spreads[:, 0, 0])
            peaks = lerp(before.weights, after.weights, t) / widths / self._tallest()
            heights = np.minimum(peaks, 1) * grown * (plot.rect.height - 90)
            parts = zip(xy[:, 0], widths, heights, colors, strict=True)
            shapes = [bell(*part, plot) for part in parts]
            xy[:, 1] = plot.rect.bottom - heights
            places = xy - (0, 24)
        else:
            lean = len(xy) > _MOST_DETAILED or plot.style.compact
            parts = zip(xy, spreads, grown, colors, strict=True)
            shapes = [ellipses(*part, plot, lean) for part in parts]
            places = xy if lean else self._uncovering(xy, spreads, plot)
        grounds, outlines = (
            [Group([mark], alpha) for mark, alpha in zip(layer, alphas.tolist(), strict=True)]
            for layer in zip(*shapes, strict=True)
        )
        return xy, Names(places, clusters, alphas * (clusters >= 0)), [*grounds], [*outlines]

    def _uncovering(self, xy: Floats, spreads: Floats, plot: Plot) -> Floats:
        """Places for the badges: one slides off its mean when it would hide the whole ellipse."""
        reach = 2 * np.sqrt(np.diagonal(spreads, axis1=1, axis2=2)) * np.abs(plot.scale)
        slide = np.clip((46 - reach.max(axis=1)) / 14, 0, 1) * (1.4 * reach[:, 0] + 28)
        inwards = np.where(plot.to_screen(self.scenes[-1].means)[:, 0] < plot.rect.cx, 1, -1)
        places: Floats = xy + (slide * inwards)[:, None] * (1, 0)
        return places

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
