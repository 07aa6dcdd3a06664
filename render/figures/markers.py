"""A shape for each cluster, for print in grey. Any stage's dots get them, by their colour."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.marks import Dots, Group, Mark, Path, Segments
from clusterreel.render.draw.painter import MOST_VECTOR_SHAPES
from clusterreel.render.look.style import Style

_NUDGE = 2.0**-16  # parts two equal colours, by too little to see
_MOST_CLUSTERS = 60  # past these, colours and markers repeat together
_BLOCK = 2**14
_TURN, _MOST_TURNS = 500, 200


class Marker(NamedTuple):
    corners: tuple[tuple[float, float], ...] = ()  # in radii; none for a circle
    is_open: bool = False
    is_cross: bool = False  # each two corners end a stroke


_TRIANGLE = (0, -1.3), (1.2, 0.8), (-1.2, 0.8)
_WEDGE = (0, 1.3), (1.2, -0.8), (-1.2, -0.8)
_SQUARE = (-0.87, -0.87), (0.87, -0.87), (0.87, 0.87), (-0.87, 0.87)
_DIAMOND = (0, -1.3), (1.05, 0), (0, 1.3), (-1.05, 0)
# A plus would pass for a centre, and an x for noise.
_STAR = (0, -1.15), (0, 1.15), (-1, -0.58), (1, 0.58), (-1, 0.58), (1, -0.58)
_FORK = (0, 0), (0, 1.3), (0, 0), (-1.1, -0.7), (0, 0), (1.1, -0.7)
# Solid, open and crossed in turn: in a crowd a tone is told sooner than a shape.
MARKERS = (
    Marker(),
    Marker(_TRIANGLE, is_open=True),
    Marker(_STAR, is_cross=True),
    Marker(_SQUARE, is_open=True),
    Marker(_WEDGE),
    Marker(is_open=True),
    Marker(_FORK, is_cross=True),
    Marker(_TRIANGLE),
    Marker(_DIAMOND, is_open=True),
    Marker(_WEDGE, is_open=True),
)


def for_markers(style: Style) -> Style:
    """The style with a colour of its own for each cluster, even if the palette is all black."""
    k = len(style.slots)
    palette = [style.color(cluster) for cluster in range(min(k, _MOST_CLUSTERS))]
    nudged = [
        (*c[:2], abs(c[2] - _NUDGE * palette[:i].count(c)), c[3]) for i, c in enumerate(palette)
    ]
    slots = tuple(cluster % len(palette) for cluster in range(k))
    return replace(style, palette=tuple(nudged), slots=slots) if k else style


def with_markers(marks: Sequence[Mark], style: Style) -> list[Mark]:
    """`style` is from `for_markers`. Rings, centres and dots in other colours stay as they are."""
    shaped: list[Mark] = []
    for mark in marks:
        if isinstance(mark, Group):
            shaped.append(mark._replace(marks=with_markers(mark.marks, style)))
        elif (
            isinstance(mark, Dots)
            and len(mark.xy)
            and not mark.ring
            and mark.edge != style.theme.ink
        ):
            shaped += _shaped(mark, style)
        else:
            shaped.append(mark)
    return shaped


def _shaped(dots: Dots, style: Style) -> Iterator[Mark]:
    count, table = len(dots.xy), np.reshape(dots.color, (-1, 4))
    pick = np.arange(count) % len(table) if dots.pick is None or len(table) == 1 else dots.pick
    slots, radii = _slots(table, style)[pick], np.broadcast_to(dots.radius, count)
    present = np.flatnonzero(np.bincount(slots + 1)) - 1
    # In turns, or the last cluster would bury those that it overlaps.
    turns = np.array_split(np.arange(count), min(count // _TURN + 1, _MOST_TURNS))
    for turn, slot in product(turns, present):
        if not len(rows := turn[slots[turn] == slot]):
            continue
        part = Dots(dots.xy[rows], radii[rows], table, pick[rows], edge=dots.edge)
        if slot >= 0:
            yield from _drawn(MARKERS[slot % len(MARKERS)], part, count <= MOST_VECTOR_SHAPES)
        else:  # noise is small, so as not to pass for the first cluster in grey
            is_noise = (table[pick[rows], :3] == style.theme.neutral[:3]).all(axis=1)
            shrunk = is_noise & bool(present.max() >= 0)
            yield part._replace(radius=radii[rows] * np.where(shrunk, 0.5, 1))


def _slots(table: Floats, style: Style) -> Ints:
    """The nearest colour of the palette, since a mixture's points wear blends; -1 for others."""
    theme, slots = style.theme, []
    others = theme.neutral, theme.ink, theme.accent, theme.background, theme.muted
    known = np.array([*style.colors[:-1], *others])[:, :3]
    for first in range(0, len(table), _BLOCK):
        offsets = table[first : first + _BLOCK, None, :3] - known
        slots.append((offsets * offsets).sum(axis=2).argmin(axis=1))
    nearest = np.concatenate(slots)
    return np.where(nearest < len(known) - len(others), nearest, -1)


def _drawn(marker: Marker, dots: Dots, as_vectors: bool) -> Iterator[Mark]:
    radii = np.asarray(dots.radius)
    line = max(0.3 * float(radii.mean()), 0.6)
    if not marker.corners:
        yield dots._replace(radius=0.9 * radii, ring=line, edge=None) if marker.is_open else dots
        return
    assert dots.pick is not None
    corners = np.array(marker.corners, np.float32)
    if as_vectors and not marker.is_cross:
        colors = np.asarray(dots.color)[dots.pick].tolist()
        for xy, radius, color in zip(dots.xy, radii, map(tuple, colors), strict=True):
            stroke, fill = (color, None) if marker.is_open else (None, color)
            yield Path(xy + radius * corners, stroke, line, fill, closed=True)
        return
    if not (marker.is_open or marker.is_cross):  # a thick outline fills it
        corners, line = 0.62 * corners, 0.85 * float(radii.mean())
    ends = (corners[::2], corners[1::2]) if marker.is_cross else (corners, np.roll(corners, 1, 0))
    start, end = ((dots.xy[:, None] + radii[:, None, None] * at).reshape(-1, 2) for at in ends)
    yield Segments(start, end, line, dots.color, dots.pick.repeat(len(ends[0])))
