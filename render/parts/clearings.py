"""Empty places among the points, where a badge hides nothing."""

from collections.abc import Sequence

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.rect import Rect
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.plot import Plot

_CELL = 8
_CLEAR_OF_CROSS = 52
_LONGEST_LEADER = 430
# What a place costs, in units of a leader's length.
_HIDING, _CLASH, _STRAYING, _INWARD = 500, 5000, 140, 0.35


def clearings(
    xy: Floats,
    size: tuple[float, float],
    plot: Plot,
    area: Rect,
    crossed: bool,
    taken: Sequence[Rect] = (),
) -> Floats:
    """For each position, the nearest place in `area` where a box of this size hides no point.

    Failing that within a leader's reach, it is the place that hides the fewest.
    The boxes in `taken` are kept off in any case.
    """
    places, hiding = _places(plot, size, area)
    if not len(places):
        return xy
    for box in taken:
        room = (np.add(size, box[2:]) + 8) / 2
        hiding = hiding + _CLASH * (np.abs(places - (box.cx, box.cy)) < room).all(axis=1)
    reach = min(_LONGEST_LEADER, 1.1 * (area.width * area.height / len(xy)) ** 0.5)
    chosen, middle, shape = xy.copy(), xy.mean(axis=0), np.array(size)
    for index, at in enumerate(xy):
        near = np.flatnonzero(np.abs(places[:, 0] - at[0]) < reach)
        near = near[np.hypot(*(places[near] - at).T) < reach]
        if not len(near):
            continue
        offsets = places[near] - at
        lengths = np.hypot(*offsets.T)
        # Leaning outwards keeps a badge on one side of its cluster as the cluster moves.
        outward = (at - middle) / max(float(np.hypot(*(at - middle))), 1)
        cost = hiding[near] + lengths - _INWARD * (offsets * outward).sum(axis=1)
        strays = np.zeros(len(near), bool)
        for other in np.flatnonzero(np.abs(xy - at).max(axis=1) < 2 * reach).tolist():
            x, y = np.abs(places[near] - xy[other]).T
            strays |= np.hypot(x, y) < lengths
            if crossed:
                room = shape / 2 + _CLEAR_OF_CROSS - 20
                cost += _CLASH * ((x < room[0]) & (y < room[1]))
            if other < index:
                x, y = np.abs(places[near] - chosen[other]).T
                cost += _CLASH * ((x < size[0] + 10) & (y < size[1] + 10))
        chosen[index] = places[near[(cost + _STRAYING * strays).argmin()]]
    return chosen


@remembered
def _places(plot: Plot, size: tuple[float, float], area: Rect) -> tuple[Floats, Floats]:
    """The middles of a grid of boxes, and the cost of what each would hide."""
    columns, rows = int(area.width / _CELL), int(area.height / _CELL)
    across, down = (int((side + 2 * plot.radius + 8) / _CELL) + 1 for side in size)
    if columns < across or rows < down:
        return np.empty((0, 2)), np.empty(0)
    sums = np.pad(_counts(plot.xy, area, columns, rows).cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    hidden = sums[down:, across:] - sums[:-down, across:] - sums[down:, :-across]
    hidden = (hidden + sums[:-down, :-across]).ravel()
    y, x = np.mgrid[: rows - down + 1, : columns - across + 1].reshape(2, -1)
    places = np.column_stack([x + across / 2, y + down / 2]) * _CELL + area[:2]
    cost = _HIDING * (hidden > 0) + 60 * np.sqrt(hidden)
    if not (plot.style.page or plot.style.compact):
        tag = plot.tag_room.inset(-size[0] / 2, -size[1] / 2)
        cost += _CLASH * ((places > tag[:2]) & (places < (tag.right, tag.bottom))).all(axis=1)
    return places, cost


def _counts(xy: Floats, area: Rect, columns: int, rows: int) -> Ints:
    x = np.clip((xy[:, 0] - area.x) / _CELL + 1, 0, columns + 1).astype(np.int32)
    y = np.clip((xy[:, 1] - area.y) / _CELL + 1, 0, rows + 1).astype(np.int32)
    counts = np.bincount(y * (columns + 2) + x, minlength=(rows + 2) * (columns + 2))
    return counts.reshape(rows + 2, -1)[1:-1, 1:-1]
