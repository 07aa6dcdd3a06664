"""Marks on a sheet of known size, painted as vectors or as pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cairo

from clusterreel.arrays import Bytes
from clusterreel.render.draw.color import WHITE, Color, fade
from clusterreel.render.draw.marks import Image, Mark, Placed, Rects, Text, flatten
from clusterreel.render.draw.painter import Painter, PixelPainter
from clusterreel.render.draw.rect import Rect
from clusterreel.render.draw.typeface import Typeface

POINTS_AN_INCH = 72
_READABLE_ALPHA = 0.3

Lines = dict[Placed, cairo.Surface]


@dataclass(frozen=True)
class Page:
    marks: Sequence[Mark]
    area: Rect  # in layout units, from the origin
    unit: float  # the length of a layout unit in points
    typeface: Typeface
    dpi: float = 300  # of pixels, and of a cloud too large for vectors
    background: Color = WHITE
    bookmark: str = ""
    title: str = ""
    language: str = "en"
    editable: bool = False  # its format writes the lines as real text, so `paint` leaves them out

    @property
    def points(self) -> tuple[float, float]:
        return self.area.width * self.unit, self.area.height * self.unit

    @property
    def pixel_scale(self) -> float:
        return self.unit * self.dpi / POINTS_AN_INCH

    def texts(self) -> list[Text]:
        """The lines that can be read on the page."""
        return [
            shape._replace(color=fade(shape.color, alpha))
            for shape, alpha, _, _ in flatten(self.marks)
            if isinstance(shape, Text)
            and shape.text.strip()
            and alpha * shape.color[3] >= _READABLE_ALPHA
        ]

    def paint(self, surface: cairo.Surface, lines: Lines | None = None) -> None:
        """Paint on a vector surface that measures in points.

        The pages of a document share `lines`, so that it holds a repeated line's outlines once.
        """
        painter = Painter(surface, self.area, self.unit, self.typeface)
        painter.image_scale = self.pixel_scale
        for placed in flatten([Rects([self.area], self.background), *self.marks]):
            if self.editable and isinstance(placed.shape, Text):
                continue
            if isinstance(placed.shape, Image):
                placed = placed._replace(shape=self._enlarged(placed.shape))
            if lines is not None and isinstance(placed.shape, Text):
                if placed not in lines:
                    lines[placed] = self._recorded(placed)
                painter.context.set_source_surface(lines[placed])
                painter.context.paint()
            else:
                painter.place(placed)

    def pixels(self) -> Bytes:
        """The page as (height, width, 3) RGB."""
        width, height = (max(round(side * self.pixel_scale), 1) for side in self.area[2:])
        painter = PixelPainter(width, height, self.pixel_scale, self.typeface)
        painter.clear(self.background)
        painter.paint(self.marks)
        return painter.rgb()

    def _recorded(self, placed: Placed) -> cairo.Surface:
        recording = cairo.RecordingSurface(cairo.CONTENT_COLOR_ALPHA, cairo.Rectangle(*self.area))
        Painter(recording, self.area, 1, self.typeface).place(placed)
        return recording

    def _enlarged(self, image: Image) -> Image:
        """Viewers smooth a small image as they stretch it, which would blur a heat map's cells."""
        pixels = image.pixels
        for axis, side in enumerate((image.rect.height, image.rect.width)):
            repeats = math.floor(side * self.pixel_scale / max(pixels.shape[axis], 1))
            pixels = pixels.repeat(max(repeats, 1), axis)
        return image._replace(pixels=pixels)
