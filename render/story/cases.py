"""The words and numbers that any lesson's worked cases share."""

import math

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.data.dataset import Dataset
from clusterreel.render.look.style import Style
from clusterreel.render.parts.case import MOST_MEASURES, Case, Measure
from clusterreel.render.parts.view import View
from clusterreel.words import Words

_MOST_DIGITS = 6
_LONGEST_COLUMN = 24  # characters
_UNEVEN = 1.1  # spreads that differ by less have nothing to show


def alike(values: Floats, words: Words) -> list[str]:
    """Numbers with the same decimals: enough to tell the smallest of each row from the next."""
    rows, largest = np.sort(np.atleast_2d(values), axis=1), float(np.abs(values).max())
    for digits in range(3, _MOST_DIGITS + 1):
        decimals = digits - 1 - math.floor(math.log10(max(largest, 1e-300)))
        decimals -= 0.3 < largest < 1  # 0.68 says as much as 1.39 does
        gaps = np.diff(rows[:, :2], axis=1)
        if (gaps[gaps > 1e-9 * largest] >= 10.0**-decimals).all():
            break
    if not 1e-3 <= largest < 1e7:
        return [words.number(value, digits) for value in np.ravel(values).tolist()]
    return [words.fixed(value, max(decimals, 0)) for value in np.ravel(values).tolist()]


def row_title(row: int, style: Style) -> str:
    return style.row_name(row) if style.rows.name(row) else style.words("case.this_point")


def column_name(data: Dataset, column: int, style: Style) -> str:
    """Its name if the font can draw that, or else its number."""
    name = data.columns[column]
    return name if style.typeface.covers(name) else style.words("case.column", number=column + 1)


def about(data: Dataset, view: View, row: int, words: Words) -> str:
    """Where the row is on the axes, in the data's own units. Only for rows that have names."""
    if not (view.labelled and data.preparation.keeps_columns and view.kind != "projection"):
        return ""
    values = data.preparation.unscaled(data.points[[row]])[0]
    shown = zip(np.nonzero(view.basis.T)[1].tolist(), (view.x, view.y), strict=False)
    parts = [(axis.label, words.number(values[column], 4)) for column, axis in shown]
    if any(len(label) > _LONGEST_COLUMN for label, _ in parts):
        return ""
    return " · ".join(f"{label}\N{NO-BREAK SPACE}{value}" for label, value in parts)


def distance_heading(data: Dataset, view: View, words: Words) -> str:
    """What a distance is measured in, or over, when the picture does not say."""
    if data.metric in ("cosine", "haversine"):
        return words(f"case.distance_{data.metric}")
    if not (view.faithful or data.is_matrix):
        return words("case.distance_columns", count=data.points.shape[1])
    if data.preparation.scale == "standard":
        return words("case.distance_deviations")
    return words("case.distance_scaled" if data.scaled else "case.distance")


def spreads_case(data: Dataset, style: Style) -> Case | None:
    """Each column's spread before scaling, widest first, and the 1 that it becomes."""
    words, spreads = style.words, np.array(data.preparation.spreads)
    if not len(spreads) or data.preparation.logged:
        return None
    # A constant column is given a spread, but has none before or after.
    varied = np.flatnonzero(np.ptp(data.values, axis=0) != 0)
    order = varied[np.argsort(-spreads[varied], kind="stable")].tolist()
    if not order or spreads[order[0]] < _UNEVEN * spreads[order[-1]]:
        return None
    left_out = len(order) - MOST_MEASURES
    shown = order if left_out <= 0 else [*order[: MOST_MEASURES - 1], order[-1]]
    even = words.number(1), float(spreads[order[0]])
    measures = [
        Measure(column_name(data, j, style), words.number(spreads[j]), spreads[j], then=even)
        for j in shown
    ]
    measures[0] = measures[0]._replace(is_lit=True)
    more = words("case.more_columns", count=left_out) if left_out > 0 else ""
    heading = words(f"case.spread_{data.preparation.scale}")
    return Case(words("case.spreads"), (), measures, more, heading)
