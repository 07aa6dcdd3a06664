"""A sentence of the methods paragraph, with the works that it rests on."""

from typing import Any, NamedTuple

from clusterreel.words import Phrase

_LONGEST = 80  # characters of a user's text


class Sentence(NamedTuple):
    phrase: Phrase
    works: tuple[str, ...] = ()


def said(key: str, /, *works: str, **values: Any) -> Sentence:
    return Sentence(Phrase(f"paper.{key}", **values), works)


def clipped(text: str) -> str:
    """On one line, and short enough for a page."""
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST else line[: _LONGEST - 1] + "…"
