"""A line that holds right-to-left text, as runs in the order in which they are seen."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import NamedTuple
from unicodedata import bidirectional

lazy from bidi import get_display

_LETTERS = ("L", "R", "AL")  # the classes that have a direction of their own
_REORDERING = frozenset({"R", "AL", "AN", "RLE", "RLO", "RLI"})


class Stretch(NamedTuple):
    text: str  # as typed
    right_to_left: bool


def stretches(line: str) -> list[Stretch]:
    """Parts of one direction, from the left. Arabic and Hebrew are apart, to be shaped apart."""
    classes: list[str] = [bidirectional(character) for character in line]
    if _REORDERING.isdisjoint(classes):
        return [Stretch(line, False)]
    scripts: Iterator[str] = accumulate(
        classes, lambda last, kind: kind if kind in _LETTERS else last
    )
    keyed = zip(_levels(line), (script == "AL" for script in scripts), line, strict=True)
    parts = [
        (level, "".join(item[2] for item in items))
        for (level, _), items in groupby(keyed, lambda item: item[:2])
    ]
    # Rule L2 of Unicode's algorithm: reverse what lies at each level or deeper, deepest first.
    for depth in range(max(level for level, _ in parts), 0, -1):
        parts = _reversed_from(depth, parts)
    return [Stretch(text, level % 2 == 1) for level, text in parts]


def as_seen(line: str) -> str:
    """The characters from left to right."""
    return "".join(text[::-1] if backwards else text for text, backwards in stretches(line))


def _reversed_from(depth: int, parts: list[tuple[int, str]]) -> list[tuple[int, str]]:
    groups = groupby(parts, lambda part: part[0] >= depth)
    return [part for deep, group in groups for part in list(group)[:: -1 if deep else 1]]


def _levels(line: str) -> list[int]:
    """The library gives levels only in its report, one for each byte, so its version is capped."""
    report = str(get_display(line, base_dir=_base_direction(line), debug=True))
    levels = re.findall(r"\d+", report.rpartition("levels:")[2])
    starts = accumulate((len(character.encode()) for character in line[:-1]), initial=0)
    return [int(levels[start]) for start in starts]


def _base_direction(line: str) -> str | None:
    """That of most words, since an English caption may open with a column's Hebrew name.

    A tie is left to the first letter.
    """
    firsts = [
        next((kind for kind in map(bidirectional, word) if kind in _LETTERS), None)
        for word in line.split()
    ]
    lead = firsts.count("L") - firsts.count("R") - firsts.count("AL")
    return "L" if lead > 0 else "R" if lead < 0 else None
