"""Columns that describe the rows without being clustered."""

from dataclasses import dataclass

import numpy as np

from clusterreel.arrays import Floats, Ints

_MOST_CODES = 5  # so few whole numbers are taken for categories


@dataclass(frozen=True, eq=False)
class Descriptor:
    """Numbers, or else categories. Each array has an entry for each input row."""

    column: str
    numbers: Floats | None = None  # NaN in a gap
    codes: Ints | None = None  # -1 in a gap
    categories: tuple[str, ...] = ()


def are_codes(numbers: Floats) -> bool:
    """Whether these numbers name categories, of which a median would say little."""
    present = numbers[~np.isnan(numbers)]
    return bool((present % 1 == 0).all()) and len(np.unique(present)) <= _MOST_CODES
