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


def _listed(value: Any) -> str:
    names = value if isinstance(value, tuple | list) else [value]
    if not all(isinstance(name, str) for name in names):
        raise ValueError(f"must be text, such as 'result,silhouette', not {value!r:.80}.")
    return ",".join(names)


@dataclass(frozen=True)
class FigureSettings(Options):
    show: str = option(
        "result",
        "result, silhouette, choose-k, profile, heatmap, dendrogram, sizes, confusion, stability, "
        "convergence, a chapter, or step:N as in steps.csv; a comma list gives panels",
        metavar="WHAT",
        parse=_listed,
    )
    figure_size: tuple[float, float] | None = option(
        None,
        "size on the page, in mm, cm, in or pt (default: 85x60mm, or what names or panels need)",
        metavar="WxHmm",
        parse=_millimetres,
    )
    font_size: float = option(8.0, "size of the text in points", minimum=3, maximum=72)
    dpi: int = option(
        300, "dots an inch of a PNG, a TIFF or a very large cloud", minimum=30, maximum=2400
    )
    markers: bool = option(False, "a shape for each cluster, for print in grey")
    editable: bool = option(False, "real text in an SVG or PDF, for a drawing program")
