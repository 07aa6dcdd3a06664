"""The files at the root of a build: the gallery, the summary and the list of lessons."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from clusterreel.algorithms.core.baseline import Baseline
from clusterreel.errors import InputError
from clusterreel.job import Job
from clusterreel.output.files import text_sha256
from clusterreel.output.manifest import MANIFEST, Manifest
from clusterreel.output.store import INDEX, Store, write_index
from clusterreel.project.baselines import handed_on
from clusterreel.project.status import Status
from clusterreel.words import Words
lazy from clusterreel.render.report import gallery_html

GALLERY, SUMMARY = "index.html", "summary.md"
LESSONS = "lessons.json"  # each lesson's name, and the hash of its manifest
_COLUMNS = ("Lesson", "Status", "Algorithm", "Rows", "k", "Objective", "Silhouette", "Converged")


def refuse_collisions(root: Path) -> None:
    """Say before the work, and not after it, that a file of the user's is in the way."""
    if root.exists() and not root.is_dir():
        raise InputError(f"{root} is a file, and a folder is needed. Choose another name.")
    Store(root, root, None, force=True).check([GALLERY, SUMMARY, LESSONS])


def update_index(root: Path, statuses: Sequence[Status], force: bool) -> None:
    if index_is_current(root, statuses):
        return
    jobs = {status.name: status.lesson.job for status in statuses if status.error is None}
    blurbs = {name: _blurb(root / name, job) for name, job in jobs.items()}
    wordings = map(Words.load, dict.fromkeys(job.film.text for job in jobs.values()))
    gallery = {GALLERY: gallery_html(root, blurbs, wordings).encode()}
    write_index(root, _listings(root, statuses) | gallery, force)


def _blurb(folder: Path, job: Job) -> dict[str, str]:
    """An older manifest has none. Its lesson is current, so planning it again gives the same."""
    return Manifest.read(folder).blurb or job.lesson().blurb()


def index_is_current(root: Path, statuses: Sequence[Status]) -> bool:
    """The gallery follows from the lessons that are listed, so it need not be made to be judged."""
    try:
        index = Manifest.read(root, INDEX)
    except InputError:
        return False
    return not index.faults(root) and all(
        index.files.get(name) == hashlib.sha256(content).hexdigest()
        for name, content in _listings(root, statuses).items()
    )


def listed_lessons(root: Path) -> dict[str, str]:
    """The content of lessons.json. Each name in it is a plain folder name."""
    try:
        listed = json.loads((root / LESSONS).read_bytes())
    except OSError, ValueError, RecursionError:
        listed = None
    if not isinstance(listed, dict) or not all(re.fullmatch(r"\w[\w.-]*", n) for n in listed):
        raise InputError(f"{root / LESSONS} is not a list of lessons. Build the project again.")
    return listed


def other_lessons(root: Path, names: Iterable[str]) -> list[str]:
    """The lessons' folders under `root` that have none of these names."""
    found = {path.parent.name for path in root.glob(f"[!.]*/{MANIFEST}")}
    return sorted(found.difference(names))


def _listings(root: Path, statuses: Sequence[Status]) -> dict[str, bytes]:
    digests = {s.name: text_sha256(root / s.name / MANIFEST) for s in statuses if s.error is None}
    return handed_on(statuses) | {
        LESSONS: (json.dumps(digests, indent=2) + "\n").encode(),
        SUMMARY: _summary(root, statuses).encode(errors="replace"),
    }


def _summary(root: Path, statuses: Sequence[Status]) -> str:
    """Markdown for a CI job's page. It does not say what was rebuilt, so its bytes repeat too."""
    passed = sum(status.exit_status == 0 for status in statuses)
    rows = [_COLUMNS, ["---"] * 3 + ["--:"] * 4 + ["---"], *map(_row, statuses)]
    lines = [f"## Lessons: {passed} of {len(statuses)} passed", ""]
    for status in statuses:
        name = _escaped(status.name)
        lines += [f"- **Missed** in {name}: {_escaped(problem)}" for problem in status.problems]
        if status.error:
            lines.append(f"- **Failed:** {name}: {_escaped(status.public_error(root))}")
    lines += [""] * (passed < len(statuses)) + [f"| {' | '.join(row)} |" for row in rows]
    for status in statuses:
        result = status.result or {"notes": []}
        remarks = [*_about_clusters(status), *result.get("public_notes", result["notes"])]
        remarks = list(map(_escaped, remarks))
        if remarks:
            lines += ["", f"### {_escaped(status.name)}", "", *(f"- {text}" for text in remarks)]
    return "\n".join(lines) + "\n"


def _about_clusters(status: Status) -> list[str]:
    """What changed, and each cluster's name and size, if they are named or have a history."""
    film, result = status.lesson.job.film, status.result
    if not result or (film.baseline is None and not film.cluster_names):
        return []
    numbers = result.get("numbers", range(result["k"]))
    names = dict(zip(numbers, (each["name"] for each in result["profiles"]), strict=True))
    sizes = [
        f"{name} ({size:,})" for name, size in zip(names.values(), result["sizes"], strict=True)
    ]
    lines = [f"Clusters: {_some(sizes)}."] * bool(sizes)
    if (drift := result.get("drift")) and isinstance(then := film.baseline, Baseline):
        names |= {
            n: name
            for n, name in zip(then.numbers.tolist(), then.names, strict=True)
            if n not in names
        }
        lines.append(f"Night {drift['night']}: {drift['moved_share']:.1%} of the rows moved.")
        for key in ("new", "gone"):
            lines += [f"{key.title()}: {_some([names[n] for n in drift[key]])}."] * bool(drift[key])
    return lines


def _some(texts: Sequence[str], most: int = 20) -> str:
    return "; ".join(texts[:most]) + f"; and {len(texts) - most:,} more" * (len(texts) > most)


def _row(status: Status) -> list[str]:
    verdict = "**failed**" if status.error else "**missed**" if status.problems else "passed"
    row = [_escaped(status.name), verdict]
    row.append(_escaped(", ".join(each.name for each in status.lesson.job.algorithms)))
    if (result := status.result) is None:
        return row + [""] * 5
    # A comparison's own figures are only those of its first entry.
    is_one = len(status.lesson.job.algorithms) == 1
    forms = {"k": "d", "objective": ",.7g", "silhouette": ".3f"}
    figures = [
        format(result[key], form) if is_one and result[key] is not None else ""
        for key, form in forms.items()
    ]
    return [*row, f"{result['n']:,}", *figures, "yes" if result["converged"] else "no"]


def _escaped(text: str) -> str:
    """The text on one line, with nothing in it that Markdown would take for markup or a link."""
    return re.sub(r"[\\`*_\[\]<>|&~$@!#]|:(?=//)|(?<=www)\.", r"\\\g<0>", " ".join(text.split()))
