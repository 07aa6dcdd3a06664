"""Where a command writes when -o names no file."""

import re
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from pathlib import Path

from clusterreel.data.dataset import STANDARD_INPUT
from clusterreel.errors import InputError
from clusterreel.job import Job
from clusterreel.output.files import has_digest
from clusterreel.output.manifest import Manifest
from clusterreel.output.places import claimed, place_of


def default_output(job: Job, folder: Path, ending: str = "") -> AbstractContextManager[Path]:
    """A lesson's folder in `folder` or, with an `ending` such as -result.pdf, one file there."""
    source = "stdin" if job.source == STANDARD_INPUT else Path(job.source).name.partition(".")[0]
    # A draft has its own name, so that it never replaces the real lesson.
    words = [*(each.name for each in job.algorithms), source, *["preview"] * job.film.preview]
    wanted = folder / (slug("-".join(words)) + ending)
    code = [each.source for each in job.algorithms if each.source]
    sources = [job.source, *code]
    if not ending:
        return claimed(wanted, sources, partial(_is_lesson_of, job))
    # A single file has no manifest. One without a claim is that of the plainest source of its name.
    is_plain = not code and job.source in (str(job.source), Path(f"{slug(source)}.csv"))
    if is_plain and place_of(wanted, sources, lambda _: True) == wanted:
        return nullcontext(wanted)
    return claimed(wanted, sources, lambda _: False)


def slug(text: str) -> str:
    return re.sub(r"\W+", "-", text).strip("-")


def _is_lesson_of(job: Job, folder: Path) -> bool:
    """Judge an unclaimed folder, as version 0.1 left them, by its manifest."""
    recipe = None
    with suppress(InputError):
        recipe = Manifest.read(folder).recipe
    if recipe is None:
        return True  # no lesson is there to lose
    data = recipe.input("data")
    if not isinstance(job.source, Path):
        return (data is None) == (job.source != STANDARD_INPUT)
    if data is None or data.name != job.source.name:
        return False
    return job.source.parent == Path() or has_digest(job.source, data.sha256)
