"""Workers on an existing Dask cluster. Work and results travel as bytes: no disk is shared."""

import time
import uuid
import warnings
from typing import Any

from clusterreel.errors import MachineError, OptionError
from clusterreel.output.versions import installed_versions, version_differences
from clusterreel.workers.batch import kept_work

CONNECT_SECONDS = 10
# How long a cluster may be without workers, as while it restarts one, before we give up.
PATIENCE_SECONDS = 60


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise MachineError("--scheduler needs Dask: pip install 'clusterreel[dask]'.") from None
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except ValueError as error:
            raise OptionError("scheduler", f"must be like tcp://host:8786 ({error}).") from None
        except OSError as error:
            raise MachineError(
                f"No Dask scheduler answers at {address}. Start one, or leave out --scheduler."
            ) from error
        try:
            self.size = sum(self._threads().values())
            for worker, versions in self._client.run(installed_versions, on_error="return").items():
                _require_same(f"The Dask worker {worker}", versions)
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
            return self._client.submit(bytes, work, key=f"clusterreel-{uuid.uuid4().hex}")

    def prepare(self, worker: int, handle: Any) -> None:
        """The scheduler picks the worker for each item, and sends it the work when needed."""

    def run(self, worker: int, handle: Any, item: Any) -> Any:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker

        # The key is reversed because Dask takes any argument that equals a key for its result.
        arguments = (handle.key[::-1], handle, [item], installed_versions())
        try:
            future = self._client.submit(_run, *arguments, pure=False)
            while True:
                try:
                    versions, result = future.result(timeout=1)
                    break
                except TimeoutError:
                    if future.status == "error":
                        raise
                    self._threads()
        except (KilledWorker, CancelledError, ConnectionError) as error:
            raise MachineError(f"The Dask cluster failed: {error}") from error
        _require_same("A Dask worker that joined late", versions)
        return result

    def close(self) -> None:
        self._client.close()


def _require_same(worker: str, versions: dict[str, str] | Exception) -> None:
    if isinstance(versions, Exception):
        raise MachineError(f"{worker} cannot load clusterreel ({versions}). Install it there.")
    if differences := version_differences(versions):
        raise MachineError(
            f"{worker} has {', '.join(differences)}, so its output could differ. "
            "Install the same versions on every worker."
        )


def _run(
    key: str, pickled: bytes, items: list[Any], expected: dict[str, str]
) -> tuple[dict[str, str], Any]:
    versions = installed_versions()
    return versions, kept_work(key, pickled)(*items) if versions == expected else None
