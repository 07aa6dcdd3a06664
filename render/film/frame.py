"""What stands around the stage: the title, the chapter rail, the pseudocode and the caption."""

from collections.abc import Sequence

from clusterreel.render.draw.color import fade, mix
from clusterreel.render.draw.marks import BOLD, Group, Mark, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import BODY, LARGE, SMALL, SMALLEST, Style
from clusterreel.render.parts.plot import CORNER
from clusterreel.render.parts.text import fitted, shortened, wrapped
from clusterreel.render.story.layout import PADDING
from clusterreel.render.story.timeline import Light

_INDENT = 26


def heading(title: str, name: str, facts: Sequence[str], rect: Rect, style: Style) -> list[Mark]:
    """The title over a summary of the data, in which the data's name is the first to be cut."""
    theme, top = style.theme, rect.bottom - 66
    big = Text(title, rect.x, top, 50, theme.ink, weight=BOLD)
    summary = " · ".join(facts)
    room = rect.width - style.typeface.width(f" · {summary}", SMALLEST)
    if name and room > 120:
        summary = f"{shortened(name, room, SMALLEST, style)} · {summary}"
    small = Text(summary, rect.x, rect.bottom - 16, 26, theme.muted)
    return [fitted(big, rect.width, style, BODY), fitted(small, rect.width, style)]


def rail(
    chapters: Sequence[str], current: int, progress: float, rect: Rect, style: Style
) -> list[Mark]:
    theme, gap = style.theme, 10
    needs = [style.typeface.width(name, SMALL) + 14 for name in chapters]
    room = rect.width - gap * (len(chapters) - 1)
    if max(needs) * len(needs) <= room:
        widths = [min(room / len(needs), 240 if rect.height > 60 else room)] * len(needs)
    else:
        widths = [need * room / sum(needs) for need in needs]
    x, size = rect.right - sum(widths) - gap * (len(widths) - 1), SMALL
    size = size if sum(needs) <= room else SMALLEST
    marks: list[Mark] = []
    for index, (name, width) in enumerate(zip(chapters, widths, strict=True)):
        bar = Rect(x, rect.y + 4, width, 6)
        ink = theme.ink if index == current else theme.muted
        marks.append(Rects([bar], theme.neutral if index < current else theme.grid, radius=3))
        marks.append(fitted(Text(name, x, rect.y + 33, size, ink), width, style))
        if index == current:
            lit = bar
        x += width + gap
    done = lit._replace(width=max(lit.width * progress, 6))
    marks.append(Rects([lit], fade(theme.accent, 0.25), radius=3))
    return [*marks, Rects([done], theme.accent, radius=3)]


def card(rect: Rect, style: Style) -> Mark:
    return Rects([rect], style.theme.panel, radius=CORNER)


def pseudocode(lines: Sequence[str], light: Light, rect: Rect, style: Style) -> list[Mark]:
    theme, body = style.theme, rect.inset(14, 18 if rect.height > 44 * len(lines) else 12)
    pitch = min(body.height / len(lines), 56)
    top = body.cy - pitch * len(lines) / 2
    height = (light.last - light.first + 1) * pitch
    band = Rect(body.x, top + light.first * pitch, body.width, height)
    highlight: list[Mark] = [
        Rects([band], fade(theme.accent, 0.15), radius=7),
        Rects([band._replace(width=5)], theme.accent, radius=2),
    ]
    lefts = [rect.x + PADDING + 8 + _INDENT * line.startswith(" ") for line in lines]
    rooms = [body.right - 8 - left for left in lefts]
    ems = [max(style.typeface.width(line.strip(), 1), 1) for line in lines]
    size = int(min(27, pitch * 0.72, *(room / em for room, em in zip(rooms, ems, strict=True))))
    marks = [card(rect, style), Group(highlight, light.alpha)]
    for i, (line, left, room) in enumerate(zip(lines, lefts, rooms, strict=True)):
        lit = light.alpha * min(max(min(i - light.first, light.last - i) + 1, 0), 1)
        color = mix(theme.muted, theme.ink, lit)
        text = Text(line.strip(), left, top + (i + 0.5) * pitch, max(size, SMALLEST), color)
        marks.append(fitted(text, room, style))
    return marks


def caption(text: str, rect: Rect, style: Style) -> list[Mark]:
    """One or two large lines, or three small ones. The subtitle files hold any more than that."""
    for size, most in ((LARGE + 1, 1), (LARGE - 1, 2), (BODY, 2), (SMALL, 3), (SMALLEST, 3)):
        lines = wrapped(text, rect.width, size, style)
        if len(lines) <= most:
            break
    else:
        lines = [*lines[:2], shortened(" ".join(lines[2:]), rect.width, size, style)]
    top = rect.cy - 0.66 * size * (len(lines) - 1) - 2
    return [
        Text(line, rect.cx, top + 1.32 * size * i, size, style.theme.ink, "middle")
        for i, line in enumerate(lines)
    ]
