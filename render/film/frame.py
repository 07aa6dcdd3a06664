"""What stands around the stage: the title, the chapter rail and the caption."""

from collections.abc import Sequence
from itertools import groupby

from clusterreel.render.draw.color import Color, fade
from clusterreel.render.draw.direction import stretches
from clusterreel.render.draw.marks import BOLD, REGULAR, Mark, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import BODY, LARGE, SMALL, SMALLEST, Style
from clusterreel.render.parts.plot import CORNER
from clusterreel.render.parts.text import fitted, shortened, wrapped
from clusterreel.render.story.caption import Caption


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


def caption(text: str, rect: Rect, style: Style) -> list[Mark]:
    """One or two large lines, or three small ones. The subtitle files hold any more than that."""
    for size, most in ((LARGE + 1, 1), (LARGE - 1, 2), (BODY, 2), (SMALL, 3), (SMALLEST, 3)):
        lines = wrapped(text, rect.width, size, style)
        if len(lines) <= most:
            break
    else:
        lines = [*lines[:2], shortened(" ".join(lines[2:]), rect.width, size, style)]
    top = rect.cy - 0.66 * size * (len(lines) - 1) - 2
    inks = iter(_inks(text, style))
    marks: list[Mark] = []
    for i, line in enumerate(lines):
        plain = Text(line, rect.cx, top + 1.32 * size * i, size, style.theme.ink, "middle")
        own = [None if character.isspace() else next(inks, None) for character in line]
        # Coloured words are set one after another from the left, which suits only such text.
        is_lit = any(own) and not any(part.right_to_left for part in stretches(line))
        marks += _pointing(plain, own, rect.width, style) if is_lit else [plain]
    return marks


def _inks(text: str, style: Style) -> list[Color | None]:
    """The colour of each character but the spaces, which wrapping changes."""
    inks: list[Color | None] = [None] * len(text)
    for start, end, cluster in text.lit if isinstance(text, Caption) else ():
        ink = style.theme.accent if cluster is None else style.ink(cluster)
        inks[start:end] = [ink] * (end - start)
    return [ink for ink, character in zip(inks, text, strict=True) if not character.isspace()]


def _pointing(line: Text, inks: list[Color | None], room: float, style: Style) -> list[Mark]:
    """The line with its lit words in colour, and in bold if there is room."""
    runs = groupby(zip(line.text, inks, strict=True), lambda pair: pair[1])
    parts = [("".join(character for character, _ in run), ink) for ink, run in runs]
    for lit_weight in (BOLD, REGULAR):
        weights = [lit_weight if ink else REGULAR for _, ink in parts]
        widths = [
            style.typeface.width(text, line.size, weight)
            for (text, _), weight in zip(parts, weights, strict=True)
        ]
        if sum(widths) <= room:
            break
    left = line.x - sum(widths) / 2
    return [
        Text(text, left + sum(widths[:i]), line.y, line.size, ink or line.color, weight=weights[i])
        for i, (text, ink) in enumerate(parts)
    ]
