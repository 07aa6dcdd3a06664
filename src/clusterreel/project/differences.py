"""How one result.json differs from another, in sentences."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

RELATIVE_TOLERANCE = 1e-6
ABSOLUTE_TOLERANCE = 1e-12  # for numbers that are zero but for rounding
_SHOWN_PER_LIST = 4
# These may differ on another machine, or under other names, when the answer does not.
_CIRCUMSTANCES = ("profiles", "backend", "notes", "public_notes", "profiles")


def result_differences(
    old: Mapping[str, Any], new: Mapping[str, Any], *, exact: bool = True
) -> list[str]:
    """Labels must always be equal. Unless `exact`, other numbers need only be close."""
    return list(_differences("", old, new, exact))


def _differences(name: str, old: Any, new: Any, exact: bool) -> Iterator[str]:
    if old == new:
        return
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for key in dict.fromkeys([*new, *old]):
            # A key that an earlier version did not write is no difference in the answer.
            if exact or (key in old and key not in _CIRCUMSTANCES):
                inner = f"{name}.{key}" if name else key
                yield from _differences(inner, old.get(key), new.get(key), exact)
    elif isinstance(old, list) and isinstance(new, list):
        yield from _list_differences(name, old, new, exact)
    elif exact or not _close(old, new):
        yield f"{name} was {_shown(old)}, now {_shown(new)}"


def _list_differences(name: str, old: list[Any], new: list[Any], exact: bool) -> Iterator[str]:
    is_labels = name.rpartition(".")[2] == "labels"
    if len(old) != len(new):
        if is_labels:
            yield f"{name} had {len(old):,} rows, now {len(new):,}"
        else:
            yield f"{name} was {_shown(old)}, now {_shown(new)}"
        return
    changed = [i for i, (a, b) in enumerate(zip(old, new, strict=True)) if a != b]
    if is_labels:
        first = changed[0] + 1
        yield f"{name} differ in {len(changed):,} of {len(new):,} rows, first in row {first:,}"
        return
    found = [line for i in changed for line in _differences(f"{name}[{i}]", old[i], new[i], exact)]
    # A comparison's entries are whole results, and each deserves its lines.
    shown = len(found) if isinstance(new[0], Mapping) else _SHOWN_PER_LIST
    yield from found[:shown]
    if len(found) > shown:
        yield f"{name} differs in further places"


def _close(old: Any, new: Any) -> bool:
    return (
        isinstance(old, float)
        and isinstance(new, float)
        and math.isclose(old, new, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE)
    )


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 100 else f"{text[:97]}..."


def listed(names: Sequence[str], most: int = 12) -> str:
    """Names for a message. Frames come last, since they may number thousands."""
    names = sorted(names, key=lambda name: name.startswith("frames/"))
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")
