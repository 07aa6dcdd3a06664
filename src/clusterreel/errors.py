"""The errors that users see. The command line prints them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class ClusterreelError(Exception):
    """A failure whose message names the cause and the fix."""

    exit_status = 1

    def for_command_line(self) -> str:
        return str(self)


class MachineError(ClusterreelError, RuntimeError):
    """The machine let us down: a full disk, a dead worker, no GPU."""


class InputError(ClusterreelError, ValueError):
    """The data or the options cannot be used."""

    exit_status = 2


class OptionError(InputError):
    """A bad option, named as `max_iter` in Python and as `--max-iter` on the command line."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(name, problem)
        self.name, self.problem = name, problem

    def __str__(self) -> str:
        return f"{self.name} {self.problem}"

    def for_command_line(self) -> str:
        return f"{flag(self.name)} {self.problem}"


def flag(name: str) -> str:
    """The command-line spelling of an option."""
    return f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message when `word` is close to a known name, or nothing."""
    by_folded = {name.casefold(): name for name in known}
    near = get_close_matches(word.casefold(), by_folded, n=3)
    return f" Did you mean {' or '.join(repr(by_folded[n]) for n in near)}?" if near else ""
