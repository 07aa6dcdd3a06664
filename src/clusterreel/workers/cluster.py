"""Workers on an existing Dask cluster. Work and results travel as bytes: no disk is shared."""

import time
import uuid
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any

lazy from distributed import Client

from clusterreel.errors import MachineError, OptionError
from clusterreel.installed import installed_versions, version_differences
from clusterreel.workers.batch import kept_work, with_worker_traceback

CONNECT_SECONDS = 10
# How long a cluster may be without workers, as while it restarts one, before we give up.
PATIENCE_SECONDS = 60


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            connect: Any = Client  # the first use imports it
        except ImportError:
            raise MachineError("--scheduler needs Dask: pip install distributed.") from None
        try:
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except ValueError as error:
            raise OptionError("scheduler", f"must be like tcp://host:8786 ({error}).") from None
        except OSError as error:
            raise MachineError(
                f"No Dask scheduler answers at {address}. Start one, or leave out --scheduler."
            ) from error
        try:
            self.size = sum(self._threads().values())
            for worker, theirs in self._client.run(_versions_there(), on_error="return").items():
                _require_same(f"The Dask worker {worker}", theirs, installed_versions())
        except BaseException:
            self.close()
            raise

    def _threads(self) -> dict[str, int]:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (threads := self._client.nthreads()):
            if time.monotonic() > deadline:
                raise MachineError("The Dask cluster has no workers. Start some, and try again.")
            time.sleep(0.2)
        return dict(threads)

    def share(self, work: bytes) -> Any:
        # A task's result, unlike scattered data, is made again if the worker that holds it dies.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(bytes, work, key=_new_key())

    def prepare(self, worker: int, handle: Any) -> None:
        """The scheduler picks the worker for each item, and sends it the work when needed."""

    def run(self, worker: int, handle: Any, item: Any) -> Any:
        # Wrapped, since Dask would look inside plain arguments for the keys of other tasks.
        task = _Task(handle.key, item, installed_versions())
        try:
            future = self._client.submit(task, handle, key=_new_key())
            while not _settles(future):
                self._threads()
            outcome = future.result()
        except MachineError:
            raise
        except Exception as error:
            raise MachineError(f"The Dask cluster failed: {error}") from error
        if isinstance(outcome, _Failure):
            raise outcome.error
        return outcome

    def close(self) -> None:
        self._client.close()


@dataclass(frozen=True)
class _Failure:
    """The work's own error travels as a result, so any other is known to be the cluster's."""

    error: Exception


@dataclass(frozen=True)
class _Task:
    key: str
    item: Any
    versions: dict[str, str]

    def __call__(self, work: bytes) -> Any:
        try:
            _require_same("A Dask worker that joined late", installed_versions(), self.versions)
            return kept_work(self.key, work)(self.item)
        except Exception as error:
            return _Failure(with_worker_traceback(error))


def _versions_there() -> Callable[[], Any]:
    """A function that travels by value, so that even a worker without clusterreel can try it."""
    module = installed_versions.__module__
    return lambda: import_module(module).installed_versions()


def _new_key() -> str:
    return f"clusterreel-{uuid.uuid4().hex}"


def _settles(future: Any) -> bool:
    """Whether the task ends, well or badly, within a second."""
    with suppress(TimeoutError):
        future.exception(timeout=1)
    return bool(future.done())


def _require_same(worker: str, theirs: dict[str, str] | Exception, ours: dict[str, str]) -> None:
    if isinstance(theirs, Exception):
        raise MachineError(f"{worker} cannot load clusterreel ({theirs}). Install it there.")
    if differences := version_differences(theirs, ours):
        raise MachineError(
            f"{worker} has {', '.join(differences)}, so its output could differ. "
            "Install the same versions on every worker."
        )
