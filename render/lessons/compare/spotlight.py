"""Where the tiles go while one is large, with the others in a strip beside it."""

import numpy as np

from clusterreel.render.parts.motion import between, lerp
from clusterreel.render.story.kit import Rect

_GAP = 20


def focused(cells: list[Rect], rect: Rect, focus: float, apart: float) -> list[Rect]:
    """The cells on their way to the places that they have while one tile is large."""
    if not apart:
        return cells
    before, after, t = between(focus, len(cells))
    old, new = (np.array(_around(large, len(cells), rect)) for large in (before, after))
    return [Rect(*box) for box in lerp(np.array(cells), lerp(old, new, t), apart).tolist()]


def _around(large: int, count: int, rect: Rect) -> list[Rect]:
    if rect.width >= 1.2 * rect.height:
        main, strip = rect.split_x(0.73 * rect.width, _GAP)
        strip = strip.inset(0, max(rect.height - (count - 1) * strip.width, 0) / 2)
        small = strip.grid(1, count - 1, 10)
        if count == 2 and large:  # two tiles keep their sides
            main, small = main._replace(x=rect.right - main.width), [strip._replace(x=rect.x)]
    else:
        main, strip = rect.split_y(0.74 * rect.height, _GAP)
        small = strip.grid(count - 1, 1, 10)
    return [*small[:large], main, *small[large:]]
