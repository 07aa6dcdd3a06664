"""The sums that are written under the picture."""

from collections.abc import Sequence

from clusterreel.render.draw.color import Color
from clusterreel.render.draw.marks import BOLD, Mark, Text
from clusterreel.render.lessons.ckmeans.answer import cost_text
from clusterreel.render.look.style import HUGE, LARGE, SMALL, SMALLEST
from clusterreel.render.parts.text import fitted, phrases
from clusterreel.render.story.kit import Rect, Style

LEFT, RIGHT = 0, 1  # the clusters whose colours the two sides of a cut borrow

type Phrases = list[tuple[str, Color]]


def addition(
    names: Sequence[str], left: float, right: float, box: Rect, style: Style
) -> list[Mark]:
    """Large, with a name under each number. Places are fixed, so changing numbers stand still."""
    theme, size = style.theme, HUGE if box.width >= 900 else LARGE
    cells = box.inset(max(box.width - 1380, 0) / 2, 0).grid(3, 1, 30)
    inks = style.ink(LEFT), style.ink(RIGHT), theme.accent
    marks: list[Mark] = []
    for name, value, ink, cell in zip(names, (left, right, left + right), inks, cells, strict=True):
        number = Text(
            cost_text(value, style.words), cell.cx, box.cy - 18, size, ink, "middle", BOLD
        )
        label = Text(name, cell.cx, box.cy + 0.5 * size + 6, SMALL, ink, "middle")
        marks += [fitted(number, cell.width, style), fitted(label, cell.width + 20, style)]
    for sign, cell in zip("+=", cells, strict=False):
        marks.append(Text(sign, cell.right + 15, box.cy - 18, LARGE, theme.muted, "middle"))
    return marks


def formula(forms: list[Phrases], box: Rect, size: int, style: Style) -> list[Mark]:
    """The first form that fits. It keeps to the left, so that changing numbers do not shake it."""
    for parts in forms:
        if sum(style.typeface.width(text, SMALLEST) for text, _ in parts) <= box.width:
            size = min(size, int(box.height))
            return list(phrases(parts, box.x, box.cy, size, style, "start", box.width))
    return []
