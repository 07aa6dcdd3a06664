"""Options as dataclass fields: one declaration serves Python, the command line and reel.toml."""

import csv
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import MISSING, Field, dataclass, field, fields
from functools import cache
from io import StringIO
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Self, get_args, get_origin, get_type_hints

from clusterreel.errors import OptionError, suggestion

_NOUNS = {
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    str: "text",
    Path: "a path",
}


def option[T](
    default: T,
    help: str,
    *,
    minimum: float | None = None,
    maximum: float | None = None,
    metavar: str | None = None,
    parse: Callable[[Any], Any] | None = None,
) -> T:
    """Declare a field with its help text and bounds.

    A value is checked against the field's annotation. `parse` replaces that check: it takes the
    typed text or a Python value (its own output too), and raises ValueError("must be ...").
    """
    metadata = {"help": help, "minimum": minimum, "maximum": maximum, "metavar": metavar}
    return field(default=default, metadata=metadata | {"parse": parse})


@dataclass(frozen=True)
class Options:
    """A frozen set of options that checks itself when it is made."""

    def __post_init__(self) -> None:
        for item in fields(self):
            value = _checked(type(self), item, getattr(self, item.name), typed=False)
            object.__setattr__(self, item.name, value)

    @classmethod
    def of(cls, values: Mapping[str, Any], *, typed: bool = False) -> Self:
        """Build from named values. With `typed`, numbers may come as command-line text."""
        known = {item.name: item for item in fields(cls)}
        for name in values:
            if name not in known:
                raise OptionError(name, f"is not an option here.{suggestion(name, known)}")
        for name, item in known.items():
            if name not in values and item.default is item.default_factory is MISSING:
                raise OptionError(name, "is needed: it has no default.")
        return cls(**{name: _checked(cls, known[name], v, typed) for name, v in values.items()})

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        values = ((item, getattr(self, item.name)) for item in fields(self))
        return {i.name: v for i, v in values if type(v) is not type(i.default) or v != i.default}


def as_typed(name: str, value: Any) -> str:
    """An option's value as it is typed on the command line."""
    if not isinstance(value, list | tuple):
        return str(value).lower() if isinstance(value, bool) else str(value)
    if name == "cluster_names":  # which is read back as a line of CSV
        csv.writer(line := StringIO(), lineterminator="").writerow(value)
        return line.getvalue()
    nested = any(isinstance(item, list | tuple) for item in value)
    separator = "x" if name == "size" else ";" if nested else ","
    return separator.join(as_typed("", item) for item in value)


@cache
def annotations(cls: type) -> dict[str, Any]:
    return get_type_hints(cls)


def alternatives(annotation: Any) -> tuple[Any, ...]:
    """The members of a union, or the annotation alone."""
    return get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)


def _checked(cls: type, item: Field[Any], value: Any, typed: bool) -> Any:
    annotation = annotations(cls)[item.name]
    if value is None and NoneType in alternatives(annotation):
        return None
    try:
        parse = item.metadata.get("parse")
        value = parse(value) if parse else _converted(value, annotation, typed)
    except ValueError as problem:
        raise OptionError(item.name, str(problem)) from None
    low, high = item.metadata.get("minimum"), item.metadata.get("maximum")
    for number in value if isinstance(value, tuple) else (value,):
        if isinstance(number, int | float):
            if low is not None and number < low:
                raise OptionError(item.name, f"must be at least {low:,}, not {number:,}.")
            if high is not None and number > high:
                raise OptionError(item.name, f"must be at most {high:,}, not {number:,}.")
    return value


def _converted(value: Any, annotation: Any, typed: bool) -> Any:
    kinds = [kind for kind in alternatives(annotation) if kind is not NoneType]
    for kind in kinds:
        try:
            return _as_kind(value, kind, typed)
        except ValueError, OverflowError:
            continue
    raise ValueError(f"must be {' or '.join(map(_noun, kinds))}, not {value!r:.80}.")


def _as_kind(value: Any, kind: Any, typed: bool) -> Any:
    if get_origin(kind) is tuple:
        return _as_tuple(value, get_args(kind), typed)
    if get_origin(kind) is Literal:
        if isinstance(value, str) and value in get_args(kind):
            return value
    elif kind is bool:
        if isinstance(value, bool):
            return value
        if typed and value in ("true", "false"):
            return value == "true"
    elif kind in (int, float):
        is_number = isinstance(value, Integral if kind is int else Real)
        if (is_number and not isinstance(value, bool)) or (typed and isinstance(value, str)):
            number = kind(value)
            if math.isfinite(number):
                return number
    elif kind is Path:
        if isinstance(value, str | os.PathLike):
            return Path(value)
    elif kind is not str or isinstance(value, str):
        return value
    raise ValueError


def _as_tuple(value: Any, kinds: tuple[Any, ...], typed: bool) -> tuple[Any, ...]:
    if isinstance(value, str):
        value, typed = [part.strip() for part in value.split(",")], True
    if not hasattr(value, "__iter__"):
        value = [value]
    items = list(value)
    if kinds[-1] is Ellipsis:
        kinds = kinds[:1] * len(items)
    return tuple(_converted(item, kind, typed) for item, kind in zip(items, kinds, strict=True))


def _noun(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return " or ".join(get_args(kind))
    if get_origin(kind) is tuple:
        first, *rest = get_args(kind)
        count = "a list of" if rest == [Ellipsis] else str(len(rest) + 1)
        return (
            f"{count} comma-separated values, each {' or '.join(map(_noun, alternatives(first)))}"
        )
    return _NOUNS.get(kind, str(kind))
