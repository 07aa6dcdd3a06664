"""What the used rows are called: the user's names for them, and their numbers in the input."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clusterreel.arrays import Bools, Ints
from clusterreel.data.wording import listed, quoted
from clusterreel.errors import OptionError, suggestion

MOST_FOUND = 12
_MOST_PIECES = 100
_LONGEST = 60
_MOST_COMPARED = 20_000  # names that a misspelt one is held against


@dataclass(frozen=True, eq=False)
class RowNames:
    """A row is given by its position among the used rows, as in `result.clusters`."""

    names: Sequence[str] | None = None  # one for each input row
    skipped: Ints = field(default_factory=lambda: np.empty(0, int))  # positions in the input

    @classmethod
    def of(cls, names: Sequence[str] | None, used: Bools | None) -> RowNames:
        return cls(names) if used is None else cls(names, np.flatnonzero(~used))

    def __reduce__(self) -> tuple[Any, ...]:
        # As plain text, so that a worker needs no library that read the table.
        return RowNames, (self.names and list(self.names), self.skipped)

    def number(self, row: int) -> int:
        """From 1 and counting skipped rows, as in labels.csv."""
        used_before = self.skipped - np.arange(len(self.skipped))
        return int(row) + 1 + int(np.searchsorted(used_before, row, side="right"))

    def name(self, row: int) -> str:
        """On one short line, or nothing if the row has no name."""
        return "" if self.names is None else tidied(self.names[self.number(row) - 1])

    def find(self, option: str, wanted: Sequence[str | int], used: int) -> list[int]:
        """The rows with these names or, failing that, numbers."""
        if len(wanted) > _MOST_PIECES:
            raise _too_many(option)
        by_name: dict[str, list[int]] = {}
        for position, name in enumerate(self.names if wanted and self.names else ()):
            by_name.setdefault(_folded(name), []).append(position)
        rows, parts = [], list(wanted)
        while parts:
            # A name with commas in it arrives in pieces.
            joined = {n: ", ".join(map(str, parts[:n])) for n in range(len(parts), 1, -1)}
            count = next((n for n, text in joined.items() if _folded(text) in by_name), 1)
            item = joined.get(count, parts[0])
            position = self._position(option, item, by_name, used + len(self.skipped))
            if position in self.skipped:
                problem = f"names {quoted(str(item))}, a row that was skipped and has no cluster."
                raise OptionError(option, problem)
            rows.append(position - int(np.searchsorted(self.skipped, position)))
            del parts[:count]
        if len(rows := list(dict.fromkeys(rows))) > MOST_FOUND:
            raise _too_many(option)
        return rows

    def _position(
        self, option: str, item: str | int, by_name: dict[str, list[int]], rows: int
    ) -> int:
        text, names = str(item).strip(), self.names or ()
        found = by_name.get(_folded(text), []) if text else []
        found = [i for i in found if names[i].strip() == text] or found
        if len(found) == 1:
            return found[0]
        if found:
            numbers = listed((str(i + 1) for i in found[:6]), 6).replace("'", "")
            problem = f"which {len(found):,} rows are called. Give a row's number, as {numbers}."
        elif text.isdecimal() and len(text) < 12 and 1 <= int(text) <= rows:
            return int(text) - 1
        elif text.removeprefix("-").isdecimal():
            problem = f"but the rows are numbered from 1 to {rows:,}."
        elif self.names is None:
            problem = "but the rows have no names. Add --names COLUMN, or give a row's number."
        else:
            problem = f"which is no row's name.{_near(text, by_name, names)}"
        raise OptionError(option, f"names {quoted(text)}, {problem}")


def tidied(cell: str) -> str:
    """A cell as it can be shown: printable, on one line, and short."""
    text = "".join(filter(str.isprintable, " ".join(unicodedata.normalize("NFC", cell).split())))
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1].rstrip() + "…"


def _too_many(option: str) -> OptionError:
    return OptionError(option, f"can follow at most {MOST_FOUND} rows. Name fewer.")


def _folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def _near(text: str, by_name: dict[str, list[int]], names: Sequence[str]) -> str:
    wanted = _folded(text)
    if wanted and (longer := [found[0] for name, found in by_name.items() if wanted in name][:3]):
        return f" Did you mean {' or '.join(quoted(names[i]) for i in longer)}?"
    alike = sorted(by_name, key=lambda name: name[:2] != wanted[:2])[:_MOST_COMPARED]
    near = suggestion(text, (tidied(names[by_name[name][0]]) for name in alike))
    return near or f" The names begin {listed(names[:3])}."
