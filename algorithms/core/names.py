"""What the clusters are called, and which colours they wear."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.data.wording import quoted
from clusterreel.errors import OptionError
lazy from clusterreel.data.choice import find_column

COLORS = 12  # in a theme's palette
MOST_TO_SPREAD = 500  # clusters whose colours are chosen by their places
_OPTION = "cluster_names"
_TIED = re.compile(r"(.*?)\s*@\s*(\w+)\s*:\s*(.*)", re.DOTALL)


class Tie(NamedTuple):
    """A name for the cluster whose centre is highest or lowest in a column."""

    name: str
    end: str
    column: str


def cluster_name(cluster: int, names: Sequence[str] = ()) -> str:
    """The user's name for the cluster, or A to Z, then AA and so on. No cluster has no name."""
    if 0 <= cluster < len(names):
        return names[cluster]
    before, letter = divmod(int(cluster), 26)
    return "" if cluster < 0 else cluster_name(before - 1) + chr(ord("A") + letter)


def parse_names(value: Any) -> tuple[str, ...]:
    """A list, or comma-separated text in which a name with a comma stands in double quotes."""
    if isinstance(value, str):
        line = " ".join(value.splitlines())
        value = [name.strip() for name in next(csv.reader([line], skipinitialspace=True)) or [""]]
    value = list(value) if hasattr(value, "__iter__") else [value]
    if not all(isinstance(name, str) for name in value):
        raise ValueError(f"must be a list of names, not {value!r:.80}.")
    ties = ties_in(value)
    for name, end, column in ties:
        if end not in ("max", "min") or not name or not column:
            typed = quoted(f"{name}@{end}:{column}")
            raise ValueError(f"has {typed}. Write NAME@max:COLUMN or NAME@min:COLUMN.")
    if ties and len(ties) < len(value):
        plain = quoted(next(name for name in value if not _TIED.fullmatch(name)))
        raise ValueError(f"ties some names to columns, but not {plain}. Tie all of them, or none.")
    for name, count in Counter(tie.name for tie in ties).items():
        if count > 1:
            raise ValueError(f"ties {quoted(name)} to {count} clusters. Give each its own name.")
    return tuple(map(str, value))


def ties_in(names: Sequence[str]) -> list[Tie]:
    return [Tie(*match.groups()) for name in names if (match := _TIED.fullmatch(name))]


def tied_names(
    ties: Sequence[Tie], centers: Floats, columns: Sequence[str], names: Sequence[str]
) -> dict[int, str]:
    """The name for each cluster that gets one. `names` are what they are called so far."""
    holders: dict[int, Tie] = {}
    for tie in ties:
        column = find_column(_OPTION, tie.column, columns)
        if not len(centers):
            continue
        values = centers[:, column] * (1 if tie.end == "max" else -1)
        first, *others = np.flatnonzero(np.isclose(values, values.max(), 1e-12, 0)).tolist()
        if others:
            end = "highest" if tie.end == "max" else "lowest"
            raise OptionError(
                _OPTION,
                f"cannot place {quoted(tie.name)}: clusters {names[first]} and {names[others[0]]} "
                f"tie for the {end} centre in {quoted(columns[column])}. Choose another column.",
            )
        if (rival := holders.setdefault(first, tie)) is not tie:
            raise OptionError(
                _OPTION,
                f"gives one cluster two names: it is both {quoted(rival.name)} ({rival.end} of "
                f"{quoted(rival.column)}) and {quoted(tie.name)} ({tie.end} of "
                f"{quoted(tie.column)}). Tie one of them to something else.",
            )
    return {cluster: tie.name for cluster, tie in holders.items()}


def spread_colors(centers: Floats, colors: int) -> tuple[int, ...]:
    """Give each cluster in turn the colour whose nearest wearer so far is farthest away."""
    nearest = np.full((len(centers), colors), np.inf)
    slots = []
    for cluster, center in enumerate(centers):
        slot = int(nearest[cluster].argmax())
        nearest[:, slot] = np.minimum(nearest[:, slot], ((centers - center) ** 2).sum(axis=1))
        slots.append(slot)
    return tuple(slots)
