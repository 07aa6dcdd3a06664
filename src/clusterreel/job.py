"""One lesson's options, from the command line or a project file, checked and sorted by owner."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from clusterreel.algorithms import BUILT_IN, EXPLAIN
from clusterreel.algorithms.core.algorithm import Algorithm
from clusterreel.algorithms.core.baseline import Baseline
from clusterreel.algorithms.core.comparison import FLAGSHIP, Comparison
from clusterreel.algorithms.core.entries import Preparing, algorithms_of, preparing_of
from clusterreel.algorithms.core.guard import blaming_user_code
from clusterreel.algorithms.core.loading import find_algorithm, topic_names
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run
from clusterreel.data.builtin import SETS
from clusterreel.data.dataset import STANDARD_INPUT, Dataset
from clusterreel.data.settings import DataSettings
from clusterreel.errors import InputError, OptionError, suggestion
from clusterreel.options import Options, alternatives, annotations
from clusterreel.output.nights import settled
from clusterreel.output.recipe import Recipe
from clusterreel.output.settings import OutputSettings
from clusterreel.progress import QUIET, Progress
from clusterreel.render.look.settings import FilmSettings
lazy from clusterreel.lesson import Lesson
lazy from clusterreel.render.draw.typeface import typeface
lazy from clusterreel.words import Words

SETTINGS = (DataSettings, FilmSettings, OutputSettings)
_FOR_BUILT_IN_SETS = ("n", "noise", "data_seed")

# One algorithm's spec, or the entries of a comparison. Text is never split here.
Specs = str | Sequence[str]


@dataclass(frozen=True)
class Job:
    algorithms: tuple[Algorithm, ...]  # more than one for a comparison
    source: Path | str  # a file; or else a built-in set's name, or standard input
    data: DataSettings
    film: FilmSettings
    output: OutputSettings
    preparing: tuple[Preparing, ...] = ()  # the data options that each entry sets for itself

    @classmethod
    def of(
        cls,
        specs: Specs,
        source: str | Path | None,
        options: Mapping[str, Any],
        *,
        defaults: Mapping[str, Any] | None = None,
        base: Path = Path(),
    ) -> Self:
        """Check all that can be checked without the data. Values may be command-line text.

        Each of `options` must have an owner, while `defaults` apply only where they have one.
        With no `source`, the algorithm's flagship fills in what neither gives. Paths are
        relative to `base`.
        """
        kinds = algorithm_kinds(specs, base)
        check_option_names(options, kinds)
        flagship = kinds[0].flagship if isinstance(specs, str) else FLAGSHIP
        values = dict(flagship.options) if source is None else {}
        source = flagship.data if source is None else source
        idle = _data_options(for_built_in=source not in SETS)
        values |= {name: value for name, value in (defaults or {}).items() if name not in idle}
        values |= options
        if source not in SETS and source != STANDARD_INPUT:
            source = base / source
        return cls(
            make_algorithms(specs, _share(values, kinds, base), base),
            source,
            DataSettings.of(_share(values, [DataSettings], base), typed=True),
            FilmSettings.of(_share(values, [FilmSettings], base), typed=True),
            OutputSettings.of(_share(values, [OutputSettings], base), typed=True),
            () if isinstance(specs, str) else preparing_of(specs),
        )

    def __post_init__(self) -> None:
        built_in = SETS.get(self.source) if isinstance(self.source, str) else None
        kind = "a built-in set" if built_in else "a file"
        self.data.allow(kind, *_data_options(for_built_in=bool(built_in)))
        # All that an algorithm is told before the data is read is whether it comes with a k.
        unread = Dataset(np.empty((0, 0)), (), k=built_in.k if built_in else None)
        resolved = tuple(algorithm.resolved(unread) for algorithm in self.algorithms)
        if len(resolved) == 1:  # a recipe has a lone algorithm's k, but entries as they were given
            object.__setattr__(self, "algorithms", resolved)
        if self.film.figures and not {"svg", "pdf"} & {*self.output.formats}:
            raise OptionError("figures", "needs svg or pdf among the formats.")
        if self.film.text:
            Words.load(self.film.text)
        if self.film.font:
            typeface(self.film.font.read_bytes())

    @property
    def inputs(self) -> list[Path]:
        """The files that the job reads."""
        paths = [self.source, self.film.font, self.film.text, *(a.source for a in self.algorithms)]
        return [path for path in paths if isinstance(path, Path)]

    def with_baseline(self, baseline: Path | Baseline | None) -> Self:
        return replace(self, film=replace(self.film, baseline=baseline))

    def settled(self, output: Path | None = None) -> Self:
        """The job with its baseline read. `output` is where the lesson will be written."""
        film = settled(self.film, output, lambda: self.with_baseline(None).recipe())
        return self if film is self.film else replace(self, film=film)

    def recipe(self) -> Recipe:
        """What the lesson's manifest would record. The inputs are hashed, but not parsed."""
        data, formats = self.data.changed(), self.output.formats
        return Recipe.of_options(
            self.algorithms, self.source, data, settled(self.film), formats, self.preparing
        )

    def fit(self, progress: Progress = QUIET) -> Result:
        continuity = settled(self.film).continuity()
        if len(self.algorithms) > 1:
            return continuity.of_run(progress.during("Clustering", self.record)).result
        work = partial(self.algorithms[0].fit, self.source, **self.data.changed())
        result = progress.during("Clustering", work)
        for note in result.notes * self.film.private:  # which the result is about to lose
            progress.say(note)
        return continuity.of_result(result, self.algorithms[0])

    def record(self) -> Run:
        if len(self.algorithms) > 1:
            return Comparison.of(self.algorithms, self.source, self.data.changed(), self.preparing)
        return self.algorithms[0].record(self.source, **self.data.changed())

    def unplanned_lesson(self, progress: Progress = QUIET) -> Lesson:
        """Run the algorithm, saying what the user should know of the run."""
        film = settled(self.film)
        run = progress.during("Clustering", self.record)
        for note in run.result.notes:
            progress.say(note)
        lesson = Lesson(run, **film.changed())
        for note in lesson.run.result.notes:
            if note not in run.result.notes:
                progress.say(note)
        return lesson

    def lesson(self, progress: Progress = QUIET) -> Lesson:
        """The same with its film planned, and any notes on that said too."""
        lesson = self.unplanned_lesson(progress)
        for phrase in progress.during("Planning the film", lambda: lesson.film.notes):
            progress.say(str(phrase))
        return lesson


def algorithm_kinds(specs: Specs, base: Path = Path()) -> list[type[Algorithm]]:
    """The classes that these specs name, each once. This runs a user's file."""
    names = [specs] if isinstance(specs, str) else [e.partition("@")[0].strip() for e in specs]
    kinds = [find_algorithm(name, base) for name in dict.fromkeys(names)]
    for kind in kinds:
        refuse_clashes(kind, option_names(SETTINGS))
    return kinds


def make_algorithms(
    specs: Specs, options: Mapping[str, Any], base: Path = Path()
) -> tuple[Algorithm, ...]:
    # A user's class may check its own options, and fail as it does so.
    sources = [kind.source for kind in algorithm_kinds(specs, base) if kind.source]
    with blaming_user_code(str(sources[0])) if sources else nullcontext():
        if isinstance(specs, str):
            return (find_algorithm(specs, base).of(options, typed=True),)
        return algorithms_of(specs, options, typed=True, base=base)


def built_in_kinds() -> list[type[Algorithm]]:
    return [find_algorithm(name) for name in BUILT_IN]


def topic_kinds() -> list[type[Algorithm]]:
    return [find_algorithm(EXPLAIN + name) for name in topic_names()]


def option_names(kinds: Iterable[type[Options]]) -> list[str]:
    return list(dict.fromkeys(item.name for kind in kinds for item in fields(kind)))


def refuse_clashes(kind: type[Algorithm], taken: Collection[str]) -> None:
    for name in option_names([kind]):
        if name in taken:
            raise InputError(
                f"The field {name!r} of {kind.spec()} has the name of one of clusterreel's own "
                "options. Rename the field."
            )


def refuse_foreign_option(name: str, kinds: Sequence[type[Algorithm]]) -> None:
    """Refuse an option of another built-in algorithm by saying whose it is."""
    if owners := [kind.name for kind in built_in_kinds() if name in option_names([kind])]:
        chosen = " or ".join(kind.spec().removeprefix(EXPLAIN) for kind in kinds)
        raise OptionError(name, f"is an option of {' and '.join(owners)}, not of {chosen}.")


def check_option_names(
    names: Iterable[str], kinds: Sequence[type[Algorithm]], also: Sequence[str] = ()
) -> None:
    known = [*option_names([*kinds, *SETTINGS]), *also]
    for name in names:
        if name not in known:
            refuse_foreign_option(name, kinds)
            raise OptionError(name, f"is not an option.{suggestion(name, known)}")


def _data_options(for_built_in: bool) -> list[str]:
    """The options that make a built-in set, or else those that read a file."""
    names = [name for name in option_names([DataSettings]) if name != "scale"]
    return [name for name in names if (name in _FOR_BUILT_IN_SETS) == for_built_in]


def _share(values: Mapping[str, Any], kinds: Sequence[type], base: Path) -> dict[str, Any]:
    """The values that these classes take, with their paths placed under `base`."""
    share = {}
    for kind in kinds:
        for name in option_names([kind]):
            if name in values:
                is_path = Path in alternatives(annotations(kind)[name])
                value = values[name]
                share[name] = base / value if is_path and isinstance(value, str) else value
    return share
