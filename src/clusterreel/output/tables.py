"""CSV files, in which no cell can be taken for a spreadsheet's formula."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any, TextIO

from numpy.typing import NDArray

from clusterreel.algorithms.core.json_text import plain
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.step import Step

_FORMULA = re.compile(r"[\t\r\n]|\s*[-+=@]")
_NUMBER = re.compile(r"\s*[-+]\d*[.,]?\d*(?:[eE][-+]?\d+)?\s*")
_ROWS_AT_ONCE = 65_536


def write_labels(result: Result, path: Path) -> None:
    data, labellings = result.data, [("cluster", result.labels), *result.labellings]
    named = dict(zip(result.numbers.tolist(), result.names, strict=True))
    with _opened(path) as file:
        write_label_rows(file, data.id_column, data.ids, labellings, named)


def write_label_rows(
    file: TextIO,
    id_column: str | None,
    ids: Iterable[str] | None,
    labellings: Sequence[tuple[str, NDArray[Any]]],
    names: Mapping[int, str],
) -> None:
    """A line for each input row: its number from 1, its id if it has one, and its clusters."""
    columns: dict[str, Iterable[Any]] = {}
    if ids is not None:
        columns[id_column or "id"] = map(as_text, ids)
    columns = {_unused("row", columns): count(1)} | columns
    for name, labels in labellings:
        columns[_unused(name, columns)] = _cells(labels)
    named = {cluster: as_text(name) for cluster, name in names.items()}
    columns[_unused("cluster_name", columns)] = map(named.get, _cells(labellings[0][1]))
    _write(file, list(columns), zip(*columns.values(), strict=False))


def write_steps(steps: Sequence[Step], path: Path) -> None:
    """A line for each step, with a column for each statistic that any step has."""
    names = list(dict.fromkeys(name for step in steps for name in step.stats))

    def rows() -> Iterator[list[Any]]:
        for number, step in enumerate(steps):
            cells = (plain(step.stats.get(name)) for name in names)
            yield [number, *(as_text(c) if isinstance(c, str) else c for c in (step.phase, *cells))]

    with _opened(path) as file:
        _write(file, [_unused("step", names), _unused("phase", names), *map(str, names)], rows())


def write_table(header: Sequence[str], rows: Iterable[Iterable[Any]], path: Path) -> None:
    with _opened(path) as file:
        safe = ([as_text(c) if isinstance(c, str) else c for c in row] for row in rows)
        _write(file, list(header), safe)


def as_text(cell: str) -> str:
    """The cell as typed, or after an apostrophe if a spreadsheet would run it."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _cells(labels: NDArray[Any]) -> Iterator[Any]:
    blocks = (labels[i : i + _ROWS_AT_ONCE].tolist() for i in range(0, len(labels), _ROWS_AT_ONCE))
    return chain.from_iterable(blocks)


def _unused(name: str, taken: Iterable[str]) -> str:
    return _unused(f"{name}_", taken) if name in taken else name


def _opened(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", errors="replace", newline="")


def _write(file: TextIO, header: list[str], rows: Iterable[Iterable[Any]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(as_text, header))
    writer.writerows(rows)
