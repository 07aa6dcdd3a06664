"""A photograph, as it is and repainted in its clusters' colours."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clusterreel.arrays import Bytes, Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.data.forms import Photo
from clusterreel.render.draw.color import ink_on
from clusterreel.render.draw.marks import BOLD, Group, Image, Mark, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import BODY, SMALLEST, Style
from clusterreel.render.parts.text import fitted, shortened

HEADING = 46
_LONGEST_SIDE = 960  # about what half of a frame can show
_SWATCH = 56


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """Evenly spaced pixels. None is blended with another, so each has a cluster."""

    pixels: Bytes  # (height, width, 4)

    @classmethod
    def of(cls, photo: Photo, data: Dataset) -> tuple[Thumbnail, Ints]:
        """With the used row of each pixel. A transparent one is given any row."""
        step = max(max(photo.width, photo.height) / _LONGEST_SIDE, 1)
        down, across = (
            (np.arange(math.ceil(side / step)) * step).astype(int).clip(max=side - 1)
            for side in (photo.height, photo.width)
        )
        rows = (down[:, None] * photo.width + across).ravel()
        is_seen = np.ones(len(rows), bool) if data.used is None else data.used[rows]
        if data.used is not None:
            rows = np.searchsorted(data.rows, rows).clip(max=data.n - 1)
        pixels = _as_bytes(colors_of(data.values[rows])) * is_seen[:, None]
        return cls(pixels.reshape(len(down), len(across), 4)), rows

    def fitted(self, box: Rect) -> Rect:
        height, width = self.pixels.shape[:2]
        cell = min(box.width / width, box.height / height)
        return box.inset((box.width - cell * width) / 2, (box.height - cell * height) / 2)

    def repainted(self, labels: Ints, colors: Floats, rect: Rect) -> Image:
        """Each pixel in its row of `colors`. One with the label -1 is left blank."""
        table = _as_bytes(np.vstack([colors, np.zeros(4)])).view(np.uint32)[:, 0]
        words = table.take(labels).reshape(self.pixels.shape[:2]) * (self.pixels[..., 3] > 0)
        return Image(words[..., None].view(np.uint8), rect)


def colors_of(values: Floats) -> Floats:
    """Rows of a picture as colours."""
    colors = np.ones((len(values), 4))
    colors[:, :3] = np.clip(values / 255, 0, 1)
    return colors


def distinct_colors(values: Floats) -> int:
    is_seen = np.zeros(2**24, bool)
    is_seen[(values @ 256.0 ** np.arange(values.shape[1])).astype(np.int32)] = True
    return int(np.count_nonzero(is_seen))


def heading(text: str, picture: Rect, room: Rect, style: Style) -> Mark:
    y = picture.y - HEADING / 2
    title = Text(text, room.cx, y, BODY, style.theme.ink, "middle", BOLD)
    return fitted(title, room.width, style)


def swatches(
    colors: Floats, alphas: Floats, notes: Sequence[Sequence[str]], rect: Rect, style: Style
) -> list[Mark]:
    """The palette in a row. Names, and the lines of `notes` below, show if all of them fit."""
    count, width = len(colors), style.typeface.width
    boxes, gap = _swatch_boxes(count, rect)
    room = boxes[0].width
    lines = [line for line in notes if all(width(text, SMALLEST) <= room - 2 for text in line)]
    marks: list[Mark] = []
    for cluster, (box, (red, green, blue, _)) in enumerate(
        zip(boxes, colors.tolist(), strict=True)
    ):
        color = red, green, blue, 1.0
        own: list[Mark] = [Rects([box], color, radius=gap)]
        if room >= 34:
            name = shortened(style.name(cluster), room - 4, SMALLEST, style, BOLD)
            own.append(Rects([box], style.theme.neutral, radius=gap, ring=1.2))
            own.append(Text(name, box.cx, box.cy, SMALLEST, ink_on(color), "middle", BOLD))
        for i, line in enumerate(lines):
            y = box.bottom + 20 + 28 * i
            own.append(Text(line[cluster], box.cx, y, SMALLEST, style.theme.muted, "middle"))
        marks.append(Group(own, float(alphas[cluster])))
    return marks


def ring_round_swatch(cluster: int, count: int, rect: Rect, style: Style) -> list[Mark]:
    box = _swatch_boxes(count, rect)[0][cluster]
    return [Rects([box.inset(-1, -3)], style.theme.accent, radius=8, ring=4)]


def _swatch_boxes(count: int, rect: Rect) -> tuple[list[Rect], float]:
    gap = min(8, rect.width / count / 8) * (count <= 64)
    rect = rect.inset(max(rect.width - 200 * count, 0) / 2, 0)
    return rect._replace(height=min(_SWATCH, rect.height)).grid(count, 1, gap), gap


def _as_bytes(colors: Floats) -> Bytes:
    return (255 * colors + 0.5).astype(np.uint8)
