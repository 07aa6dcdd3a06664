"""JSON and JSON Lines, in the shapes that programs and web services write."""

import io
import json
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import batched
from typing import Any

from clusterreel import limits
from clusterreel.data.memory import table_of
from clusterreel.data.settings import DataSettings
from clusterreel.data.table import Column, Table, check_size
from clusterreel.data.wording import listed, quoted
from clusterreel.errors import InputError, OptionError
from clusterreel.words import Phrase

_YEAR = re.compile(r"(1[89]|2[01])\d\d")
_FIRST_OF_SEVERAL_LINES = re.compile(rb"\s*+(.++)\s++\S")
_BATCH = 20_000  # lines


def read(text: bytes, settings: DataSettings) -> Table:
    try:
        content = _parsed(text)
        return (
            _of_object(content, settings)
            if isinstance(content, dict)
            else table_of(content, settings)
        )
    except json.JSONDecodeError as problem:
        raise InputError(
            f"The JSON is not valid at line {problem.lineno:,}: {problem.msg}. Correct it, or give "
            "--delimiter if the file is not JSON."
        ) from None
    except RecursionError:
        raise InputError("The JSON is nested too deeply. Give a flat list of rows.") from None


def _parsed(text: bytes) -> Any:
    first = _FIRST_OF_SEVERAL_LINES.match(text)
    if first and _is_json(first[1]):
        return _of_lines(text)
    is_list = re.match(rb"\s*\[", text)
    hook = _counting_keys() if is_list else None
    return json.loads(text.decode(), parse_int=_whole_number, object_hook=hook)


def _is_json(line: bytes) -> bool:
    try:
        json.loads(line, parse_int=_whole_number)
    except json.JSONDecodeError:
        return False
    return True


def _of_lines(text: bytes) -> list[Any]:
    records, hook = [], _counting_keys()
    for number, batch in enumerate(batched(io.BytesIO(text), _BATCH, strict=False)):
        # As one list. The line breaks stay, so an error still names the right line.
        lines = b"\n".join(line.rstrip() + b"," if line.strip() else b"" for line in batch)
        try:
            records += json.loads(
                b"[" + lines.rstrip()[:-1] + b"]", parse_int=_whole_number, object_hook=hook
            )
        except json.JSONDecodeError as problem:
            problem.lineno += number * _BATCH
            raise
    return records


def _counting_keys() -> Callable[[dict[str, Any]], dict[str, Any]]:
    """A hook that stops the parser once the records have more keys than a table has columns."""
    keys: set[str] = set()

    def count(record: dict[str, Any]) -> dict[str, Any]:
        keys.update(record)
        if len(keys) > limits.MAX_COLUMNS:
            raise InputError(
                f"The records have more different keys than the limit of {limits.MAX_COLUMNS:,} "
                "columns. Give every record the same keys, with names as values."
            )
        return record

    return count


def _whole_number(digits: str) -> int | str:
    """Python refuses to convert thousands of digits, and only an id has even a hundred."""
    return int(digits) if len(digits) < 100 else digits


def _of_object(content: dict[str, Any], settings: DataSettings) -> Table:
    values = list(content.values())
    if isinstance(content.get("columns"), list) and isinstance(content.get("data"), list):
        table = table_of(content["data"], settings)
        if len(table.columns) == len(content["columns"]):
            named = zip(content["columns"], table.columns, strict=True)
            return Table([replace(column, header=str(name)) for name, column in named])
    if values and all(isinstance(value, dict) and _is_flat(value.values()) for value in values):
        return _of_objects(content, settings)
    lists = {key: value for key, value in content.items() if isinstance(value, list)}
    tables = [key for key, value in lists.items() if not _is_flat(value)]
    if len(tables) == 1:
        note = Phrase("data.note.json_key", name=quoted(tables[0]))
        return table_of(content[tables[0]], settings).noting(note)
    if tables:
        raise InputError(f"The JSON has several tables: {listed(tables)}. Save one on its own.")
    return table_of(lists or [content], settings)


def _of_objects(content: dict[str, dict[str, Any]], settings: DataSettings) -> Table:
    """An object of objects, in which either level may name the rows."""
    outer = list(content)
    inner = list(dict.fromkeys(key for value in content.values() for key in value))
    if _outer_keys_are_rows(content, inner, settings):
        names, table = outer, table_of(list(content.values()), settings)
    else:
        check_size(len(inner), len(outer))
        columns = {name: [cells.get(key) for key in inner] for name, cells in content.items()}
        names, table = inner, table_of(columns, settings)
    return replace(table, index=Column("", names))


def _outer_keys_are_rows(
    content: dict[str, dict[str, Any]], inner: list[str], settings: DataSettings
) -> bool:
    """Rows are numbered, as pandas writes them; failing that, a column holds one type of value."""
    outer_count, inner_count = (
        all(map(str.isdigit, keys)) and not all(map(_YEAR.fullmatch, keys))
        for keys in (content, inner)
    )
    if outer_count != inner_count:
        return outer_count
    types = {
        frozenset(isinstance(cell, str) for cell in value.values() if cell is not None)
        for value in content.values()
    } - {frozenset()}
    if len(frozenset().union(*types)) > 1:
        return any(len(found) > 1 for found in types)
    if len(content) == 1 or len(inner) == 1:
        return len(inner) == 1
    if settings.samples is None:
        raise OptionError(
            "samples",
            f"is needed: the JSON is keyed by name on both levels. Give 'rows' if the samples are "
            f"{listed(content, 3)}, or 'columns' if they are {listed(inner, 3)}.",
        )
    return True


def _is_flat(items: Any) -> bool:
    return not {list, dict} & set(map(type, items))
