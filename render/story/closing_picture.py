"""The picture of the closing chapters, which is the same whatever the lesson has drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from clusterreel.algorithms.selection.sampling import largest
from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.marks import Dots, Group, Mark, Rects
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import Style
from clusterreel.render.parts import callouts
from clusterreel.render.parts.badges import badge_size, badges
from clusterreel.render.parts.cards import Sheet, sheet
from clusterreel.render.parts.classes import KnownClass, class_table
from clusterreel.render.parts.clearings import clearings
from clusterreel.render.parts.likenesses import Likenesses
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp, smooth, stagger
from clusterreel.render.parts.plot import Plot, plot_in
from clusterreel.render.parts.portraits import Portrait
from clusterreel.render.parts.pose import towards
from clusterreel.render.parts.recolor import Recolor
from clusterreel.render.parts.view import View
from clusterreel.render.story.shot import BaseShot

MOST_RINGS = 1500  # more would be a blot, so then the other points only dim
_MOST_CLASS_TAGS = 10
_NARROWEST = 900  # with less width, as in a figure, there is room for only one half
_BADGE_SHARE = 0.08  # of the plot, that badges may take
_DIMMED = 0.25


@dataclass(frozen=True, eq=False)
class Reveal:
    classes: Sequence[KnownClass]
    wears: Ints  # for each row, the cluster whose colour its class has
    middles: dict[int, Floats]  # of the larger classes, in the view
    wrong: Ints  # rows


@dataclass(frozen=True, eq=False)
class ClosingPicture:
    """The points beside the known classes, and then beside the clusters' portraits."""

    view: View
    clusters: Ints
    middles: Floats  # of the clusters, in the view
    sizes: Ints
    portraits: Sequence[Portrait]
    reveal: Reveal | None
    likenesses: Likenesses | None = None

    def over(
        self, lesson: Sequence[Mark], origin: Plot | None, shot: BaseShot, rect: Rect, style: Style
    ) -> list[Mark]:
        """The lesson's picture dissolves into the plain points, which then glide to their place."""
        t = shot.closing
        if rect.width < _NARROWEST and shot.portraits:
            return self._cards(shot, rect, style)
        if self.likenesses and self.likenesses.is_alone and shot.narrowed:
            # The picture before fades as it stands: the lesson's, or that of the known classes.
            is_second = t == 1 and shot.narrowed < 0.5
            before = (
                self.over([], None, replace(shot, narrowed=0), rect, style) if is_second else []
            )
            fading = Group([*lesson, *before], during(shot.narrowed, 0.5, 0))
            return [fading, *self._cards(shot, rect, style)]
        halves = [_halves(rect, narrowed) for narrowed in (False, True)]
        wide, narrow = (plot_in(self.view, own, style) for own, _ in halves)
        rest, side = (narrow, halves[1][1]) if shot.narrowed > 0.5 else (wide, halves[0][1])
        plot = towards(wide, narrow, smooth(during(shot.narrowed, 0.3, 1)))
        plot = towards(origin, plot, smooth(during(t, 0.4, 1))) if origin else plot
        points = Group([plot.backdrop, plot.axes, *self._points(shot, plot)])
        if origin:
            marks = [Group(lesson, during(t, 0.45, 0.15)), points._replace(alpha=during(t, 0, 0.3))]
        else:
            marks = [Group(lesson, during(t, 0.45, 0)), points._replace(alpha=during(t, 0.45, 0.9))]
        offsets = lerp(
            callouts.followed_offsets(wide), callouts.followed_offsets(narrow), shot.narrowed
        )
        tags = callouts.followed(plot.xy[list(style.followed)], offsets, plot, shot.pulse)
        marks.append(Group(tags, during(t, 0.1, 0.3) if origin else during(t, 0.45, 0.9)))
        # Names have their places only while the points stand still.
        at_rest = max(during(shot.narrowed, 0.35, 0), during(shot.narrowed, 0.85, 1))
        if alpha := during(t, 0.85, 1) * at_rest:
            aside = self._aside(shot, side, style) if side else []
            marks.append(Group([*self._names(shot, rest), *aside], alpha))
        return list(marks)

    def _points(self, shot: BaseShot, plot: Plot) -> list[Mark]:
        color, pick = self._recolor(plot.style).at(during(shot.classes, 0.3, 1))
        if shot.mistakes and self.reveal and len(self.reveal.wrong):
            rows, dimming = self.reveal.wrong, shot.mistakes * (1 if self._is_blot else 0.6)
        elif shot.sitting:
            rows, dimming = self._members(shot.sitter), shot.sitting
        else:
            return [plot.dots(color, pick)]
        marks = [Group([plot.dots(color, pick)], 1 - (1 - _DIMMED) * dimming)]
        lit = np.append(rows, np.array(plot.style.followed, int))
        marks.append(Group([plot.some_dots(color, pick, lit)], dimming))
        if shot.mistakes and not self._is_blot:
            radius, width = plot.radius + 3.5, min(max(plot.radius / 3, 1.1), 2.2)
            grown = radius + 14 * (1 - shot.mistakes)
            rings = Dots(plot.xy[rows], grown, plot.style.theme.accent, ring=width)
            marks.append(plot.clipped([rings], shot.mistakes))
        return list(marks)

    @property
    def _is_blot(self) -> bool:
        return bool(self.reveal and len(self.reveal.wrong) > MOST_RINGS)

    def _names(self, shot: BaseShot, plot: Plot) -> list[Mark]:
        marks = [Group(self._badges(plot)[0], during(shot.classes, 0.4, 0))]
        if shot.classes:
            marks.append(Group(self._class_tags(plot), during(shot.classes, 0.6, 1)))
        if shot.sitting:
            marks.append(Group(self._typical(shot.sitter, plot), shot.sitting))
        return list(marks)

    def _aside(self, shot: BaseShot, rect: Rect, style: Style) -> list[Mark]:
        marks = self._cards(shot, rect, style) if shot.portraits else []
        if self.reveal and shot.classes:
            table = class_table(self.reveal.classes, not self._is_blot, rect, style, shot.mistakes)
            marks.append(Group(table, during(shot.classes, 0.3, 0.8)))
        return marks

    def _cards(self, shot: BaseShot, rect: Rect, style: Style) -> list[Mark]:
        cards, legend = self._sheet(rect, style)
        shown = stagger(shot.portraits, np.linspace(0, 1, len(cards)), 0.5).tolist()
        marks: list[Mark] = [Group(card.marks, t) for card, t in zip(cards, shown, strict=True)]
        marks.append(Group(legend, shown[-1]))
        boxes = [card.box for card in cards if card.cluster == shot.sitter]
        outline = Rects(boxes, style.color(shot.sitter), radius=10, ring=3)
        return [*marks, Group([outline], shot.sitting * len(boxes))]

    @remembered
    def _sheet(self, rect: Rect, style: Style) -> Sheet:
        noise = len(self.clusters) - int(self.sizes.sum())
        lay_out = self.likenesses.sheet if self.likenesses else sheet
        return lay_out(self.portraits, len(self.sizes), noise, rect, style)

    @remembered
    def _recolor(self, style: Style) -> Recolor:
        return Recolor(self.clusters, self.reveal.wears if self.reveal else self.clusters, style)

    @remembered
    def _members(self, cluster: int) -> Ints:
        return np.flatnonzero(self.clusters == cluster)

    @remembered
    def _badges(self, plot: Plot) -> tuple[list[Mark], list[Rect]]:
        """The badges of the largest clusters, and the boxes that a further tag must keep off."""
        style, taken = plot.style, callouts.followed_room(plot)
        width, height = badge_size(np.arange(len(self.sizes)), style)
        most = int(_BADGE_SHARE * plot.rect.width * plot.rect.height / (width * height))
        clusters = largest(self.sizes, max(most, 1))
        xy = plot.to_screen(self.middles[clusters])
        size = badge_size(clusters, style)
        places = clearings(xy, size, plot, plot.rect, False, taken)
        boxes = [Rect(x, y, *size) for x, y in (places - np.divide(size, 2)).tolist()]
        taken += [
            part for at, box in zip(xy, boxes, strict=True) for part in callouts.room_of(at, box)
        ]
        return badges(xy, clusters, plot.rect, style, offsets=places - xy), taken

    @remembered
    def _class_tags(self, plot: Plot) -> list[Mark]:
        assert self.reveal
        style, middles = plot.style, self.reveal.middles
        named = [known for known in self.reveal.classes if known.code in middles]
        xy = plot.to_screen(np.reshape([middles[known.code] for known in named], (-1, 2)))
        seen = [i for i, at in enumerate(xy) if _holds(plot.rect, at)]
        if len(seen) > _MOST_CLASS_TAGS:
            return []
        texts, taken = [named[i].name for i in seen], callouts.followed_room(plot)
        return [
            callouts.callout(named[i].name, xy[i], box, style, style.color(named[i].wears))
            for i, box in zip(seen, callouts.tag_boxes(xy[seen], texts, plot, taken), strict=True)
        ]

    @remembered
    def _typical(self, cluster: int, plot: Plot) -> list[Mark]:
        style, row = plot.style, next(p.typical for p in self.portraits if p.cluster == cluster)
        if row is None or row in style.followed or not _holds(plot.rect, plot.xy[row]):
            return []
        name, at = style.row_name(row), plot.xy[row].astype(float)
        (box,) = callouts.tag_boxes(at[None], [name], plot, taken := self._badges(plot)[1])
        if any(all(box.overlap(other)[2:]) for other in taken):
            return []  # no room: the card names it
        ring = max(plot.radius + 5, 9)
        return [callouts.callout(name, at, box, style, style.color(cluster), ring)]


def _halves(rect: Rect, narrowed: bool) -> tuple[Rect, Rect | None]:
    """For the points, and for what stands beside them."""
    if rect.width < _NARROWEST:
        return rect, None
    if rect.height > 1.1 * rect.width:
        return rect.split_y((0.42 if narrowed else 0.6) * rect.height, 20)
    return rect.split_x((0.42 if narrowed else 0.56 if rect.width > 1200 else 0.5) * rect.width, 20)


def _holds(rect: Rect, at: Floats) -> bool:
    return bool(rect.x <= at[0] <= rect.right and rect.y <= at[1] <= rect.bottom)
