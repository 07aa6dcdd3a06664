"""A column's name as a sentence says it: body_mass_g is body mass, measured in g."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from clusterreel.data.row_names import tidied

# Brackets may hold any remark, and a last word may be anything, so only these count as units.
_AFTER_A_NAME = "mm|cm|km|g|kg|mg|ml|ms|sec|mph|kmh|kwh|kWh|hz|Hz|ppm|usd|USD|eur|EUR|lb|lbs"
_IN_BRACKETS = rf"{_AFTER_A_NAME}|[%$€£msh]|°[CF]?|min|days|years|ft|in|\w{{1,4}}/\w{{1,4}}"
_WITH_UNIT = re.compile(rf"(.{{2,}}?)(?: ({_AFTER_A_NAME})| ?[(\[]({_IN_BRACKETS})[)\]])")


class Measure(NamedTuple):
    label: str
    unit: str = ""


def measures(columns: Sequence[str]) -> list[Measure]:
    """Columns that only their units tell apart keep their whole names."""
    split = [_measure(column) for column in columns]
    uses = Counter(measure.label for measure in split)
    return [m if uses[m.label] == 1 else Measure(c) for m, c in zip(split, columns, strict=True)]


def _measure(column: str) -> Measure:
    spaced = tidied(re.sub(r"_|(?<=[^\W\d]{2})\.(?=[^\W\d]{2})", " ", column)) or column
    match = _WITH_UNIT.fullmatch(spaced)
    return Measure(match[1], match[2] or match[3]) if match else Measure(spaced)
