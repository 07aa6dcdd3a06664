"""Everything that decides a lesson's content, and the command that makes the lesson again."""

import hashlib
import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, field, replace
from pathlib import Path
from typing import Any

from clusterreel.algorithms import EXPLAIN
from clusterreel.arrays import digest_of
from clusterreel.data.builtin import SETS
from clusterreel.data.dataset import PIPED, STANDARD_INPUT
from clusterreel.data.settings import DataSettings
from clusterreel.errors import flag
from clusterreel.options import as_typed
from clusterreel.output.files import has_digest, sha256_of
from clusterreel.output.neighbours import imported_neighbours
from clusterreel.output.settings import OutputSettings
lazy from clusterreel.algorithms.core.baseline import BASELINE, Baseline
lazy from clusterreel.algorithms.core.comparison import COMPARE, Comparison
lazy from clusterreel.algorithms.core.entries import as_entry
lazy from clusterreel.algorithms.core.procedure import Procedure
lazy from clusterreel.algorithms.core.run import Run
lazy from clusterreel.render.look.settings import FilmSettings

# From Python these may hold a value for each row, which a published file must not repeat.
_PER_ROW = ("labels", "names", "truth", "weights")
# These mean the same as numbers or as text, and the command line gives text.
_TEXT = ("columns", "describe", "exclude", "log", "missing", "names", "sheet", "truth")


@dataclass(frozen=True)
class InputFile:
    role: str  # data, font, text, algorithm, helper or baseline
    name: str  # without its folder
    sha256: str
    path: Path | None = field(default=None, compare=False, repr=False)  # never recorded

    @classmethod
    def at(cls, role: str, path: Path) -> InputFile:
        return cls(role, path.name, sha256_of(path), path)

    def seen_from(self, recorded: Sequence[InputFile]) -> InputFile:
        """The recorded input that is this one but for its line ends, or else this one."""
        if self.path is None or self in recorded:
            return self
        named = (item for item in recorded if (item.role, item.name) == (self.role, self.name))
        return next((item for item in named if has_digest(self.path, item.sha256)), self)


@dataclass(frozen=True)
class Recipe:
    """Options are those that differ from their defaults, in JSON's types. Equal recipes and equal
    library versions give equal files."""

    algorithm: str  # a built-in name, "file.py:Class", "explain:TOPIC" or "compare"
    entries: list[str]  # what is compared, each with its options
    options: dict[str, Any]
    data: str  # a file's base name or a built-in set; empty for an array
    data_options: dict[str, Any]
    film_options: dict[str, Any]
    formats: list[str]
    inputs: list[InputFile]

    @classmethod
    def of_run(cls, run: Run, film: FilmSettings, formats: Sequence[str]) -> Recipe:
        data = run.data
        digest = None if data.built_in else data.sha256 or digest_of(data.values)
        table = InputFile("data", data.name, digest) if digest else None
        preparing = run.preparing if isinstance(run, Comparison) else ()
        return cls._of(run.algorithms, data.name, table, data.settings, film, formats, preparing)

    @classmethod
    def of_options(
        cls,
        algorithms: Sequence[Procedure],
        source: str | Path,
        data_options: Mapping[str, Any],
        film: FilmSettings,
        formats: Sequence[str],
        preparing: Sequence[Mapping[str, Any]] = (),
    ) -> Recipe:
        """What `of_run` would give, without parsing the table or running anything.

        `source` is a `Path` for a file and a `str` for a built-in set.
        """
        changed = DataSettings.of(data_options).changed()
        table = InputFile.at("data", source) if isinstance(source, Path) else None
        return cls._of(algorithms, Path(source).name, table, changed, film, formats, preparing)

    @classmethod
    def _of(
        cls,
        algorithms: Sequence[Procedure],
        data: str,
        table: InputFile | None,
        data_options: Mapping[str, Any],
        film: FilmSettings,
        formats: Sequence[str],
        preparing: Sequence[Mapping[str, Any]],
    ) -> Recipe:
        first, *others = algorithms
        code = dict.fromkeys(each.source for each in algorithms if each.source)
        inputs = [table] if table else []
        inputs += [InputFile.at("algorithm", path) for path in code]
        helpers = {InputFile.at("helper", path) for each in algorithms for path in _read_by(each)}
        inputs += sorted(helpers, key=astuple)
        inputs += [InputFile.at(r, path) for r in ("font", "text") if (path := getattr(film, r))]
        film_options = film.changed()
        if film.baseline is not None:
            digest = hashlib.sha256(Baseline.of(film.baseline).kept).hexdigest()
            inputs.append(InputFile("baseline", BASELINE, digest))
            film_options["baseline"] = BASELINE
        return cls(
            algorithm=COMPARE if others else first.spec(),
            entries=list(map(as_entry, algorithms, preparing, strict=True)) if others else [],
            options={} if others else _recorded(first.changed()),
            data=data,
            data_options=_recorded(data_options),
            film_options=_recorded(film_options),
            formats=list(OutputSettings.of({"formats": formats}).formats),
            inputs=inputs,
        )

    def to_dict(self) -> dict[str, Any]:
        return asdict(self, dict_factory=lambda items: {k: v for k, v in items if k != "path"})

    def seen_from(self, recorded: Recipe) -> Recipe:
        """With the recorded hash of each input whose line ends alone have changed, as by git."""
        return replace(self, inputs=[item.seen_from(recorded.inputs) for item in self.inputs])

    def input(self, role: str) -> InputFile | None:
        return next((item for item in self.inputs if item.role == role), None)

    def differences(self, other: Recipe) -> list[str]:
        """A phrase for each thing that `other` changes, inputs first."""
        was, now = dict(self._facts()), dict(other.seen_from(self)._facts())
        return [
            f"{name} changed"
            if name.startswith("the ")
            else f"{name} changed from {was.get(name, 'the default')} "
            f"to {now.get(name, 'the default')}"
            for name in was | now
            if was.get(name) != now.get(name)
        ]

    def _facts(self) -> Iterator[tuple[str, str]]:
        for item in self.inputs:
            yield f"the {item.role} file {item.name}", item.sha256
        yield "algorithm", ",".join(self.entries) or self.algorithm
        yield "data", self.data
        for name, value in (self.options | self.data_options | self.film_options).items():
            yield flag(name), as_typed(name, value)
        yield "--formats", ",".join(self.formats)

    def command(self) -> str:
        """The shell command that makes this lesson, run in the folder that holds its inputs."""
        words = ["compare", ",".join(self.entries)] if self.entries else ["render", self.algorithm]
        if self.algorithm.startswith(EXPLAIN):
            words = self.algorithm.split(":")
        ambiguous = self.input("data") and (self.data in SETS or self.data.startswith("-"))
        stand_ins = {PIPED: STANDARD_INPUT, "": "DATA"}
        words.append(f"./{self.data}" if ambiguous else stand_ins.get(self.data, self.data))
        options = self.options | self.data_options | self.film_options
        if tuple(self.formats) != OutputSettings().formats:
            options["formats"] = self.formats
        for name, value in options.items():
            # Centres that are given from Python are often rows of the array, and pages show this.
            is_rows = name == "init" and not self.data and not isinstance(value, str)
            text = "CENTRES" if is_rows else as_typed(name, value)
            if isinstance(value, bool):
                words.append(flag(name if value else f"no_{name}"))
            elif text.startswith("-"):
                words.append(f"{flag(name)}={text}")
            else:
                words += [flag(name), text]
        return shlex.join(["clusterreel", *words])


def _read_by(algorithm: Procedure) -> list[Path]:
    """The neighbours that a user's file imports, and the files that its options name."""
    if algorithm.source is None:
        return []
    named = [value for value in vars(algorithm).values() if isinstance(value, Path)]
    return [*imported_neighbours(algorithm.source), *filter(Path.is_file, named)]


def _recorded(options: Mapping[str, Any]) -> dict[str, Any]:
    """Options in JSON's types and in the order of their names."""
    recorded = {}
    for name, value in sorted(options.items()):
        if name in _PER_ROW and not isinstance(value, str | int):
            value = f"sha256:{digest_of(value)}"
        elif name in _TEXT:
            value = list(map(str, value)) if isinstance(value, list | tuple) else str(value)
        recorded[name] = json.loads(json.dumps(value, default=_simplified))
    return recorded


def _simplified(value: Any) -> Any:
    if isinstance(value, Path):
        return value.name
    if hasattr(value, "tolist"):
        return value.tolist()
    # Not repr(), which may hold a memory address.
    return getattr(value, "__qualname__", type(value).__qualname__)
