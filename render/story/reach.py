"""A close-up in which a circle widens round a point, and counts the points that it takes in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from clusterreel.algorithms.numerics.distances import Space
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Segments, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALL, Style
from clusterreel.render.parts.case import MOST_MEASURES, Case, Measure
from clusterreel.render.parts.motion import between, lerp, smooth
from clusterreel.render.parts.outlines import CIRCLE, neighbourhoods
from clusterreel.render.parts.plot import Plot
from clusterreel.render.parts.view import View
from clusterreel.render.story.cases import alike, distance_heading, row_title
from clusterreel.render.story.shot import BaseShot

_MOST_NUMBERED, _MOST_SPOKES = 20, 120
_CONTEXT = 1.15  # the camera shows this many times a circle's radius
_SHADOW_CONTEXT = 1.6  # or, with no circle, the spread of its points


class Circle(NamedTuple):
    near: Ints  # the point at its centre, then those that it will hold, nearest first
    distances: Floats  # to each of them
    radii: Sequence[float]  # before the card's first measure, and after each
    is_counted: bool = True

    @classmethod
    def holding(cls, space: Space, row: int, count: int) -> Self:
        """It widens through the nearest points, with a stop at each that a card can list."""
        distances = space.distances(np.sqrt(space.squares_from(row)))
        distances[row] = -1  # before its equals
        near = np.flatnonzero(distances <= np.partition(distances, count - 1)[count - 1])
        near = near[np.argsort(distances[near], kind="stable")][:count]
        found = distances[near].clip(0)
        return cls(near, found, [0, *found[_listed(count)].tolist()])

    def frame(self, view: View, radius: float | None = None) -> Floats:
        """The places that the camera must show."""
        if not view.faithful:
            xy = view.xy[self.near]
            return np.asarray(lerp(xy.mean(axis=0), xy, _SHADOW_CONTEXT))
        half = _CONTEXT * (radius or self.radii[-1]) * np.array([1, view.kind != "line"])
        return np.asarray(view.xy[self.near[0]] + np.array([-half, half]))


@dataclass(frozen=True, eq=False)
class Reach(Case):
    """A stage with such cases puts `circles` in its overlay."""

    closest = 1000  # among a million points, a circle that holds a few is tiny

    circles: Sequence[Circle] = ()


def widening(
    circle: Circle, data: Dataset, view: View, style: Style, verdict: str, frame: float = 0
) -> Reach:
    """The distance to each point that a `Circle.holding` takes in. The last is its radius."""
    words, places = style.words, _listed(len(circle.near))
    lengths = circle.distances[places]
    measures = [
        Measure(words.number(place + 1), text if place else words("reach.itself"), length)
        for place, text, length in zip(places, alike(lengths, words), lengths.tolist(), strict=True)
    ]
    return Reach(
        row_title(row := int(circle.near[0]), style),
        [row],
        measures,
        about=words("reach.nearest_first"),
        heading=distance_heading(data, view, words),
        winner=len(places) - 1,
        verdict=verdict,
        framed=circle.frame(view, frame),
        circles=[circle],
    )


def circles(shot: BaseShot, plot: Plot) -> list[Mark]:
    """In a projection there is no true circle to draw, but its points are lit all the same."""
    if not isinstance(shot.case, Reach) or plot.style.compact:
        return []
    marks: list[Mark] = []
    for circle in shot.case.circles:
        before, after, t = between(shot.worked, len(circle.radii))
        radius = lerp(circle.radii[before], circle.radii[after], smooth(min(t / 0.7, 1)))
        marks += _circle(circle, radius, plot) if shot.worked else []
    return [plot.clipped(marks, shot.card)]


def _listed(count: int) -> list[int]:
    return [*range(min(count, MOST_MEASURES) - 1), count - 1]


def _circle(circle: Circle, radius: float, plot: Plot) -> list[Mark]:
    theme, at, reach = plot.style.theme, plot.xy[circle.near[:1]], radius * np.abs(plot.scale)
    marks: list[Mark] = [
        neighbourhoods(at, reach, fade(theme.accent, 0.1), plot),
        neighbourhoods(at, reach, theme.accent, plot, ring=3),
    ]
    if not circle.is_counted:
        return [*marks, Dots(plot.xy[circle.near[1:]], plot.radius + 2, theme.ink, ring=2)]
    count = int(np.searchsorted(circle.distances, radius * (1 + 1e-9), "right"))
    held, size = plot.xy[circle.near[1:count]], max(plot.radius, 2)
    if len(circle.near) <= _MOST_SPOKES:
        size = max(size, 7 if len(circle.near) <= _MOST_NUMBERED else 4)
        ways = held - at
        lengths = np.hypot(*ways.T).clip(1e-9)[:, None]
        starts = at + ways * np.minimum(24 / lengths, 1)  # outside the subject's ring
        marks.append(Segments(starts, held, 2, fade(theme.accent, 0.6)))
    marks.append(Dots(held, size, theme.accent))
    if len(circle.near) <= _MOST_NUMBERED:
        marks.append(Group([n for n in _numbers(plot.xy[circle.near], plot)[:count] if n]))
    return marks


def _numbers(xy: Floats, plot: Plot) -> list[Text | None]:
    """1, 2, 3 and so on beside the points: on the side away from the first, if that is free."""
    style, numbers = plot.style, list[Text | None]()
    taken = [Rect(x - 11, y - 11, 22, 22) for x, y in xy.tolist()]
    taken[0], ways = taken[0].inset(-11), CIRCLE[:: len(CIRCLE) // 12]
    for index, at in enumerate(xy):
        outward = at - xy[0] if index else xy[0] - xy.mean(axis=0)
        numbers.append(None)
        for way in ways[np.argsort(-(ways * outward).sum(axis=1), kind="stable")]:
            x, y = (at + way * (30 if index else 42)).tolist()
            box = Rect(x - 15, y - 12, 30, 24)
            is_inside = np.allclose(box.overlap(plot.rect), box)
            if is_inside and not any(all(box.overlap(other)[2:]) for other in taken):
                taken.append(box)
                text = style.words.number(index + 1)
                numbers[-1] = Text(text, x, y, SMALL, style.theme.ink, "middle", BOLD)
                break
    return numbers
