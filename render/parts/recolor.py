"""Points changing cluster, at the cost of a small colour table for each frame."""

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import Color
from clusterreel.render.look.style import Style
from clusterreel.render.parts.motion import lerp


class Recolor:
    """A cross-fade between two labellings in final cluster numbers, with -1 for none."""

    def __init__(self, before: Ints, after: Ints, style: Style) -> None:
        count = len(style.table)
        self.pick: Ints = style.pick(before) * np.int32(count) + style.pick(after)
        self._table = style.table

    def at(self, t: float, unclustered: Color | None = None) -> tuple[Floats, Ints]:
        """The `color` and `pick` of the dots."""
        table = np.vstack([self._table[:-1], unclustered]) if unclustered else self._table
        return lerp(table[:, None], table[None], t).reshape(-1, 4), self.pick


def narrowed(labels: Ints) -> Ints:
    """The labels in the smallest type that holds them, for a stage to keep."""
    return labels.astype(np.min_scalar_type(-int(labels.max(initial=0)) - 2))
