"""The last picture of a photograph's film: the original beside the result, over its palette."""

from collections.abc import Sequence

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.data.forms import Photo
from clusterreel.render.draw.color import hex_code
from clusterreel.render.draw.marks import Group, Image, Mark
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import Style
from clusterreel.render.parts import photo
from clusterreel.render.parts.memo import remembered
from clusterreel.render.parts.motion import during, smooth, stagger
from clusterreel.render.parts.plot import Plot
from clusterreel.render.parts.recolor import narrowed
from clusterreel.render.story.shot import BaseShot

_PALETTE, _GAP = 118, 20
_DIMMED = 0.55


class Repainting:
    def __init__(self, form: Photo, result: Result) -> None:
        self._thumbnail, rows = photo.Thumbnail.of(form, result.data)
        self._labels = narrowed(result.clusters[rows])
        self._palette = photo.colors_of(result.centers_or_means.round())
        self._shares = (result.sizes / result.n).tolist()
        self.colors = photo.distinct_colors(result.data.values)  # in the original

    def over(
        self, lesson: Sequence[Mark], origin: Plot | None, shot: BaseShot, rect: Rect, style: Style
    ) -> list[Mark]:
        """The lesson's picture gives way to two copies, and the paint sweeps across the second."""
        words, k = style.words, len(self._palette)
        rooms, (left, right), below = self._places(rect)
        edge = right.x + smooth(shot.portraits) * right.width
        painted = self._repainted(right)
        lit: list[Mark] = [self._lit(right, shot.sitter, style)] if shot.sitting else []
        original = self._thumbnail.pixels
        alphas = stagger(shot.portraits, np.linspace(0, 1, k))
        lit += photo.ring_round_swatch(shot.sitter, k, below, style)
        title = photo.heading(words("forms.repainted", count=k), right, rooms[1], style)
        marks = [
            photo.heading(words("forms.original_colors", count=self.colors), left, rooms[0], style),
            Image(original, left),
            Group([Image(original, right)], shot.portraits < 1, right.trim(left=edge - right.x)),
            Group([painted], 1 - _DIMMED * shot.sitting, right._replace(width=edge - right.x)),
            Group(lit, shot.sitting),
            Group([title], during(shot.portraits, 0, 0.4)),
            *photo.swatches(self._palette, alphas, self._notes(style), below, style),
        ]
        t = shot.closing
        return [Group(lesson, during(t, 0.5, 0)), Group(marks, during(t, 0.5, 1))]

    @remembered
    def _notes(self, style: Style) -> list[list[str]]:
        codes = [hex_code((red, green, blue, 1)) for red, green, blue, _ in self._palette.tolist()]
        return [list(map(style.words.percent, self._shares)), codes]

    @remembered
    def _repainted(self, rect: Rect) -> Image:
        return self._thumbnail.repainted(self._labels, self._palette, rect)

    @remembered
    def _lit(self, rect: Rect, cluster: int, style: Style) -> Image:
        """In the accent, since the cluster's own colour may be that of the background."""
        labels = (self._labels == cluster) - 1
        return self._thumbnail.repainted(labels, np.array([style.theme.accent]), rect)

    def _places(self, rect: Rect) -> tuple[list[Rect], list[Rect], Rect]:
        """Side by side or one over the other, whichever shows them larger."""
        area = rect.trim(bottom=_PALETTE + _GAP)

        def pictures(rooms: list[Rect]) -> list[Rect]:
            return [self._thumbnail.fitted(room.trim(top=photo.HEADING)) for room in rooms]

        rooms = max(
            area.grid(2, 1, _GAP), area.grid(1, 2, _GAP), key=lambda r: pictures(r)[0].width
        )
        placed = pictures(rooms)
        return rooms, placed, Rect(rect.x + 1, placed[1].bottom + _GAP, rect.width - 2, _PALETTE)
