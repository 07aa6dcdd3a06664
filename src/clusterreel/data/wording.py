"""Small pieces of the reader's notes and messages."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def quoted(text: str) -> str:
    """A user's text, kept short and with its control characters escaped."""
    return repr(text if len(text) <= 40 else text[:39] + "…")


def listed(names: Iterable[str], most: int = 6) -> str:
    """Quoted names as a phrase, with the middle of a long list left out."""
    *first, last = map(quoted, names)
    if len(first) >= most:
        return f"{', '.join(first[: most // 2])} … {last} ({len(first) + 1:,} in all)"
    return f"{', '.join(first)} and {last}" if first else last
