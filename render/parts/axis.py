"""An axis of a view, and its ticks in the data's own units: plain, logged or in degrees."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from clusterreel.render.parts.ticks import Tick, round_step, ticks
from clusterreel.words import Words

_DEGREE_STEPS = (15, 30, 45, 60, 90, 180)


@dataclass(frozen=True, eq=False)
class Axis:
    """A position p in the view has the reading `origin + unit * p`.

    That is the number that a tick shows, or on a "log" axis log(1 + that number).
    """

    label: str
    low: float
    high: float
    origin: float = 0.0
    unit: float = 1.0
    fixed: bool = False  # the user set the range
    kind: Literal["plain", "log", "longitude", "latitude"] = "plain"

    def readings(self, low: float, high: float) -> tuple[float, float]:
        """Of a range that is given in the data's own units."""
        if self.kind == "log":
            return math.log1p(max(low, -0.5)), math.log1p(max(high, -0.25))
        turns = round((self.origin - (low + high) / 2) / 360) if self.kind == "longitude" else 0
        return low + 360 * turns, high + 360 * turns

    def ticks(self, low: float, high: float, most: int, words: Words) -> list[Tick]:
        """Between two readings, in about `most` intervals. A tick's value is a reading."""
        if self.kind == "plain" or not high > low:
            return ticks(low, high, most, words)
        if self.kind == "log":
            return _log_ticks(max(low, 0), min(high, 700), max(most, 1), words)
        return _degree_ticks(low, high, max(most, 1), words, self.kind == "latitude")


def _log_ticks(low: float, high: float, most: int, words: Words) -> list[Tick]:
    least, greatest = math.expm1(low), math.expm1(high)
    if high - low < math.log(4):
        found = ticks(least, greatest, max(most - 2, 1), words)
        return [Tick(math.log1p(tick.value), tick.label) for tick in found if tick.value >= 0]
    top = math.ceil(high / math.log(10))
    choices = [[m * 10.0**e for e in range(top) for m in ms] for ms in ((1, 2, 5), (1, 3))]
    choices += [[10.0**e for e in range(stride, top, stride)] for stride in range(1, top + 1)]
    for choice in choices:
        values = [
            value for value in (0, *choice) if least * (1 - 1e-9) <= value <= greatest * (1 + 1e-9)
        ]
        readings = list(map(math.log1p, values))
        if all(b - a >= 0.7 * (high - low) / most for a, b in pairwise(readings)):
            break
    return list(map(Tick, readings, map(words.compact, values), strict=True))


def _degree_ticks(low: float, high: float, most: int, words: Words, north: bool) -> list[Tick]:
    if (step := round_step(high - low, most)) > 10:
        step = next((s for s in _DEGREE_STEPS if (high - low) / s <= most), 180)
    decimals = max(-math.floor(math.log10(step) + 1e-9), 0)
    found = []
    for multiple in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1):
        reading = multiple * step
        degrees = round(reading if north else (reading + 180) % 360 - 180, decimals)
        side = (("west", "east"), ("south", "north"))[north][degrees > 0]
        key = f"preparation.degrees.{side if degrees % 180 else 'neither'}"
        if not north or abs(degrees) <= 90:
            found.append(Tick(reading, words(key, degrees=words.fixed(abs(degrees), decimals))))
    return found
