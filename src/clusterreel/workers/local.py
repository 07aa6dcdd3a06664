"""Worker processes on this machine. loky starts them afresh: no fork, and no `__main__` guard.

Each has a pipe of its own, and either end learns from it that the other has died. A process pool's
shared queue cannot tell: it waits for ever on a result that a dying worker left half written.
"""

import gc
import os
import pickle
import signal
import threading
import uuid
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from queue import SimpleQueue
from typing import Any

import cloudpickle
from loky.backend import get_context

from clusterreel.errors import MachineError
from clusterreel.workers.batch import kept_work, with_worker_traceback
lazy from clusterreel.workers.warming import warm_up

# Each worker has one core, and starting a BLAS library's threads would only slow its imports.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}


class LocalPool:
    def __init__(self, size: int) -> None:
        self.size = size
        self._workers = [_Worker() for _ in range(size)]

    def share(self, work: bytes) -> tuple[str, bytes]:
        # One that died in an earlier job must not fail this one.
        self._workers = [worker if worker.is_alive() else _Worker() for worker in self._workers]
        return uuid.uuid4().hex, work

    def prepare(self, worker: int, handle: tuple[str, bytes]) -> None:
        self._workers[worker].call(*handle, [])

    def run(self, worker: int, handle: tuple[str, bytes], item: Any) -> Any:
        return self._workers[worker].call(*handle, [item])[0]

    def close(self) -> None:
        for worker in self._workers:
            worker.process.terminate()
        for worker in self._workers:
            worker.process.join()


class _Worker:
    def __init__(self) -> None:
        self._pipe, theirs = Pipe()
        process = get_context("loky").Process
        self.process = process(target=_serve, args=(theirs,), daemon=True, env=_ENVIRONMENT)
        self.process.start()
        theirs.close()
        self._sending, self._receiving = threading.Lock(), threading.Lock()
        self._key, self._broken = "", False

    def is_alive(self) -> bool:
        return not self._broken and bool(self.process.is_alive())

    def call(self, key: str, work: bytes, items: list[Any]) -> list[Any]:
        try:
            # Taking the second lock before giving up the first keeps replies in order.
            with self._sending:
                request = key, b"" if key == self._key else work, cloudpickle.dumps(items)
                self._pipe.send(request)
                self._key = key
                self._receiving.acquire()
            try:
                reply = self._pipe.recv_bytes()
            finally:
                self._receiving.release()
        except (EOFError, OSError) as error:
            self._broken = True
            raise MachineError(
                "A worker process died, perhaps for lack of memory. Try again with fewer --jobs."
            ) from error
        results: list[Any] | BaseException = pickle.loads(reply)
        if isinstance(results, BaseException):
            raise results
        return results


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    gc.set_threshold(50_000)  # numba's import makes many lasting objects, not worth searching
    requests: SimpleQueue[tuple[str, bytes, bytes]] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, requests), daemon=True).start()
    warm_up()
    work = b""
    while True:
        key, sent, items = requests.get()
        work = sent or work  # kept until it loads, so that each request meets the same error
        try:
            function, work = kept_work(key, work), b""
            reply = cloudpickle.dumps([function(item) for item in pickle.loads(items)])
        except Exception as error:
            reply = cloudpickle.dumps(with_worker_traceback(error))
        with suppress(OSError):
            pipe.send_bytes(reply)


def _listen(pipe: Connection, requests: SimpleQueue[Any]) -> None:
    """Pass requests on, and end the process, even in mid-work, as soon as the parent is gone."""
    try:
        while True:
            requests.put(pipe.recv())
    finally:
        os._exit(0)
