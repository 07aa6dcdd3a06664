"""A key to the clusters: their colours or markers, and the names that would cover the points."""

import math
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from clusterreel.render.draw.marks import Dots, Mark, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALLEST, Style
from clusterreel.render.parts.text import fitted

ROW = 30
_SHORT_NAME = 2  # characters; a badge with no more is as small as a letter's
_SWATCH, _GAP = 24, 22


def has_long_names(style: Style) -> bool:
    return any(len(name) > _SHORT_NAME for name in style.names)


def lettered(style: Style) -> Style:
    """The style of a picture whose key has the long names."""
    return replace(style, names=()) if has_long_names(style) else style


class Key(NamedTuple):
    entries: list[str]
    columns: int
    width: float  # of an entry

    @classmethod
    def of(cls, k: int, room: float, style: Style) -> Self:
        if has_long_names(style):
            entries = [f"{lettered(style).name(c)}  {style.name(c)}" for c in range(k)]
        else:
            entries = [style.words("figure.named_cluster", name=style.name(c)) for c in range(k)]
        width = _SWATCH + max(style.typeface.width(e, SMALLEST) for e in entries) + _GAP
        rows = math.ceil(len(entries) / max(int((room + _GAP) / width), 1))
        return cls(entries, math.ceil(len(entries) / rows), min(width, room + _GAP))

    @property
    def height(self) -> float:
        return ROW * math.ceil(len(self.entries) / self.columns)

    def marks(self, rect: Rect, style: Style) -> list[Mark]:
        widths = [self.width] * len(self.entries)
        if self.columns == len(self.entries):  # one row has no columns to keep
            natural = (style.typeface.width(entry, SMALLEST) for entry in self.entries)
            widths = [min(_SWATCH + width + _GAP, self.width) for width in natural]
        marks: list[Mark] = []
        left = rect.cx - (sum(widths[: self.columns]) - _GAP) / 2
        for i, entry in enumerate(self.entries):
            row, column = divmod(i, self.columns)
            x, y = left + sum(widths[:column]), rect.y + (row + 0.5) * ROW
            name = Text(entry, x + _SWATCH, y, SMALLEST, style.theme.ink)
            marks.append(Dots(np.array([[x + 8, y]]), 7, style.color(i)))
            marks.append(fitted(name, widths[i] - _SWATCH - _GAP + 1, style))
        return marks
