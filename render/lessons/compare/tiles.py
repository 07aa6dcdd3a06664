"""Where the tiles go: in a grid, or one large with the others in a strip."""

import math

import numpy as np

from clusterreel.render.parts.motion import between, lerp
from clusterreel.render.story.kit import Rect, View

HEADER = 42
_GAP = 20
_WIDEST_PICTURE = 1.5  # times its height


def grid(count: int, rect: Rect, view: View, trees: bool = False) -> list[Rect]:
    """The grid that gives the largest pictures, with a short last row centred."""
    x, y = view.x, view.y
    is_squarish = 0.5 * (y.high - y.low) < x.high - x.low < 1.25 * (y.high - y.low)
    shape = 1 if is_squarish and view.kind != "line" else _WIDEST_PICTURE

    def cells_in(columns: int) -> list[Rect]:
        rows = math.ceil(count / columns)
        spare = max(rect.height - rows * ((1 + trees) * rect.width / columns + HEADER), 0)
        return rect.inset(0, spare / 2).grid(columns, rows, _GAP)

    def picture_width(columns: int) -> float:
        body = cells_in(columns)[0].trim(top=HEADER)
        picture = with_tree(body)[0] if trees else body
        return min(picture.width, shape * picture.height)

    columns = max(range(1, count + 1), key=picture_width)
    cells = cells_in(columns)[:count]
    shift = -count % columns * (cells[0].width + _GAP) / 2
    return [cell._replace(x=cell.x + shift) if cell.y == cells[-1].y else cell for cell in cells]


def with_tree(body: Rect) -> tuple[Rect, Rect]:
    """The room of a tile's points, and that of its dendrogram."""
    if body.width > 1.3 * body.height:
        return body.split_x(0.55 * body.width, 8)
    return body.split_y(0.52 * body.height, 8)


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
