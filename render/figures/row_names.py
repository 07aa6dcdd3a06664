"""The rows' names beside their points, for as many as have room."""

from collections.abc import Iterator, Sequence

import numpy as np

from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.render.draw.marks import Mark, Segments, Text, flatten
from clusterreel.render.look.style import SMALLEST
from clusterreel.render.parts.plot import Plot
from clusterreel.render.parts.text import shortened

_MOST_ROWS = 2000  # among more, a name no longer points to one row
_MOST_TRIED = 150
_MOST_LINES = 48  # more are a graph's edges, which a name may cover
_WIDEST = 260
_GAPS = 3, 16, 32, 52  # from a point to its name
_TURNS = np.array([0, 8, 4, 12, 2, 6, 10, 14, 1, 3, 5, 7, 9, 11, 13, 15]) * np.pi / 8
_WAYS = np.column_stack([np.cos(_TURNS), -np.sin(_TURNS)]).round(6)
_AROUND_TEXT = 13  # covers a badge or a tag


def row_names(plot: Plot, clusters: Ints, under: Sequence[Mark]) -> list[Mark]:
    """The loneliest points choose first. No name covers a point, a line to another, or any text."""
    style, rect, xy = plot.style, plot.rect, plot.xy.astype(float)
    if style.rows.names is None or len(xy) > _MOST_ROWS:
        return []
    texts = (placed.shape for placed in flatten(under) if isinstance(placed.shape, Text))
    around = (style.typeface.bounds(text).inset(-_AROUND_TEXT) for text in texts)
    written = np.reshape([(*box[:2], box.right, box.bottom) for box in around], (-1, 4))
    radius, frame = 1.3 * plot.radius, np.array([*rect[:2], rect.right, rect.bottom])
    points = np.hstack([xy - radius, xy + radius])
    taken = np.vstack([points, written, *_along_lines(under)])
    marks: list[Mark] = []
    for row in _by_loneliness(xy):
        name, at = style.rows.name(row), xy[row]
        is_shown = _touch(_spots(at[None]), frame[None]).all() and row not in style.followed
        if not (name and is_shown and style.typeface.covers(name)):
            continue
        name = shortened(name, _WIDEST, SMALLEST, style)
        half = np.array([style.typeface.width(name, SMALLEST) / 2 + 3, SMALLEST / 2 + 1])
        for box, tip in _clear_places(at, half, radius, frame, taken):
            foot = at + (tip - at) * plot.radius / np.hypot(*(tip - at))
            leader = _spots(np.linspace(foot, tip, 12))
            if _touch(leader, np.vstack([written, np.delete(points, row, 0)])).any():
                continue
            ink, (x, y) = style.ink(clusters[row]), (box[:2] + half).tolist()
            apart = _distances(xy, box)
            if apart[row] > radius + _GAPS[1] or (apart < 2 * apart[row]).sum() > 1:
                marks.append(Segments(foot[None], tip[None], 1.2, ink))
            marks.append(Text(name, x, y - 1, SMALLEST, ink, "middle"))
            taken, written = np.vstack([taken, box, leader]), np.vstack([written, box])
            break
    return marks


def _along_lines(marks: Sequence[Mark]) -> Iterator[Floats]:
    """Small boxes along the badges' leaders and the centres' crosses."""
    for shape, *_ in flatten(marks):
        if isinstance(shape, Segments) and len(shape.start) <= _MOST_LINES:
            spots = np.linspace(shape.start, shape.end, 12).reshape(-1, 2)
            yield np.hstack([spots - 2, spots + 2])


def _by_loneliness(xy: Floats) -> list[int]:
    """By the distance to the third nearest point."""
    squares = sum((column[:, None] - column) ** 2 for column in xy.T)
    third = min(3, len(xy) - 1)
    lonely = np.partition(squares, third, axis=1)[:, third]
    return list(np.argsort(-lonely.round(3), kind="stable")[:_MOST_TRIED].tolist())


def _clear_places(
    at: Floats, half: Floats, radius: float, frame: Floats, taken: Floats
) -> Iterator[tuple[Floats, Floats]]:
    """Boxes inside `frame` that touch nothing, from the nearest, each with its leader's end."""
    for gap in _GAPS:
        tips = at + _WAYS * (1.42 * radius + gap)
        middles = tips + half * _WAYS / np.abs(_WAYS).max(axis=1, keepdims=True)
        boxes = np.hstack([middles - half, middles + half])
        inside = (boxes[:, :2] >= frame[:2]).all(axis=1) & (boxes[:, 2:] <= frame[2:]).all(axis=1)
        clear = inside & ~_touch(boxes, taken).any(axis=1)
        yield from zip(boxes[clear], tips[clear], strict=True)


def _touch(boxes: Floats, others: Floats) -> Bools:
    """For each pair of boxes, given as left, top, right and bottom."""
    pairs: Bools = (boxes[:, None, :2] < others[:, 2:]) & (boxes[:, None, 2:] > others[:, :2])
    return np.asarray(pairs.all(axis=2))


def _spots(xy: Floats) -> Floats:
    return np.hstack([xy, xy])


def _distances(xy: Floats, box: Floats) -> Floats:
    lengths: Floats = np.hypot(*(xy - np.clip(xy, box[:2], box[2:])).T)
    return lengths
