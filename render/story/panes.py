"""What stands beside the points while centres move, when the rows have a form of their own."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from clusterreel.algorithms.selection.sampling import largest, sample
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.data.forms import Curves, Glyphs, Photo
from clusterreel.render.draw.marks import Dots, Group, Image, Mark, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALLEST, Style
from clusterreel.render.parts import photo
from clusterreel.render.parts.badges import badges
from clusterreel.render.parts.cards import chip, ground
from clusterreel.render.parts.curves import CurveAxes
from clusterreel.render.parts.glyphs import Shading
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import lerp, stagger
from clusterreel.render.parts.plot import Plot
from clusterreel.render.parts.recolor import Recolor
from clusterreel.render.parts.text import fitted

_GAP = 24
_MOST_CURVES, _MOST_GLYPHS, _MOST_NAMED = 250, 24, 12
_PALETTE = 76


class Now(NamedTuple):
    """A moment of a run. Clusters are in their final order."""

    centers: Floats  # in the data's own units
    placed: Floats  # how far each has appeared
    before: int  # the labellings that it lies between
    after: int
    t: float
    painted: float  # how far a photograph has taken their colours


class Pane(ABC):
    rows: Ints  # those whose labels it draws
    labellings: Sequence[Ints] = ()  # of those rows, in final numbers; the first is all -1
    is_wide: ClassVar[bool] = True  # it takes the room of the panels, and leaves for a close-up

    def split(self, rect: Rect, present: float) -> tuple[Rect, Rect]:
        """The room of the points and its own, which slides out of the rectangle."""
        if self.is_wide and rect.height > rect.width:
            height = (rect.height - _GAP) / 2
            own = rect.trim(bottom=present * (height + _GAP))
            return own, rect._replace(y=own.bottom + _GAP, height=height)
        width = 0.54 * rect.width if self.is_wide else min(0.26 * rect.height + 90, rect.width / 3)
        own = rect.trim(right=present * (width + _GAP))
        return own, rect._replace(x=own.right + _GAP, width=width)

    @abstractmethod
    def draw(self, now: Now, rect: Rect, style: Style) -> list[Mark]: ...

    def subject(self, row: int, plot: Plot) -> list[Mark]:
        """A row of the view that the camera is on, as itself."""
        return []


class PhotoPane(Pane):
    """The picture in the centres' colours. The view holds the rows of `cloud`."""

    def __init__(self, form: Photo, data: Dataset, cloud: Ints) -> None:
        self._thumbnail, self.rows = photo.Thumbnail.of(form, data)
        self.colors = photo.colors_of(data.values[cloud])
        down, across = np.divmod(data.rows[cloud], form.width)
        self._homes = np.column_stack([(across + 0.5) / form.width, (down + 0.5) / form.height])

    def draw(self, now: Now, rect: Rect, style: Style) -> list[Mark]:
        picture, colors, words = self._picture(rect), photo.colors_of(now.centers), style.words
        painted = now.painted
        marks: list[Mark] = [Group([Image(self._thumbnail.pixels, picture)], painted < 1)]
        if painted:
            marks.append(Group([self._repainted(now.before, colors.tobytes(), picture)], painted))
        if painted and now.t and self.labellings[now.after] is not self.labellings[now.before]:
            marks.append(Group([self._repainted(now.after, colors.tobytes(), picture)], now.t))
        titles = words("forms.original"), words("forms.repainted", count=len(colors))
        for title, alpha in zip(titles, (1 - 2 * painted, 2 * painted - 1), strict=True):
            marks.append(Group([photo.heading(title, picture, rect, style)], alpha))
        below = Rect(rect.x + 1, picture.bottom + 18, rect.width - 2, _PALETTE - 20)
        return [*marks, *photo.swatches(colors, now.placed, (), below, style)]

    def flying(self, t: float, rect: Rect, plot: Plot) -> Mark:
        """The pixels on their way from the picture to the cloud."""
        picture = self._picture(rect)
        order = np.argsort(np.argsort(plot.xy[:, 0], kind="stable")) / len(plot.xy)
        shares = stagger(t, order, 0.55)[:, None]
        xy = lerp(picture[:2] + self._homes * picture[2:], plot.xy, shares)
        colors = self.colors.copy()
        colors[:, 3:] = np.minimum(20 * shares, 1)
        return Group(plot.rimmed(xy, colors, None))

    def subject(self, row: int, plot: Plot) -> list[Mark]:
        return [Dots(plot.xy[[row]], 17, self.colors[[row]], edge=plot.style.theme.ink)]

    def _picture(self, rect: Rect) -> Rect:
        return self._thumbnail.fitted(rect.trim(top=photo.HEADING, bottom=_PALETTE))

    @remembered
    def _repainted(self, at: int, colors: bytes, rect: Rect) -> Image:
        table = np.frombuffer(colors).reshape(-1, 4)
        return self._thumbnail.repainted(self.labellings[at], table, rect)


class GlyphPane(Pane):
    """Each centre as an image."""

    is_wide = False

    def __init__(self, form: Glyphs, data: Dataset, sizes: Ints) -> None:
        self.rows, self._shown = np.arange(0), largest(sizes, _MOST_GLYPHS)
        self._shading = Shading.of(form, data.values)
        self.subjects: dict[int, Floats] = {}  # the values of the rows that the camera visits

    def draw(self, now: Now, rect: Rect, style: Style) -> list[Mark]:
        head, area = rect.inset(12, 6).split_y(40)
        count = len(self._shown)
        key = "forms.centers" if count == len(now.centers) else "forms.some_centers"
        title = Text(style.words(key, count=count), head.cx, head.cy, SMALLEST, style.theme.muted)
        marks = [ground(rect, style), fitted(title._replace(anchor="middle"), head.width, style)]

        def side(columns: int) -> float:
            return min(area.width / columns - 8, area.height / math.ceil(count / columns) - 8)

        columns = max(range(1, count + 1), key=side)
        cells = area.grid(columns, math.ceil(count / columns), 8)[:count]
        boxes = [cell.trim(left=22) for cell in cells]
        colors = np.array([style.ink(cluster) for cluster in self._shown])
        images = self._shading.images(now.centers[self._shown], colors, boxes, style)
        for cluster, image, cell in zip(self._shown, images, cells, strict=True):
            name, _ = chip(cluster, Rect(cell.x, image.rect.y, 4 * cell.width - 80, 28), 28, style)
            marks.append(Group([image, *name], float(now.placed[cluster])))
        return marks

    def subject(self, row: int, plot: Plot) -> list[Mark]:
        if row not in self.subjects:
            return []
        (x, y), theme = plot.xy[row].tolist(), plot.style.theme
        box, ink = Rect(x - 36, y - 36, 72, 72), np.array([theme.ink])
        image = self._shading.images(self.subjects[row][None], ink, [box], plot.style)
        rim = [box.inset(-5)]
        return [Rects(rim, theme.panel, radius=6), *image, Rects(rim, theme.accent, None, 6, 3)]


class CurvePane(Pane):
    """The rows as thin curves, and the centres as bold ones."""

    def __init__(self, form: Curves, data: Dataset, followed: Sequence[int]) -> None:
        self.rows = np.union1d(sample(data.n, _MOST_CURVES), np.array(followed, int))
        self._values, self._is_sample = data.values[self.rows], len(self.rows) < data.n
        self._followed = {row: data.values[row] for row in followed}
        self._usual = self._values.mean(axis=0)
        self._axes = CurveAxes.of(form, self._values)

    def draw(self, now: Now, rect: Rect, style: Style) -> list[Mark]:
        area, marks = self._frame(rect, style)
        table, pick = self._recolor(now.before, now.after, style).at(now.t)
        faint = min(0.38 * (190 / len(self.rows)) ** 0.4, 0.8)
        curves: list[Mark] = [Group([self._axes.thin(self._values, area, table, pick)], faint)]
        for cluster, (center, placed) in enumerate(zip(now.centers, now.placed, strict=True)):
            curves.append(Group(self._axes.bold(center, area, style.color(cluster), style), placed))
        marks = [*marks, Group(curves, clip=area.inset(-5, 0))]
        marks += self._axes.named(self._followed, self._usual, area, style)
        if len(now.centers) <= _MOST_NAMED:
            ends = self._axes.xy(now.centers, area)[:, -1] + (26, 0)
            ends[:, 1] = ends[:, 1].clip(area.y, area.bottom)
            room = area.trim(right=area.right - rect.right + 4)
            marks += badges(ends, np.arange(len(ends)), room, style, now.placed)
        return marks

    @remembered
    def _frame(self, rect: Rect, style: Style) -> tuple[Rect, list[Mark]]:
        head, body = rect.inset(20, 8).split_y(46, 4)
        words = style.words
        sampled = [words("forms.sample", count=len(self.rows))] * self._is_sample
        text = " · ".join([words("forms.curves"), *sampled])
        title = fitted(Text(text, head.x, head.cy, SMALLEST, style.theme.muted), head.width, style)
        area, frame = self._axes.frame(body.trim(right=40), style)
        return area, [ground(rect, style), title, *frame]

    @remembered
    def _recolor(self, before: int, after: int, style: Style) -> Recolor:
        return Recolor(self.labellings[before], self.labellings[after], style)
