"""Threads for compiled kernels, arranged so that their number never changes an answer."""

import math
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from contextvars import copy_context
from functools import cache
from pathlib import Path
from typing import Any

lazy from threadpoolctl import threadpool_limits

from clusterreel.forks import after_fork
from clusterreel.watch import checkpoint, counting

_CGROUP = Path("/sys/fs/cgroup")


@cache
def usable_cores() -> int:
    """The cores that this process may use, within a container's CPU quota."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    return min(cores, cpu_quota(_CGROUP) or cores)


def cpu_quota(cgroup: Path) -> int | None:
    """The quota of a version 2 or version 1 control group, in whole cores."""
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((cgroup / n).read_text() for n in names).split())
            if quota > 0:
                return math.ceil(quota / period)
    return None


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(usable_cores())


after_fork(usable_cores.cache_clear)
after_fork(_pool.cache_clear)


def in_threads[T, R](work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Map over items on all cores, in order. Each item is a `checkpoint`, and moves the bar.

    Cut the work into items by the size of the data, never by the number of cores, and sums come
    out the same on every machine. The calling thread works too, so `work` may call this again.
    """
    items = list(items)
    if len(items) < 2:
        checkpoint()
        return [work(item) for item in items]
    results: list[Any] = [None] * len(items)
    failures: dict[int, BaseException] = {}
    waiting = iter(range(len(items)))

    def take_items() -> None:
        while not failures and (index := next(waiting, None)) is not None:
            try:
                checkpoint()
                results[index] = work(items[index])
            except BaseException as failure:
                failures[index] = failure
            count.done += 1

    with counting(len(items)) as count:
        spare = min(usable_cores(), len(items)) - 1
        helpers = [_pool().submit(copy_context().run, take_items) for _ in range(spare)]
        try:
            take_items()
        except BaseException as failure:  # Ctrl-C, between two items
            failures[-1] = failure
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    if failures:
        raise failures[min(failures)]
    return results


def single_threaded_blas() -> AbstractContextManager[Any]:
    """Hold the BLAS libraries loaded so far to one thread, since their sums vary with the count."""
    limit: AbstractContextManager[Any] = threadpool_limits(1, "blas")
    return limit
