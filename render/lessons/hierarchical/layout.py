"""How the points, the dendrogram and the table share the stage as they slide in."""

from typing import NamedTuple

from clusterreel.render.lessons.hierarchical.shot import Shot
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.story.kit import Rect, Style, View

_GAP = 16
_LEAST_POINTS = 380  # a narrower plot gives way to the named tree altogether
_LONG = 3.5  # data this many times as wide as it is high lies over the tree


class Rooms(NamedTuple):
    points: Rect
    tree: Rect | None = None
    table: Rect | None = None
    seen: float = 1  # the points


def rooms(shot: Shot, rect: Rect, style: Style, view: View, table: float, named: float) -> Rooms:
    """`table` is the width of the table, and `named` that of a tree with every leaf named."""
    if style.compact:
        return Rooms(rect)
    if style.page:
        has_tree = shot.grown or shot.knife
        return Rooms(*rect.split_x(0.56 * rect.width, _GAP)) if has_tree else Rooms(rect)
    widest, sheet = style.widest or rect, None
    is_flat = view.kind == "line" or view.x.high - view.x.low > _LONG * (view.y.high - view.y.low)
    is_below = widest.height >= 560 and (is_flat or widest.width < widest.height)
    if table:
        is_beside = widest.width - table >= 480
        rect, sheet = _slid(rect, table if is_beside else 0.6 * rect.height, shot.table, is_beside)
        is_below = is_beside and (is_flat or widest.width - table < 840)
    if is_below:
        slid = shot.tree * (1 - shot.closer)  # a close-up's card needs the height
        points, tree = _slid(rect, (0.46 + 0.1 * shot.spread) * rect.height, slid, False)
        return Rooms(points, tree, sheet)
    usual = max(0.44 * rect.width, named if table else 0)
    wanted = max(named, usual) if named <= widest.width else usual
    if widest.width - wanted - _GAP >= _LEAST_POINTS:
        return Rooms(*_slid(rect, lerp(usual, wanted, shot.spread), shot.tree, True), sheet)
    tree = _slid(rect, lerp(usual, rect.width, shot.spread), shot.tree, True)[1]
    return Rooms(_slid(rect, usual, shot.tree, True)[0], tree, sheet, during(shot.spread, 0.3, 0))


def with_tree(body: Rect, share: float = 0.55) -> tuple[Rect, Rect]:
    """The room of a tile's points, and that of its dendrogram."""
    if body.width > 1.3 * body.height:
        return body.split_x(share * body.width, 8)
    return body.split_y(share * body.height, 8)


def _slid(rect: Rect, size: float, t: float, beside: bool) -> tuple[Rect, Rect | None]:
    """What is left of `rect`, and a card this far in from the right or from below."""
    if not t:
        return rect, None
    if beside:
        left = rect.trim(right=t * (size + _GAP))
        return left, Rect(left.right + _GAP, rect.y, size, rect.height)
    left = rect.trim(bottom=t * (size + _GAP))
    return left, Rect(rect.x, left.bottom + _GAP, rect.width, size)
