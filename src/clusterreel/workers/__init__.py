"""Sharing out work: among this process and local workers, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing import current_process
from typing import Any, Self

from clusterreel.threads import usable_cores
from clusterreel.workers.batch import Batch, Executor
lazy from clusterreel.workers.cluster import Cluster
lazy from clusterreel.workers.local import LocalPool

# A film has few more segments than this, so further workers would take memory and stand idle.
_MOST_BY_DEFAULT = 16


class Workers:
    """A pool that any number of lessons may use in turn. Leaving its `with` block ends it.

    Local workers start at once and warm up in the background, so make the pool before reading
    the data. `jobs` counts this process, which works too: `Workers(1)` starts nothing.
    """

    def __init__(self, jobs: int | None = None, scheduler: str | None = None) -> None:
        self._executor: Executor | None = None
        self.is_remote = scheduler is not None
        jobs = jobs or min(usable_cores(), _MOST_BY_DEFAULT)
        if scheduler is not None:
            self._executor = Cluster(scheduler)
        elif jobs > 1 and not current_process().daemon:  # a daemon may have no children
            self._executor = LocalPool(jobs - 1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self.close()

    def close(self) -> None:
        if self._executor:
            self._executor.close()

    @contextmanager
    def map[T, R](
        self, work: Callable[[T], R], items: Sequence[T], ahead: int = 8
    ) -> Iterator[Iterator[R]]:
        """Start on the items, and give an iterator over their results, in order.

        `work` is pickled once, and each worker keeps its copy from item to item. This process
        joins in once it starts to iterate. An exception in `work` is raised by the iterator.
        Results wait in memory for their turn, so at most `ahead` for each worker are begun early.
        """
        batch = Batch(work, items, self._executor, not self.is_remote, ahead)
        try:
            yield iter(batch)
        finally:
            batch.stop()
