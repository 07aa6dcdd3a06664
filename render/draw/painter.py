"""The one painter: marks in, cairo calls out, for pixels and for vectors."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import cairo
import numpy as np

from clusterreel.arrays import Bytes, Floats, Ints
from clusterreel.render.draw.color import Color, fade
from clusterreel.render.draw.marks import (
    INVISIBLE,
    Dots,
    Image,
    Mark,
    Path,
    Placed,
    Rects,
    Segments,
    Text,
    flatten,
)
from clusterreel.render.draw.rect import Rect
from clusterreel.render.draw.typeface import Typeface
lazy from clusterreel.render.draw import splat

Box = tuple[int, int, int, int]  # left, top, right, bottom, in pixels

MOST_VECTOR_SHAPES = 8000  # a larger cloud is embedded as an image
_SUBPIXELS = 4
_EDGE_WIDTH = 1.2
_NO_PICK = np.empty(0, np.int32)


class Painter:
    """Paints on any cairo surface, at `scale` of its units to one layout unit."""

    def __init__(
        self, surface: cairo.Surface, area: Rect, scale: float, typeface: Typeface
    ) -> None:
        self.context = cairo.Context(surface)
        self.context.scale(scale, scale)
        self.context.set_line_cap(cairo.LINE_CAP_ROUND)
        self.context.set_line_join(cairo.LINE_JOIN_ROUND)
        self.area, self.scale, self.typeface = area, scale, typeface
        self.image_scale = 3.0  # pixels to a layout unit, in an embedded image

    def paint(self, marks: Iterable[Mark]) -> None:
        for placed in flatten(marks):
            self.place(placed)

    def place(self, placed: Placed) -> None:
        shape, alpha, clip, radius = placed
        if isinstance(shape, Dots | Segments) and self._splat(shape, alpha, clip or self.area):
            return
        if clip:
            self.context.save()
            self._trace_rect(*clip, radius)
            self.context.clip()
        match shape:
            case Text():
                self._text(shape, alpha)
            case Rects():
                self._rects(shape, alpha)
            case Path():
                self._path(shape, alpha)
            case Dots():
                self._dots(shape, alpha)
            case Segments():
                self._segments(shape, alpha)
            case Image():
                self._blit(_premultiplied(shape.pixels), shape.rect, alpha)
        if clip:
            self.context.restore()

    def _splat(self, shape: Dots | Segments, alpha: float, clip: Rect) -> bool:
        """Paint by kernel if that is the better way, and say whether it was."""
        if len(shape[0]) <= MOST_VECTOR_SHAPES:
            return False
        width, height = (math.ceil(side * self.image_scale) for side in (clip.right, clip.bottom))
        canvas = PixelPainter(width, height, self.image_scale, self.typeface)
        canvas.place(Placed(shape, alpha, clip, 0))
        left, top, right, bottom = canvas.box_of(clip)
        box = (left, top, right - left, bottom - top)
        pixels = canvas.pixels[top:bottom, left:right].copy()
        self._blit(pixels, Rect(*(side / self.image_scale for side in box)), 1)
        return True

    def _text(self, text: Text, alpha: float) -> None:
        self.typeface.trace(self.context, text)
        self._finish(fade(text.color, alpha))

    def _rects(self, rects: Rects, alpha: float) -> None:
        boxes = rects.boxes.tolist() if isinstance(rects.boxes, np.ndarray) else rects.boxes
        for (x, y, width, height), color in zip(boxes, _each(rects, alpha), strict=True):
            self._trace_rect(x, y, width, height, rects.radius)
            self._finish(color, rects.ring)

    def _dots(self, dots: Dots, alpha: float) -> None:
        radii = np.broadcast_to(dots.radius, len(dots.xy)).tolist()
        for (x, y), radius, color in zip(dots.xy.tolist(), radii, _each(dots, alpha), strict=True):
            if dots.edge:
                self.context.arc(x, y, radius + _EDGE_WIDTH / 2, 0, math.tau)
                self._finish(fade(dots.edge, color[3]), _EDGE_WIDTH)
            self.context.arc(x, y, radius, 0, math.tau)
            self._finish(color, dots.ring)

    def _segments(self, lines: Segments, alpha: float) -> None:
        starts, ends = lines.start.tolist(), lines.end.tolist()
        for start, end, color in zip(starts, ends, _each(lines, alpha), strict=True):
            if start != end:
                self.context.move_to(*start)
                self.context.line_to(*end)
                self._finish(color, lines.width)

    def _path(self, path: Path, alpha: float) -> None:
        points = path.points.tolist() if isinstance(path.points, np.ndarray) else path.points
        self.context.set_dash(path.dash)
        for color, width in ((path.fill, 0), (path.stroke, path.width)):
            if color:
                for x, y in points:
                    self.context.line_to(x, y)
                if path.closed:
                    self.context.close_path()
                self._finish(fade(color, alpha), width)
        self.context.set_dash(())

    def _blit(self, pixels: Bytes, rect: Rect, alpha: float) -> None:
        height, width = pixels.shape[:2]
        if not (width and height and rect.width > 0 and rect.height > 0):
            return
        self.context.save()
        self.context.rectangle(*rect)
        self.context.clip()
        self.context.translate(rect.x, rect.y)
        self.context.scale(rect.width / width, rect.height / height)
        self.context.set_source_surface(_surface(pixels))
        self.context.get_source().set_filter(cairo.FILTER_NEAREST)
        self.context.paint_with_alpha(alpha)
        self.context.restore()

    def _trace_rect(self, x: float, y: float, width: float, height: float, radius: float) -> None:
        radius = min(radius, width / 2, height / 2)
        if radius <= 0:
            self.context.rectangle(x, y, width, height)
            return
        left, top, right, bottom = x + radius, y + radius, x + width - radius, y + height - radius
        for turn, corner in enumerate(((right, bottom), (left, bottom), (left, top), (right, top))):
            self.context.arc(*corner, radius, turn * math.pi / 2, (turn + 1) * math.pi / 2)
        self.context.close_path()

    def _finish(self, color: Color, line_width: float = 0) -> None:
        """Stroke the current path, or fill it when there is no width."""
        self.context.set_source_rgba(*color)
        if color[3] <= INVISIBLE:
            self.context.new_path()
        elif line_width:
            self.context.set_line_width(line_width)
            self.context.stroke()
        else:
            self.context.fill()


class PixelPainter(Painter):
    """Paints into its own BGRA array, with kernels for clouds and cached masks for text."""

    def __init__(self, width: int, height: int, scale: float, typeface: Typeface) -> None:
        self.pixels: Bytes = np.zeros((height, width, 4), np.uint8)
        self.words = self.pixels.view(np.uint32)[..., 0]
        area = Rect(0, 0, width / scale, height / scale)
        super().__init__(_surface(self.pixels), area, scale, typeface)
        self._box: Box = (0, 0, width, height)

    def confine(self, box: Box) -> None:
        """Paint only inside these pixels from now on."""
        left, top, right, bottom = self._box = box
        self.context.reset_clip()
        self.context.save()
        self.context.identity_matrix()
        self.context.rectangle(left, top, right - left, bottom - top)
        self.context.restore()
        self.context.clip()

    def clear(self, color: Color) -> None:
        left, top, right, bottom = self._box
        self.words[top:bottom, left:right] = _packed(color, 1)[0]

    def box_of(self, rect: Rect) -> Box:
        left, top, right, bottom = self._box
        return (
            max(round(rect.x * self.scale), left),
            max(round(rect.y * self.scale), top),
            min(round(rect.right * self.scale), right),
            min(round(rect.bottom * self.scale), bottom),
        )

    def rgb(self) -> Bytes:
        return np.ascontiguousarray(self.pixels[..., 2::-1])

    def _splat(self, shape: Dots | Segments, alpha: float, clip: Rect) -> bool:
        if not len(shape[0]):
            return True
        colors, pick = _packed(shape.color, alpha), _picks(shape)
        target = self.words, self.box_of(clip), float(self.scale)
        if isinstance(shape, Dots):
            radii = _float32(np.reshape(shape.radius, -1))
            edge = int(_packed(shape.edge, 1)[0]) if shape.edge else 0
            splat.dots(*target, _float32(shape.xy), radii, colors, pick, float(shape.ring), edge)
        else:
            ends = _float32(shape.start), _float32(shape.end)
            splat.segments(*target, *ends, float(shape.width), colors, pick)
        return True

    def _text(self, text: Text, alpha: float) -> None:
        if text.color[3] * alpha <= INVISIBLE:
            return
        column, across = divmod(round(text.x * self.scale * _SUBPIXELS), _SUBPIXELS)
        row, down = divmod(round(text.y * self.scale * _SUBPIXELS), _SUBPIXELS)
        at_origin = (text.text, across / _SUBPIXELS, down / _SUBPIXELS, text.size * self.scale)
        mask, left, top = _mask(self.typeface, Text(*at_origin, (0, 0, 0, 1), *text[5:]))
        self.context.save()
        self.context.identity_matrix()
        self.context.set_source_rgba(*fade(text.color, alpha))
        self.context.mask_surface(mask, column + left, row + top)
        self.context.restore()


@lru_cache(4096)
def _mask(typeface: Typeface, text: Text) -> tuple[cairo.ImageSurface, int, int]:
    """The coverage of a line of text, and the offset of its corner."""
    scratch = cairo.Context(cairo.ImageSurface(cairo.FORMAT_A8, 0, 0))
    typeface.trace(scratch, text)
    left, top, right, bottom = (math.floor(side) for side in scratch.path_extents())
    mask = cairo.ImageSurface(cairo.FORMAT_A8, min(right - left + 1, 32767), bottom - top + 1)
    context = cairo.Context(mask)
    context.translate(-left, -top)
    context.append_path(scratch.copy_path())
    context.fill()
    return mask, left, top


def _surface(pixels: Any) -> cairo.ImageSurface:
    height, width = pixels.shape[:2]
    return cairo.ImageSurface.create_for_data(pixels.data, cairo.FORMAT_ARGB32, width, height)


def _premultiplied(rgba: Bytes) -> Bytes:
    bgra = np.array(rgba, order="C")
    bgra[..., 0], bgra[..., 2] = rgba[..., 2], rgba[..., 0]
    if (rgba[..., 3] < 255).any():
        bgra[..., :3] = bgra[..., :3].astype(np.uint16) * rgba[..., 3:] // 255
    return bgra


def _packed(color: Color | Floats, alpha: float) -> Any:
    """Colours as 32-bit ARGB."""
    return _packed_one(color, alpha) if isinstance(color, tuple) else _packed_table(color, alpha)


@lru_cache(256)
def _packed_one(color: Color, alpha: float) -> Any:
    return _packed_table(color, alpha)


def _packed_table(color: Color | Floats, alpha: float) -> Any:
    channels = np.reshape(color, (-1, 4)) * (255, 255, 255, 255 * alpha) + 0.5
    bgra = np.minimum(np.maximum(channels, 0), 255).astype(np.uint8)[:, [2, 1, 0, 3]]
    return np.ascontiguousarray(bgra).view(np.uint32)[:, 0]


def _float32(values: Floats) -> Floats:
    return np.require(values, np.float32, ["C", "W"])


def _picks(shape: Dots | Segments) -> Ints:
    if isinstance(shape.color, tuple) or np.ndim(shape.color) == 1:
        return _NO_PICK
    count, rows = len(shape[0]), len(shape.color)
    pick = np.arange(rows) if shape.pick is None else shape.pick
    pick = np.require(pick, np.int32, ["C", "W"])
    # The kernels do not check their indices.
    if len(pick) != count or pick.view(np.uint32).max() >= rows:
        raise ValueError(f"{type(shape).__name__} needs a colour row for each of {count} shapes")
    return pick


def _each(shape: Dots | Segments | Rects, alpha: float) -> list[Color]:
    if isinstance(shape.color, tuple):
        return [fade(shape.color, alpha)] * len(shape[0])
    table = [(r, g, b, a * alpha) for r, g, b, a in np.reshape(shape.color, (-1, 4)).tolist()]
    if shape.pick is not None:
        return [table[row] for row in shape.pick.tolist()]
    return table * len(shape[0]) if np.ndim(shape.color) == 1 else table
