"""Telling when the columns are one quantity at a series of times or wavelengths.

The headers must say so, and the values must bear it out: numbered questions, components and
pixels are no series.
"""

import re
from collections.abc import Sequence
from datetime import date
from itertools import pairwise

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.data.forms import Curves

_FEWEST = 8  # columns
_MOST_COUNTED = 100  # more columns that are only numbered from 0 or 1 are pixels or an embedding
_YEARS = 1500, 2200
_ROUGHEST = 0.5  # neighbours' squared difference, as a share of that of any two columns
_GLANCE = 1000
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(r"(?i)(?:.*[\W_])?([a-z]{3})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?\.?")
_NUMBERED = re.compile(r"(\D*)(\d+(?:\.\d+)?)(\D*|\s*cm-1)")
_WORLD_BANK = re.compile(r" \[YR\d{4}\]$")
_CLOCK = re.compile(r"(\d\d?):([0-5]\d)(?::00)?")
_DATE = re.compile(r"(\d{4})-(\d\d)(?:-(\d\d))?")
_ALONG = re.compile(
    r"(?i)(?<![a-z])(t|time|ms|sec|min|minute|h|hr|hour|day|wk|week|month|yr|year|age"
    r"|nm|um|µm|wl|wavelength|hz|khz|cm-1)s?(?![a-z])"
)


def curves_in(columns: Sequence[str], values: Floats) -> Curves | None:
    if len(columns) < _FEWEST:
        return None
    for reading in (_numbered, _clocked, _dated, _monthly):
        if curves := reading(columns):
            ways = {np.sign(b - a) for a, b in pairwise(curves.places)}
            return curves if ways in ({1}, {-1}) and _is_smooth(values) else None
    return None


def _matches(pattern: re.Pattern[str], columns: Sequence[str]) -> list[re.Match[str]]:
    found = [match for column in columns if (match := pattern.fullmatch(column))]
    return found if len(found) == len(columns) else []


def _numbered(columns: Sequence[str]) -> Curves | None:
    found = _matches(_NUMBERED, [_WORLD_BANK.sub("", column) for column in columns])
    if len(wordings := {(match[1], match[3]) for match in found}) != 1:
        return None
    places, wording = tuple(float(match[2]) for match in found), " ".join(wordings.pop())
    if all(_YEARS[0] <= place <= _YEARS[1] and place.is_integer() for place in places):
        is_unit = found[0][3].strip(" _") and _ALONG.search(found[0][3])
        return Curves(places, tuple(match[0] if is_unit else match[2] for match in found))
    if _ALONG.search(wording):
        return Curves(places, tuple(column.replace("_", " ") for column in columns))
    is_counted = min(places) in (0, 1) and max(places) - min(places) == len(places) - 1
    # R writes X before a header that is a number.
    is_bare = not wording.strip() or (wording.strip() == "X" and not is_counted)
    if is_bare and not (is_counted and len(places) > _MOST_COUNTED):
        return Curves(places, tuple(match[2] for match in found))
    return None


def _clocked(columns: Sequence[str]) -> Curves | None:
    found = _matches(_CLOCK, columns)
    hours = tuple(int(match[1]) + int(match[2]) / 60 for match in found)
    return Curves(hours, tuple(f"{match[1]}:{match[2]}" for match in found)) if found else None


def _dated(columns: Sequence[str]) -> Curves | None:
    try:
        days = [date(*(int(part or 1) for part in m.groups())) for m in _matches(_DATE, columns)]
    except ValueError:
        return None
    return Curves(tuple(float(day.toordinal()) for day in days), tuple(columns)) if days else None


def _monthly(columns: Sequence[str]) -> Curves | None:
    months = [match[1] for match in _matches(_MONTH, columns)]
    if not months or not {month.lower() for month in months} <= {*_MONTHS}:
        return None
    first = _MONTHS.index(months[0].lower())  # a year may begin in any month
    places = (float((_MONTHS.index(month.lower()) - first) % 12) for month in months)
    return Curves(tuple(places), tuple(month.title() for month in months))


def _is_smooth(values: Floats) -> bool:
    """Whether a row's neighbouring cells are much more alike than any two of its cells."""
    some = values[:: len(values) // _GLANCE + 1]
    steps, spread = (np.diff(some, axis=1) ** 2).mean(), 2 * some.var(axis=1, ddof=1).mean()
    return bool(steps < _ROUGHEST * spread)
