"""Worker processes on this machine. loky starts them afresh: no fork, and no `__main__` guard."""

import os
import signal
import threading
import uuid
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any

from loky import ProcessPoolExecutor

from clusterreel.errors import MachineError
from clusterreel.workers.batch import kept_work

# Each worker has one core, and starting a BLAS library's threads would only slow its imports.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class LocalPool:
    def __init__(self, size: int) -> None:
        self.size = size
        self._lock = threading.Lock()
        self._watched, self._lifeline = Pipe(duplex=False)
        self._prepared: dict[int, tuple[str, Future[None]]] = {}
        self._latest = ""
        # An executor for each process, since one with several cannot address them singly.
        self._processes = [self._started() for _ in range(size)]

    def _started(self) -> ProcessPoolExecutor:
        process = ProcessPoolExecutor(
            1, initializer=_follow_parent, initargs=(self._watched,), env=_ENVIRONMENT
        )
        process.submit(_warm_up)
        return process

    def share(self, work: bytes) -> tuple[str, bytes]:
        self._latest = uuid.uuid4().hex
        return self._latest, work

    def prepare(self, worker: int, handle: tuple[str, bytes]) -> None:
        key = handle[0]
        with _reporting_death():
            with self._lock:
                if key != self._latest:
                    return  # that job ended before this thread began
                if worker not in self._prepared or self._prepared[worker][0] != key:
                    self._prepared[worker] = key, self._sent(worker, handle)
                sent = self._prepared[worker][1]
            sent.result()

    def _sent(self, worker: int, handle: tuple[str, bytes]) -> Future[None]:
        try:
            sent: Future[None] = self._processes[worker].submit(_keep, *handle)
        except BrokenExecutor:  # it died in an earlier job, which must not fail this one
            self._processes[worker] = self._started()
            sent = self._processes[worker].submit(_keep, *handle)
        return sent

    def run(self, worker: int, handle: tuple[str, bytes], item: Any) -> Any:
        with _reporting_death():
            return self._processes[worker].submit(_run, handle[0], item).result()

    def close(self) -> None:
        with self._lock:
            self._latest = ""
        self._lifeline.close()
        for process in self._processes:
            process.shutdown()
        self._watched.close()


@contextmanager
def _reporting_death() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise MachineError(
            "A worker process died, perhaps for lack of memory. Try again with fewer --jobs."
        ) from error


def _follow_parent(lifeline: Connection) -> None:
    """Exit when the parent's end of the pipe closes, as it does even if the parent is killed."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=watch, daemon=True).start()


def _warm_up() -> None:
    from clusterreel.render.encode.reel import warm_up

    warm_up()


def _keep(key: str, pickled: bytes) -> None:
    kept_work(key, pickled)


def _run(key: str, item: Any) -> Any:
    return kept_work(key)(item)
