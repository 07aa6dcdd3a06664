"""Fitting text into the room that it has."""

from collections.abc import Sequence

from clusterreel.render.draw.color import Color
from clusterreel.render.draw.marks import REGULAR, Anchor, Text
from clusterreel.render.draw.typeface import ANCHOR_SHIFT
from clusterreel.render.look.style import SMALLEST, Style


def shortened(text: str, width: float, size: float, style: Style, weight: int = REGULAR) -> str:
    """The text, cut with an ellipsis if it is wider than `width`."""
    if style.typeface.width(text, size, weight) <= width:
        return text
    fits, too_long = 0, len(text)
    while too_long - fits > 1:
        length = (fits + too_long) // 2
        if style.typeface.width(text[:length].rstrip() + "…", size, weight) <= width:
            fits = length
        else:
            too_long = length
    return text[:fits].rstrip() + "…"


def fitted(text: Text, width: float, style: Style, smallest: float = SMALLEST) -> Text:
    """The mark, made smaller and then shorter until it fits the width."""
    needed = style.typeface.width(text.text, text.size, text.weight)
    if needed <= width:
        return text
    size = max(int(text.size * width / needed), min(smallest, text.size))
    return text._replace(text=shortened(text.text, width, size, style, text.weight), size=size)


def wrapped(text: str, width: float, size: float, style: Style) -> list[str]:
    """The fewest lines that fit the width, of about equal length."""
    lines = filled(text, width, size, style)
    for share in (0.55, 0.62, 0.7, 0.8, 0.9) if len(lines) > 1 else ():
        narrower = filled(text, width * share, size, style)
        if len(narrower) == len(lines):
            return narrower
    return lines


def phrases(
    parts: Sequence[tuple[str, Color]],
    x: float,
    y: float,
    size: float,
    style: Style,
    anchor: Anchor = "middle",
    width: float = float("inf"),
) -> list[Text]:
    """One line in several colours, made smaller (down to the smallest size) to fit the width."""
    ems = [style.typeface.width(text, 1) for text, _ in parts]
    size = max(min(size, width / max(sum(ems), 1e-9)), SMALLEST)
    x -= sum(ems) * size * ANCHOR_SHIFT[anchor]
    return [Text(text, x + sum(ems[:i]) * size, y, size, c) for i, (text, c) in enumerate(parts)]


def filled(text: str, width: float, size: float, style: Style) -> list[str]:
    lines = [""]
    for word in filter(None, text.replace("\n", " ").split(" ")):
        # A word wider than the line, as in a language without spaces, breaks between characters.
        whole = style.typeface.width(word, size) <= width
        for piece in [f" {word}"] if whole else f" {word}":
            if style.typeface.width((lines[-1] + piece).strip(), size) > width:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines if line.strip()]
