"""What became of one lesson in a build or a check."""

import json
import os
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from clusterreel.algorithms.core.comparison import Comparison
from clusterreel.algorithms.core.run import Run
from clusterreel.errors import ClusterreelError, InputError, MachineError
from clusterreel.project.file import Planned

_QUOTED = re.compile(r"""(?<!\w)(['"])((?:\\.|.)*?)\1(?!\w)""")


@dataclass
class Status:
    lesson: Planned
    built: bool = False
    result: dict[str, Any] | None = None
    differences: list[str] = field(default_factory=list)  # that a check finds
    misses: dict[str, list[str]] = field(default_factory=dict)  # by expectation
    error: ClusterreelError | None = None
    keeps_baseline: bool = False  # its own folder holds it, even if tonight fails

    @property
    def name(self) -> str:
        return self.lesson.name

    @property
    def problems(self) -> list[str]:
        return [*self.differences, *(miss for some in self.misses.values() for miss in some)]

    @property
    def exit_status(self) -> int:
        return self.error.exit_status if self.error else int(bool(self.problems))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Keep the block's failure, so that it stops no other lesson."""
        try:
            yield
        except ClusterreelError as error:
            self.error = error
        except Exception as error:
            traceback.print_exc()
            self.error = MachineError(f"{type(error).__name__}: {error}")

    def judge(self, result: dict[str, Any]) -> None:
        expect = self.lesson.expect
        stabilities = [] if expect.min_stability is None else _stabilities(self.lesson.job.record())
        self.misses = expect.misses(result, stabilities)
        # The labels of a long course would fill the memory, and no summary shows them.
        self.result = {key: v for key, v in result.items() if key not in ("labels", "entries")}

    def public_error(self, root: Path) -> str:
        """The failure without this machine's folders, or what it quotes from inside a table."""
        if self.lesson.job.film.private:  # a message may give a row's number, or a value
            return "This lesson is private, so only the build's own output says why."
        text, inputs = str(self.error), self.lesson.job.inputs
        if self.error and (cause := self.error.__cause__) and (said := str(cause)):
            text = text.replace(said, "…")  # a user's own algorithm may say anything of the data
        folders, names = [root, *(path.parent for path in inputs)], {path.name for path in inputs}
        for folder in sorted(map(str, folders), key=len, reverse=True):
            text = text.replace(folder.rstrip(os.sep) + os.sep, "") if folder != "." else text
        return _QUOTED.sub(lambda quote: quote[0] if quote[2] in names else "'…'", text)


def _stabilities(run: Run) -> list[float | None]:
    """Of each run's least stable cluster. One too small to be drawn again is not stable."""
    # A topic has several runs, but one result.
    runs = run.runs if isinstance(run, Comparison) and len(run.algorithms) > 1 else [run]
    found = (each.stability for each in runs)
    return [None if s is None else float(np.nan_to_num(s.means).min()) for s in found]


def stored_result(folder: Path) -> dict[str, Any]:
    path = folder / "result.json"
    try:
        result = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError, RecursionError:
        result = None
    if not isinstance(result, dict):
        raise InputError(f"{path} is not a result.")
    return result
