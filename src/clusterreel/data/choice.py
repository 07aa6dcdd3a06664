"""Which columns are clustered, which names the rows, and why the rest are left out."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from clusterreel.data.table import Column, Table, Texts, as_text
from clusterreel.data.wording import counted, listed, quoted, reason
from clusterreel.errors import InputError, OptionError, suggestion

# Whole numbers under these headers are labels, in whatever order they come.
_ID = re.compile(
    r"(.* )?(id|uid|uuid|guid|identifier|fips|geoid|zip|zip ?code|post ?code)|id .*"
    r"|row ?names?|unnamed 0|(user|item|customer|patient|sample|subject|object|row)id"
)
# These may be measurements (a price index, a number of visits) unless they count the rows.
_COUNTER = re.compile(
    r"(.* )?(index|idx|no|nr|num|number|key|code)"
    r"|row|rownum|obs|observation|case|record|serial|sample|subject|sno|level 0|unnamed \d+"
)
# Dates that pass for numbers: 20200131 and 01.2020.
_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])|(0[1-9]|1[0-2])\.(19|20)\d\d")
_PADDED = re.compile(r"0\d\d+")
_NAMING_KINDS = ("text", "mostly_text", "dates")
_GLANCE = 1000


@dataclass(frozen=True)
class Choice:
    features: list[int]
    identifier: Column | None
    left_out: Mapping[str, list[str]]  # names, by reason
    by_default: bool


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
    alike = [i for i, name in enumerate(names) if _folded(name) == _folded(text)]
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
    wanted: Sequence[str | int] | None,
    reserved: Mapping[int, str],
    one_column: bool,
) -> Choice:
    """Pick the columns to cluster. `reserved` gives the other use of the truth and the weights."""
    reasons = {i: reserved.get(i) or _unfit(column, i) for i, column in enumerate(table.columns)}
    if wanted is None:
        features = _by_default(table, names, reasons, reserved)
    else:
        features = _named(wanted, names)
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
    identifier = _identifier(table, [i for i in reasons if i not in reserved])
    return Choice(features, identifier, left_out, by_default=wanted is None)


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


def is_label_header(header: str | None) -> bool:
    """Whether a column under this header may name the rows, and so must be kept as typed."""
    if header is None:
        return False
    words = _words(header)
    return not words or any(pattern.fullmatch(words) for pattern in (_ID, _COUNTER))


def counts_rows(column: Column) -> bool:
    """Whether the numbers go up by one from row to row, from 0 or 1."""
    numbers = column.numbers
    if numbers is None or numbers[0] not in (0, 1):
        return False
    return all((np.diff(part.astype(float)) == 1).all() for part in (numbers[:_GLANCE], numbers))


def _named(wanted: Sequence[str | int], names: Sequence[str]) -> list[int]:
    if not wanted:
        raise OptionError("columns", f"is empty. Choose from {listed(names, 20)}.")
    known = {_folded(name) for name in names}
    features: list[int] = []
    parts = [str(part) for part in wanted]
    while parts:
        # A name with commas in it arrives in pieces.
        joins = (
            n for n in range(min(len(parts), 8), 1, -1) if _folded(",".join(parts[:n])) in known
        )
        count = next(joins, 1)
        found = find_column("columns", ",".join(parts[:count]), names)
        if found in features:
            raise OptionError("columns", f"names {quoted(names[found])} twice. Give it once.")
        features.append(found)
        del parts[:count]
    return features


def _by_default(
    table: Table, names: Sequence[str], reasons: Mapping[int, str], reserved: Mapping[int, str]
) -> list[int]:
    if features := [i for i, why in reasons.items() if not why]:
        return features
    numeric = [i for i, c in enumerate(table.columns) if not (c.kind or c.empty or i in reserved)]
    if len(numeric) == 1:
        return numeric
    found = [f"{quoted(names[i])} ({reason(why)})" for i, why in reasons.items()]
    doubts = (
        f" Column {quoted(names[i])} {c.doubt}" for i, c in enumerate(table.columns) if c.doubt
    )
    raise InputError(
        f"Found no column of numbers to cluster among {counted(len(names), 'column')}: "
        f"{', '.join(found[:8])}{', …' * (len(found) > 8)}."
        + next(doubts, " Choose --columns, or check a file's --delimiter and --header-row.")
    )


def _unfit(column: Column, position: int) -> str:
    """Why a column is not clustered by default, or nothing."""
    if column.empty:
        return "empty"
    is_dates = column.header is not None and _all_spelt(column, _DATE)
    return _label(column, position) or column.kind or "dates" * is_dates


def _label(column: Column, position: int) -> str:
    """The kind of label that a column is, or nothing."""
    if column.header is None or column.empty:
        return "id" * _is_code(column)
    header, words, numbers = column.header.strip(), _words(column.header), column.numbers
    is_first_and_unnamed = position == 0 and not header
    if is_first_and_unnamed or _ID.fullmatch(words):
        is_name = is_first_and_unnamed or words.startswith(("row", "unnamed"))
        if numbers is None or column.kind or not (numbers > np.floor(numbers)).any():
            return "row_names" if is_name else "id"
    may_count = header in ("", "#", "№") or _COUNTER.fullmatch(words)
    return "row_numbers" if may_count and counts_rows(column) else "id" * _is_code(column)


def _is_code(column: Column) -> bool:
    """Whether the cells are digits that zeros pad to one length, as 007 and 130 are."""
    first = column.cells[0]
    if not isinstance(first, str) or not _all_spelt(column, re.compile(rf"\d{{{len(first)}}}")):
        return False
    return any(map(_PADDED.fullmatch, Texts(column.cells[:_GLANCE])))


def _all_spelt(column: Column, pattern: re.Pattern[str]) -> bool:
    """Whether the first cell fits, and so do those after it that are not blank."""
    if not pattern.fullmatch(as_text(column.cells[0])):
        return False
    return all(map(pattern.fullmatch, filter(None, Texts(column.cells[:_GLANCE]))))


def _identifier(table: Table, spare: Sequence[int]) -> Column | None:
    """The column that best tells the rows apart, for labels.csv."""
    labels = [table.columns[i] for i in spare if _label(table.columns[i], i)]
    texts = [table.columns[i] for i in spare if table.columns[i].kind in _NAMING_KINDS]
    for column in [*labels, *filter(None, [table.index]), *texts]:
        glance = Texts(column.cells[:_GLANCE])
        if column is table.index or len(set(glance)) >= 0.9 * len(glance):
            return column
    return labels[0] if labels else None


def _words(header: str) -> str:
    """CustomerID, customer_id and Customer-Id all give "customer id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", header))).lower()


def _folded(name: str) -> str:
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name)).casefold()
