"""A section's table, cut to a length that a page can hold."""

from collections.abc import Sequence
from typing import NamedTuple

from clusterreel.render.story.section import Table

_MOST_ROWS = 200
_MOST_COLUMNS = 16


class Listing(NamedTuple):
    title: str
    headers: Sequence[str]
    rows: list[Sequence[str]]
    wordy: list[bool]  # such columns stand to the left, and numbers to the right
    total: int


def listing_of(table: Table) -> Listing:
    headers = table.headers[:_MOST_COLUMNS]
    rows = [row[:_MOST_COLUMNS] for row in table.rows[:_MOST_ROWS]]
    wordy = [any(sum(map(str.isalpha, row[i])) > 1 for row in rows) for i in range(len(headers))]
    return Listing(table.title, headers, rows, wordy, len(table.rows))
