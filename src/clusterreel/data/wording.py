"""Small pieces of the reader's notes and messages."""

from collections.abc import Iterable

from clusterreel.words import Phrase, Words


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def quoted(text: str) -> str:
    """A user's text, kept short and with its control characters escaped."""
    return repr(text if len(text) <= 40 else text[:39] + "…")


def named(names: Iterable[str], most: int = 6) -> Phrase | tuple[str, ...]:
    """Quoted names as a value for a phrase, with the middle of a long list left out."""
    shown = tuple(map(quoted, names))
    if len(shown) <= most:
        return shown
    first = ", ".join(shown[: most // 2])
    return Phrase("data.note.many_columns", first=first, last=shown[-1], count=len(shown))


def listed(names: Iterable[str], most: int = 6) -> str:
    """The same, for a message."""
    return Words().say(named(names, most))


def reason(key: str) -> Phrase:
    """What a column holds, or is used for, in place of measurements."""
    return Phrase(f"data.reason.{key}")
