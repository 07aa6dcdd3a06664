"""Long work that stops at Ctrl-C, and says how far it has come.

Python handles a signal only in the main thread, and only between calls, so a long kernel there
would ignore it. `watched` moves the work to another thread and leaves the main one free.
"""

import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field

_SECONDS_BETWEEN_LOOKS = 0.1


@dataclass
class Count:
    """A loop of known length."""

    total: int
    done: int = 0
    started: float = field(default_factory=time.monotonic)


@dataclass
class Watch:
    """What the working thread and the watching one tell each other."""

    steps: int = 0
    count: Count | None = None  # the outermost loop that is running
    is_abandoned: bool = False


_watch: ContextVar[Watch | None] = ContextVar("watch", default=None)


def watched[R](work: Callable[[], R], look: Callable[[Watch], None] = lambda watch: None) -> R:
    """The result of `work`, with a call to `look` ten times a second while it runs.

    Ctrl-C raises here at once. The abandoned work ends at its next `checkpoint`, so it should
    compute and write no file.
    """
    if _watch.get() or threading.current_thread() is not threading.main_thread():
        return work()
    watch, outcome = Watch(), Future[R]()

    def run() -> None:
        _watch.set(watch)
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, daemon=True, context=copy_context())
    try:
        thread.start()
        # The timeout also catches a signal that came just before the wait, or to another thread.
        thread.join(_SECONDS_BETWEEN_LOOKS)
        while not outcome.done():
            look(watch)
            thread.join(_SECONDS_BETWEEN_LOOKS)
    except BaseException:
        watch.is_abandoned = True
        raise
    return outcome.result()


def checkpoint(steps: int = 0) -> None:
    """End here if nobody waits for this work any more. `steps` of the run have just been made."""
    if watch := _watch.get():
        if watch.is_abandoned:
            raise KeyboardInterrupt
        watch.steps += steps


@contextmanager
def counting(total: int) -> Iterator[Count]:
    """Give a count to raise towards `total`. The bar shows it, unless a wider loop is counted."""
    watch, count = _watch.get(), Count(total)
    if watch is None or watch.count:
        yield count
        return
    watch.count = count
    try:
        yield count
    finally:
        watch.count = None


def counted[T](items: Collection[T]) -> Iterator[T]:
    """Loop over the items, with a `checkpoint` and a move of the bar at each."""
    with counting(len(items)) as count:
        for item in items:
            checkpoint()
            yield item
            count.done += 1
