"""Rows that are small images, drawn as themselves."""

from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.selection.sampling import sample
from clusterreel.arrays import Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.data.forms import Glyphs
from clusterreel.render.draw.color import BLACK, WHITE
from clusterreel.render.draw.marks import Image, Mark
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import Style
from clusterreel.render.parts.motion import lerp

_GLANCE = 2000  # rows
_BLANK = 0.3  # of all cells lie at one end of the range, if the images are ink on a ground
_ACROSS = 13  # images that fit the height of a plot
_SMALLEST, _LARGEST = 18, 84


@dataclass(frozen=True)
class Shading:
    """From values to pixels. Ink takes a cluster's colour; a photograph is tinted by it."""

    form: Glyphs
    ground: float
    full: float
    is_ink: bool

    @classmethod
    def of(cls, form: Glyphs, values: Floats) -> Shading:
        some = values[sample(len(values), _GLANCE)]
        low, high = float(some.min()), float(some.max())
        high, near = high if high > low else low + 1, 0.05 * (high - low)
        dark, light = (some <= low + near).mean(), (some >= high - near).mean()
        if light > max(dark, _BLANK):
            return cls(form, high, low, True)
        return cls(form, low, high, bool(dark > _BLANK))

    def images(
        self, values: Floats, colors: Floats, boxes: list[Rect], style: Style
    ) -> list[Image]:
        """Each row in the middle of its box. A colour's alpha fades the whole image."""
        width, height = self.form.width, self.form.height
        shares = np.clip((values - self.ground) / (self.full - self.ground), 0, 1)[..., None]
        colors = np.asarray(colors)[:, None]
        if self.is_ink:
            rgba = lerp(np.array(style.theme.panel), colors, shares)
        else:
            rgba = lerp(np.array(BLACK), lerp(colors, np.array(WHITE), 0.6 * shares), shares)
        rgba[..., 3] = colors[..., 3]
        pixels = (255 * rgba + 0.5).astype(np.uint8).reshape(-1, height, width, 4)
        return [Image(each, self._fitted(box)) for each, box in zip(pixels, boxes, strict=True)]

    def _fitted(self, box: Rect) -> Rect:
        cell = min(box.width / self.form.width, box.height / self.form.height)
        spare = box.width - cell * self.form.width, box.height - cell * self.form.height
        return box.inset(spare[0] / 2, spare[1] / 2)


@dataclass(frozen=True, eq=False)
class GlyphSample:
    """As many rows as can be drawn at their places in a view without touching."""

    shading: Shading
    rows: Ints
    values: Floats
    spacing: Floats  # along x and y, in the view

    @classmethod
    def of(cls, form: Glyphs, data: Dataset, xy: Floats, is_line: bool) -> GlyphSample:
        spans = np.ptp(xy, axis=0)
        spans = np.where(spans > 0, spans, spans.max() or 1) / (1.2 * _ACROSS, _ACROSS)
        is_equal = spans.min() > 0.2 * spans.max() and not is_line
        spacing = np.full(2, spans.max()) if is_equal else spans
        rows = sample(data.n, _GLANCE)
        rows, kept = np.random.default_rng(0).permutation(rows), []
        while len(rows):
            kept.append(rows[0])
            rows = rows[(np.abs(xy[rows] - xy[rows[0]]) >= spacing).any(axis=1)]
        return cls(Shading.of(form, data.values), np.array(kept), data.values[kept], spacing)

    def side(self, scale: Floats) -> float:
        """Of an image in a plot of this scale, or 0 if it would be too small to read."""
        side = float(0.96 * np.abs(self.spacing * scale).min())
        return min(side, _LARGEST) * (side >= _SMALLEST)

    def marks(self, xy: Floats, colors: Floats, side: float, style: Style) -> list[Mark]:
        """`xy` and `colors` are those of `rows`."""
        boxes = [Rect(x - side / 2, y - side / 2, side, side) for x, y in xy.tolist()]
        images = self.shading.images(self.values, colors, boxes, style)
        return [image for image, color in zip(images, colors, strict=True) if color[3]]
