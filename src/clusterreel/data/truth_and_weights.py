"""What goes with each row without being clustered: its known class, weight and descriptions."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from clusterreel import limits
from clusterreel.arrays import Bools, Floats, Ints
from clusterreel.data.dataset import Dataset
from clusterreel.data.descriptors import Descriptor, are_codes
from clusterreel.data.memory import column_of
from clusterreel.data.notation import NO_CLASS, missing_numbers, missing_words
from clusterreel.data.settings import DataSettings
from clusterreel.data.table import Column, Texts, as_text
from clusterreel.data.values import is_present
from clusterreel.data.wording import quoted, reason
from clusterreel.errors import OptionError
from clusterreel.words import Phrase


def names_a_column(given: Any) -> bool:
    return isinstance(given, str | int | np.integer) and not isinstance(given, bool)


def given_column(option: str, given: Any, rows: int) -> Column:
    """The column made of one value for each row, passed in place of a column's name."""
    if getattr(given, "ndim", 1) == 2 and given.shape[1] == 1:
        given = np.asarray(given)[:, 0]
    if not hasattr(given, "__len__") or getattr(given, "ndim", 1) != 1:
        raise OptionError(option, "must be a column's name, or a list with one value for each row.")
    if len(given) != rows:
        raise OptionError(option, f"has {len(given):,} values, but the data has {rows:,} rows.")
    return column_of(None, given)


def classes(
    column: Column, used: Bools | None, missing: Sequence[str | float]
) -> tuple[Ints, tuple[str, ...]]:
    """A code from 0 for each used row, -1 where it has no class, and the name of each code."""
    kept = slice(None) if used is None else used
    if column.numbers is not None and not column.doubt and not column.kind:
        numbers = column.numbers[kept]
        known = is_present(numbers, missing_numbers(missing))
        codes = np.full(len(numbers), -1)
        distinct, codes[known] = np.unique(numbers[known], return_inverse=True)
        return codes, tuple(map(as_text, distinct))
    seen: dict[str, int] = {}
    order = np.array([seen.setdefault(cell, len(seen)) for cell in Texts(column.cells)])[kept]
    spellings = [unicodedata.normalize("NFC", cell.strip()) for cell in seen]
    absent = NO_CLASS | missing_words(missing)
    present = {spellings[i] for i in np.flatnonzero(np.bincount(order))}
    names = sorted(name for name in present if name.lower() not in absent)
    code = {name: i for i, name in enumerate(names)}
    return np.array([code.get(name, -1) for name in spellings])[order], tuple(names)


def descriptor(column: Column, name: str, settings: DataSettings) -> Descriptor:
    if column.numbers is not None and not column.doubt and not column.kind:
        present = is_present(column.numbers, missing_numbers(settings.missing))
        numbers = np.where(present, column.numbers, np.nan).astype(np.float64)
        if not are_codes(numbers):
            return Descriptor(name, numbers)
    return Descriptor(name, None, *classes(column, None, settings.missing))


def weightless_rows(weights: Column | None) -> Iterator[tuple[Bools, Phrase]]:
    """The rows of weight 0, if there are any, and the note that they are skipped."""
    if weights and weights.numbers is not None and (zero := weights.numbers == 0).any():
        yield zero, Phrase("data.note.weightless", count=int(zero.sum()))


def weighed_rows(weights: Column) -> Bools | None:
    """The rows whose weight is not a gap."""
    return None if weights.numbers is None else ~np.isnan(weights.numbers)


def with_weights(data: Dataset, weights: Column) -> Dataset:
    """Loaded data with a weight for each input row, less the rows whose weight is 0 or a gap."""
    before = np.ones(data.n, dtype=bool) if data.used is None else data.used
    if weights.numbers is not None:
        used = before & (np.nan_to_num(weights.numbers) != 0)
        if not used.any():
            raise all_weightless()
        if lost := data.n - int(used.sum()):
            kept = used[before]
            data = replace(
                data,
                values=data.values[kept],
                used=used,
                truth=None if data.truth is None else data.truth[kept],
                notes=(*data.notes, Phrase("data.note.weightless", count=lost)),
            )
    return replace(data, weights=checked_weights(weights, data.used), weights_column=None)


def all_weightless() -> OptionError:
    return OptionError("weights", "are all 0. Give some rows a positive weight.")


def checked_weights(column: Column, used: Bools | None) -> Floats:
    """The weight of each used row."""
    if column.numbers is None:
        raise OptionError("weights", f"must be numbers, not {reason(column.kind or 'text')}.")
    weights = column.numbers.astype(np.float64)
    bad = ~((weights >= 1 / limits.MAX_WEIGHT) & (weights <= limits.MAX_WEIGHT))
    if used is not None:
        bad &= used
    if bad.any():
        row = int(bad.argmax())
        rule = (
            f"between {1 / limits.MAX_WEIGHT:g} and {limits.MAX_WEIGHT:g}"
            if 0 < weights[row] < np.inf
            else "positive and finite"
        )
        raise OptionError(
            "weights",
            f"must be {rule}, but data row {row + 1:,} has {quoted(f'{weights[row]:g}')}. "
            "Correct or remove that row.",
        )
    return weights if used is None else weights[used]
