"""The known classes against the clusters: where each class went, and how much of it went wrong."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.selection.confusion import OTHER
from clusterreel.algorithms.selection.mistakes import Mistakes
from clusterreel.arrays import Ints
from clusterreel.render.draw.color import ink_on
from clusterreel.render.draw.marks import BOLD, Dots, Group, Mark, Rects, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.look.style import BODY, LARGE, SMALL, SMALLEST, Style
from clusterreel.render.parts.plot import CORNER
from clusterreel.render.parts.portraits import class_name
from clusterreel.render.parts.text import fitted

_HEAD, _PADDING = 116, 26
_TIGHTEST, _ROOMIEST = 34, 104


class KnownClass(NamedTuple):
    code: int  # or OTHER, for the small classes together
    name: str
    wears: int  # the cluster whose colour it takes
    counts: Ints  # in each cluster, and last in none
    wrong: int


def class_colors(mistakes: Mistakes, k: int) -> Ints:
    """The cluster whose colour each class wears, and last -1 for no class."""
    single = mistakes.partners < 0
    return np.append(np.where(single, k + np.cumsum(single) - 1, mistakes.partners), -1)


def known_classes(result: Result, mistakes: Mistakes, style: Style) -> list[KnownClass]:
    confusion, data, words = result.confusion, result.data, style.words
    assert confusion
    assert data.truth is not None
    wears = class_colors(mistakes, result.k)
    wrong = np.bincount(data.truth[mistakes.rows], minlength=len(wears))
    wrong[OTHER] = len(mistakes.rows) - wrong[[c for c in confusion.classes if c != OTHER]].sum()

    def named(code: int) -> str:
        if code == OTHER:
            return words("meaning.classes.other")
        name = class_name(data.truth_names[code], words)
        return name if style.typeface.covers(name) else class_name(str(code + 1), words)

    return [
        KnownClass(code, named(code), int(wears[code]), counts, int(wrong[code]))
        for code, counts in zip(confusion.classes, confusion.counts.T, strict=True)
    ]


def class_table(
    classes: Sequence[KnownClass], ringed: bool, rect: Rect, style: Style, judged: float
) -> list[Mark]:
    """A bar for each of the largest classes, in its clusters' colours. `judged` adds the counts."""
    words, theme = style.words, style.theme
    wrong, total = sum(c.wrong for c in classes), sum(int(c.counts.sum()) for c in classes)
    room = rect.height - _HEAD - 2 * _PADDING
    fit = max(int(room // _TIGHTEST), 2)
    by_size = sorted(classes, key=lambda c: (c.code == OTHER, -c.counts.sum()))
    largest = by_size[: fit - (len(classes) > fit)]
    shown = [c for c in classes if any(c is other for other in largest)]
    lines = len(shown) + (len(shown) < len(classes))
    pitch = min(room / lines, _ROOMIEST)
    card = rect.inset(0, (room - pitch * lines) / 2)
    head, body = card.inset(_PADDING).split_y(_HEAD)
    left = min(max(style.typeface.width(c.name, SMALL, BOLD) for c in shown), body.width / 4) + 50
    right = style.typeface.width(words("meaning.classes.wrong"), SMALLEST) + 24
    right = max(right, style.typeface.width(words.number(wrong), BODY, BOLD) + 24)
    went = Text(words("meaning.classes.went"), head.x, head.bottom - 20, SMALLEST, theme.muted)
    marks: list[Mark] = [Rects([card], theme.panel, radius=CORNER)]
    marks.append(fitted(went, head.width - right, style))
    verdict = _verdict(wrong, total, ringed, head, style)
    verdict.append(went._replace(text=words("meaning.classes.wrong"), x=head.right, anchor="end"))
    longest = max(int(c.counts.sum()) for c in shown)
    for index, known in enumerate(shown):
        line = Rect(body.x, body.y + index * pitch, body.width, pitch)
        name = Text(known.name, line.x + 32, line.cy, SMALL, style.ink(known.wears), weight=BOLD)
        marks.append(Dots(np.array([[line.x + 10, line.cy]]), 9, style.color(known.wears)))
        marks.append(fitted(name, left - 49, style))
        bar = line.trim(left=left, right=right).inset(0, max(pitch * 0.22 - 5, 2))
        marks += _bar(known, bar, bar.width / longest, style)
        count, ink = words.number(known.wrong), theme.accent if known.wrong else theme.muted
        verdict.append(Text(count, line.right, line.cy, BODY, ink, "end", BOLD))
    if len(shown) < len(classes):
        more = words("meaning.classes.more")
        marks.append(Text(more, body.x, body.bottom - pitch / 2, SMALLEST, theme.muted))
    return [*marks, Group(verdict, judged)]


def _verdict(wrong: int, total: int, ringed: bool, head: Rect, style: Style) -> list[Mark]:
    theme, y, indent = style.theme, head.y + 24, 44 * (ringed and wrong > 0)
    key = "meaning.classes.some_wrong" if wrong else "meaning.classes.none_wrong"
    text = style.words(key, count=wrong, total=total)
    title = Text(text, head.x + indent, y, LARGE, theme.ink, weight=BOLD)
    ring = Dots(np.array([[head.x + 14, y]]), 13, theme.accent, ring=3)
    return [*[ring] * bool(indent), fitted(title, head.width - indent, style)]


def _bar(known: KnownClass, bar: Rect, unit: float, style: Style) -> list[Mark]:
    """The largest part first. A part is named and counted if it has the room."""
    marks: list[Mark] = []
    x, slots = bar.x, len(known.counts)
    for slot in np.argsort(-known.counts, kind="stable")[: np.count_nonzero(known.counts)].tolist():
        cluster, count = -1 if slot == slots - 1 else slot, int(known.counts[slot])
        part, color = bar._replace(x=x, width=count * unit), style.color(cluster)
        marks.append(Rects([part._replace(width=max(part.width - 2, 1.5))], color, radius=4))
        name = style.name(cluster) or style.words("meaning.classes.noise")
        for text in (style.words("meaning.classes.part", name=name, count=count), name):
            if style.typeface.width(text, SMALLEST, BOLD) + 8 <= part.width:
                marks.append(
                    Text(text, part.cx - 1, part.cy, SMALLEST, ink_on(color), "middle", BOLD)
                )
                break
        x = part.right
    return marks
