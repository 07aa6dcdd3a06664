"""Named markers for clusters, so that colour is never the only cue."""

from collections.abc import Sequence

import numpy as np

from clusterreel.arrays import Floats, Ints
from clusterreel.render.draw.color import fade, ink_on
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Rects, Segments, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import SMALL, SMALLEST, Style
from clusterreel.render.parts.text import shortened

_LONGEST_NAME = 240
_CROWDED = 0.2  # share of the plot that badges may cover before they give way to plain markers
_PUSHES = 40
_LEADER_GAP = 9


def badges(
    xy: Floats,
    clusters: Sequence[int] | Ints,
    rect: Rect,
    style: Style,
    alpha: float | Floats = 1,
    tags: Sequence[Group] = (),
    offsets: Floats | float = 0,
    crossed: float = 0,
) -> list[Mark]:
    """A badge at each position in `rect`. One that must make room is tied to its true place.

    They also keep clear of `tags`, as made by `tags.tag`. Each stands at its `offsets` from its
    position, which is `crossed` if it is a centre.
    """
    theme, alphas = style.theme, np.broadcast_to(alpha, len(xy))
    inside = ((xy >= (rect.x, rect.y)) & (xy <= (rect.right, rect.bottom))).all(axis=1)
    shown = np.flatnonzero(inside & (alphas > 0)).tolist()
    size, height = _type(len(xy), style)
    colors = np.reshape([style.color(clusters[i]) for i in shown], (-1, 4))
    colors[:, 3] = alphas[shown]
    if are_crowded(len(xy), rect, style):
        return [Dots(xy[shown], 6, colors, edge=theme.ink)]
    names = [shortened(style.name(clusters[i]), _LONGEST_NAME, size, style, BOLD) for i in shown]
    widths = [style.typeface.width(name, size, BOLD) + 14 * (len(name) > 1) for name in names]
    sizes = np.column_stack([np.maximum(widths, height), np.full(len(shown), height)])
    placed = _apart((xy + offsets)[shown], sizes + 5, alphas[shown], rect, tags)
    ties = np.tile(theme.ink, (len(shown), 1))
    ties[:, 3] = alphas[shown] * np.clip(np.abs(placed - xy[shown]).max(axis=1) / 6, 0, 1)
    ways = placed - xy[shown]
    gaps = ways * np.minimum(_LEADER_GAP / np.maximum(np.hypot(*ways.T), 1e-9), 1)[:, None]
    marks: list[Mark] = [Group([Segments(xy[shown] + gaps, placed, 1.6, ties)], 0.75)]
    if crossed:
        marks += crosses(xy[shown], alphas[shown] * crossed, style, 0.38 * height)
    for i, name, (x, y), (width, _) in zip(shown, names, placed.tolist(), sizes, strict=True):
        box, color = Rect(x - width / 2, y - height / 2, width, height), style.color(clusters[i])
        # In grey print a letter sinks into a mid tone, so on a page the colour is the rim.
        rim, face = (color, theme.background) if style.page else (theme.ink, color)
        boxes = [box.inset(-2.5), box, box.inset(3.5 if style.page else 2.5)]
        badge: list[Mark] = [
            Rects(boxes, np.array([theme.background, rim, face]), radius=height),
            Text(name, x, y, size, ink_on(face), "middle", BOLD),
        ]
        marks.append(Group(badge, float(alphas[i])))
    return marks


def badge_size(clusters: Sequence[int] | Ints, style: Style) -> tuple[float, float]:
    """The width and height of the largest of these clusters' badges."""
    size, height = _type(len(clusters), style)
    widest = max(style.typeface.width(style.name(cluster), size, BOLD) for cluster in clusters)
    return max(min(widest, _LONGEST_NAME) + 14, height), height


def are_crowded(count: int, rect: Rect, style: Style) -> bool:
    """Whether so many badges give way to plain markers."""
    home = style.home_for(rect)
    return count * (_type(count, style)[1] + 6) ** 2 > _CROWDED * home.width * home.height


def crosses(xy: Floats, alpha: Floats, style: Style, arm: float = 10) -> list[Mark]:
    """Open in the middle, to leave a point under one in sight."""
    arms = np.array([[[1, 0]], [[0, 1]], [[-1, 0]], [[0, -1]]]) * arm
    start, end = (xy + 0.45 * arms).reshape(-1, 2), (xy + arms).reshape(-1, 2)
    marks: list[Mark] = []
    for color, width in ((style.theme.background, 6.5), (style.theme.ink, 3.6)):
        colors = np.tile(color, (len(start), 1))
        colors[:, 3] = np.tile(alpha, 4)
        marks.append(Segments(start, end, width, colors))
    return marks


def _type(count: int, style: Style) -> tuple[int, int]:
    return (SMALL, 40) if count <= 12 and not style.compact else (SMALLEST, 31)


def trails(start: Floats, end: Floats, centers: int, style: Style) -> list[Mark]:
    """The legs of the paths that this many centres have taken."""
    theme, weight = style.theme, 1 if centers <= 12 and not style.compact else 0.65
    return [
        Segments(start, end, 6.5 * weight, fade(theme.background, 0.8)),
        Segments(start, end, 2.6 * weight, theme.ink),
        Dots(start, 4.2 * weight, theme.ink),
    ]


def _apart(
    xy: Floats, sizes: Floats, presence: Floats, rect: Rect, tags: Sequence[Group]
) -> Floats:
    """Push overlapping boxes apart, smoothly in their positions, so that moving ones never jump."""
    low, high = (rect.x, rect.y) + sizes / 2, (rect.right, rect.bottom) - sizes / 2
    for tag in tags:
        if tag.clip and tag.alpha:
            apart = np.abs(xy[:, 0] - tag.clip.cx) - tag.clip.width / 2
            push = np.clip(2 - 2 * apart / sizes[:, 0], 0, 1) * min(3 * tag.alpha, 1)
            if tag.clip.cy < rect.cy:
                low[:, 1] += (tag.clip.bottom - rect.y) * push
            else:
                high[:, 1] -= (rect.bottom - tag.clip.y) * push
    # A fixed lean parts boxes that coincide, or that lie on one line.
    lean = np.array([[0.6, -0.8]]) * (np.arange(len(xy))[:, None] % 3 - 1)
    lean += np.arange(len(xy))[:, None] * 0.02
    reach = (sizes[:, None] + sizes[None]) / 2
    weight = np.minimum(presence * 2, 1)
    weight = weight[:, None] * weight[None] * (1 - np.eye(len(xy)))
    placed = np.clip(xy, low, high)
    for _ in range(_PUSHES):
        offset = ((placed + lean)[:, None] - (placed + lean)[None]) / reach
        squares = offset * offset
        distance = np.sqrt(np.sqrt((squares * squares).sum(axis=2)))
        depth = np.maximum(1 - distance, 0) * weight
        if not depth.any():
            break
        push = offset * reach * (depth / (distance + 0.05))[..., None]
        placed = np.clip(placed + 0.35 * push.sum(axis=1), low, high)
    return placed
