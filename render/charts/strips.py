"""A strip for each cluster over one axis, with its name on the left and a figure on the right."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.charts.diagram import LINE, cluster_name, spaced
from clusterreel.render.draw.marks import BOLD, Mark, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALL, SMALLEST, Style
from clusterreel.render.parts.text import shortened

_NAME_SHARE = 0.34


class Strips(NamedTuple):
    area: Rect
    bands: list[Rect]
    labels: list[Mark]

    @classmethod
    def of(
        cls,
        clusters: Sequence[int],
        values: Sequence[str],
        rect: Rect,
        style: Style,
        weights: Floats | Ints | None = None,
    ) -> Self:
        """Heights follow `weights`. Where labels would collide, the taller strip's stays."""
        width, room, count = style.typeface.width, _NAME_SHARE * rect.width, len(clusters)
        names = [shortened(cluster_name(c, style), room, SMALL, style, BOLD) for c in clusters]
        left = max(width(name, SMALL, BOLD) for name in names) + 16
        right = max((width(value, SMALLEST) + 16 for value in values), default=0)
        area = rect.trim(left=left, right=right)
        heights = _heights(np.ones(count) if weights is None else weights, area.height)
        tops, gap = area.y + heights.cumsum() - heights, min(6, 0.25 * heights.min())
        bands = [Rect(area.x, y, area.width, h - gap) for y, h in zip(tops, heights, strict=True)]
        ys = [min(max(band.cy, area.y + 10), area.bottom - 10) for band in bands]
        labels: list[Mark] = []
        for i in spaced(ys, LINE, np.argsort(-heights.round(6), kind="stable").tolist()):
            ink = style.ink(clusters[i])
            labels.append(Text(names[i], area.x - 16, ys[i], SMALL, ink, "end", BOLD))
            if values:
                labels.append(Text(values[i], rect.right, ys[i], SMALLEST, style.theme.ink, "end"))
        return cls(area, bands, labels)


def _heights(weights: Floats | Ints, total: float) -> Floats:
    """In proportion, but each tall enough for its label if all can be."""
    least = LINE + 2 if (LINE + 2) * len(weights) <= total else 0.25 * total / len(weights)
    small = np.zeros(len(weights), bool)
    while True:
        unit = (total - least * small.sum()) / max(weights[~small].sum(), 1)
        if not (more := ~small & (weights * unit < least)).any():
            return np.where(small, least, weights * unit)
        small |= more
