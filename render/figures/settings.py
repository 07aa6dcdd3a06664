"""The options of one figure."""

import re
from dataclasses import dataclass
from typing import Any

from clusterreel.options import Options, option

MILLIMETRES_IN = {"mm": 1.0, "cm": 10.0, "in": 25.4, "pt": 25.4 / 72}
_LONGEST_SIDE = 2000  # millimetres
_LENGTH = r"\s*(\d+\.?\d*|\.\d+)\s*"


def _millimetres(value: Any) -> tuple[float, float]:
    text = "x".join(map(str, value)) + "mm" if isinstance(value, tuple | list) else str(value)
    match = re.fullmatch(rf"{_LENGTH}[x×]{_LENGTH}(mm|cm|in|pt)\s*", text.lower())
    if not match:
        raise ValueError(
            f"must be WIDTHxHEIGHT in mm, cm, in or pt, such as 85x60mm, not {value!r}."
        )
    width, height = (float(side) * MILLIMETRES_IN[match[3]] for side in match.groups()[:2])
    if not (0 < width <= _LONGEST_SIDE and 0 < height <= _LONGEST_SIDE):
        raise ValueError(f"must have sides above 0 and up to {_LONGEST_SIDE:,} mm, not {text}.")
    return width, height


@dataclass(frozen=True)
class FigureSettings(Options):
    show: str = option(
        "result", "result, convergence, a chapter, or step:N as in steps.csv", metavar="WHAT"
    )
    figure_size: tuple[float, float] | None = option(
        None,
        "size on the page, in mm, cm, in or pt (default: 85x60mm, in proportion to the font size)",
        metavar="WxHmm",
        parse=_millimetres,
    )
    font_size: float = option(8.0, "size of the text in points", minimum=3, maximum=72)
    dpi: int = option(
        300, "dots an inch of a PNG, or of a very large point cloud", minimum=30, maximum=2400
    )
