"""Reading reel.toml: defaults, lessons, `vary` and `--set`, all checked before any work."""

import itertools
import math
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clusterreel.algorithms import EXPLAIN
from clusterreel.algorithms.core.entries import split_entries
from clusterreel.data.builtin import SETS
from clusterreel.data.dataset import STANDARD_INPUT
from clusterreel.decoding import decoded
from clusterreel.errors import InputError, OptionError, suggestion
from clusterreel.job import (
    SETTINGS,
    Job,
    Specs,
    algorithm_kinds,
    built_in_kinds,
    check_option_names,
    option_names,
)
from clusterreel.project.expect import Expectations

FORMAT = 1
MAX_LESSONS = 1000
MAX_NAME = 120
# With no dot, slash or colon, a name cannot leave the output folder or hide one of its own files.
_NAME = re.compile(r"\w[\w-]*")
_DEFAULTS = "defaults"
_RUN_KEYS = ("algorithm", "explain")
_OWN_KEYS = (*_RUN_KEYS, "data", "vary", "expect")
_COMMAND_LINE_ONLY = ("jobs", "scheduler", "quiet", "output", "o")

Table = dict[str, Any]


@dataclass(frozen=True)
class Planned:
    """A lesson of a project. Its name is its folder's."""

    name: str
    job: Job
    expect: Expectations = field(default_factory=Expectations)


def read_project(path: Path, settings: Sequence[str] = ()) -> list[Planned]:
    """The lessons in the file's order. `settings` are overrides such as "geyser.k=3"."""
    with _blaming(path.name):
        defaults, lessons = _sections(_parsed(path))
    for setting in settings:
        with _blaming(f"--set {setting}"):
            _override(setting, defaults, lessons, path.parent)
    planned: list[Planned] = []
    for name, table in lessons.items():
        with _blaming(f"{path.name}, [lessons.{name}]"):
            planned += _expanded(name, table, defaults, path.parent, MAX_LESSONS - len(planned))
    with _blaming(path.name):
        _check_defaults(defaults, planned)
        _check_names([lesson.name for lesson in planned])
    return planned


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except OptionError as error:
        raise InputError(f"{place}: {error.name!r} {error.problem}") from None
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _parsed(path: Path) -> Table:
    try:
        return tomllib.loads(decoded(path.read_bytes())[0])
    except FileNotFoundError:
        raise InputError(f"there is no {path}. 'clusterreel init' writes one.") from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not TOML: {error}.") from None


def _sections(content: Table) -> tuple[Table, dict[str, Table]]:
    if (version := content.get("version", FORMAT)) != FORMAT:
        raise InputError(f"its version is {version!r}, and this clusterreel knows only {FORMAT}.")
    known = ("version", _DEFAULTS, "lessons")
    for key in content:
        if key not in known:
            hint = suggestion(key, known) or " Options go under [defaults] or [lessons.NAME]."
            raise OptionError(key, f"is not known at the top of a project file.{hint}")
    lessons = content.get("lessons")
    if not lessons or not isinstance(lessons, dict):
        raise InputError("it has no lessons. Begin each with a line such as [lessons.first].")
    for name in lessons:
        if not _NAME.fullmatch(name) or name == _DEFAULTS:
            raise InputError(
                f"{name!r} cannot name a lesson's folder. Use letters, digits, - and _, "
                f"and not the word {_DEFAULTS!r}."
            )
    defaults = _table(_DEFAULTS, content.get(_DEFAULTS, {}))
    return defaults, {name: _table(f"lessons.{name}", table) for name, table in lessons.items()}


def _table(name: str, table: Any) -> Table:
    """The table with `max-iter` spelt `max_iter`, in its own `vary` and `expect` too."""
    if not isinstance(table, dict):
        raise OptionError(name, f"must be a table of keys and values, not {table!r:.80}.")
    spelt: Table = {}
    for typed, value in table.items():
        if (key := typed.replace("-", "_")) in spelt:
            raise OptionError(typed, f"is given twice in {name}.")
        spelt[key] = _table(key, value) if key in ("vary", "expect") else value
    return spelt


def _override(setting: str, defaults: Table, lessons: dict[str, Table], base: Path) -> None:
    match = re.fullmatch(r"([^.=]+)\.(?:(vary|expect)\.)?([^.=]+)=(.*)", setting, re.DOTALL)
    if not match:
        raise InputError("write it as LESSON.KEY=VALUE, such as geyser.k=3 or defaults.theme=dark.")
    name, inner, key, text = match.groups()
    tables = lessons | {_DEFAULTS: defaults}
    if name not in tables:
        hint = suggestion(name, tables) or f" There are {', '.join(tables)}."
        raise InputError(f"the project file has no lesson {name!r}.{hint}")
    table, value = tables[name], _value(key, text, inner == "vary", base)
    [(key, value)] = _table(name, {key: value}).items()
    if inner == "vary":
        table.pop(key, None)
    elif inner is None:
        table.get("vary", {}).pop(key, None)
    (table.setdefault(inner, {}) if inner else table)[key] = value


def _value(key: str, text: str, is_list: bool, base: Path) -> Any:
    """A `--set` value: a TOML list or table, a path, or else text as the option would take it."""
    if text.startswith(("[", "{")):
        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(f"value = {text}")["value"]
    if is_list:
        return text.split(",")
    # The shell completes paths from the working folder, and the file's are relative to the file.
    if key == "baseline":
        return str(Path(text).absolute())
    if key in ("data", "font", "text") and text not in SETS and Path(text).is_file():
        if (base / text).is_file() and not (base / text).samefile(text):
            raise InputError(f"that names a file here and another in {base}. Give the full path.")
        return str(Path(text).absolute())
    return text


def _expanded(name: str, table: Table, defaults: Table, base: Path, room: int) -> list[Planned]:
    own = table.get("vary", {})
    vary = {key: v for key, v in defaults.get("vary", {}).items() if key not in table} | own
    for key, values in vary.items():
        if key in table or key in ("vary", "expect"):
            raise OptionError(key, "cannot be varied here. Give it once, in vary or outside it.")
        if not isinstance(values, list) or not values:
            raise OptionError(f"vary.{key}", "must be a list of one or more values.")
    if math.prod(map(len, vary.values())) > room:
        raise InputError(f"the project would pass the limit of {MAX_LESSONS:,} lessons.")
    expect = Expectations.of(defaults.get("expect", {}) | table.get("expect", {}), typed=True)
    planned = []
    for values in itertools.product(*vary.values()):
        chosen = dict(zip(vary, values, strict=True))
        job = _job(table | chosen, defaults, base)
        planned.append(
            Planned("-".join([name, *map(_word, vary, values, strict=True)]), job, expect)
        )
    return planned


def _job(table: Table, defaults: Table, base: Path) -> Job:
    given = defaults | table
    for key in _COMMAND_LINE_ONLY:
        if key in given:
            raise OptionError(key, "is about this machine. Give it to 'clusterreel build' instead.")
    if not (named := _run_keys(table) or _run_keys(defaults)):
        for key in given:
            if hint := suggestion(key, _RUN_KEYS):
                raise OptionError(key, f"is not an option.{hint}")
        raise OptionError("algorithm", "is missing. Give a name, or a list of names to compare.")
    source = given.get("data")
    if source is not None and (not isinstance(source, str) or source in ("", STANDARD_INPUT)):
        raise OptionError("data", f"must name a file or a built-in set, not be {source!r:.80}.")
    if len(named) > 1:
        raise OptionError("explain", "takes the place of 'algorithm'. Give only one of them.")
    specs = f"{EXPLAIN}{given['explain']}" if named == ["explain"] else _specs(given["algorithm"])
    check_option_names(table, algorithm_kinds(specs, base), also=_OWN_KEYS)
    options = {key: value for key, value in table.items() if key not in _OWN_KEYS}
    shared = {key: value for key, value in defaults.items() if key not in _OWN_KEYS}
    return Job.of(specs, source, options, defaults=shared, base=base)


def _run_keys(table: Table) -> list[str]:
    return [key for key in _RUN_KEYS if key in table]


def _specs(value: Any) -> Specs:
    entries = split_entries(value) if isinstance(value, str) else value
    if not isinstance(entries, list) or not entries or not all(isinstance(e, str) for e in entries):
        problem = 'must be a name such as "kmeans", or a list of names to compare.'
        raise OptionError("algorithm", problem)
    return entries if len(entries) > 1 else str(entries[0])


def _word(key: str, value: Any) -> str:
    """What a varied value adds to a name: k2, eps0.5, theme-dark, data-geyser."""
    if re.fullmatch(r"-?\d+(\.\d+)?", text := str(value)):
        return f"{key}{text}"
    if key in ("data", "font", "text"):
        text = Path(text).stem
    return "-".join([key, *re.findall(r"\w+", text)])


def _check_defaults(defaults: Table, planned: Sequence[Planned]) -> None:
    """A default may serve only some algorithms, but it must serve one."""
    used = [type(algorithm) for lesson in planned for algorithm in lesson.job.algorithms]
    known = [*_OWN_KEYS, *option_names([*used, *SETTINGS])]
    for key in defaults:
        if key not in known and key not in option_names(built_in_kinds()):
            raise OptionError(key, f"in [defaults] is not an option.{suggestion(key, known)}")


def _check_names(names: Sequence[str]) -> None:
    seen = set()
    for name in names:
        if len(name.encode()) > MAX_NAME:
            raise InputError(f"the name {name!r} is longer than the limit of {MAX_NAME} bytes.")
        # Folded, because most Macs and Windows machines do not tell A from a.
        if name.casefold() in seen:
            raise InputError(f"two lessons would share the folder {name!r}. Rename one.")
        seen.add(name.casefold())
