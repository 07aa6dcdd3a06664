"""Round numbers for axes."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from clusterreel.render.look.style import SMALLEST, Style
from clusterreel.words import Words


class Tick(NamedTuple):
    value: float
    label: str


def round_step(span: float, most: int) -> float:
    """The smallest of 1, 2, 5, 10... times a power of ten that cuts the span in `most` or fewer."""
    unit = 10.0 ** math.floor(math.log10(span / most))
    return next(unit * m for m in (1, 2, 5, 10) if span / (unit * m) <= most * (1 + 1e-9))


def ticks(low: float, high: float, most: int, words: Words, whole: bool = False) -> list[Tick]:
    """Round values from low to high, at most `most` intervals apart."""
    if not high > low:
        return [Tick(low, words.number(low))]
    step = max(round_step(high - low, max(most, 1)), 1 if whole else 0)
    multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    if len(multiples) < 2 and most < 4 and not (whole and step == 1):
        return ticks(low, high, most + 1, words, whole)
    return [Tick(m * step, _label(m * step, step, max(-low, high), words)) for m in multiples]


def log_ticks(low: float, high: float, most: int, words: Words) -> list[Tick]:
    """Powers of ten between two positive values."""
    first, last = math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9)
    stride = max(math.ceil((last - first) / max(most, 1)), 1)
    powers = [10.0**exponent for exponent in range(last, first - 1, -stride)][::-1]
    return [Tick(power, words.compact(power)) for power in powers]


def ticks_across(
    low: float, high: float, width: float, style: Style, whole: bool = False
) -> list[Tick]:
    """As many ticks as fit side by side along a horizontal axis."""
    return fitting(
        lambda most: ticks(low, high, most, style.words, whole), high - low, width, style
    )


def fitting(
    at_most: Callable[[int], list[Tick]], span: float, width: float, style: Style
) -> list[Tick]:
    """The same, for any way of making ticks with at most so many intervals."""
    found: list[Tick] = []
    for most in range(max(min(int(width / 76), 9), 2), 0, -1):
        if len(found := at_most(most)) < 2:
            return found
        gap = min(b.value - a.value for a, b in pairwise(found)) / span * width
        if widest(found, style) + 28 <= gap:
            return found
    return found[:1]


def widest(found: list[Tick], style: Style) -> float:
    return max((style.typeface.width(tick.label, SMALLEST) for tick in found), default=0)


def _label(value: float, step: float, largest: float, words: Words) -> str:
    digits = math.floor(math.log10(largest)) - math.floor(math.log10(step)) + 1
    if largest >= 1e4 and digits <= 4:
        return words.compact(value, max(digits, 3))
    if largest < 1e-3 or largest >= 1e15:
        return words.number(value, min(digits, 16))
    return words.fixed(value, max(-math.floor(math.log10(step) + 1e-9), 0))
