"""Timing a whole command, with the peak memory of all its processes."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str | Path]
    env: Mapping[str, str] = field(default_factory=dict)
    prints_seconds: bool = False  # it times its own work, leaving out start-up


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float


def measure(command: Command) -> Timing:
    """Run in a new, empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        done, peaks = threading.Event(), [0]
        start = time.perf_counter()
        process = subprocess.Popen(
            command.arguments,
            cwd=folder,
            env={**os.environ, **command.env},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

        def watch() -> None:
            while not done.wait(_POLL_SECONDS):
                peaks.append(_resident_bytes(process.pid))

        threading.Thread(target=watch, daemon=True).start()
        printed, errors = process.communicate()
        seconds = time.perf_counter() - start
        done.set()
    if process.returncode:
        raise SystemExit(f"{command.arguments} failed:\n{errors.decode()[-2000:]}")
    return Timing(float(printed) if command.prints_seconds else seconds, max(peaks) / 1e6)


def _resident_bytes(pid: int) -> int:
    """Of a process and its descendants. Pages that they share count once for each."""
    total = 0
    with suppress(OSError):
        total += int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(_resident_bytes(int(child)) for child in children.read_text().split())
    return total
