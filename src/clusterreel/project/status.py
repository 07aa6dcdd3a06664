"""What became of one lesson in a build or a check."""

import json
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clusterreel.errors import ClusterreelError, InputError, MachineError
from clusterreel.project.file import Planned


@dataclass
class Status:
    lesson: Planned
    built: bool = False
    result: dict[str, Any] | None = None
    problems: list[str] = field(default_factory=list)  # missed expectations, and differences
    error: ClusterreelError | None = None

    @property
    def name(self) -> str:
        return self.lesson.name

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
        self.problems += self.lesson.expect.misses(result)
        # The labels of a long course would fill the memory, and no summary shows them.
        self.result = {key: v for key, v in result.items() if key not in ("labels", "entries")}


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
