"""The lesson's files as a short list of links."""

from collections.abc import Collection
from pathlib import PurePosixPath
from typing import NamedTuple

from clusterreel.words import Words

_ORDER = (
    *("result", "labels", "steps", "video", "captions", "figures", "handout", "slides"),
    *("tables", "numbers", "methods", "references"),
)


class Entry(NamedTuple):
    about: str
    links: list[tuple[str, str]]  # each path, and its name on the page


def entries(files: Collection[str], words: Words) -> list[Entry]:
    """Files that share a folder or a stem share a line. Of the frames, the ends are linked."""
    groups: dict[str, list[str]] = {name: [] for name in _ORDER}
    for path in sorted(files):
        groups.setdefault(PurePosixPath(path.partition("/")[0]).stem, []).append(path)
    return [
        Entry(
            words(key, count=len(paths)) if (key := f"report.file.{name}") in words else "",
            [
                (path, PurePosixPath(path).name)
                for path in (sorted({paths[0], paths[-1]}) if name == "frames" else paths)
            ],
        )
        for name, paths in groups.items()
        if paths
    ]
