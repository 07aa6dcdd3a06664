"""The cases that the hierarchical film works under the camera, with the run's own numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_lowercase
from typing import ClassVar

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.data.dataset import Dataset
from clusterreel.render.draw.marks import Group, Mark, Rects, flatten
from clusterreel.render.lessons.hierarchical.links import Link, bubble
from clusterreel.render.look.style import SMALLEST
from clusterreel.render.parts import case as card
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.parts.outlines import reaches
from clusterreel.render.parts.text import shortened
from clusterreel.render.parts.worksheet import point_names
from clusterreel.render.story.cases import distance_heading
from clusterreel.render.story.kit import (
    BaseShot,
    Case,
    Entry,
    Measure,
    Plot,
    Rect,
    Style,
    View,
    Worksheet,
)

_LISTED_PAIRS = 4  # with no more, each has its own line of the card
_NAME_ROOM = 175
_LEAST_CONTEXT, _CONTEXT = 2, 14  # times a pair's distance


@dataclass(frozen=True, eq=False, kw_only=True)
class LinkCase(Case):
    closest: ClassVar[float] = 20_000  # the first pairs of large data are very close

    link: Link
    linkage: str
    wears: tuple[int, int]  # the colours of the two groups
    tags: dict[int, str]  # of the rows, if they are few


@dataclass(frozen=True, eq=False)
class Cases:
    data: Dataset
    view: View
    style: Style
    linkage: str
    written: Callable[[float], str]  # a distance
    numbered: bool  # rows go by their numbers, as in the table, and not by a, b and c

    def of(self, link: Link, wears: tuple[int, int], joins: int | None, title: str) -> LinkCase:
        """With `joins`, the two merge as the case is decided."""
        words, linkage, sizes = self.style.words, self.linkage, (len(link.one), len(link.other))
        heading = distance_heading(self.data, self.view, words)
        if linkage == "ward" and self.data.metric != "euclidean":
            heading = words("hierarchical.case.chord")
        distance, winner = self.written(link.distance(linkage)), None
        if sizes == (1, 1):
            measures = [self._pair(link, 0)._replace(text=distance)]
            conclusion = words("hierarchical.case.merge")
        else:
            measures, winner = self._ward(link) if linkage == "ward" else self._pairs(link)
            name = words(f"hierarchical.named.{linkage}")
            conclusion = words("hierarchical.case.gives", linkage=name, distance=distance)
        return LinkCase(
            title,
            np.append(link.one, link.other),
            measures,
            heading=heading,
            winner=winner or 0,
            conclusion=conclusion,
            cluster=np.repeat(wears, sizes),
            joins=joins,
            framed=self._neighbours(link) if sizes == (1, 1) else None,
            link=link,
            linkage=linkage,
            wears=wears,
            tags=self._tags(link),
        )

    def _tags(self, link: Link) -> dict[int, str]:
        if len(link.lengths) > _LISTED_PAIRS:
            return {}
        style, rows = self.style, [*link.one.tolist(), *link.other.tolist()]
        return {
            row: row_tag(row, style) if self.numbered or style.rows.name(row) else letter
            for row, letter in zip(rows, ascii_lowercase, strict=False)
        }

    def _neighbours(self, link: Link) -> Floats:
        """The points next to a pair, to show that they are farther, if they are not too far."""
        ends, xy = link.line(0), self.view.xy
        middle, length = ends.mean(axis=0), float(np.hypot(*(ends[1] - ends[0])))
        far = np.hypot(*(xy - middle).T)
        nearest = np.argpartition(far, min(3, len(xy) - 1))[:4]
        around = middle + _LEAST_CONTEXT * length * np.array([[-1], [1]])
        return np.vstack([around, xy[nearest[far[nearest] <= _CONTEXT * length]]])

    def _pair(self, link: Link, pair: int, label: str = "") -> Measure:
        style, length = self.style, float(link.lengths[pair])
        if not label:
            tags = self._tags(link)
            a, b = (shortened(tags[row], _NAME_ROOM, SMALLEST, style) for row in link.rows(pair))
            label = style.words("hierarchical.case.between", one=a, other=b)
        return Measure(label, self.written(length), length, line=link.line(pair))

    def _pairs(self, link: Link) -> tuple[list[Measure], int]:
        words, count, mean = self.style.words, len(link.lengths), link.distance("average")
        average = Measure(words("hierarchical.case.mean", count=count), self.written(mean), mean)
        if count <= _LISTED_PAIRS:
            each = [self._pair(link, pair) for pair in range(count)]
            is_mean = self.linkage == "average"
            return ([*each, average], count) if is_mean else (each, link.pair(self.linkage))
        closest, farthest = (
            self._pair(link, link.pair(kind), words(f"hierarchical.case.{kind}", count=count))
            for kind in ("single", "complete")
        )
        if self.linkage == "average":
            return [closest._replace(line=None), farthest._replace(line=None), average], 2
        return [closest, farthest], int(self.linkage == "complete")

    def _ward(self, link: Link) -> tuple[list[Measure], int]:
        words, a, b = self.style.words, len(link.one), len(link.other)
        gap, weight, distance = (
            self.written(link.gap),
            words.fixed(link.weight, 2),
            link.distance("ward"),
        )
        working = words("hierarchical.case.root", a=a, b=b, both=a + b, weight=weight)
        product = words(
            "hierarchical.case.product", gap=gap, weight=weight, distance=self.written(distance)
        )
        return [
            Measure(words("hierarchical.case.gap"), gap, line=link.lines("ward")[0]),
            Measure(words("hierarchical.case.weight", a=a, b=b), working),
            Measure(words("hierarchical.case.weighted"), product),
        ], 2


def row_tag(row: int, style: Style) -> str:
    """A row's name, or just its number."""
    return style.row_name(row) if style.rows.name(row) else str(style.rows.number(row))


def tagged(tags: dict[int, str], plot: Plot, clear: list[Rect]) -> list[Mark]:
    names = [[Entry(tag)] for tag in tags.values()]
    return point_names(Worksheet("", [], names, list(tags)), plot, clear)


def over_the_veil(case: LinkCase, shot: BaseShot, plot: Plot) -> list[Mark]:
    """Each group's outline, the two becoming one if they merge, and what no measure draws."""
    link, style, start = case.link, plot.style, np.zeros(1, int)
    both = [reaches(plot.xy[rows], start) + plot.radius + 9 for rows in (link.one, link.other)]
    joined, outlines = shot.decided * (case.joins is not None), list[Mark]()
    for reach, wears, alpha in zip(both, case.wears, (1, 1 - joined), strict=True):
        color = style.theme.ink if wears < 0 else style.color(wears)
        color = color if case.joins is None or joined < 0.5 else style.color(case.joins)
        outlines.append(Group([bubble(lerp(reach, np.maximum(*both), joined), color)], alpha))
    marks: list[Mark] = []
    if case.linkage == "ward":
        marks = link.means(plot, during(shot.worked, 0, 0.3))
    elif len(link.lengths) > _LISTED_PAIRS:
        web = link.marks("average", plot, during(shot.worked, 0, 1), style.theme.ink)
        marks = [Group(web, 1 if case.linkage == "average" else 0.5 * (1 - shot.decided))]
    if case.tags:
        area = plot.rect if style.page else card.card_box(case, plot.rect, style)[1]
        numbers = flatten(card.measured(case, plot, area, [], len(case.measures), 0)[1])
        clear = [Rect(*n.shape.boxes[0]) for n in numbers if isinstance(n.shape, Rects)]
        clear += [card.card_box(case, plot.rect, style)[0]] * (not style.page)
        marks += tagged(case.tags, plot.moved(radius=24), clear)
    return [plot.clipped(outlines, shot.closer), plot.clipped(marks, shot.card)]
