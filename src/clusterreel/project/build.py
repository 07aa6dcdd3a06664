"""Bringing an output folder up to date with a project, one lesson at a time."""

from collections.abc import Sequence
from pathlib import Path

from clusterreel.errors import InputError
from clusterreel.output.manifest import is_current
from clusterreel.output.nights import mark
from clusterreel.output.recipe import Recipe
from clusterreel.output.settings import OutputSettings
from clusterreel.output.store import publish, refuse_edits_early
from clusterreel.progress import Progress
from clusterreel.project.baselines import read_baseline
from clusterreel.project.file import Planned
from clusterreel.project.index import other_lessons, refuse_collisions, update_index
from clusterreel.project.rebuild import ROLES, unpacked
from clusterreel.project.status import Status, stored_result
from clusterreel.workers import Workers

# A lesson with larger inputs is clustered here, and only its frames are drawn on the cluster.
_LARGEST_PARCEL = 32 * 2**20

Parcel = tuple[Recipe, dict[str, bytes]]


def build(
    lessons: Sequence[Planned],
    root: Path,
    pool: OutputSettings,
    *,
    quiet: bool = False,
    force: bool = False,
    as_renders: bool = False,
) -> list[Status]:
    """Write each lesson that is not current into `root`/NAME, then the gallery and summary.

    A lesson's failure is reported in its status, and the rest go on. Each is stored as it
    finishes, which is all that it takes for an interrupted build to resume.

    `force` writes every lesson, even over edits. A project file says all that a folder should
    hold, but `as_renders` writes every lesson as `render` does, which keeps earlier formats.
    """
    refuse_collisions(root)
    if not force:
        refuse_edits_early(root)
    statuses = [Status(lesson) for lesson in lessons]
    stale: list[tuple[Status, Recipe]] = []
    for status in statuses:
        with status.attempt():
            folder = root / status.name
            if folder.is_symlink():
                raise InputError(f"{folder} is a link, which could lead outside {root}.")
            read_baseline(status, root)
            recipe = status.lesson.job.recipe()
            if force or as_renders or not is_current(folder, recipe):
                if not force:
                    refuse_edits_early(folder, recipe.formats)
                stale.append((status, recipe))
    if stale:
        shares_frames = any(status.lesson.job.output.draws_every_frame for status, _ in stale)
        with Workers(pool.jobs if shares_frames else 1, pool.scheduler) as workers:
            _write(stale, root, workers, quiet, force, as_renders)
    for status in statuses:
        if status.error is None and status.result is None:
            with status.attempt():
                _judge(status, root)
    update_index(root, statuses, force)
    for name in other_lessons(root, (status.name for status in statuses)):
        Progress(name, quiet=quiet).say(f"no longer in the project. You may delete {root / name}.")
    return statuses


def _judge(status: Status, root: Path) -> None:
    status.judge(stored_result(root / status.name))
    mark(root / status.name, missed=bool(status.problems))


def _write(
    stale: list[tuple[Status, Recipe]],
    root: Path,
    workers: Workers,
    quiet: bool,
    force: bool,
    keep_formats: bool,
) -> None:
    # A cluster takes whole lessons when there are several, since each has a serial part.
    travellers = [item for item in stale if workers.is_remote and _can_travel(item[0].lesson)]
    travellers = [t for t in travellers if not (keep_formats and (root / t[0].name).exists())]
    if len(travellers) > 1:
        _write_remotely(travellers, root, workers, quiet, force)
    for status, _ in stale:
        if not status.built and status.error is None:
            job, progress = status.lesson.job, Progress(status.name, quiet=quiet)
            with status.attempt():
                job.lesson(progress).save(
                    root / status.name,
                    formats=job.output.formats,
                    progress=progress,
                    workers=workers,
                    force=force,
                    keep_formats=keep_formats,
                )
                status.built = True
                _judge(status, root)  # at once, lest an interruption leave a bad night unmarked
                progress.say("built")


def _can_travel(lesson: Planned) -> bool:
    """A user's code may need its neighbours, a GPU run this machine, and a PNG sequence a disk."""
    job = lesson.job
    return (
        not any(a.source or getattr(a, "backend", "cpu") != "cpu" for a in job.algorithms)
        and job.film.baseline is None
        and "png" not in job.output.formats
        and sum(path.stat().st_size for path in job.inputs) <= _LARGEST_PARCEL
    )


def _write_remotely(
    travellers: list[tuple[Status, Recipe]], root: Path, workers: Workers, quiet: bool, force: bool
) -> None:
    parcels = []
    for status, recipe in travellers:
        job = status.lesson.job
        paths = zip(ROLES, (job.source, job.film.font, job.film.text), strict=True)
        parcels.append((recipe, {role: p.read_bytes() for role, p in paths if isinstance(p, Path)}))
    with workers.map(_files_of, parcels) as results:
        for (status, recipe), made in zip(travellers, results, strict=True):
            # A lesson that failed there is tried here, where its error can name the user's files.
            if made is not None:
                with status.attempt():
                    files, blurb, notes = made
                    publish(root / status.name, recipe, files, force, blurb)
                    status.built = True
                    for note in (*notes, "built"):
                        Progress(status.name, quiet=quiet).say(note)


def _files_of(parcel: Parcel) -> tuple[dict[str, bytes], dict[str, str], list[str]] | None:
    """On a worker: a lesson's files, blurb and notes, or None if it cannot be made."""
    try:
        with unpacked(*parcel) as job:
            lesson = job.lesson()
            notes = [*lesson.run.result.notes, *map(str, lesson.film.notes)]
            return lesson.to_files(job.output.formats), lesson.blurb(), notes
    except Exception:
        return None
