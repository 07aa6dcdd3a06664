"""The baseline of each lesson of a build."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from clusterreel.algorithms.core.baseline import BASELINE, Baseline
from clusterreel.errors import OptionError
from clusterreel.output.manifest import MANIFEST
from clusterreel.output.nights import is_at
from clusterreel.output.store import INDEX
from clusterreel.project.file import Planned
from clusterreel.project.status import Status


def following(lessons: Sequence[Planned], earlier: Path) -> list[Planned]:
    """The lessons, each with its namesake in an earlier build as its baseline."""
    if earlier.is_file() or (earlier / MANIFEST).exists():
        raise OptionError("baseline", f"must be a build's folder, and {earlier} is not one.")
    return [replace(one, job=one.job.with_baseline(earlier / one.name)) for one in lessons]


def read_baseline(status: Status, root: Path) -> None:
    """Settle which night the lesson follows. If there is none yet, this is its first."""
    job, folder = status.lesson.job, root / status.name
    if not isinstance(path := job.film.baseline, Path):
        return
    if (path / INDEX).is_file() and not (path / MANIFEST).exists():
        path /= status.name
    if (handed := path.parent / _handed_name(path.name)).is_file():
        path = handed
    job = job.with_baseline(path if path.exists() else Baseline()).settled(folder)
    status.lesson = replace(status.lesson, job=job)
    status.keeps_baseline = is_at(path, folder)


def handed_on(statuses: Sequence[Status]) -> dict[str, bytes]:
    """Files for the root: the baseline of each lesson that failed, and so wrote no night.

    Without them, one broken table would end a history that passes from folder to folder.
    """
    failed = (s for s in statuses if s.error and not s.keeps_baseline)
    return {
        _handed_name(status.name): baseline.kept
        for status in failed
        if isinstance(baseline := status.lesson.job.film.baseline, Baseline) and baseline.trend
    }


def _handed_name(lesson: str) -> str:
    return f"{lesson}.{BASELINE}"
