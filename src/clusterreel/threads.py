"""Threads for compiled kernels, arranged so that their number never changes an answer."""

import math
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import Any

lazy from threadpoolctl import threadpool_limits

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


def in_threads[T, R](work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Map over items on all cores, in order. `work` must not call this again.

    Cut the work into items by the size of the data, never by the number of cores, and sums come
    out the same on every machine.
    """
    items = list(items)
    if len(items) < 2 or usable_cores() == 1:
        return [work(item) for item in items]
    return list(_pool().map(work, items))


def single_threaded_blas() -> AbstractContextManager[Any]:
    """Hold the BLAS libraries loaded so far to one thread, since their sums vary with the count."""
    limit: AbstractContextManager[Any] = threadpool_limits(1, "blas")
    return limit
