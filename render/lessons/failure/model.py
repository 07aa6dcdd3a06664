"""One run as a tile, with what its algorithm sees: borders, ellipses or links."""

from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.topics.failure import SPECTRAL
from clusterreel.arrays import Ints
from clusterreel.render.draw.color import Color, fade, mix
from clusterreel.render.draw.marks import Dots, Group, Mark, Path, Segments
from clusterreel.render.lessons.failure.analysis import Entry
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.outlines import CIRCLE, contour
from clusterreel.render.parts.voronoi import regions
from clusterreel.render.story.kit import Plot
from clusterreel.render.story.replay import Play, Replay

_MOST_LINKS, _MOST_SPOKES, _MOST_HALOED = 6000, 600, 5000
_FARTHEST = 1e5  # cairo's coordinates are fixed-point


@dataclass(frozen=True)
class Seen(Play):
    model: float = 0.0
    balls: float = 0.0
    links: float = 0.0
    spokes: float = 0.0
    cut: float = 0.0


class ModelTile(Replay[Seen]):
    def __init__(self, run: Run, entry: Entry) -> None:
        # Among few points a halo keeps their colours in sight, where rings would blot them.
        self._has_halos = run.data.n <= _MOST_HALOED
        super().__init__(run, entry.view, None if self._has_halos else entry.wrong)
        self.entry, self._ball = entry, 0.0
        if entry.has_balls:  # two deviations, pooled over the clusters and the two axes
            offsets = entry.view.xy - self.centers[-1][run.result.clusters]
            self._ball = float(np.sqrt(2 * (offsets**2).sum(axis=1).mean()))

    def layers(self, shot: Seen, plot: Plot) -> list[Mark]:
        entry, theme = self.entry, plot.style.theme
        under: list[Mark] = []
        over: list[Mark] = []
        if shot.model and entry.has_borders:
            fills, lines = self._regions(plot)
            under.append(Group(fills, shot.model))
            over.append(Group([lines], shot.model))
        if alpha := (shot.model if entry.kind == SPECTRAL else shot.links):
            links = entry.links[:: len(entry.links) // _MOST_LINKS + 1]
            under.append(Group([_lines(links, 1.5, fade(theme.ink, 0.3), plot)], alpha))
        if shot.model and entry.ellipses:
            over.append(Group(self._ellipses(shot.model, plot), shot.model))
        if shot.balls and entry.has_balls:
            circle = CIRCLE * np.clip(self._ball * shot.balls * plot.scale, -_FARTHEST, _FARTHEST)
            rings = [
                Path(at + circle, theme.accent, 4, closed=True, dash=(12, 9))
                for at in plot.to_screen(self.centers[-1])
            ]
            over.append(Group(rings, shot.balls))
        if shot.spokes:
            rows = slice(None, None, len(plot.xy) // _MOST_SPOKES + 1)
            ends = plot.to_screen(self.centers[-1])[self.labels[-1][rows]]
            spokes = Segments(plot.xy[rows], ends, 1.3, fade(theme.accent, 0.4))
            under.append(Group([spokes], shot.spokes))
        if shot.ringed and entry.wrong is not None and self._has_halos:
            xy, rim = plot.xy[entry.wrong], min(0.4 * plot.radius, 2.5) + 8 * (1 - shot.ringed)
            halos = (
                Dots(xy, plot.radius + rim + 1, theme.ink),
                Dots(xy, plot.radius + 1, theme.panel),
            )
            under.append(Group(halos, shot.ringed))
        if shot.cut and entry.wrong is None:
            over.append(Group([_lines(entry.cut[:_MOST_LINKS], 2.2, theme.accent, plot)], shot.cut))
        return [plot.clipped(under), *super().layers(shot, plot), plot.clipped(over)]

    @remembered
    def _regions(self, plot: Plot) -> tuple[list[Mark], Mark]:
        style, cells = plot.style, regions(self.centers[-1], plot)
        fills: list[Mark] = [
            Path(cell, fill=mix(style.theme.panel, style.color(cluster), 0.11))
            for cluster, cell in enumerate(cells)
        ]
        corners = np.vstack(cells), np.vstack([np.roll(cell, 1, axis=0) for cell in cells])
        return fills, Segments(*corners, 2.5, style.theme.ink)

    def _ellipses(self, grown: float, plot: Plot) -> list[Mark]:
        """At two deviations."""
        assert self.entry.ellipses
        means, covariances = self.entry.ellipses
        spreads = covariances * plot.scale * plot.scale[:, None] + np.eye(2)
        marks: list[Mark] = []
        for cluster, (at, spread) in enumerate(zip(plot.to_screen(means), spreads, strict=True)):
            outline = at + np.clip(2 * grown * contour(spread), -_FARTHEST, _FARTHEST)
            marks.append(Path(outline, fade(plot.style.theme.panel, 0.75), 7, closed=True))
            marks.append(
                Path(
                    outline,
                    mix(plot.style.color(cluster), plot.style.theme.ink, 0.6),
                    3.5,
                    closed=True,
                )
            )
        return marks


def _lines(links: Ints, width: float, color: Color, plot: Plot) -> Mark:
    return Segments(plot.xy[links[:, 0]], plot.xy[links[:, 1]], width, color)
