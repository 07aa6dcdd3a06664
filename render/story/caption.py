"""Captions that point: some of their words take the colour of the thing that is lit."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from clusterreel.words import Phrase, Wording, Words

_FIRST_MARKER = 0x10F000  # private use: no font draws these, so no caption holds them
_MARKER = re.compile("([\U0010f000-\U0010fffd])")


class Lit(str):
    """A caption's value that is drawn in a cluster's colour, or by default in the accent."""

    cluster: int | None

    def __new__(cls, text: str, cluster: int | None = None) -> Self:
        lit = super().__new__(cls, text)
        lit.cluster = cluster
        return lit


class Stretch(NamedTuple):
    start: int
    end: int
    cluster: int | None


class Caption(str):
    """Plain text to all but the frame, which colours the `lit` stretches."""

    lit: tuple[Stretch, ...] = ()

    @classmethod
    def of(cls, sentences: Sequence[Wording], words: Words) -> Self:
        found: list[Lit] = []
        caption = cls(" ".join(filter(None, map(words.say, sentences))))
        marked = " ".join(filter(None, (words.say(_marked(one, found)) for one in sentences)))
        text, stretches = "", []
        for index, piece in enumerate(_MARKER.split(marked)):
            if index % 2 and (number := ord(piece) - _FIRST_MARKER) < len(found):
                piece = found[number]
                stretches.append(Stretch(len(text), len(text) + len(piece), piece.cluster))
            text += piece
        if text == caption:
            caption.lit = tuple(stretches)
        return caption


def _marked(value: Any, found: list[Lit]) -> Any:
    """The value with one character standing in for each lit part."""
    if isinstance(value, Lit):
        found.append(value)
        return chr(_FIRST_MARKER + len(found) - 1)
    if isinstance(value, Phrase):
        return Phrase(value.key, **{name: _marked(v, found) for name, v in value.values.items()})
    return tuple(_marked(item, found) for item in value) if isinstance(value, tuple) else value
