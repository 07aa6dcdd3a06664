"""One point's neighbourhood, under a magnifier when it is too small to see."""

import math
from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Segments, Text
from clusterreel.render.lessons.dbscan.analysis import LENS_REACH, Analysis, Probe
from clusterreel.render.look.style import SMALL
from clusterreel.render.parts.outlines import neighbourhoods
from clusterreel.render.parts.tags import plate
from clusterreel.render.parts.text import shortened
from clusterreel.render.story.kit import Plot, Rect

_SMALLEST_REACH = 0.036  # of the plot's shorter side, before the magnifier is needed
_MOST_SPOKES = 120
_LABEL_HEIGHT = 38
_FARTHEST_LABEL = 150
_SIDES = np.array([(0, -1), (0, 1), (1, 0), (-1, 0)])


class Probes:
    """The probes, laid out on one plot."""

    def __init__(self, analysis: Analysis, plot: Plot) -> None:
        self._plot = plot
        spots = [_Spot(analysis, probe, plot) for probe in analysis.probes]
        sides = _label_sides(spots, analysis.eps)
        self._places = {spot.probe: (spot, side) for spot, side in zip(spots, sides, strict=True)}

    def marks(self, shown: Sequence[tuple[Probe, float, float]]) -> list[Mark]:
        """Each probe at its opacity: the point, what lies within its radius, and their count."""
        plot = self._plot
        marks: list[Mark] = []
        labels: list[Mark] = []
        for probe, alpha, radius in shown:
            spot, side = self._places[probe]
            marks.append(plot.clipped(_neighbourhood(spot, radius), alpha))
            labels.append(Group(_pill(spot.label(radius), spot.box(side, radius), plot), alpha))
        return marks if plot.style.compact else marks + labels


class _Spot:
    """Where a probe is drawn, and the room that it takes."""

    def __init__(self, analysis: Analysis, probe: Probe, plot: Plot) -> None:
        self.probe, self.plot, rect = probe, plot, plot.rect
        side, reach = min(rect.width, rect.height), analysis.eps * np.abs(plot.scale).max()
        fits = probe.k_distance < 0.98 * LENS_REACH * analysis.eps
        self.eps, self.lens, self.zoom, self.dot = analysis.eps, 0.0, 1, plot.radius
        self.at: Floats = plot.xy[probe.row].astype(float)
        if plot.view.kind == "plane" and fits and 0 < reach < _SMALLEST_REACH * side:
            self.lens = min(0.19 * side, 140)
            self.zoom = max(math.ceil(self.lens / (LENS_REACH * reach)), 2)
            self.dot = min(max(0.4 * self.lens / len(analysis.probes[0].near) ** 0.5, 1.5), 5)
            inner = rect.inset(self.lens)
            self.at = np.clip(self.at, inner[:2], (inner.right, inner.bottom))
        offsets = analysis.view.xy[probe.near] - analysis.view.xy[probe.row]
        self.around: Floats = self.at + offsets * plot.scale * self.zoom

    def extent(self, radius: float) -> Floats:
        """How far a label must keep away, across and down."""
        if self.lens:
            return np.full(2, self.lens)
        reach: Floats = radius * np.abs(self.plot.scale)
        if not self.plot.view.faithful:  # no outline is drawn, only the neighbours
            inside = self.around[: self.probe.count(self.eps)]
            reach = np.minimum(reach, np.abs(inside - self.at).max(axis=0))
        reach = np.minimum(reach, _FARTHEST_LABEL)
        return reach * (1, self.plot.view.kind != "line") + self.dot

    def label(self, radius: float) -> str:
        words = self.plot.style.words
        label = words("dbscan.probe_count", count=self.probe.count(radius))
        label = words("dbscan.magnified", label=label, zoom=self.zoom) if self.lens else label
        return shortened(label, self.plot.rect.width - 40, SMALL, self.plot.style, BOLD)

    def box(self, side: Floats, radius: float) -> Rect:
        """The place of the label on this side."""
        area, width = self.plot.rect.inset(4), self.plot.style.typeface.width
        size = np.array([width(self.label(radius), SMALL, BOLD) + 28, _LABEL_HEIGHT])
        corner = self.at + side * (self.extent(radius) + 12 + size / 2) - size / 2
        corner = np.clip(corner, area[:2], (area.right, area.bottom) - size)
        return Rect(*corner.tolist(), *size.tolist())


def _neighbourhood(spot: _Spot, radius: float) -> list[Mark]:
    plot, theme, at = spot.plot, spot.plot.style.theme, spot.at[None]
    reach, inside = radius * spot.zoom * np.abs(plot.scale), spot.around[: spot.probe.count(radius)]
    marks: list[Mark] = []
    if spot.lens:
        seen = ((spot.around - at) ** 2).sum(axis=1) < (spot.lens - spot.dot) ** 2
        marks += [
            Dots(at, spot.lens, theme.background),
            Dots(spot.around[seen], spot.dot, theme.neutral),
            Dots(at, spot.lens, theme.muted, ring=3),
        ]
    marks += [
        neighbourhoods(at, reach, fade(theme.accent, 0.13), plot),
        neighbourhoods(at, reach, theme.accent, plot, ring=2.5),
    ]
    if len(inside) <= _MOST_SPOKES and plot.view.kind != "line":
        marks.append(Segments(at.repeat(len(inside), 0), inside, 1.6, fade(theme.accent, 0.7)))
    size = max(spot.dot, 4) + 2
    return [
        *marks,
        Dots(inside, max(spot.dot, 2), theme.accent),
        Dots(at, size, theme.ink, edge=theme.panel),
    ]


def _label_sides(spots: Sequence[_Spot], eps: float) -> tuple[Floats, ...]:
    """The sides that stay clearest at either radius, so that no label has to jump."""

    def clutter(sides: tuple[Floats, ...]) -> float:
        total = 0.0
        for radii in ([spot.probe.k_distance for spot in spots], [eps] * len(spots)):
            states = list(zip(spots, sides, radii, strict=True))
            labels = [spot.box(side, radius) for spot, side, radius in states]
            rooms = [Rect(*spot.at - spot.extent(r), *2 * spot.extent(r)) for spot, _, r in states]
            shared = [label.overlap(room) for label in labels for room in rooms]
            total += sum(part.width * part.height for part in shared)
            for clash in (one.overlap(other) for one, other in combinations(labels, 2)):
                total += 100 * clash.width * clash.height
        return total

    return min(product(_SIDES, repeat=len(spots)), key=clutter)


def _pill(text: str, box: Rect, plot: Plot) -> list[Mark]:
    label = Text(text, box.cx, box.cy, SMALL, plot.style.theme.ink, "middle", BOLD)
    return [*plate(box, 19, plot.style.theme.accent, 1.5, plot.style), label]
