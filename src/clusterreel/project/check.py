"""`build --check`: whether an output folder is what a project gives. Nothing is written."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from clusterreel.errors import InputError
from clusterreel.installed import version_differences
from clusterreel.job import Job
from clusterreel.output.manifest import Manifest
from clusterreel.project.baselines import read_baseline
from clusterreel.project.differences import listed, result_differences
from clusterreel.project.file import Planned
from clusterreel.project.status import Status, stored_result


def check(lessons: Sequence[Planned], root: Path, *, results_only: bool = False) -> list[Status]:
    """Run each algorithm again and compare its result with the stored one.

    Films are not drawn again: with equal recipes and versions, files that match their manifest
    are the files that a build would write.
    """
    statuses = [Status(lesson) for lesson in lessons]
    for status in statuses:
        with status.attempt():
            read_baseline(status, root)
            job, folder = status.lesson.job, root / status.name
            result = json.loads(job.fit().to_json())
            if not folder.is_dir():
                status.differences.append("has not been built")
            else:
                status.differences += [] if results_only else _file_problems(job, folder)
                status.differences += _result_problems(result, folder, exact=not results_only)
            status.judge(result)
    return statuses


def fault_lines(faults: Mapping[str, str]) -> Iterator[str]:
    """A line for the missing files, and one for the altered."""
    for fault in sorted(set(faults.values())):
        yield f"{fault}: {listed([name for name in faults if faults[name] == fault])}"


def _file_problems(job: Job, folder: Path) -> list[str]:
    try:
        manifest = Manifest.read(folder)
    except InputError as error:
        return [str(error)]
    if manifest.recipe is None:
        return ["its manifest has no recipe"]
    return [
        *manifest.recipe.differences(job.recipe()),
        *(f"was made with {phrase}" for phrase in version_differences(manifest.versions)),
        *fault_lines(manifest.faults(folder)),
    ]


def _result_problems(result: Mapping[str, Any], folder: Path, exact: bool) -> list[str]:
    try:
        return result_differences(stored_result(folder), result, exact=exact)
    except InputError as error:
        return [str(error)]
