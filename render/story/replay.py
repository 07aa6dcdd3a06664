"""Any run in brief, as one tile of a topic: its points take their colours as its centres move."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.core.run import Run
from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.marks import Dots, Mark
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import Style
from clusterreel.render.parts.camera import veil
from clusterreel.render.parts.chart import Reading
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import between, during, lerp, smooth, thinned
from clusterreel.render.parts.plot import Plot
from clusterreel.render.parts.recolor import Recolor, narrowed
from clusterreel.render.parts.view import View
from clusterreel.render.story.scatter import BaseAnalysis, Names, ScatterStage
from clusterreel.render.story.shot import BaseShot
from clusterreel.words import Words

_MOST_ROUNDS = 10
_MOST_BOLD = 12
_MOST_RINGS = 250  # more would be one blot, so the other points are dimmed in their place


@dataclass(frozen=True)
class Play(BaseShot):
    seeded: float = 0.0  # the centres
    progress: float = 0.0  # from no clusters to the result
    named: float = 0.0
    ringed: float = 0.0


def amount(value: float, words: Words) -> str:
    """Three digits or to the unit, with no "k" for thousands to be taken for the k of k-means."""
    return words.number(value) if abs(value) < 1e6 else words.compact(value)


def discs(xy: Floats, clusters: Sequence[int], alpha: float | Floats, style: Style) -> list[Mark]:
    """Centres that are on the move: bold enough to follow, where a cross would be lost."""
    radius, marks = 9 if style.compact or len(xy) > _MOST_BOLD else 13, list[Mark]()
    fills = [style.color(cluster) for cluster in clusters]
    for more, color in ((5.5, style.theme.background), (3, style.theme.ink), (0, fills)):
        colors = np.array(np.broadcast_to(color, (len(xy), 4)))
        colors[:, 3] = alpha
        marks.append(Dots(xy, radius + more, colors))
    return marks


class Replay[P: Play = Play](ScatterStage[P, BaseAnalysis]):
    """A run whose steps have no centres goes straight to its result. `ringed` are rows."""

    def __init__(self, run: Run, view: View, ringed: Ints | None = None) -> None:
        super().__init__(run, BaseAnalysis(view))
        result, self.ringed = run.result, ringed
        rounds = run.find("assign") if result.centers is not None else []
        rounds = [rounds[i] for i in thinned(len(rounds), _MOST_ROUNDS)]
        states, numbering = run.states(rounds), np.append(result.numbering, -1)
        order = np.argsort(result.numbering)[-result.k :]
        self.labels: list[Ints] = [np.full(result.n, -1, np.int8)]
        self.centers: list[Floats] = []
        self.steps: list[int] = []  # of the run, one for each round that is shown
        for index in rounds:
            if (step := states[index]).labels is not None and step.centers is not None:
                self.steps.append(index)
                self.labels.append(narrowed(numbering[step.labels]))
                self.centers.append(view.project(self.placed(step.centers[order])))
        self.has_centers = bool(self.centers)
        self.labels[max(len(self.labels) - 1, 1) :] = [narrowed(result.clusters)]
        self.centers = self.centers or [view.middles(result.clusters)]
        self.centers.insert(0, self.centers[0])

    def placed(self, centers: Floats) -> Floats:
        """The run's centres in the space of the view, if that is not the run's own."""
        return centers

    def centers_at(self, shot: P) -> Floats:
        before, after, t = self._between(shot)
        return lerp(self.centers[before], self.centers[after], smooth(during(t, 0, 0.7)))

    def layers(self, shot: P, plot: Plot) -> list[Mark]:
        before, after, t = self._between(shot)
        table, pick = self._recolor(before, after, plot.style).at(during(t, 0.3 * bool(before), 1))
        marks = [plot.dots(table, pick), *self._rings(shot, plot, table, pick)]
        if self.has_centers and (alpha := shot.seeded * (1 - shot.named)):
            xy = plot.to_screen(self.centers_at(shot))
            marks.append(plot.clipped(discs(xy, range(len(xy)), 1, plot.style), alpha))
        return marks

    def names(self, shot: P, plot: Plot) -> Names | None:
        if not shot.named:
            return None
        xy = plot.to_screen(self.centers_at(shot))
        return Names(xy, range(len(xy)), opacity=shot.named, centers=self.has_centers)

    def reading(self, shot: P, rect: Rect, style: Style) -> Reading:
        raise NotImplementedError("a tile has no chart panel")

    def _between(self, shot: P) -> tuple[int, int, float]:
        return between(shot.progress * (len(self.labels) - 1), len(self.labels))

    def _rings(self, shot: P, plot: Plot, table: Floats, pick: Ints) -> list[Mark]:
        if self.ringed is None or not shot.ringed:
            return []
        xy, theme = plot.xy[self.ringed], plot.style.theme
        if len(xy) > _MOST_RINGS:
            lit = Dots(xy, plot.radius, table, pick[self.ringed])
            return [veil(plot, shot.ringed), plot.clipped([lit], shot.ringed)]
        rings = Dots(xy, plot.radius + 3.5 + 8 * (1 - shot.ringed), theme.ink, ring=1.4)
        return [plot.clipped([rings], 0.85 * shot.ringed)]

    @remembered
    def _recolor(self, before: int, after: int, style: Style) -> Recolor:
        return Recolor(self.labels[before], self.labels[after], style)
