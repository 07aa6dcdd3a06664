"""Handing the items of one job to whichever worker is free, and gathering results in order."""

import pickle
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

lazy import cloudpickle

_kept = threading.local()


class Executor(Protocol):
    """Workers, numbered from 0. Calls block, and come from several threads."""

    size: int

    def share(self, work: bytes) -> Any:
        """A handle to a pickled callable."""

    def prepare(self, worker: int, handle: Any) -> None:
        """Return when this worker is ready for items."""

    def run(self, worker: int, handle: Any, item: Any) -> Any: ...

    def close(self) -> None: ...


def kept_work(key: str, pickled: bytes) -> Any:
    """On a worker: this thread's copy of the callable, unpickled only when the key is new."""
    if getattr(_kept, "key", None) != key:
        _kept.work, _kept.key = pickle.loads(pickled), key
    return _kept.work


def with_worker_traceback(error: Exception) -> Exception:
    """The error being handled, with a note of where it arose, which pickling would lose."""
    error.add_note(f"On a worker:\n{traceback.format_exc()}")
    return error


class Batch[T, R]:
    def __init__(
        self,
        work: Callable[[T], R],
        items: Sequence[T],
        executor: Executor | None,
        helps: bool,
        ahead: int,
    ) -> None:
        self._work, self._items, self._helps, self._ahead = work, items, helps, ahead
        self._hands = helps + (executor.size if executor else 0)
        self._changed = threading.Condition()
        self._results: dict[int, R] = {}
        self._taken = self._given = 0
        self._failure: BaseException | None = None
        self._stopped = False
        if executor and len(items) > helps:
            handle = executor.share(cloudpickle.dumps(work))
            for worker in range(min(executor.size, len(items))):
                # A second thread keeps an item queued, so that the worker never waits for us. It
                # leaves the last items to whoever is really free.
                for leaves in (0, 2 * self._hands):
                    arguments = (executor, worker, handle, leaves)
                    threading.Thread(target=self._feed, args=arguments, daemon=True).start()

    def __iter__(self) -> Iterator[R]:
        while self._given < len(self._items):
            with self._changed:
                self._changed.wait_for(self._has_something_to_do)
                if self._failure:
                    raise self._failure
                ready = self._given in self._results
                if ready:
                    result = self._results.pop(self._given)
                    self._given += 1
                    self._changed.notify_all()
                else:
                    index = self._take()
            if ready:
                yield result
            else:
                self._results[index] = self._work(self._items[index])

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()

    def _has_something_to_do(self) -> bool:
        can_help = self._helps and self._taken < len(self._items) and self._has_room()
        return can_help or self._given in self._results or self._failure is not None

    def _has_room(self) -> bool:
        return self._taken - self._given < self._ahead * self._hands

    def _take(self) -> int:
        self._taken += 1
        return self._taken - 1

    def _feed(self, executor: Executor, worker: int, handle: Any, leaves: int) -> None:
        try:
            executor.prepare(worker, handle)
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self._stopped or self._has_room())
                    if self._stopped or len(self._items) - self._taken <= leaves:
                        return
                    index = self._take()
                result = executor.run(worker, handle, self._items[index])
                with self._changed:
                    self._results[index] = result
                    self._changed.notify_all()
        except BaseException as failure:
            with self._changed:
                self._failure = self._failure or failure
                self._changed.notify_all()
