"""The picture of the mixture film."""

from dataclasses import replace

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import Dots, Group, Mark, Path
from clusterreel.render.lessons.gmm.analysis import Analysis
from clusterreel.render.lessons.gmm.blends import paired
from clusterreel.render.lessons.gmm.scenes import Climb, Scene
from clusterreel.render.lessons.gmm.shapes import FIGURES, bell, ellipses, hill, shares_of_point
from clusterreel.render.lessons.gmm.shot import Shot
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import between, during, lerp, stagger
from clusterreel.render.parts.outlines import ringed
from clusterreel.render.parts.tags import tag
from clusterreel.render.story.kit import Names, Plot, Reading, Rect, Run, ScatterStage, Style

_MOST_DETAILED = 8  # components drawn with two contours
_WIDEST_GHOST = 20_000  # dashes cost by the length, in sight or not


class MixtureStage(ScatterStage[Shot, Analysis]):
    def __init__(self, run: Run, analysis: Analysis) -> None:
        super().__init__(run, analysis)
        self.scenes = analysis.scenes

    def layers(self, shot: Shot, plot: Plot) -> list[Mark]:
        analysis, theme, shot = self.analysis, plot.style.theme, _of_its_run(shot)
        xy, _, grounds, outlines = self._components(shot, plot)
        marks = [plot.clipped(grounds), plot.dots(*self._colors(shot, plot.style))]
        for rows, alpha in ((analysis.doubtful, shot.doubts), (analysis.switched, shot.switched)):
            if alpha:
                rings = ringed(plot.xy[rows], plot, gap=5, width=2, ink=1, glow=1)
                marks.append(plot.clipped([rings], alpha))
        if shot.ghosts and len(xy) <= _MOST_DETAILED and not plot.style.compact:
            alphas = self._presence(shot)[1] * shot.ghosts * (0.55 + 0.45 * shot.switched)
            ghosts = zip(self._ghosts(plot), alphas.tolist(), strict=True)
            marks.append(plot.clipped([Group([ghost], alpha) for ghost, alpha in ghosts]))
        nameless = Dots(xy[analysis.clusters < 0], 9, theme.neutral, edge=theme.ink)
        return [*marks, plot.clipped([*outlines, Group([nameless], shot.placed)])]

    def names(self, shot: Shot, plot: Plot) -> Names:
        return self._components(_of_its_run(shot), plot)[1]

    def overlay(self, shot: Shot, plot: Plot, rect: Rect) -> list[Mark]:
        """The two Gaussians that share the point of a close-up stand out of its dimming."""
        if not shot.probe or shot.probe_fade == 1:
            return []
        analysis, (means, _, _, outlines) = self.analysis, self._components(shot, plot)
        at, shares = plot.xy[analysis.probe].astype(float), analysis.probe_shares
        pair = Group(
            [outlines[j] for j in np.argsort(-shares)[:2]], during(shot.probe, 0, 0.3) * shot.closer
        )
        pie = shares_of_point(at, means, shares, analysis.clusters, shot.probe, plot)
        return [plot.clipped([pair, *pie], 1 - shot.probe_fade)]

    def tags(self, shot: Shot, plot: Plot) -> list[Group]:
        if shot.rerun <= 0.5:
            return super().tags(replace(shot, verdict=shot.verdict * (1 - 2 * shot.rerun)), plot)
        text = plot.style.words("gmm.rerun.tag")
        return [
            tag(text, plot.rect, plot.style, 2 * shot.rerun - 1, plot.corner, fast_forward=True)
        ]

    def reading(self, shot: Shot, rect: Rect, style: Style) -> Reading:
        words, alpha = style.words, abs(2 * shot.bic - 1) * abs(2 * shot.rerun - 1)
        if shot.bic > 0.5 and (bic := self.analysis.bic):
            upto, best = bic.best_so_far(shot.tried)
            k = words("film.k", k=int(bic.x[best]))
            return Reading(bic, upto, k, words("gmm.best_bic"), alpha)
        scenes, chart = self._climb(shot.rerun > 0.5)
        before, after, t = between(_of_its_run(shot).model, len(scenes))
        rounds = lerp(float(scenes[before].round), scenes[after].round, t)
        upto, now = rounds + shot.measured - 1, round(rounds)
        if shot.measured < 0.5:
            return Reading(chart, upto, alpha=alpha)
        label = words("gmm.likelihood_now" if now else "gmm.likelihood_start", round=now)
        return Reading(chart, upto, self.analysis.level(chart.y[now], words), label, alpha)

    def _climb(self, is_rerun: bool) -> Climb:
        return (is_rerun and self.analysis.rerun) or self.analysis.climb

    def _presence(self, shot: Shot) -> tuple[Floats, Floats]:
        """How far each component has grown, and its opacity."""
        k = len(self.analysis.clusters)
        grown = stagger(shot.placed, np.linspace(0, 1, k), 0.6 if k > 1 else 1)
        return grown, grown * np.where(np.arange(k) == self.analysis.lead, 1, 1 - 0.85 * shot.focus)

    @remembered
    def _components(self, shot: Shot, plot: Plot) -> tuple[Floats, Names, list[Mark], list[Mark]]:
        """The components' means and badges, what lies under the points, and what over them."""
        clusters, scenes = self.analysis.clusters, self._climb(shot.rerun > 0.5).scenes
        first, second, share = between(shot.model, len(scenes))
        (grown, alphas), t = self._presence(shot), np.full(len(clusters), share)
        if first == 0:
            t[self.analysis.lead] = max(share, shot.lead)
        xy, shapes = self._shapes(scenes[first], scenes[second], t, grown, plot)
        hills = (hill(ground, top, plot) for (ground, _), top in zip(shapes, xy, strict=True))
        shading = [Group(layers, shot.hills) for layers in hills] if shot.hills else []
        grounds, outlines = (
            [Group([mark], alpha) for mark, alpha in zip(layer, alphas.tolist(), strict=True)]
            for layer in zip(*shapes, strict=True)
        )
        is_line, shown = plot.view.kind == "line", alphas * (clusters >= 0)
        has_figures = plot.style.page and shot.probe and not shot.probe_fade
        area = plot.rect.trim(top=FIGURES) if has_figures else None
        names = Names(xy - (0, 24 * is_line), clusters, shown, area=area, centers=not is_line)
        return xy, names, [*grounds, *shading], [*outlines]

    def _shapes(
        self, before: Scene, after: Scene, t: Floats, grown: Floats, plot: Plot
    ) -> tuple[Floats, list[tuple[Path, Mark]]]:
        xy = plot.to_screen(lerp(before.means, after.means, t[:, None]))
        spreads = lerp(before.covariances, after.covariances, t[:, None, None])
        colors = [plot.style.color(cluster) for cluster in self.analysis.clusters]
        if plot.view.kind != "line":
            lean = len(xy) > _MOST_DETAILED or plot.style.compact
            parts = zip(xy, spreads, grown, colors, strict=True)
            return xy, [ellipses(*part, plot, lean) for part in parts]
        widths = np.sqrt(spreads[:, 0, 0])
        peaks = lerp(before.weights, after.weights, t) / widths / self._tallest()
        heights = np.minimum(peaks, 1) * grown * (plot.rect.height - 90)
        xy[:, 1] = plot.rect.bottom - heights
        return xy, [
            bell(*part, plot) for part in zip(xy[:, 0], widths, heights, colors, strict=True)
        ]

    @remembered
    def _ghosts(self, plot: Plot) -> list[Mark]:
        start, whole = self.scenes[0], np.ones(len(self.analysis.clusters))
        shapes = self._shapes(start, start, whole, whole, plot)[1]
        return [
            Group(
                [Path(ground.points, plot.style.color(cluster), 2.2, dash=(9, 9))],
                float(np.ptp(ground.points) < _WIDEST_GHOST),
            )
            for (ground, _), cluster in zip(shapes, self.analysis.clusters, strict=True)
        ]

    @remembered
    def _tallest(self) -> float:
        """The highest peak of any bell, but for a collapsed one, which would flatten the rest."""
        peaks = np.array([s.weights / np.sqrt(s.covariances[:, 0, 0]) for s in self.scenes])
        view = self.analysis.view
        plausible = peaks[peaks * (view.x.high - view.x.low) < 100]
        return float(plausible.max() if len(plausible) else peaks.max())

    def _colors(self, shot: Shot, style: Style) -> tuple[Floats, Ints]:
        is_rerun = shot.rerun > 0.5
        before, after, t = between(shot.shares, len(self._climb(is_rerun).scenes) + 1)
        start, end, lead, pick = self._fade(is_rerun, before, after if t else before, style)
        table = lerp(np.array(style.theme.neutral), lerp(start, end, t), shot.tinted)
        if shot.focus:
            own = np.array(style.color(self.analysis.clusters[self.analysis.lead]))
            weighted = lerp(np.array(fade(style.theme.neutral, 0.16)), own, lead[:, None])
            table = lerp(table, weighted, shot.focus)
        return table, pick

    @remembered
    def _fade(
        self, is_rerun: bool, before: int, after: int, style: Style
    ) -> tuple[Floats, Floats, Floats, Ints]:
        """Colours before and after, and the lead's shares, for each kind of point; and its kind."""
        blends = [*(scene.blends for scene in self._climb(is_rerun).scenes), self.analysis.labels]
        first, second = blends[before], blends[after]
        palette = style.table[style.pick(self.analysis.clusters)]
        old, new, pick = paired(first, second)
        lead = first.shares[old, self.analysis.lead]
        return first.colors(palette)[old], second.colors(palette)[new], lead, pick


def _of_its_run(shot: Shot) -> Shot:
    """The shot as the run on the screen sees it: one fades out before the other fades in."""
    if not shot.rerun:
        return shot
    shown = abs(2 * shot.rerun - 1)
    shot = replace(shot, placed=shown, tinted=shown)
    if shot.rerun <= 0.5:
        return shot
    return replace(shot, model=shot.remodel, shares=shot.remodel, lead=0.0, ghosts=0.0)
