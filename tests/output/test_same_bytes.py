"""Every format, from processes that differ in all that must not matter, and from a Dask cluster."""

import os
import re
import signal
import socket
import subprocess
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from output_support import snapshot

import clusterreel as cr
from clusterreel.installed import installed_versions
from clusterreel.output.formats import FORMATS
from clusterreel.render.encode.video import VideoWork
from clusterreel.workers import Workers

FILM = {"size": "640x360", "fps": 10, "duration": 12, "title": "Größe"}
SCRIPT = f"""
import os, sys, time

data, output, jobs, years = sys.argv[1:]
if jobs == "1" and hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
now = time.time
time.time = lambda: now() + int(years) * 3e7

import clusterreel as cr
run = cr.KMeans(k=3).record(data)
cr.Lesson(run, **{FILM!a}).save(output, formats={list(FORMATS)!r}, jobs=int(jobs))
"""


def write_table(folder):
    folder.mkdir(exist_ok=True)
    values = cr.load("blobs", n=120).values
    lines = [f"r{i},{x},{y},{x * y}\n" for i, (x, y) in enumerate(values)]
    (folder / "data.csv").write_text("name,x,Höhe,z\n" + "".join(lines), encoding="utf-8")
    return folder / "data.csv"


def rendered(folder, arguments, **environment):
    write_table(folder)
    threads = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"], arguments[2])
    command = [sys.executable, "-c", SCRIPT, *arguments]
    subprocess.run(command, cwd=folder, env=os.environ | threads | environment, check=True)
    return snapshot(folder / arguments[1])


def differing(first, second):
    return sorted(name for name in first | second if first.get(name) != second.get(name))


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    plain = {"PYTHONHASHSEED": "1", "TZ": "UTC", "LC_ALL": "C.UTF-8"}
    return rendered(tmp_path_factory.mktemp("first"), ["data.csv", "out", "1", "0"], **plain)


def test_nothing_about_the_process_changes_a_byte(reference, tmp_path):
    (tmp_path / "no-fonts.conf").write_text("<fontconfig/>")
    other = rendered(
        tmp_path,
        [str(tmp_path / "data.csv"), str(tmp_path / "some where/else"), "3", "5"],
        PYTHONHASHSEED="2",
        TZ="NPT-5:45",
        LC_ALL="POSIX",
        PYTHONUTF8="0",
        PYTHONCOERCECLOCALE="0",
        FONTCONFIG_FILE=str(tmp_path / "no-fonts.conf"),
        SOURCE_DATE_EPOCH="1000000000",
    )
    assert {name.rpartition(".")[2] for name in reference} >= set(FORMATS) - {"slides"}
    assert differing(reference, other) == []
    for content in filter(None, other.values()):
        assert tmp_path.name.encode() not in content
        assert b"CreationDate" not in content


def local_cluster(folder, **options):
    from distributed import LocalCluster

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    quiet = {"scheduler_kwargs": {"dashboard": False}, "silence_logs": 50}
    return LocalCluster(
        threads_per_worker=2, local_directory=folder, **loopback, **quiet, **options
    )


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    from distributed import Client

    cluster = local_cluster(tmp_path_factory.mktemp("dask"), n_workers=2)
    with cluster, Client(cluster, set_as_default=False) as client:
        yield client


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_bytes(reference, client, tmp_path):
    died = tmp_path / "died"

    def sabotage():
        honest = VideoWork.__call__

        def fatal_once(work, frames):
            if frames.start > 0:
                with suppress(FileExistsError):
                    died.touch(exist_ok=False)
                    os.kill(os.getpid(), signal.SIGKILL)
            return honest(work, frames)

        VideoWork.__call__ = fatal_once

    client.run(sabotage)
    lesson = cr.Lesson(cr.KMeans(k=3).record(write_table(tmp_path)), **FILM)
    lesson.save(tmp_path / "out", formats=FORMATS, scheduler=client.scheduler.address)
    assert died.exists()
    assert differing(reference, snapshot(tmp_path / "out")) == []
    client.wait_for_workers(2)


def test_a_dask_worker_with_another_library_version_is_refused(client):
    def pretend(version):
        installed_versions.cache_clear()
        installed_versions().update(version)

    address = client.scheduler.address
    with Workers(scheduler=address) as connected:
        client.run(pretend, {"numpy": "1.0"})
        try:
            with pytest.raises(cr.MachineError, match=r"has numpy 1\.0 \("):
                Workers(scheduler=address)
            late = pytest.raises(cr.MachineError, match="joined late")
            with late, connected.map(abs, [1]) as results:
                list(results)
        finally:
            client.run(pretend, {})


def test_a_dask_worker_that_cannot_load_clusterreel_is_refused(client):
    name = installed_versions.__module__
    client.run(lambda: sys.modules.update({name: None}))
    try:
        with pytest.raises(cr.MachineError, match="cannot load clusterreel"):
            Workers(scheduler=client.scheduler.address)
    finally:
        client.run(lambda: sys.modules.pop(name))


def test_an_error_in_the_work_is_not_blamed_on_the_cluster(client):
    with (
        Workers(scheduler=client.scheduler.address) as workers,
        workers.map(int, ["x"]) as results,
        pytest.raises(ValueError, match="invalid literal"),
    ):
        list(results)


def test_a_cluster_that_goes_away_does_not_hang_the_render(monkeypatch, tmp_path):
    with (
        local_cluster(tmp_path, n_workers=1, processes=False, protocol="tcp") as cluster,
        Workers(scheduler=cluster.scheduler_address) as workers,
    ):
        cluster.sync(cluster.workers[0].close)
        with monkeypatch.context() as patch, workers.map(abs, [1]) as results:
            patch.setattr("clusterreel.workers.cluster.PATIENCE_SECONDS", 0)
            with pytest.raises(cr.MachineError, match="no workers"):
                list(results)
        with workers.map(abs, [1]) as results, pytest.raises(cr.MachineError, match="failed"):
            cluster.close()
            list(results)


def test_every_library_that_shapes_a_file_has_its_version_recorded():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
    names = {re.match(r"[\w-]+", line)[0] for line in project["project"]["dependencies"]}
    plumbing = {"cloudpickle", "filelock", "loky", "threadpoolctl", "tqdm"}
    assert names - installed_versions().keys() <= plumbing


def test_a_scheduler_that_does_not_answer_is_a_machine_error(monkeypatch):
    monkeypatch.setattr("clusterreel.workers.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(cr.MachineError, match="No Dask scheduler answers"):
            Workers(scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
