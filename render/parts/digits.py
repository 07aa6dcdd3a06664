"""Numbers for a table's column."""

import math

from clusterreel.words import Words


def aligned(value: float, deviation: float, words: Words) -> str:
    """To the place of the third digit of the column's deviation, so that a column lines up."""
    if not deviation:
        return words.number(value, 6)
    decimals = 2 - math.floor(math.log10(deviation))
    if decimals <= 7 and abs(value) < 1e18:
        return words.fixed(value, max(decimals, int(decimals >= 0)))
    return words.number(value, min(max(decimals + 1 + int(math.log10(abs(value) or 1)), 3), 15))
