"""Numbers that stand for no data, such as -9999. Clustered, they become a cluster of their own."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from clusterreel.data.notation import NO_CODES
from clusterreel.data.table import Table, as_text
from clusterreel.data.values import Values, is_present
from clusterreel.data.wording import named, quoted
from clusterreel.errors import InputError
from clusterreel.words import Cell, Phrase

type Verdict = Literal["code", "unsure", "data"]

# The ends of the number types, which rasters and loggers write, and netCDF's fill value.
_TYPE_ENDS = re.compile(
    r"-?(3\.4(0\d*)?e\+38|1\.(8|79\d*)e\+308|9\.9(7|69\d*)e\+36|214748364[78])|-3276[78]"
)
_LONG = re.compile(r"-?(9{4,}(\.9+)?|999\.9+|9{3,}[78]|1e\+(20|3\d))|-999(\.25)?|-99\.9+|-[78]{4,}")
_SHORT = re.compile(r"-?(99|999|99\.9+|99[78]|8{3,}|7{3,})|-(9|9\.9+|9[78]|88|77)|32767|65535")
_ROUND = re.compile(r"-[1-9]0{2,5}")
_FEWEST_OTHERS = 4
_MOST_CODES = 4  # in one column, as in a survey's -99 for "refused" and -98 for "not asked"


def without_codes(
    table: Table,
    features: Sequence[int],
    values: Values,
    names: Sequence[str],
    missing: Sequence[str | float],
    named_codes: Sequence[float],
) -> Table:
    """The table with gaps in place of plain codes, or itself if it has none. Doubt is refused."""
    if NO_CODES in missing:
        return table
    columns, found = list(table.columns), defaultdict(list)
    for i, low, high in zip(features, values.low.tolist(), values.high.tolist(), strict=True):
        if not (_may_be_code(low) or _may_be_code(high)):
            continue
        numbers = np.asarray(columns[i].numbers)
        present = numbers[is_present(numbers, named_codes)]
        for code, verdict in _suspects(present, table.bare):
            if verdict == "unsure":
                raise _unsure(names[i], as_text(code))
            found[as_text(code)].append(names[i])
            numbers = np.where(numbers == code, np.nan, numbers)
            columns[i] = replace(columns[i], numbers=numbers)
    if not found:
        return table
    notes = (Phrase("data.note.code", code=Cell(c), columns=named(n)) for c, n in found.items())
    return replace(table, columns=columns, matrix=None, notes=(*table.notes, *notes))


def _may_be_code(value: float) -> bool:
    return any(kind.fullmatch(_spelt(value)) for kind in (_TYPE_ENDS, _LONG, _SHORT, _ROUND))


def _spelt(value: float) -> str:
    """Without the digits that float32 adds to -999.9."""
    return as_text(value) if abs(value) < 1e15 and value == int(value) else f"{value:.7g}"


def _suspects(numbers: NDArray[Any], bare: bool) -> list[tuple[Any, Verdict]]:
    """The values at either end that are not plainly data."""
    distinct, counts = np.unique(numbers, return_counts=True)

    lowest = _spelt(float(distinct[0]))
    is_plainest = lowest[0] == "-" and (_LONG.fullmatch(lowest) or _TYPE_ENDS.fullmatch(lowest))
    if is_plainest and counts[1:].sum() < _FEWEST_OTHERS <= counts[0]:
        return [(distinct[0], "code")]  # a sensor that was off throughout

    def run(sign: int) -> int:
        ends = distinct[::-sign][:_MOST_CODES].tolist()
        return next(
            (i for i, v in enumerate(ends) if v * sign < 0 or not _may_be_code(v)), len(ends)
        )

    def judged(sign: int, count: int, others: int) -> list[tuple[Any, Verdict]]:
        """Of the `count` values at one end, those outside the widest gap that tells."""
        values, times = distinct[::-sign], counts[::-sign]
        for taken in range(count, 0, -1):
            rest = slice(taken, len(values) - others)
            if times[rest].sum() >= _FEWEST_OTHERS:
                near, far = values[rest][[0, -1]].tolist()
                verdicts = [
                    (value, _verdict(float(value), int(repeats), near, far, bare))
                    for value, repeats in zip(values[:taken], times, strict=False)
                ]
                if verdicts[-1][1] != "data":
                    return [pair for pair in verdicts if pair[1] != "data"]
        return []

    low, high = run(-1), run(1)
    return judged(-1, low, high) + judged(1, high, low)


def _verdict(value: float, repeats: int, near: float, far: float, bare: bool) -> Verdict:
    """`near` and `far` are the ends of the other values."""
    text = _spelt(value)
    # In units of the others' range or size, so that 99 is not far from 95 and 96.
    gap = abs(value - near) / max(abs(far - near), abs(near), 1)
    is_only_negative = value < 0 <= near
    if _TYPE_ENDS.fullmatch(text):
        return "code" if gap > 1 or is_only_negative else "data"
    if _LONG.fullmatch(text) and (gap > 3 or is_only_negative) and (value < 0 or not bare):
        return "code"
    if bare:  # a program that made an array could have written NaN, so only the plainest count
        return "data"
    if _ROUND.fullmatch(text):
        stands_out = gap > 3 or is_only_negative
        return "data" if repeats < 2 or not stands_out else "code" if repeats > 2 else "unsure"
    if repeats > 1 and (gap > 5 or (value < 0 and (gap > 3 or is_only_negative))):
        return "code"
    is_lone_and_far = gap > 5 and (value < -9 or value > 100)
    return "unsure" if is_lone_and_far or (gap > 1 and repeats > 1) else "data"


def _unsure(name: str, code: str) -> InputError:
    return InputError(
        f"Column {quoted(name)} has {quoted(code)}, far from the rest, which could be a code for "
        f"no data. Give --missing={quoted(code)} if it is, or --missing {NO_CODES} if it is data."
    )
