"""The picture of the DBSCAN film."""

from dataclasses import replace

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import Color, fade, mix
from clusterreel.render.draw.marks import Dots, Group, Mark, Segments
from clusterreel.render.lessons.dbscan.analysis import Analysis, Probe
from clusterreel.render.lessons.dbscan.probe import Probes
from clusterreel.render.lessons.dbscan.shot import Shot
from clusterreel.render.parts.kinds import crosses, hollow, legend
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp, smooth
from clusterreel.render.parts.outlines import neighbourhoods
from clusterreel.render.parts.tags import TOP_RIGHT
from clusterreel.render.story.kit import Names, Plot, Reading, Rect, Run, ScatterStage, Style
from clusterreel.render.story.reach import circles

_MOST_LINKS = 3000
_MOST_OUTLINES = 150
_LEGEND_HEIGHT = 44
_HEADROOM = 0.04
_BADGE_ROOM = 12_000  # of the stage, for each cluster that is named


class DbscanStage(ScatterStage[Shot, Analysis]):
    tag_corner = TOP_RIGHT  # the legend has the top left

    def __init__(self, run: Run, analysis: Analysis) -> None:
        super().__init__(run, analysis)
        self._turns = analysis.clusters[analysis.core[analysis.wave_starts[analysis.seeds[:-1]]]]
        self._middles = analysis.view.middles(run.result.clusters)[self._turns]

    def plot(self, shot: Shot, rect: Rect, style: Style) -> Plot:
        return self._plot(rect, style)

    def layers(self, shot: Shot, plot: Plot) -> list[Mark]:
        marks: list[Mark] = []
        if shot.sorted < 1:
            marks.append(plot.dots(fade(plot.style.theme.neutral, 1 - during(shot.sorted, 0.5, 1))))
        if shot.sheet and not shot.sorted:
            marks.append(self._tabled_circle(shot.filled, plot))
        if shot.glow:
            marks.append(plot.clipped([self._passed(shot.curve, plot)], shot.glow))
        if shot.waves:
            marks.append(plot.clipped(self._under_points(shot, plot)))
        if shot.sorted:
            marks.append(plot.clipped(self._others(shot, plot), during(shot.sorted, 0.5, 1)))
            marks.append(plot.clipped(self._core(shot, plot), during(shot.sorted, 0, 0.6)))
        if shot.waves % 1:
            marks.append(plot.clipped([self._pointer(shot.waves, plot)]))
        return marks

    def names(self, shot: Shot, plot: Plot) -> Names | None:
        home = plot.style.home_for(plot.outer)
        room = home.width * (home.height + _above(plot.style))
        if not shot.named or len(self.sizes) * _BADGE_ROOM >= room:
            return None
        xy, clusters = plot.to_screen(self._middles), self._turns
        shown = np.clip(shot.named - np.arange(len(xy)), 0, 1)
        return Names(xy, clusters, shown, area=plot.rect.trim(top=_LEGEND_HEIGHT))

    def overlay(self, shot: Shot, plot: Plot, rect: Rect) -> list[Mark]:
        style, probes = plot.style, self._probes(shot)
        marks = self._laid_out(plot).marks(probes) if probes else []
        marks += circles(shot, plot)
        if style.compact:
            return marks
        shown = {"core": shot.sorted, "border": shot.border, "noise": shot.noise}
        entries = [
            (style.words(f"dbscan.legend.{kind}", count=len(getattr(self.analysis, kind))), alpha)
            for kind, alpha in shown.items()
        ]
        return marks + legend(entries, rect if style.page else plot.rect, plot)

    def reading(self, shot: Shot, rect: Rect, style: Style) -> Reading:
        alpha = abs(2 * shot.growth_chart - 1)
        if shot.growth_chart >= 0.5:
            count = int(self.analysis.growth.y[round(shot.waves)])
            return Reading(self.analysis.growth, shot.waves, style.words.number(count), alpha=alpha)
        analysis, curve = self.analysis, self.analysis.curve
        upto = shot.curve * (len(curve.y) - 1) if shot.curve else -1
        readings = [curve.y[round(upto)]] if shot.curve else [r for *_, r in self._probes(shot)]
        value = style.words.number(readings[-1]) if readings else "–"
        if shot.cut:
            value = style.words("dbscan.eps", eps=analysis.eps_text)
            if level := analysis.level:
                curve = replace(curve, level=lerp(min(curve.y[0], level), level, shot.cut))
        return Reading(curve, upto, value, alpha=alpha)

    def _probes(self, shot: Shot) -> list[tuple[Probe, float, float]]:
        """Each probe that is shown, with its opacity and its radius."""
        analysis = self.analysis
        states = (shot.crowded, shot.crowded_reach), (shot.lonely, shot.lonely_reach)
        return [
            (probe, alpha, float(np.interp(reach, (0, 1, 2), (0, probe.k_distance, analysis.eps))))
            for probe, (alpha, reach) in zip(analysis.probes, states, strict=False)
            if alpha
        ]

    @remembered
    def _plot(self, rect: Rect, style: Style) -> Plot:
        """With room for the legend: above the frame on a page, and inside it in a film."""
        view = self.analysis.view
        if style.page:
            return Plot(view, rect.trim(top=_above(style)), style)
        if not (style.compact or view.y.fixed):
            top = view.y.high + _HEADROOM * (view.y.high - view.y.low)
            view = replace(view, y=replace(view.y, high=top))
        return Plot(view, rect, style)

    @remembered
    def _laid_out(self, plot: Plot) -> Probes:
        return Probes(self.analysis, plot)

    def _passed(self, share: float, plot: Plot) -> Mark:
        rows = self.analysis.measured[: round(share * len(self.analysis.measured))]
        return Dots(plot.xy[rows], max(plot.radius, 2), plot.style.theme.accent)

    def _under_points(self, shot: Shot, plot: Plot) -> list[Mark]:
        """The ground that the clusters have reached, their links, and the frontier."""
        analysis, theme = self.analysis, plot.style.theme
        wave, t = int(shot.waves), shot.waves % 1
        joining, frontier = analysis.wave(wave), analysis.wave(wave - 1)
        reach, opened = analysis.eps * np.abs(plot.scale), smooth(during(t, 0.35, 1))
        marks: list[Mark] = []
        if analysis.shaded:
            marks += self._shades(plot)[:wave]
            marks.append(self._shade(joining, reach * opened, plot))
        if len(analysis.core) <= _MOST_LINKS:
            links = self._links(analysis.core[: analysis.wave_starts[wave]], 1, plot)
            marks.append(Group([links, self._links(joining, during(t, 0, 0.6), plot)], shot.links))
            marks.append(Group([self._links(analysis.border, shot.border, plot)], shot.links))
        for rows, size, alpha in ((frontier, 1, 1 - opened), (joining, opened, opened)):
            if 0 < len(rows) <= _MOST_OUTLINES and reach.max() > 8:
                ink = fade(theme.accent, alpha * shot.frontier * min(2 / len(rows) ** 0.5, 1))
                marks.append(neighbourhoods(plot.xy[rows], reach * size, ink, plot, ring=2))
        return marks

    @remembered
    def _shades(self, plot: Plot) -> list[Mark]:
        analysis = self.analysis
        reach = analysis.eps * np.abs(plot.scale)
        return [self._shade(analysis.wave(wave), reach, plot) for wave in range(analysis.waves)]

    def _shade(self, rows: Ints, reach: Floats, plot: Plot) -> Mark:
        tint = mix(plot.style.theme.panel, self._color(rows, plot.style), 0.15)
        return neighbourhoods(plot.xy[rows], reach, tint, plot)

    def _links(self, rows: Ints, grown: float, plot: Plot) -> Mark:
        """A line to each point from the core point that reached it."""
        start, table = plot.xy[self.analysis.parents[rows]], plot.style.table * (1, 1, 1, 0.6)
        pick = plot.style.pick(self.analysis.clusters[rows])
        width = min(0.3 * plot.radius, 2.2)
        return Segments(start, lerp(start, plot.xy[rows], grown), width, table, pick)

    def _core(self, shot: Shot, plot: Plot) -> list[Mark]:
        analysis, style = self.analysis, plot.style
        wave, t = int(shot.waves), shot.waves % 1
        xy, pick = self._core_layout(plot)
        start, end = analysis.wave_starts[[wave, min(wave + 1, analysis.waves)]]
        free = mix(style.theme.neutral, style.theme.ink, 0.3)
        arrived = smooth(during(t, 0.3, 0.7))
        joining = mix(free, self._color(analysis.wave(wave), style), arrived)
        dots = [
            Dots(xy[:start], plot.radius, style.table, pick[:start]),
            Dots(xy[end:], plot.radius, free),
            Dots(xy[start:end], plot.radius, joining),
        ]
        lit = [
            Dots(plot.xy[analysis.wave(number)], plot.radius + 1, fade(style.theme.accent, alpha))
            for number, alpha in ((wave - 1, 1 - arrived), (wave, arrived))
        ]
        return [Group(dots, plot.opacity), Group(lit, shot.frontier * (not self._outlined(plot)))]

    def _outlined(self, plot: Plot) -> bool:
        """Whether the frontier has outlines. If not, its points light up."""
        largest = np.diff(self.analysis.wave_starts).max(initial=0)
        visible = self.analysis.eps * np.abs(plot.scale).max() > 8
        return bool(plot.view.faithful and visible and largest <= _MOST_OUTLINES)

    @remembered
    def _core_layout(self, plot: Plot) -> tuple[Floats, Ints]:
        core = self.analysis.core
        return plot.xy[core], plot.style.pick(self.analysis.clusters[core])

    def _others(self, shot: Shot, plot: Plot) -> list[Mark]:
        analysis, style, theme = self.analysis, plot.style, plot.style.theme
        border, noise = plot.xy[analysis.border], plot.xy[analysis.noise]
        # Dots too small to be hollow are told from core points by being dim.
        plain = fade(theme.neutral, 1 if plot.radius >= 2 else 0.5)
        table = lerp(np.array(plain), style.table, during(shot.border, 0.4, 1))
        pick = style.pick(analysis.clusters[analysis.border])
        marks: list[Mark] = [
            Group([hollow(noise, plot.radius, plain)], 1 - shot.noise),
            Group([crosses(noise, plot.radius, plain)], shot.noise),
            hollow(border, plot.radius, table, pick),
        ]
        if len(border) <= _MOST_OUTLINES:
            ringed = Dots(border, plot.radius + 6 + 14 * (1 - shot.waiting), theme.accent, ring=2.5)
        else:
            ringed = Dots(border, max(plot.radius, 1.5), theme.accent)
        return [*marks, Group([ringed], shot.waiting)]

    def _tabled_circle(self, filled: float, plot: Plot) -> Mark:
        """Round the point whose neighbours are being counted in the table."""
        row, t = divmod(filled / 2, 1)
        reach = self.analysis.eps * np.abs(plot.scale)
        circle = neighbourhoods(plot.xy[int(row) :][:1], reach, plot.style.theme.accent, plot, 2.5)
        return plot.clipped([circle], min(6 * t, 6 - 6 * t, 1))

    def _pointer(self, waves: float, plot: Plot) -> Mark:
        """A ring that closes in on each of the first seeds."""
        wave, t = int(waves), waves % 1
        rows = self.analysis.wave(wave if wave in self.analysis.seeds[:2] else -1)
        ink = fade(plot.style.theme.ink, 4 * t * (1 - t))
        return Dots(plot.xy[rows], lerp(110, plot.radius, smooth(t)), ink, ring=3)

    def _color(self, wave: Ints, style: Style) -> Color:
        return style.color(int(self.analysis.clusters[wave[0]]) if len(wave) else -1)


def _above(style: Style) -> float:
    """The height that the legend takes from the plot."""
    return _LEGEND_HEIGHT * (style.page and not style.compact)
