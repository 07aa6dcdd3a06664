"""A view of the data placed in a rectangle: its scale, its axes and the size of its dots."""

from copy import copy
from functools import cached_property, partial

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import Color, fade
from clusterreel.render.draw.marks import Dots, Group, Mark, Rects, Segments, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALL, SMALLEST, Style
from clusterreel.render.parts.axis import Axis
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import stagger
from clusterreel.render.parts.tags import Corner
from clusterreel.render.parts.text import fitted
from clusterreel.render.parts.ticks import Tick, fitting, widest
from clusterreel.render.parts.view import View

CORNER = 14
_THINNEST = 0.2  # equal scales are given up when the data would fill less of a side than this
_USUAL_SHAPE = 1.5, 1
_LONG_ROW = 2048
_WAVES = 48
_AMONG_GLYPHS = 0.3  # what is left of a dot's opacity
_TAG = 260, 72  # the corner that a tag takes, with a margin
_CORNER_SAMPLE = 20_000


class Plot:
    """It holds every point, so get it from `plot_in` or another `remembered` method."""

    def __init__(self, view: View, rect: Rect, style: Style, annotated: bool = True) -> None:
        self.view, self.outer, self.style = view, rect, style
        self._annotated = annotated and not style.compact
        self._labelled = self._annotated and view.labelled
        self._fit(rect)
        self._y_ticks: list[Tick] = []
        if self._labelled or (self._annotated and self.note):
            self._fit(rect.trim(bottom=32 + 36 * self._labelled))
        if self._labelled and view.kind != "line":
            # The labels take width from the plot, which can widen its range and change the labels.
            for _ in range(3):
                room = widest(self._ticks_down(), style) + 48
                self._fit(self.rect.trim(left=max(room - (self.rect.x - rect.x), 0)))
            self._y_ticks = self._ticks_down()
        if self._labelled and self.note and not self._note_fits_beside_label():
            self._fit(self.rect.trim(bottom=28))
            self._y_ticks = self._y_ticks and self._ticks_down()
        home = style.home_for(rect)  # dots keep their size when the panels leave
        area = min(self.rect.width * self.rect.height, home.width * home.height)
        n, room = len(view.xy), (area / 880_000) ** 0.25
        self.radius: float = min(max(5.2 * (1000 / n) ** 0.29 * room, 0.5), 9 * room)
        self.opacity: float = min(max(0.88 * (1000 / n) ** 0.08, 0.45), 0.95)

    @property
    def note(self) -> str:
        """What a viewer must know to read distances from this picture."""
        unequal = "" if self.equal else self.style.words("film.unequal_scales")
        return " · ".join(filter(None, [self.view.note, unequal]))

    @cached_property
    def xy(self) -> Floats:
        """The points on the screen."""
        source, xy = self.view.xy.ravel(), np.empty(self.view.xy.size, self.view.xy.dtype)
        # Long rows are several times as fast as pairs, which counts while the camera moves.
        terms = self.center, self.scale, (self.rect.cx, self.rect.cy)
        center, scale, middle = np.tile(np.array(terms, source.dtype), _LONG_ROW // 2)
        whole = len(source) - len(source) % _LONG_ROW
        for part, width in ((slice(whole), _LONG_ROW), (slice(whole, None), 2)):
            rows = xy[part].reshape(-1, width)
            np.subtract(source[part].reshape(-1, width), center[:width], out=rows)
            rows *= scale[:width]
            rows += middle[:width]
        return xy.reshape(-1, 2).astype(np.float32, copy=False)

    @cached_property
    def corner(self) -> Corner:
        """Where a tag hides the fewest points. It stays there as the panels come and go."""
        if (home := self.style.home_for(self.outer)) != self.outer:
            return plot_in(self.view, home, self.style).corner
        plots = [self]
        if self.outer == self.style.home and self.style.widest:
            plots.append(plot_in(self.view, self.style.widest, self.style))
        corners = (Corner(left, low) for low in (False, True) for left in (False, True))
        hidden = {corner: sum(plot._under_tag(corner) for plot in plots) for corner in corners}
        best = min(hidden, key=hidden.__getitem__)
        return best._replace(slim=hidden[best] > 0)

    def _under_tag(self, corner: Corner) -> int:
        rect, sample = self.rect, self.view.xy[:: len(self.view.xy) // _CORNER_SAMPLE + 1]
        x, y = self.to_screen(sample).T
        across = x < rect.x + _TAG[0] if corner.left else x > rect.right - _TAG[0]
        down = y > rect.bottom - _TAG[1] if corner.low else y < rect.y + _TAG[1]
        return int(np.count_nonzero(across & down))

    @property
    def tag_room(self) -> Rect:
        x = self.rect.x if self.corner.left else self.rect.right - _TAG[0]
        return Rect(x, self.rect.bottom - _TAG[1] if self.corner.low else self.rect.y, *_TAG)

    def to_screen(self, xy: Floats) -> Floats:
        """From the view's plane to the screen."""
        screen: Floats = (xy - self.center) * self.scale + (self.rect.cx, self.rect.cy)
        return screen

    def to_view(self, screen: Floats) -> Floats:
        xy: Floats = (screen - (self.rect.cx, self.rect.cy)) / self.scale + self.center
        return xy

    def moved(self, **changes: object) -> Plot:
        """A copy with other values of these attributes. Tags stay in their corner."""
        other = copy(self)
        vars(other).update(changes, corner=self.corner)
        for stale in [name for name in vars(other) if name.startswith(("_waves", "_remembered"))]:
            del vars(other)[stale]
        return other

    def looking_at(self, center: Floats, scale: Floats, radius: float, gutter: float = 0) -> Plot:
        """Showing another part of the view, with true axes. `gutter` is room for their labels."""
        center = center + np.array([gutter / 2 / scale[0], 0])
        other = self.moved(center=center, scale=scale, radius=radius, rect=self.rect.trim(gutter))
        for stale in ("xy", "axes", "backdrop"):
            vars(other).pop(stale, None)
        if self._y_ticks:
            found = other._ticks_down()
            other._y_ticks = [tick for tick in found if not other._lacking([tick])]
        return other

    def gutter_for(self, center: Floats, scale: Floats) -> float:
        """How much more room the labels of the y axis need, when looking there."""
        if not self._y_ticks:
            return 0
        return self._lacking(self.moved(center=center, scale=scale)._ticks_down())

    def _lacking(self, found: list[Tick]) -> float:
        return max(round(widest(found, self.style) + 42 - (self.rect.x - self.outer.x)), 0)

    def dots(
        self, color: Color | Floats, pick: Ints | None = None, xy: Floats | None = None
    ) -> Mark:
        """Every point, at the size and opacity that suit their number."""
        if xy is None and self.view.glyphs:
            return self.some_dots(color, pick, np.arange(len(self.xy)))
        xy = self.xy if xy is None else xy
        if self.view.is_colored:
            return Group(self.rimmed(xy, color, pick), 1, self.rect)
        return Group([Dots(xy, self.radius, color, pick)], self.opacity, self.rect)

    def some_dots(self, color: Color | Floats, pick: Ints | None, rows: Ints) -> Mark:
        """Only these rows, of colours for all. Rows that are images show as a sample of them."""
        table = np.reshape(color, (-1, 4))
        pick = np.arange(len(self.xy)) % len(table) if pick is None else pick
        dots, glyphs = self.dots(table, pick[rows], self.xy[rows]), self.view.glyphs
        if not (glyphs and (side := glyphs.side(self.scale))):
            return dots
        colors = table[pick[glyphs.rows]]
        colors[:, 3] *= np.isin(glyphs.rows, rows)
        images = glyphs.marks(self.xy[glyphs.rows], colors, side, self.style)
        return Group([Group([dots], _AMONG_GLYPHS), self.clipped(images)])

    def rimmed(self, xy: Floats, color: Color | Floats, pick: Ints | None) -> list[Mark]:
        """Opaque dots, with an outline round the whole cloud."""
        rims = np.array(color)
        rims[..., :3] = self.style.theme.neutral[:3]
        return [Dots(xy, self.radius + 1, rims, pick), Dots(xy, self.radius, color, pick)]

    def appearing(self, t: float) -> Mark:
        """The points fading in from left to right."""
        table = np.tile(self.style.theme.neutral, (_WAVES, 1))
        table[:, 3] *= stagger(t, np.linspace(0, 1, _WAVES))
        return self.dots(table, self._waves)

    def clipped(self, marks: list[Mark], alpha: float = 1) -> Group:
        return Group(marks, alpha, self.rect, 0 if self.style.page else CORNER)

    @cached_property
    def backdrop(self) -> Mark:
        """The panel under the points. On paper it is a thin frame, if there are axes."""
        if not self.style.page:
            return Rects([self.rect], self.style.theme.panel, radius=CORNER)
        return Rects([self.rect] if self._labelled else [], self.style.theme.neutral, ring=1.2)

    @cached_property
    def axes(self) -> Mark:
        """The ticks, the names of the axes and the note, all outside `rect`; and a map's grid."""
        style, rect, outer, muted = self.style, self.rect, self.outer, self.style.theme.muted
        marks: list[Mark] = []
        if self._annotated and self.note:
            note = Text(self.note, outer.right, outer.bottom - 13, SMALLEST, muted, "end")
            marks.append(fitted(note, outer.width, style))
        if not self._labelled:
            return Group(marks)
        stubs, (low, high) = [], self._shown(0)
        at_most = partial(self.view.x.ticks, low, high, words=style.words)
        x_ticks = fitting(at_most, high - low, rect.width, style)
        if self.view.x.kind == "longitude":
            marks.append(self._graticule(x_ticks))
        for tick in x_ticks:
            x, half = self._at(tick, 0), widest([tick], style) / 2
            if outer.x <= x - half and x + half <= outer.right:
                stubs.append((x, rect.bottom, x, rect.bottom + 7))
                marks.append(Text(tick.label, x, rect.bottom + 22, SMALLEST, muted, "middle"))
        for tick in self._y_ticks:
            if rect.y + 10 <= (y := self._at(tick, 1)) <= rect.bottom - 4:
                stubs.append((rect.x - 7, y, rect.x, y))
                marks.append(Text(tick.label, rect.x - 12, y, SMALLEST, muted, "end"))
        ink = fade(style.theme.ink, 0.9)
        across = Text(self.view.x.label, rect.cx, rect.bottom + 53, SMALL, ink, "middle")
        up = Text(self.view.y.label, outer.x + 11, rect.cy, SMALL, ink, "middle", upright=False)
        ends = np.reshape(stubs, (-1, 4))
        marks += [fitted(across, rect.width, style), fitted(up, rect.height, style)]
        return Group([Segments(ends[:, :2], ends[:, 2:], 1.5, muted), *marks])

    def _fit(self, rect: Rect) -> None:
        x, y = self.view.x, self.view.y
        margin = min(0.07 * min(rect.width, rect.height), 40)
        spans = np.array([x.high - x.low, y.high - y.low])
        room = np.array([rect.width, rect.height]) - [2 * margin * (not a.fixed) for a in (x, y)]
        spans = np.where(spans > 0, spans, spans.max() or 1)
        scale = room / spans
        # Judged in a usual shape, so that the answer holds while the rectangle changes.
        judged = scale if x.fixed or y.fixed else _USUAL_SHAPE / spans
        can_be_equal = judged.min() / judged.max() >= (0.99 if x.fixed or y.fixed else _THINNEST)
        self.equal: bool = can_be_equal or self.view.kind == "line"
        if can_be_equal and self.view.kind != "line":
            scale[:] = scale.min()
        self.rect = rect
        self.scale: Floats = scale * (1, -1)  # screen units for one unit of distance, along x and y
        self.center = np.array([x.low + x.high, y.low + y.high]) / 2

    def _note_fits_beside_label(self) -> bool:
        width = self.style.typeface.width
        needed = width(self.view.x.label, SMALL) / 2 + width(self.note, SMALLEST) + 30
        return needed <= self.rect.width / 2

    def _axis(self, side: int) -> Axis:
        return (self.view.x, self.view.y)[side]

    def _shown(self, side: int) -> tuple[float, float]:
        axis, half = self._axis(side), self.rect[2 + side] / 2 / abs(self.scale[side])
        low, high = (axis.origin + axis.unit * (self.center[side] + s * half) for s in (-1, 1))
        return float(low), float(high)

    def _ticks_down(self) -> list[Tick]:
        most = min(int(self.rect.height / (56 if self.style.page else 80)), 8)
        return self.view.y.ticks(*self._shown(1), most, self.style.words)

    def _graticule(self, meridians: list[Tick]) -> Mark:
        rect = self.rect
        lines = [(x := self._at(tick, 0), rect.y, x, rect.bottom) for tick in meridians]
        lines += [(rect.x, y := self._at(tick, 1), rect.right, y) for tick in self._y_ticks]
        ends = np.reshape(lines, (-1, 4))
        return self.clipped([Segments(ends[:, :2], ends[:, 2:], 1.2, self.style.theme.muted)], 0.3)

    def _at(self, tick: Tick, side: int) -> float:
        position = (tick.value - self._axis(side).origin) / self._axis(side).unit
        return float(self.to_screen(np.array([position, position]))[side])

    @cached_property
    def _waves(self) -> Ints:
        x = self.xy[:, 0]
        return np.asarray((x - x.min()) * ((_WAVES - 1) / (np.ptp(x) or 1)), np.int32)


@remembered
def plot_in(view: View, rect: Rect, style: Style) -> Plot:
    """The view's plot in this rectangle, kept for as long as the view is."""
    return Plot(view, rect, style)
