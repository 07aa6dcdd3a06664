"""Working in a forked child, which has its parent's memory and none of its threads."""

import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any
lazy import subprocess
lazy from tempfile import TemporaryDirectory

from clusterreel.errors import MachineError

_inherited: set[str] = set()
_SERVE = "import sys; sys.path[:] = sys.argv[2:]; from clusterreel.forks import _serve; _serve()"


def after_fork(forget: Callable[[], object]) -> None:
    """Call this in each forked child, on the systems that can fork."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=forget)


after_fork(lambda: _inherited.update(sys.modules))


def is_inherited(module: str) -> bool:
    """Whether a parent had loaded this module, so that it may wait for threads that are gone."""
    return module in _inherited


def in_new_process[R](work: Callable[[], R]) -> R:
    """Through subprocess, since multiprocessing lets no worker of a pool have children."""
    with TemporaryDirectory() as folder:
        parcel = Path(folder, "parcel")
        parcel.write_bytes(pickle.dumps(work))
        if subprocess.run([sys.executable, "-P", "-c", _SERVE, parcel, *sys.path]).returncode:
            raise MachineError("A helper process died. Start processes with 'spawn', not 'fork'.")
        outcome: R | Exception = pickle.loads(parcel.read_bytes())
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _serve() -> None:
    parcel = Path(sys.argv[1])
    try:
        outcome: Any = pickle.loads(parcel.read_bytes())()
    except Exception as error:
        outcome = error
    parcel.write_bytes(pickle.dumps(outcome))
