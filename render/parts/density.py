"""Where the rows are dense, in cells of five rows or more, for a picture that shows no row."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from clusterreel.algorithms.selection.disclosure import FEWEST_PRIVATE
from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.marks import Mark, Rects
from clusterreel.render.parts.axis import Axis
from clusterreel.render.parts.motion import lerp
from clusterreel.render.parts.plot import Plot
from clusterreel.render.parts.ticks import round_step
from clusterreel.render.parts.view import View

_MOST_ACROSS, _FEWEST_ACROSS = 90, 3
_ENOUGH = 0.85  # of the rows: the grid is the finest whose shown cells hold as many
_SHADES, _HEIGHTS = 6, 40
_FARTHEST = 2**15  # cells from the middle


@dataclass(frozen=True, eq=False)
class Density:
    view: View  # its points are the cells' middles, and then the places that it has room for
    cell: Floats  # the width and height of one, in the view
    clusters: Ints  # the commonest in each cell
    levels: Floats  # how full each is, up to 1

    @classmethod
    def of(cls, view: View, clusters: Ints, include: Floats) -> Self:
        """The grid lies on round numbers, so that not even its edges tell of the outermost rows."""
        axes, is_line = (view.x, view.y), view.kind == "line"
        origin, unit = np.array([(axis.origin, axis.unit) for axis in axes]).T
        readings = (origin + unit * view.xy) * (1, not is_line)
        inside = min(max(FEWEST_PRIVATE - 1, len(readings) // 200), (len(readings) - 1) // 2)
        low, high = np.partition(readings, [inside, -1 - inside], axis=0)[[inside, -1 - inside]]
        across = min(max(int(len(readings) ** 0.5), _FEWEST_ACROSS), _MOST_ACROSS)
        while True:
            steps = np.array([round_step(span, across) if span else 1 for span in high - low])
            cells, owners, counts = _counted(readings, clusters, steps, (low + high) / 2)
            if counts.sum() >= _ENOUGH * len(readings) or across <= _FEWEST_ACROSS:
                break
            across = max(int(0.8 * across), _FEWEST_ACROSS)
        shares, grades = counts / counts.max(initial=1), _HEIGHTS if is_line else _SHADES
        levels = np.ceil(grades * (shares if is_line else np.sqrt(shares))) / grades
        xy = np.vstack([((cells + 0.5) * steps - origin) / unit, include]) * (1, not is_line)
        xy = xy if len(xy) else (np.round(low / steps)[None] * steps - origin) / unit
        cell = steps / unit
        x, y = (_around(axes[i], xy[:, i], cell[i] / 2) for i in (0, 1))
        return cls(replace(view, xy=xy, x=x, y=view.y if is_line else y), cell, owners, levels)

    def marks(self, plot: Plot, colored: float = 1, alpha: float = 1) -> Mark:
        """Shaded cells or, on a line, a histogram."""
        style, count = plot.style, len(self.levels)
        size = np.abs(self.cell * plot.scale)
        gap = min(1.5, 0.1 * size.min())
        corners = plot.to_screen(self.view.xy[:count]) - size / 2 + gap / 2
        boxes = np.column_stack([corners, np.tile(size - gap, (count, 1))])
        colors = lerp(
            np.array(style.theme.neutral), style.table[style.pick(self.clusters)], colored
        )
        if self.view.kind == "line":
            boxes[:, 3] = 0.85 * plot.rect.height * self.levels
            boxes[:, 1] = plot.rect.bottom - boxes[:, 3]
        else:
            colors[:, 3] *= 0.1 + 0.9 * self.levels
        return plot.clipped([Rects(boxes, colors)], alpha)


def _counted(
    readings: Floats, clusters: Ints, steps: Floats, middle: Floats
) -> tuple[Floats, Ints, Ints]:
    """Each cell in which one cluster has enough rows: its place, the commonest, and their rows."""
    home, slots = np.floor(middle / steps), int(clusters.max()) + 2
    places = np.floor(readings / steps) - home
    near = (np.abs(places) < _FARTHEST).all(axis=1)
    across, up = (places[near] + _FARTHEST).astype(np.int64).T
    codes = (across * 2 * _FARTHEST + up) * slots + clusters[near] + 1
    codes, counts = np.unique(codes, return_counts=True)
    fullest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= FEWEST_PRIVATE)]
    cells, first, cell = np.unique(codes[fullest] // slots, True, return_inverse=True)
    found = np.column_stack(np.divmod(cells, 2 * _FARTHEST)) - _FARTHEST + home
    return found, codes[fullest[first]] % slots - 1, np.bincount(cell, counts[fullest]).astype(int)


def _around(axis: Axis, at: Floats, margin: float) -> Axis:
    low, high = float(at.min() - margin), float(at.max() + margin)
    return axis if axis.fixed else replace(axis, low=low, high=high)
