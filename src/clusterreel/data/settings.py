"""The options that say how to read data and which parts of it to use."""

from dataclasses import dataclass
from typing import Any, Literal

from clusterreel.limits import MAX_POINTS
from clusterreel.options import Options, option


@dataclass(frozen=True)
class DataSettings(Options):
    columns: tuple[str | int, ...] | None = option(
        None,
        "columns to cluster, by name or position from 1 (default: numeric ones)",
        metavar="A,B",
    )
    truth: Any = option(None, "column of known classes to score against", metavar="COLUMN")
    scale: Literal["none", "standard"] = option(
        "none", "'standard' gives each column mean 0 and deviation 1"
    )
    n: int | None = option(None, "points in a built-in set", minimum=1, maximum=MAX_POINTS)
    noise: float | None = option(None, "noise of a built-in set", minimum=0)
    data_seed: int | None = option(None, "seed of a built-in set (default: 0)", minimum=0)
    sheet: str | int | None = option(None, "worksheet to read", metavar="NAME")
    missing: tuple[str | float, ...] = option((), "values that mean missing", metavar="VALUE")
    delimiter: str | None = option(None, "character between cells", metavar="CHAR")
    decimal: Literal[".", ","] | None = option(None, "decimal mark")
    encoding: str | None = option(None, "text encoding, such as cp1252", metavar="NAME")
    header_row: int | None = option(None, "line of the header, from 1; 0 for none", minimum=0)
