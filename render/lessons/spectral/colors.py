"""The colour of each point: by the vector, by its side of the threshold, or by its cluster."""

from dataclasses import dataclass

import numpy as np

from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.render.lessons.spectral.analysis import Analysis
from clusterreel.render.lessons.spectral.shot import Shot
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import between, lerp
from clusterreel.render.parts.recolor import Recolor
from clusterreel.render.story.kit import Style

_LEVELS = 24  # of strength, for each sign


@dataclass(frozen=True, eq=False)
class PointColors:
    analysis: Analysis

    @remembered
    def values(self, at: float) -> Floats | None:
        """The vector, between two of the steps that are shown."""
        if (trace := self.analysis.trace) is None:
            return None
        before, after, t = between(at, len(trace.vectors))
        first, second = trace.vectors[[before, after]].astype(np.float32)
        values: Floats = lerp(first, second, t)
        return values

    def sides(self, shot: Shot, values: Floats) -> Bools:
        thresholds = self.analysis.thresholds
        return thresholds.places > shot.threshold if shot.split and thresholds else values > 0

    def at(self, shot: Shot, values: Floats | None, style: Style) -> tuple[Floats, Ints]:
        """A colour table, and each point's row of it."""
        if values is None or not shot.tint:
            return self._by_cluster(shot, style)
        table = lerp(np.array(style.theme.neutral), self._by_sign(style), shot.tint)
        levels = _levels(values)
        if not (shot.split or shot.grouped):
            return table, levels
        ends = np.array([style.color(side) for side in self.analysis.sides])
        faded = lerp(table[None], ends[:, None], shot.split or shot.grouped)
        return faded.reshape(-1, 4), self.sides(shot, values) * np.int32(len(table)) + levels

    def of_values(self, values: Floats, style: Style) -> Floats:
        """The colours of a few values, each given as a share of the tallest bar."""
        return self._by_sign(style)[_levels(np.clip(values, -1, 1))]

    @remembered
    def _by_sign(self, style: Style) -> Floats:
        theme, panel = style.theme, np.array(style.theme.panel)
        if sides := self.analysis.sides:
            # The sign is the cluster, so it must show however small the value is.
            ends, ground, faintest = [style.color(side) for side in sides], panel, 0.42
        else:
            # No cluster's colour, and zero in the middle, since the sign decides nothing.
            ends, ground = [theme.heat, theme.ink], lerp(panel, np.array(theme.neutral), 0.5)
            faintest = 0
        strength = np.linspace(faintest, 1, _LEVELS)[:, None]
        return np.vstack([lerp(ground, np.array(end), strength) for end in ends])

    def _by_cluster(self, shot: Shot, style: Style) -> tuple[Floats, Ints]:
        table, pick = self._recolor(style, shot.kmeans > 0).at(shot.kmeans or shot.grouped)
        kmeans = self.analysis.kmeans
        if not (shot.missed and kmeans and kmeans.missed.any()):
            return table, pick
        dimmed = lerp(table, np.array(style.theme.panel), 0.5 * shot.missed)
        return np.vstack([dimmed, table]), pick + np.int32(len(table)) * kmeans.missed

    @remembered
    def _recolor(self, style: Style, to_kmeans: bool) -> Recolor:
        clusters, kmeans = self.analysis.clusters, self.analysis.kmeans
        if to_kmeans and kmeans:
            return Recolor(clusters, kmeans.clusters, style)
        return Recolor(np.full(len(clusters), -1), clusters, style)


def _levels(values: Floats) -> Ints:
    levels: Ints = (np.sqrt(np.abs(values)) * (_LEVELS - 1) + 0.5).astype(np.int32)
    levels += np.int32(_LEVELS) * (values > 0)
    return levels
