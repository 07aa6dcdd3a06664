"""The highlighted rows on the number line."""

from collections.abc import Mapping

from clusterreel.arrays import Floats
from clusterreel.render.draw.marks import Dots, Mark
from clusterreel.render.parts.callouts import callout, tag_size
from clusterreel.render.story.kit import Rect, Style

_CLEAR = 10


def followed_marks(
    places: Mapping[int, int], xy: Floats, radius: float, rect: Rect, style: Style
) -> list[Mark]:
    """A ring on each row's dot or bar, at its place in `xy`, and a tag above if there is room."""
    marks: list[Mark] = []
    boxes: list[Rect] = []
    for row, place in places.items():
        name, at, ring = style.row_name(row), xy[place], radius + 4
        width, height = tag_size(name, style)
        left = min(max(at[0] - width / 2, rect.x), rect.right - width)
        under = xy[abs(xy[:, 0] - left - width / 2) < width / 2 + radius, 1]
        box = Rect(left, float(under.min(initial=at[1])) - ring - _CLEAR - height, width, height)
        while any(all(box.inset(-3).overlap(other)[2:]) for other in boxes):
            box = box._replace(y=box.y - _CLEAR)
        if box.y < rect.y:
            marks.append(Dots(at[None], ring, style.theme.ink, ring=2.5))
        else:
            boxes.append(box)
            marks.insert(0, callout(name, at, box, style, ring=ring))
    return marks
