"""The chosen columns as one finite matrix, which is our own copy."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusterreel import limits
from clusterreel.arrays import Bools, Floats
from clusterreel.data.table import Table
from clusterreel.data.wording import listed, quoted
from clusterreel.errors import InputError
from clusterreel.threads import in_threads

_BLOCK_CELLS = 1 << 17  # small enough to be still in the cache when its range is taken
_FOLD = 256


@dataclass(frozen=True)
class Values:
    matrix: Floats
    low: Floats  # of each column
    high: Floats
    used: Bools | None = None
    incomplete: int = 0  # rows
    gaps: Sequence[int] = ()  # how many cells each column lacks
    medians: tuple[float, ...] = ()  # with which gaps are filled, if they are
    filled: int = 0  # cells


def gather(
    table: Table,
    features: Sequence[int],
    codes: Sequence[float],
    weighed: Bools | None,
    unwanted: Sequence[Bools],
) -> Values | None:
    """Copy the rows that are complete, `weighed` and not `unwanted`. None when there are none."""
    columns: list[Any] = [table.columns[i].numbers for i in features]
    whole = list(features) == list(range(len(table.columns)))
    values = _copied(table.matrix if whole and table.matrix is not None else columns, table.rows)
    if weighed is None and not (codes or unwanted) and np.isfinite([values.low, values.high]).all():
        return values
    used = np.ones(table.rows, dtype=bool) if weighed is None else weighed.copy()
    gaps = []
    for column in columns:
        present = is_present(column, codes)
        gaps.append(table.rows - int(np.count_nonzero(present)))
        used &= present
    incomplete = ~used
    for rows in unwanted:
        used[rows] = incomplete[rows] = False
    if used.all():
        return values
    if not used.any():
        return None
    kept = values.matrix.compress(used, axis=0)
    return Values(kept, *_range(kept), used, int(incomplete.sum()), gaps)


def gather_filled(
    table: Table,
    features: Sequence[int],
    codes: Sequence[float],
    weighed: Bools | None,
    unwanted: Sequence[Bools],
) -> Values | None:
    """Like `gather`, but a gap gets its column's median. None when a column has no number."""
    used = np.ones(table.rows, dtype=bool) if weighed is None else weighed.copy()
    incomplete = ~used
    for rows in unwanted:
        used[rows] = incomplete[rows] = False
    matrix, medians, filled = np.empty((np.count_nonzero(used), len(features))), [], 0
    for column, i in zip(matrix.T, features, strict=True):
        numbers = np.asarray(table.columns[i].numbers)[used]
        if not (present := is_present(numbers, codes)).any():
            return None
        medians.append(float(np.median(numbers[present].astype(np.float64))))
        column[:] = numbers
        column[~present] = medians[-1]
        filled += len(present) - int(np.count_nonzero(present))
    kept, gaps = None if used.all() else used, [0] * len(features)
    return Values(
        matrix, *_range(matrix), kept, int(incomplete.sum()), gaps, tuple(medians), filled
    )


def is_present(numbers: NDArray[Any], codes: Sequence[float]) -> Bools:
    present: Bools = np.isfinite(numbers)
    with np.errstate(over="ignore"):
        for code in codes:
            present &= numbers != code  # in the column's own precision, so float32 matches too
    return present


def check_magnitudes(values: Values, names: Sequence[str], scaled: bool) -> None:
    """Refuse numbers whose squared distances would overflow, or vanish."""
    sizes = np.maximum(-values.low, values.high)
    if sizes.max() > limits.MAX_MAGNITUDE:
        raise InputError(
            f"Column {quoted(names[int(sizes.argmax())])} has a value of size "
            f"{quoted(f'{sizes.max():.3g}')}, "
            f"too large to square and sum safely; the limit is {limits.MAX_MAGNITUDE:g}. "
            "Rescale the column, or name the value with --missing."
        )
    spans = values.high - values.low
    tiny = (spans > 0) & (spans < 1 / limits.MAX_MAGNITUDE)
    if tiny.any() and (scaled or tiny[spans.argmax()]):
        raise InputError(
            f"The values of {listed(compress(names, tiny))} differ by less than "
            f"{1 / limits.MAX_MAGNITUDE:g}, too little to square safely. Rescale them."
        )


def _copied(source: NDArray[Any] | list[NDArray[Any]], rows: int) -> Values:
    width = len(source) if isinstance(source, list) else source.shape[1]
    matrix = np.empty((rows, width))
    step = max(_BLOCK_CELLS // width // _FOLD, 1) * _FOLD

    def copy(start: int) -> tuple[Floats, Floats]:
        part = slice(start, start + step)
        if isinstance(source, list):
            for i, column in enumerate(source):
                matrix[part, i] = column[part]
        else:
            matrix[part] = source[part]
        return _range(matrix[part])

    lows, highs = zip(*in_threads(copy, range(0, rows, step)), strict=True)
    return Values(matrix, np.min(lows, axis=0), np.max(highs, axis=0))


def _range(matrix: Floats) -> tuple[Floats, Floats]:
    """Each column's least and greatest value, or NaN if it has a NaN."""
    rows, width = matrix.shape
    whole = rows - rows % _FOLD
    if not whole or width >= _FOLD:
        return matrix.min(axis=0), matrix.max(axis=0)
    # numpy reduces long rows many times faster than short ones, so lay rows side by side.
    wide = matrix[:whole].reshape(-1, _FOLD * width)
    ends = [extreme(wide, axis=0).reshape(-1, width) for extreme in (np.min, np.max)]
    few = np.vstack([*ends, matrix[whole:]])
    return few.min(axis=0), few.max(axis=0)
