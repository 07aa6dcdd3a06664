"""The chapter that moves from the night before to now."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.selection.matching import UNKNOWN
from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import SMALL, SMALLEST, Style
from clusterreel.render.parts.badges import are_crowded, badge_size, badges, trails
from clusterreel.render.parts.clearings import clearings
from clusterreel.render.parts.density import Density
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, lerp, linear
from clusterreel.render.parts.plot import CORNER, Plot, plot_in
from clusterreel.render.parts.recolor import Recolor
from clusterreel.render.parts.text import fitted, shortened
from clusterreel.render.parts.view import View
from clusterreel.render.story import changes as said
from clusterreel.render.story.changes import Changes, centers_then_and_now
from clusterreel.render.story.script import Priority, Script
from clusterreel.render.story.shot import BaseShot
from clusterreel.words import Phrase, Wording, Words

_MOST_RINGS = 1500
_NARROWEST = 900  # with less width, as in a figure, there is no room for the sizes
_ROW, _TALLEST_ROW = 52, 110


class Journeys(NamedTuple):
    """Each centre in the view, then and now, in the order of `Changes`. NaN if it has no place."""

    start: Floats
    end: Floats

    @classmethod
    def of(cls, result: Result, view: View) -> Self:
        """A centre that is known at one end only stands still."""
        data = result.data
        then, now = (
            view.project(data.to_points(centers)) + 0 * centers[:, :1]
            for centers in centers_then_and_now(result)
        )
        if (lost := np.flatnonzero(np.isnan(now[: result.k, 0]))).size:
            now[lost] = view.middles(result.clusters)[lost]
        return cls(np.where(np.isnan(then), now, then), np.where(np.isnan(now), then, now))

    def places(self) -> Floats:
        both = np.vstack(self)
        return np.asarray(both[~np.isnan(both[:, 0])])


@dataclass(frozen=True, eq=False)
class Recap:
    """Yesterday's rows are not kept, so it shows today's in the colours that they had."""

    changes: Changes
    journeys: Journeys
    ground: View | Density
    before: Ints  # each row's earlier cluster, or UNKNOWN for a new row; none for a density
    after: Ints
    is_traced: bool

    @classmethod
    def of(cls, result: Result, journeys: Journeys, ground: View | Density) -> Self:
        drift = result.drift
        assert drift
        changes, is_traced = Changes.of(drift), drift.matched_by != "places"
        after = result.clusters[: len(drift.earlier)]
        if is_traced:
            known = changes.places[np.maximum(drift.earlier, -1)]
            before = np.where(drift.earlier == UNKNOWN, UNKNOWN, known)
        else:
            before = np.where(np.append(drift.partners, 0)[after] < 0, UNKNOWN, after)
        return cls(changes, journeys, ground, before.astype(np.int32), after, is_traced)

    @classmethod
    def of_rows(cls, result: Result, settings: FilmSettings, words: Words) -> Self:
        """In a view of its own, which has room for where the centres were."""
        then = centers_then_and_now(result)[0]
        earlier = result.data.to_points(then[~np.isnan(then).any(axis=1)])
        view = View.of(result.data, settings, words, earlier if len(earlier) else None)
        return cls.of(result, Journeys.of(result, view), view)

    def tell(self, script: Script, result: Result, style: Style) -> None:
        assert result.drift
        style, night = self.changes.styled(style), self.changes.night
        script.chapter("change", style.words("change.chapter"))
        script.light()
        key = "change.then" if self.is_traced and len(self.before) else "change.then_untraced"
        script.say(Phrase(key, night=night - 1))
        script.panels(False, False)
        script.play(1.2, recap=1, ease=linear)
        script.wait(1.5)
        script.pause()
        events = said.about_clusters(self.changes, style)
        script.say([Phrase("change.now", night=night), *events], Priority.ANSWER)
        script.play(3.0, recap_now=1)
        script.wait(0.8)
        script.pause()
        centers = said.about_centers(result, style)
        if centers and style.typeface.covers(style.words.say(centers[0])):
            script.say(list[Wording](centers), optional=True)
        rings = [Phrase("change.ringed", count=len(self._movers()))] * bool(len(self._movers()))
        script.say([said.about_rows(result.drift, style.words), *rings], Priority.KEY)
        script.play(0.8, recap_moved=1)
        script.wait(1.5)

    def over(self, lesson: Sequence[Mark], shot: BaseShot, rect: Rect, style: Style) -> list[Mark]:
        style, (own, side) = self._styled(style), _halves(rect)
        plot = plot_in(
            self.ground if isinstance(self.ground, View) else self.ground.view, own, style
        )
        marks = [plot.backdrop, plot.axes, *self._rows(shot, plot), *self._centers(shot, plot)]
        marks += self._sizes(shot.recap_now, side, style) if side else []
        t = shot.recap
        return [Group(lesson, during(t, 0.5, 0)), Group(marks, during(t, 0.5, 1))]

    def _rows(self, shot: BaseShot, plot: Plot) -> list[Mark]:
        t = shot.recap_now
        if isinstance(self.ground, Density):
            return [self.ground.marks(plot, t)]
        (known, fresh), recolor = self._places(plot), self._recolor(plot.style)
        color, pick = recolor.at(t)
        is_known, movers = self.before > UNKNOWN, self._movers()
        dots = [plot.dots(color, pick[is_known], known)]
        dots.append(Group([plot.dots(recolor.at(1)[0], pick[~is_known], fresh)], t))
        if not (shot.recap_moved and len(movers)):
            return dots
        xy, shown = plot.xy[movers], shot.recap_moved
        width = min(max(plot.radius / 3, 1.1), 2.2)
        rings = Dots(xy, plot.radius + 3.5 + 14 * (1 - shown), plot.style.theme.accent, ring=width)
        lit = plot.clipped([plot.dots(color, pick[movers], xy), rings], shown)
        return [Group(dots, 1 - 0.7 * shown), lit]

    def _centers(self, shot: BaseShot, plot: Plot) -> list[Mark]:
        t, style, changes = shot.recap_now, plot.style, self.changes
        clusters = np.flatnonzero(~np.isnan(self.journeys.end[:, 0]))
        if not len(clusters):
            return []
        start, end = (plot.to_screen(places[clusters]) for places in self.journeys)
        xy, went = lerp(start, end, t), np.abs(end - start).max(axis=1) > 3
        alpha = lerp(1.0 * (changes.was[clusters] > 0), 1.0 * (changes.now[clusters] > 0), t)
        ways = plot.clipped(trails(start[went], xy[went], len(xy), style), during(t, 0, 0.1))
        offsets = self._offsets(plot)
        return [ways, *badges(xy, clusters, plot.rect, style, alpha, (), offsets, crossed=True)]

    def _sizes(self, t: float, rect: Rect, style: Style) -> list[Mark]:
        """Each bar grows from its size then, which stays as an outline."""
        theme, words, changes, body = style.theme, style.words, self.changes, rect.inset(28, 24)
        heading = words("change.sizes", night=changes.night - (t < 0.5))
        marks: list[Mark] = [Rects([rect], theme.panel, radius=CORNER)]
        marks.append(
            fitted(Text(heading, body.x, body.y + 12, SMALL, theme.muted), body.width, style)
        )
        body = body.trim(top=46)
        if not (shown := changes.foremost(max(int(body.height // _ROW), 1))):
            return marks
        pitch = min(body.height / len(shown), _TALLEST_ROW)
        top = body.cy - pitch * len(shown) / 2
        unit = body.width / max(changes.was.max(), changes.now.max())
        for row, cluster in enumerate(shown):
            was, now, y = changes.was[cluster], changes.now[cluster], top + (row + 0.5) * pitch
            key = "new" if not was else "gone" if not now else "same" if was == now else "by"
            change = words(f"change.size.{key}", by="+" * int(now > was) + words.number(now - was))
            size, thick = round(lerp(was, now, t)), min(0.3 * pitch, 26)
            name = shortened(style.name(cluster), body.width - 270, SMALL, style, BOLD)
            ink, line = theme.accent if key in ("new", "gone") else theme.muted, y - thick / 2 - 6
            bar = Rect(body.x, y + 14 - thick / 2, max(size * unit, 3), thick)
            figures: list[Mark] = [
                Text(name, body.x, line, SMALL, style.ink(cluster), weight=BOLD),
                Text(words.number(size), body.right - 130, line, SMALLEST, theme.ink, "end"),
                Rects([bar] * bool(size), style.color(cluster), radius=4),
            ]
            outline = Rects([bar._replace(width=max(was * unit, 3))], theme.ink, radius=4, ring=1.6)
            difference = fitted(Text(change, body.right, line, SMALLEST, ink, "end"), 120, style)
            marks += [Group(figures, 1 if was else during(t, 0, 0.2))]
            marks += [Group([outline], during(t, 0, 0.2) * bool(was))]
            marks += [Group([difference], during(t, 0.8, 1))]
        return marks

    @remembered
    def _styled(self, style: Style) -> Style:
        return self.changes.styled(style)

    @remembered
    def _recolor(self, style: Style) -> Recolor:
        return Recolor(np.maximum(self.before, -1), self.after, style)

    @remembered
    def _places(self, plot: Plot) -> tuple[Floats, Floats]:
        return plot.xy[self.before > UNKNOWN], plot.xy[self.before == UNKNOWN]

    @remembered
    def _movers(self) -> Ints:
        """The rows to ring, unless they would be a blot."""
        rows = np.flatnonzero((self.before > UNKNOWN) & (self.before != self.after))
        return rows[: len(rows) * (len(rows) <= _MOST_RINGS)]

    @remembered
    def _offsets(self, plot: Plot) -> Floats:
        clusters = np.flatnonzero(~np.isnan(self.journeys.end[:, 0]))
        return clear_offsets(plot.to_screen(self.journeys.end[clusters]), clusters, plot)


def clear_offsets(xy: Floats, clusters: Ints, plot: Plot) -> Floats:
    """From each centre to where its badge hides nothing."""
    if not len(xy) or are_crowded(len(xy), plot.rect, plot.style):
        return 0 * xy
    return clearings(xy, badge_size(clusters, plot.style), plot, plot.rect, True) - xy


def _halves(rect: Rect) -> tuple[Rect, Rect | None]:
    if rect.width < _NARROWEST:
        return rect, None
    if rect.height > 1.1 * rect.width:
        return rect.split_y(0.62 * rect.height, 20)
    return rect.split_x((0.68 if rect.width > 1300 else 0.56) * rect.width, 20)
