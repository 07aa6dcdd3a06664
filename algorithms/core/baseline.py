"""An earlier night's clusters: read from its folder, and kept in tonight's as baseline.json."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
lazy import polars as pl

from clusterreel.algorithms.core.names import cluster_name
from clusterreel.algorithms.selection.disclosure import FEWEST_PRIVATE, rounded
from clusterreel.algorithms.selection.matching import UNKNOWN
from clusterreel.arrays import Floats, Ints
from clusterreel.errors import OptionError

BASELINE, RESULT = "baseline.json", "result.json"
MOST_NIGHTS = 60  # in a trend
_FORMAT = 1
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


class Night(NamedTuple):
    """One point of a trend. Nights count from 1, since no output has a clock."""

    night: int
    n: int
    numbers: list[int]
    sizes: list[int]
    moved_share: float | None

    @classmethod
    def of(cls, content: Mapping[str, Any]) -> Self:
        numbers, sizes = (list(map(int, content[key])) for key in ("numbers", "sizes"))
        if len(numbers) != len(sizes) or min(numbers, default=0) < 0 or content["n"] < 1:
            raise ValueError
        moved = None if content["moved_share"] is None else float(content["moved_share"])
        return cls(int(content["night"]), int(content["n"]), numbers, sizes, moved)


@dataclass(frozen=True, eq=False, repr=False)
class Baseline:
    """With no nights, it is what a history's first night has. Arrays follow `numbers`."""

    trend: tuple[Night, ...] = ()  # ends with this one
    columns: tuple[str, ...] | None = None  # None for a table of distances
    names: tuple[str, ...] = ()
    colors: tuple[int, ...] | None = None
    centers: Floats | None = None  # in the data's own units, and NaN where unknown
    spreads: Floats | None = None
    next_number: int = 0
    labels: Ints | None = None  # for each input row: an index into `numbers`, -1 or UNKNOWN
    ids: Any = None  # a polars Series, like `labels`
    entries: Mapping[str, Baseline] = field(default_factory=dict)  # of a comparison, by name

    @classmethod
    def of(cls, given: object) -> Baseline:
        """From a lesson's folder, a result.json or a baseline.json."""
        if isinstance(given, Baseline):
            return given
        if not isinstance(given, str | os.PathLike) or given == "":
            raise OptionError("baseline", f"must be a path, not {given!r:.80}.")
        path = Path(given)
        file = path / RESULT if path.is_dir() else path
        try:
            content = json.loads(file.read_bytes())
            if "baseline_format" in content:
                return cls._of_kept(content)
            return cls._of_result(content, file.parent if file.name == RESULT else None)
        except OptionError:
            raise
        except OSError as error:
            problem = f"must be a lesson's folder or its {RESULT}. {file}: {error.strerror}."
        except _MALFORMED:
            problem = f"names {file}, which is not a result that this clusterreel can use."
        raise OptionError("baseline", problem)

    @property
    def numbers(self) -> Ints:
        return np.array(self.trend[-1].numbers, int)

    @property
    def sizes(self) -> Ints:
        return np.array(self.trend[-1].sizes, int)

    def entry(self, name: str) -> Baseline:
        """What a comparison's later entry follows. A new one begins its own history."""
        return replace(self.entries[name], ids=self.ids) if name in self.entries else Baseline()

    def without_rows(self) -> Baseline:
        """What a private lesson may hold of it."""
        if not self.trend:
            return self
        kept = np.flatnonzero(self.sizes >= FEWEST_PRIVATE)
        centers, spreads = (v if v is None else v[kept] for v in (self.centers, self.spreads))
        if centers is not None and spreads is not None:
            centers, spreads = rounded(centers, spreads)
        return Baseline(
            tuple(map(_only_large, self.trend)),
            self.columns,
            tuple(self.names[i] for i in kept),
            self.colors and tuple(self.colors[i] for i in kept),
            centers,
            spreads,
            self.next_number,
        )

    @cached_property
    def kept(self) -> bytes:
        """The content of baseline.json, which reads back as this very baseline."""
        return json.dumps({"baseline_format": _FORMAT} | self._content()).encode() + b"\n"

    def _content(self) -> dict[str, Any]:
        def listed(values: Floats | None) -> Any:
            return None if values is None else np.where(np.isnan(values), None, values).tolist()  # type: ignore[call-overload]

        if not self.trend:
            return {}
        return {
            "trend": [night._asdict() for night in self.trend],
            "columns": self.columns,
            "names": self.names,
            "colors": self.colors,
            "centers": listed(self.centers),
            "spreads": listed(self.spreads),
            "next_number": self.next_number,
            "entries": {name: entry._content() for name, entry in self.entries.items()},
            "labels": None if self.labels is None else self.labels.tolist(),
            "ids": None if self.ids is None else self.ids.to_list(),
        }

    @classmethod
    def _of_kept(cls, content: Mapping[str, Any]) -> Self:
        """Check every field, since the file may come from anywhere."""
        if content.get("baseline_format", _FORMAT) != _FORMAT:
            raise ValueError
        if "trend" not in content:
            return cls()
        trend = tuple(map(Night.of, content["trend"]))
        columns, colors, labels, ids = map(content.get, ("columns", "colors", "labels", "ids"))
        k, names = len(set(trend[-1].numbers)), tuple(map(str, content["names"]))
        labels = None if labels is None else np.asarray(labels, np.int32).ravel()
        if {len(trend[-1].numbers), len(names), len(colors or names)} != {k}:
            raise ValueError
        if labels is not None and not ((labels >= UNKNOWN) & (labels < k)).all():
            raise ValueError
        if ids is not None and (labels is None or len(ids) != len(labels)):
            raise ValueError
        centers, spreads = (
            None if columns is None or content[key] is None else _table(content[key], k, columns)
            for key in ("centers", "spreads")
        )
        return cls(
            trend,
            columns and tuple(map(str, columns)),
            names,
            colors and tuple(abs(int(slot)) for slot in colors),
            centers,
            spreads,
            max(int(content["next_number"]), max(trend[-1].numbers, default=-1) + 1),
            labels,
            None if ids is None else pl.Series(ids, dtype=pl.String),
            {name: cls._of_kept(entry) for name, entry in content["entries"].items()},
        )

    @classmethod
    def _of_result(cls, result: Mapping[str, Any], folder: Path | None) -> Self:
        numbers, drift = result.get("numbers", range(result["k"])), result.get("drift") or {}
        night = {"night": 1, "n": result["n"], "numbers": numbers, "sizes": result["sizes"]}
        names = [each["name"] for each in result.get("profiles", ())] or _released_names(folder)
        labels = None if result.get("labels") is None else np.array(result["labels"], float)
        content = {
            "trend": drift.get("trend") or [night | {"moved_share": None}],
            "columns": None if result.get("metric") == "precomputed" else result["columns"],
            "names": [cluster_name(i, names) for i in range(len(numbers))],
            "colors": result.get("colors"),
            "centers": result.get("means") or result["centers"],
            "spreads": result.get("spreads"),
            "next_number": drift.get("next_number", 0),
            "labels": None if labels is None else _indices(labels, numbers),
            "ids": None if labels is None or folder is None else _ids(folder, labels),
            "entries": {},
        }
        later = result["entries"][1:] if result["algorithm"] == "compare" else ()
        entries = {str(entry["name"]): cls._of_result(entry, None) for entry in later}
        return replace(cls._of_kept(content), entries=entries)


def _only_large(night: Night) -> Night:
    kept = [i for i, size in enumerate(night.sizes) if size >= FEWEST_PRIVATE]
    numbers, sizes = ([values[i] for i in kept] for values in (night.numbers, night.sizes))
    return night._replace(numbers=numbers, sizes=sizes)


def _table(rows: Sequence[Any], k: int, columns: Sequence[str]) -> Floats:
    filled = [[None] * len(columns) if row is None else row for row in rows]
    table = np.array(filled, float).reshape(k, len(columns))
    return np.where(np.isfinite(table), table, np.nan)


def _indices(labels: Floats, numbers: Sequence[int]) -> Ints:
    """Public numbers, with NaN for a skipped row, as places in `numbers`."""
    known = np.array([UNKNOWN, -1, *numbers])
    order, wanted = np.argsort(known), np.nan_to_num(labels, nan=UNKNOWN).astype(np.int64)
    places = order[np.searchsorted(known[order], wanted)]
    if not np.array_equal(known[places], wanted):
        raise ValueError
    return places + UNKNOWN


def _released_names(folder: Path | None) -> list[str]:
    """Version 0.1.0 kept the user's names only in its manifest."""
    if folder is None or not (file := folder / "manifest.json").is_file():
        return []
    return list(json.loads(file.read_bytes())["recipe"]["film_options"].get("cluster_names", []))


def _ids(folder: Path, labels: Floats) -> Any:
    """The id column of labels.csv, if it has one."""
    if not (file := folder / "labels.csv").is_file():
        return None
    try:
        header = pl.read_csv(file, n_rows=0, infer_schema=False, glob=False).columns
        if header[1:2] == ["cluster"] and header[2:3] != ["cluster_"]:
            return None
        kinds = {header[0]: pl.Int64, header[2]: pl.Float64}
        table = pl.read_csv(
            file, columns=[0, 1, 2], infer_schema=False, schema_overrides=kinds, glob=False
        )
        table = table if table[header[0]].is_sorted() else table.sort(header[0])
        if np.array_equal(table[header[2]].to_numpy(), labels, equal_nan=True):
            return table[header[1]]
    except pl.exceptions.PolarsError, IndexError:
        pass
    problem = f"has a labels.csv that does not go with its {RESULT}. Restore or delete {file}."
    raise OptionError("baseline", problem)
