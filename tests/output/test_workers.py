import os
import signal
import threading
import time

import psutil
import pytest

from clusterreel.errors import MachineError, OptionError
from clusterreel.workers import Workers


@pytest.fixture(scope="module")
def workers():
    with Workers(2) as pool:
        yield pool


def on_the_worker(workers, action, folder):
    """Run two items, of which this process's own waits until the worker has begun the other."""
    parent, flag = os.getpid(), folder / f"begun{time.monotonic_ns()}"

    def work(item):
        if os.getpid() != parent:
            flag.touch()
            return action()
        while not flag.exists():
            time.sleep(0.01)
        return None

    with workers.map(work, range(2)) as results:
        return next(result for result in list(results) if result is not None)


def test_results_come_in_order_from_both_processes_and_work_is_sent_once(workers, tmp_path):
    on_the_worker(workers, os.getpid, tmp_path)
    seen = []

    def work(item):
        time.sleep(0.005)
        seen.append(item)
        return item, os.getpid(), len(seen)

    with workers.map(work, range(100)) as results:
        items, processes, counts = zip(*results, strict=True)
    assert items == tuple(range(100))
    assert len(set(processes)) == 2
    theirs = [count for pid, count in zip(processes, counts, strict=True) if pid != os.getpid()]
    assert sorted(theirs) == list(range(1, len(theirs) + 1))


def test_workers_do_not_run_far_ahead_of_a_slow_reader(workers, tmp_path):
    on_the_worker(workers, os.getpid, tmp_path)
    with workers.map(lambda item: (tmp_path / f"{item}.done").touch(), range(1000), ahead=3):
        time.sleep(0.3)
    assert 0 < len(list(tmp_path.glob("*.done"))) <= 6


def test_an_error_on_a_worker_keeps_its_type(workers, tmp_path):
    def fail():
        raise OptionError("k", "is wrong.")

    with pytest.raises(OptionError, match="k is wrong"):
        on_the_worker(workers, fail, tmp_path)


def test_a_worker_that_dies_in_mid_reply_is_reported_and_then_replaced(workers, tmp_path):
    def die_while_replying():
        threading.Timer(0.02, os.kill, (os.getpid(), signal.SIGKILL)).start()
        return bytes(200_000_000)

    first = on_the_worker(workers, os.getpid, tmp_path)
    with pytest.raises(MachineError, match="worker process died"):
        on_the_worker(workers, die_while_replying, tmp_path)
    assert on_the_worker(workers, os.getpid, tmp_path) != first


def test_closing_ends_the_workers():
    before = set(psutil.Process().children())
    with Workers(3):
        started = set(psutil.Process().children()) - before
    assert sum(not process.is_running() for process in started) == 2
