"""What a linkage measures between two groups of rows, as numbers and as lines."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
lazy from scipy.spatial.distance import cdist

from clusterreel.algorithms.numerics.distances import Space
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.render.draw.color import Color, fade
from clusterreel.render.draw.marks import Mark, Path, Segments
from clusterreel.render.parts.badges import crosses
from clusterreel.render.parts.motion import lerp
from clusterreel.render.parts.outlines import hulls
from clusterreel.render.story.kit import Plot, View

MOST_MEASURED = 400  # rows in a group, for all their distances to be measured again
_MOST_LINES = 80


@dataclass(frozen=True, eq=False)
class Link:
    one: Ints
    other: Ints
    lengths: Floats  # from each of `one` to each of `other`, flat
    gap: float  # between the means, in a straight line
    xy: tuple[Floats, Floats]  # of both groups in the view

    @classmethod
    def of(cls, data: Dataset, view: View, one: Ints, other: Ints) -> Self:
        a, b = data.points[one], data.points[other]
        lengths = a[:, other] if data.is_matrix else Space.of(data).distances(cdist(a, b))
        gap = math.hypot(*((a - a[0]).mean(axis=0) - (b - a[0]).mean(axis=0)))
        return cls(one, other, lengths.ravel(), gap, (view.xy[one], view.xy[other]))

    @property
    def weight(self) -> float:
        """Ward's factor for the sizes, which is 1 for two points."""
        return math.sqrt(2 * len(self.lengths) / (len(self.one) + len(self.other)))

    def distance(self, linkage: str) -> float:
        if linkage == "ward":
            return self.gap * self.weight
        return float(
            self.lengths.mean() if linkage == "average" else self.lengths[self.pair(linkage)]
        )

    def pair(self, linkage: str) -> int:
        """The one of `lengths` that single or complete linkage takes."""
        return int(self.lengths.argmin() if linkage == "single" else self.lengths.argmax())

    def rows(self, pair: int) -> tuple[int, int]:
        a, b = divmod(pair, len(self.other))
        return int(self.one[a]), int(self.other[b])

    def line(self, pair: int) -> Floats:
        a, b = divmod(pair, len(self.other))
        return np.array([self.xy[0][a], self.xy[1][b]])

    def lines(self, linkage: str) -> Floats:
        """(lines, 2, 2): the ends of what is measured. A large average shows a sample."""
        if linkage == "ward":
            return np.array([[xy.mean(axis=0, dtype=float) for xy in self.xy]])
        count = len(self.lengths)
        every = np.linspace(0, count - 1, min(count, _MOST_LINES)).astype(int).tolist()
        return np.array([*map(self.line, every if linkage == "average" else [self.pair(linkage)])])

    def marks(self, linkage: str, plot: Plot, drawn: float, color: Color) -> list[Mark]:
        ends = plot.to_screen(self.lines(linkage))
        start, end, is_web = ends[:, 0], lerp(ends[:, 0], ends[:, 1], drawn), len(ends) > 1
        ink = fade(color, max(0.3, 1 - len(ends) / 40) * min(4 * drawn, 1))
        means = self.means(plot, drawn) if linkage == "ward" else []
        return [Segments(start, end, 1.6 if is_web else 4, ink), *means]

    def means(self, plot: Plot, alpha: float) -> list[Mark]:
        """A lone point is its own mean, and has no cross."""
        shown = np.array([len(self.one), len(self.other)]) > 1
        return crosses(plot.to_screen(self.lines("ward")[0]), alpha * shown, plot.style)


def bubble(reach: Floats, color: Color) -> Path:
    """The outline of one group, from its row of `outlines.reaches`."""
    return Path(hulls(reach)[0], fade(color, 0.8), 2, fade(color, 0.1), closed=True)
