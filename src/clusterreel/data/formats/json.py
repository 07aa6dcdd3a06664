"""JSON and JSON Lines, in the shapes that programs and web services write."""

import json
from dataclasses import replace
from typing import Any

from clusterreel.data.memory import table_of
from clusterreel.data.settings import DataSettings
from clusterreel.data.table import Column, Table
from clusterreel.data.wording import listed, quoted
from clusterreel.errors import InputError
from clusterreel.words import Phrase


def read(text: bytes, settings: DataSettings) -> Table:
    try:
        content = _parsed(text.decode())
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


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, parse_int=_whole_number)
    except json.JSONDecodeError as problem:
        if problem.msg != "Extra data":
            raise
    # JSON Lines, as one list. The line breaks stay, so an error still names the right line.
    lines = (line + "," if line.strip() else "" for line in text.split("\n"))
    return json.loads("[" + "\n".join(lines).rstrip()[:-1] + "]", parse_int=_whole_number)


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
    """An object of objects, as pandas writes. The rows are whichever keys count, or are more."""
    outer = list(content)
    inner = list(dict.fromkeys(key for value in content.values() for key in value))
    outer_counts, inner_counts = (all(map(str.isdigit, keys)) for keys in (outer, inner))
    if outer_counts if outer_counts != inner_counts else len(outer) > len(inner):
        names, table = outer, table_of(list(content.values()), settings)
    else:
        columns = {name: [cells.get(key) for key in inner] for name, cells in content.items()}
        names, table = inner, table_of(columns, settings)
    return replace(table, index=Column("", names))


def _is_flat(items: Any) -> bool:
    return not {list, dict} & set(map(type, items))
