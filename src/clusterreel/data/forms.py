"""What the rows are, when they have a form of their own that they can be drawn in."""

import re
from dataclasses import dataclass
from typing import Any

from clusterreel.limits import MAX_COLUMNS


@dataclass(frozen=True)
class Photo:
    """Each input row is a pixel, line by line from the top left, in 1 or 3 columns of 0 to 255."""

    width: int
    height: int


@dataclass(frozen=True)
class Glyphs:
    """Each row is a small grey image, line by line from the top left."""

    width: int
    height: int


@dataclass(frozen=True)
class Curves:
    """Each row is one quantity, measured at a series of times or wavelengths."""

    places: tuple[float, ...]  # of the columns along that axis, rising or falling
    labels: tuple[str, ...]  # and how each is written


type Form = Photo | Glyphs | Curves


def parse_glyphs(value: Any) -> tuple[int, int]:
    text = "x".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    found = re.fullmatch(r"\s*([0-9]{1,6})\s*[xX\N{MULTIPLICATION SIGN},]\s*([0-9]{1,6})\s*", text)
    if not found or min(size := (int(found[1]), int(found[2]))) < 2:
        raise ValueError(f"must be a width and a height of 2 or more, such as 8x8, not {value!r}.")
    if size[0] * size[1] > MAX_COLUMNS:
        raise ValueError(f"is {text}, which is over the limit of {MAX_COLUMNS:,} columns.")
    return size
