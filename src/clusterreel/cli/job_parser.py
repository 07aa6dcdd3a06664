"""The arguments of the commands that run an algorithm: ALGORITHM [DATA] [options]."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import Field, fields
from typing import Any, NoReturn

from clusterreel.algorithms import BUILT_IN, EXPLAIN
from clusterreel.algorithms.core.algorithm import Algorithm
from clusterreel.algorithms.core.entries import split_entries
from clusterreel.cli.parser import Parser, described
from clusterreel.data.builtin import SETS
from clusterreel.data.settings import DataSettings
from clusterreel.errors import InputError, flag
from clusterreel.job import (
    SETTINGS,
    Job,
    Specs,
    algorithm_kinds,
    built_in_kinds,
    option_names,
    refuse_clashes,
    refuse_foreign_option,
    topic_kinds,
)


class JobParser(Parser):
    def __init__(self, command: str, usage: str, examples: Sequence[str]) -> None:
        super().__init__(command, usage, examples)
        self._compares = command == "compare"
        self._explains = command == "explain"
        self._kinds: list[type[Algorithm]] = []
        choices = f"{', '.join(BUILT_IN)}, or file.py:Class for your own"
        choices += "; an entry may carry settings, as in kmeans@init=worst" * self._compares
        default = "the algorithm's flagship set and settings"
        if self._explains:
            choices = "\n".join(f"{kind.name}: {kind.summary()}" for kind in topic_kinds())
            default = "the set that makes the topic's point"
        self.add_argument("algorithm", metavar=usage.split()[0], help=choices)
        self.add_argument(
            "data",
            metavar="DATA",
            nargs="?",
            help=f"a table file, - for standard input, or a built-in set: {', '.join(SETS)} "
            f"(default: {default})",
        )
        self._place_of_algorithms = len(self._action_groups)
        self.add_fields("data", DataSettings)

    def parse_job(self, argv: Sequence[str]) -> tuple[Job, dict[str, Any]]:
        """The job, and the values of the command's other options."""
        _, positionals = self.separate(argv)
        specs: Specs = ""
        if positionals and self._explains:
            specs = EXPLAIN + positionals[0]
        elif positionals:
            entries = split_entries(positionals[0])
            specs = entries if self._compares or len(entries) > 1 else positionals[0]
        # A user's file may print as it loads, and standard output is for the result alone.
        with redirect_stdout(sys.stderr):
            every_kind = topic_kinds if self._explains else built_in_kinds
            self._kinds = algorithm_kinds(specs) if positionals else every_kind()
        self._add_algorithms()
        values = self.parse(argv)
        names = option_names([*self._kinds, *SETTINGS])
        options = {name: values.pop(name) for name in names if name in values}
        with redirect_stdout(sys.stderr):
            return Job.of(specs, values["data"], options), values

    def _add_algorithms(self) -> None:
        """A section for each algorithm, after one for the options that several have."""
        owners: dict[str, dict[type[Algorithm], Field[Any]]] = {}
        taken = [action.dest for action in self._actions]
        taken += [option.lstrip("-") for option in self._option_string_actions]
        for kind in self._kinds:
            refuse_clashes(kind, taken)
            for item in fields(kind):
                owners.setdefault(item.name, {})[kind] = item
        groups, place = self._action_groups, self._place_of_algorithms
        earlier = len(groups)
        for items in sorted(owners.values(), key=lambda items: len(items) == 1):
            kind, item = next(iter(items.items()))
            if len(items) == 1:
                self.add_field(self.group(_name(kind)), kind, item, described(item))
            else:
                title = "several topics" if self._explains else "several algorithms"
                self.add_field(self.group(title), kind, item, _shared_help(items))
        groups[place:] = groups[earlier:] + groups[place:earlier]

    def refuse(self, option: str) -> NoReturn:
        name = option.lstrip("-").replace("-", "_")
        if name not in option_names(self._kinds):
            refuse_foreign_option(name, self._kinds)
        if name in option_names(SETTINGS) and flag(name) not in self._option_string_actions:
            owner = "is an option of 'clusterreel render', not of this command."
            raise InputError(f"{option} {owner}{self.hint(option)}")
        super().refuse(option)


def _name(kind: type[Algorithm]) -> str:
    return kind.spec().removeprefix(EXPLAIN)


def _shared_help(items: dict[type[Algorithm], Field[Any]]) -> str:
    """Each wording of an option once, after the algorithms that use it."""
    users: dict[str, list[str]] = {}
    for kind, item in items.items():
        users.setdefault(described(item), []).append(_name(kind))
    return "\n".join(f"{', '.join(names)}: {text}" for text, names in users.items())
