"""python -m benchmarks [KEY ...]: time us and the peers in turn, and write the table in docs."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.cases import HERE, PEERS, Case, cases
from benchmarks.measure import Timing, measure

PAGE = HERE.parent / "docs" / "speed.md"
HEADER = (
    "| Work | Ours | Peak memory | Against | Theirs | Peak memory | Ratio | Target |\n"
    "| --- | ---: | ---: | --- | ---: | ---: | ---: | --- |\n"
)
PEERS_VERSION = "3.14"  # Manim, fastcluster and genieclust have no build for 3.15
SLOW_PEER_SECONDS = 30  # a peer that takes longer than this runs only once


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keys", nargs="*", help="rows to measure; the others stay as they are")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        known = list(cases(Path(scratch)))
        if unknown := set(arguments.keys) - {case.key for case in known}:
            parser.error(f"no row {unknown.pop()}; choose from {' '.join(c.key for c in known)}")
        _install_peers()
        for case in known:
            if case.key in arguments.keys or not arguments.keys:
                print(row := _row(case, *_time(case, arguments.repeats)), end="", flush=True)
                _write(row, known)


def _install_peers() -> None:
    if not (PEERS / "python").exists():
        subprocess.run([_peers_python(), "-m", "venv", PEERS.parent], check=True)
    pip = [PEERS / "python", "-m", "pip", "install", "--quiet", "-r", HERE / "peers.txt"]
    subprocess.run(pip, check=True)


def _peers_python() -> str:
    """The first that runs, since a version manager's shim may refuse in this folder."""
    named = os.environ.get("PEERS_PYTHON")
    found = (shutil.which(named or f"python{PEERS_VERSION}", path=p) for p in os.get_exec_path())
    for python in filter(None, found):
        if not subprocess.run([python, "-V"], capture_output=True).returncode:
            return python
    sys.exit(f"The peers need Python {PEERS_VERSION}: install it, or name it with PEERS_PYTHON=.")


def _time(case: Case, repeats: int) -> tuple[list[Timing], list[Timing]]:
    peer = case.peer() if case.peer else None
    measure(case.ours())  # compiles what this row needs
    ours: list[Timing] = []
    theirs: list[Timing] = []
    for _ in range(repeats):
        ours.append(measure(case.ours()))
        if peer and not (theirs and theirs[0].seconds > SLOW_PEER_SECONDS):
            theirs.append(measure(peer))
    return ours, theirs


def _row(case: Case, ours: list[Timing], theirs: list[Timing]) -> str:
    def seconds(timings: list[Timing]) -> float:
        return median(timing.seconds for timing in timings)

    def cells(timings: list[Timing]) -> list[str]:
        peak = max(timing.megabytes for timing in timings)
        return [f"{seconds(timings):#.3g}".rstrip(".") + " s", f"{peak:,.0f} MB" if peak else ""]

    if theirs:
        ratio = seconds(theirs) / seconds(ours)
        rest, target = [*cells(theirs), f"{ratio:.1f}×"], f"{case.target}×"
        is_met = ratio >= (case.target or 0)
    else:
        rest, target = ["", "", ""], f"under {case.target} s"
        is_met = seconds(ours) < (case.target or 0)
    verdict = "" if case.target is None else target + ("" if is_met else ", **missed**")
    return f"| {' | '.join([case.work, *cells(ours), case.against, *rest, verdict])} |\n"


def _write(row: str, known: list[Case]) -> None:
    """Put the row into the page's table, in the order of the cases."""
    before, _, rest = PAGE.read_text("utf-8").partition(HEADER)
    table = re.match(r"(\|.*\n)*", rest)
    assert table
    rows = {_names(line): line for line in [*table[0].splitlines(keepends=True), row]}
    body = "".join(rows.get((case.work, case.against), "") for case in known)
    PAGE.write_text(before + HEADER + body + rest[table.end() :], "utf-8")


def _names(row: str) -> tuple[str, str]:
    cells = [cell.strip() for cell in row.split("|")]
    return cells[1], cells[4]


if __name__ == "__main__":
    main()
