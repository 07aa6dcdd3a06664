"""Which columns are clustered, which names the rows, and why the rest are left out."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from clusterreel.data.non_measurements import NAMING, reasons_to_leave_out
from clusterreel.data.places import place_columns
from clusterreel.data.settings import DataSettings
from clusterreel.data.table import Column, Table, Texts
from clusterreel.data.values import is_present
from clusterreel.data.wording import counted, listed, quoted, reason
from clusterreel.errors import InputError, OptionError, suggestion

_NAMING_KINDS = ("text", "mostly_text", "dates")
_GLANCE = 1000


@dataclass(frozen=True)
class Choice:
    features: list[int]
    identifier: Column | None
    left_out: Mapping[str, list[str]]  # names, by reason


def column_names(table: Table) -> list[str]:
    """A different, printable name for each column."""
    names: list[str] = []
    seen: Counter[str] = Counter()
    for position, column in enumerate(table.columns, 1):
        header = unicodedata.normalize("NFC", " ".join((column.header or "").split()))
        name = base = "".join(filter(str.isprintable, header)) or f"column {position}"
        while seen[name]:
            seen[base] += 1
            name = f"{base} ({seen[base]})"
        seen[name] = 1
        names.append(name)
    return names


def find_column(option: str, wanted: str | int, names: Sequence[str]) -> int:
    """By exact name, then by name in any case and spacing, then by position from 1."""
    text = str(wanted).strip()
    if text in names:
        return names.index(text)
    alike = [i for i, name in enumerate(names) if folded(name) == folded(text)]
    if len(alike) == 1:
        return alike[0]
    if alike:
        raise OptionError(
            option, f"{quoted(text)} fits {listed(names[i] for i in alike)}. Spell one exactly."
        )
    if re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= len(names):
        return int(text) - 1
    raise OptionError(
        option,
        f"names {quoted(text)}, which is not a column.{suggestion(text, names)} "
        f"The columns are {listed(names, 20)}; positions count from 1.",
    )


def choose(
    table: Table,
    names: Sequence[str],
    wanted: Sequence[int] | None,
    reserved: Mapping[int, str],
    one_column: bool,
    codes: Sequence[float],
    excluded: Collection[int] = (),
) -> Choice:
    """Pick the columns to cluster. `reserved` gives the other use of the truth and the weights."""
    reasons = dict(enumerate(reasons_to_leave_out(table))) | dict(reserved)
    reasons |= {i: reasons[i] or "not_chosen" for i in excluded}
    if wanted is None:
        reasons |= dict.fromkeys(_mostly_empty(table, reasons, codes), "mostly_empty")
        features = _by_default(table, names, reasons, {*reserved, *excluded})
    else:
        features = list(wanted)
    if one_column and len(features) > 1:
        raise several_columns([names[i] for i in features])
    for i in features:
        require_numbers(table.columns[i], names[i])
        del reasons[i]
    left_out = defaultdict(list)
    for i, why in reasons.items():
        # An empty column with no name is only a trailing separator.
        if why != "empty" or table.columns[i].header != "":
            left_out[why or "not_chosen"].append(names[i])
    identifier = _identifier(table, {i: why for i, why in reasons.items() if i not in reserved})
    return Choice(features, identifier, left_out)


def identifier_in(table: Table, features: Collection[int]) -> Column | None:
    """The column that tells the rows apart, where the features are already known."""
    reasons = enumerate(reasons_to_leave_out(table))
    return _identifier(table, {i: why for i, why in reasons if i not in features})


def asked_columns(
    names: Sequence[str], settings: DataSettings
) -> tuple[list[int] | None, list[int]]:
    """The columns that the options name for use, if they name any, and those that they exclude."""
    excluded = named_columns("exclude", settings.exclude, names)
    if settings.columns is None:
        pair = place_columns(names) if settings.metric == "haversine" else None
        return (sorted(pair) if pair and not {*pair} & {*excluded} else None), excluded
    if not settings.columns:
        raise OptionError("columns", f"is empty. Choose from {listed(names, 20)}.")
    wanted = [i for i in named_columns("columns", settings.columns, names) if i not in excluded]
    if not wanted:
        raise OptionError("exclude", "leaves none of the --columns.")
    return wanted, excluded


def several_columns(names: Sequence[str]) -> OptionError:
    return OptionError(
        "columns",
        f"must name the one column that this algorithm clusters. Choose from {listed(names, 20)}.",
    )


def require_numbers(column: Column, name: str) -> None:
    if column.doubt:
        raise InputError(f"Column {quoted(name)} {column.doubt}")
    if column.numbers is None or column.empty:
        holds = (
            "is empty" if column.empty else f"holds {reason(column.kind or 'text')}, not numbers"
        )
        raise InputError(f"Column {quoted(name)} {holds}. Choose another column.")


def named_columns(option: str, wanted: Sequence[str | int], names: Sequence[str]) -> list[int]:
    known = {folded(name) for name in names}
    features: list[int] = []
    parts = [str(part) for part in wanted]
    while parts:
        # A name with commas in it arrives in pieces.
        joins = (
            n for n in range(min(len(parts), 8), 1, -1) if folded(",".join(parts[:n])) in known
        )
        count = next(joins, 1)
        found = find_column(option, ",".join(parts[:count]), names)
        if found in features:
            raise OptionError(option, f"names {quoted(names[found])} twice. Give it once.")
        features.append(found)
        del parts[:count]
    return features


def _by_default(
    table: Table, names: Sequence[str], reasons: Mapping[int, str], reserved: Collection[int]
) -> list[int]:
    if features := [i for i, why in reasons.items() if not why]:
        return features
    numeric = [i for i, c in enumerate(table.columns) if not (c.kind or c.empty or i in reserved)]
    for candidates in (numeric, [i for i in numeric if reasons[i] not in NAMING]):
        if len(candidates) == 1:
            return candidates
    found = [f"{quoted(names[i])} ({reason(why)})" for i, why in reasons.items()]
    doubts = (
        f" Column {quoted(names[i])} {c.doubt}" for i, c in enumerate(table.columns) if c.doubt
    )
    raise InputError(
        f"Found no column of numbers to cluster among {counted(len(names), 'column')}: "
        f"{', '.join(found[:8])}{', …' * (len(found) > 8)}."
        + next(doubts, " Choose --columns, or check a file's --delimiter and --header-row.")
    )


def _mostly_empty(table: Table, reasons: Mapping[int, str], codes: Sequence[float]) -> list[int]:
    """The columns that would take most rows with them: under half as full as the fullest."""
    if table.bare:
        return []
    columns = {i: np.asarray(table.columns[i].numbers) for i, why in reasons.items() if not why}
    if all(
        is_present(numbers[:: table.rows // _GLANCE + 1], codes).all()
        for numbers in columns.values()
    ):
        return []
    filled = {i: np.count_nonzero(is_present(numbers, codes)) for i, numbers in columns.items()}
    fullest = max(filled.values())
    return [i for i, count in filled.items() if 2 * count < fullest and not table.columns[i].doubt]


def _identifier(table: Table, spare: Mapping[int, str]) -> Column | None:
    """The column that best tells the rows apart, for labels.csv."""
    labels = [table.columns[i] for i, why in spare.items() if why in NAMING]
    texts = [table.columns[i] for i in spare if table.columns[i].kind in _NAMING_KINDS]
    for column in [*labels, *filter(None, [table.index]), *texts]:
        glance = Texts(column.cells[:_GLANCE])
        if column is table.index or len(set(glance)) >= 0.9 * len(glance):
            return column
    return labels[0] if labels else None


def folded(name: str) -> str:
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name)).casefold()
