"""A key to the clusters' names, which in a small figure would cover the points."""

import math
from dataclasses import replace

import numpy as np

from clusterreel.render.draw.marks import Dots, Mark, Text, flatten
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALLEST, Style
from clusterreel.render.parts.text import fitted
from clusterreel.render.story.shot import BaseShot
from clusterreel.render.story.story import Stage

_SHORT_NAME = 2  # characters; a badge with no more is as small as a letter's
_ROW, _SWATCH, _GAP = 30, 24, 22
_MOST_HEIGHT = 0.2  # of the figure


def with_key(stage: Stage, shot: BaseShot, rect: Rect, style: Style) -> list[Mark]:
    """The stage with letters on its badges, over a key that gives their names."""
    if any(len(name) > _SHORT_NAME for name in style.names):
        lettered = replace(style, names=())
        letters = [lettered.name(cluster) for cluster in range(len(style.names))]
        entries = [f"{letter}  {name}" for letter, name in zip(letters, style.names, strict=True)]
        width = _SWATCH + max(style.typeface.width(entry, SMALLEST) for entry in entries) + _GAP
        columns = min(max(int(rect.width / width), 1), len(entries))
        rows = math.ceil(len(entries) / columns)
        if rows * _ROW <= _MOST_HEIGHT * rect.height:
            picture, below = rect.split_y(rect.height - rows * _ROW - 4, 4)
            marks = list(stage.draw(shot, picture, lettered))
            if any(isinstance(p.shape, Text) and p.shape.text in letters for p in flatten(marks)):
                below = below.inset(max(below.width - columns * width, 0) / 2, 0)
                return marks + _key(entries, below.grid(columns, rows), style)
    return list(stage.draw(shot, rect, style))


def _key(entries: list[str], cells: list[Rect], style: Style) -> list[Mark]:
    marks: list[Mark] = []
    for cluster, (entry, cell) in enumerate(zip(entries, cells, strict=False)):
        name = Text(entry, cell.x + _SWATCH, cell.cy, SMALLEST, style.theme.ink)
        marks.append(Dots(np.array([[cell.x + 8, cell.cy]]), 8, style.color(cluster)))
        marks.append(fitted(name, cell.width - _SWATCH, style))
    return marks
