"""Default names under outputs/, so that a/data.csv and b/data.csv never share one.

The first source to use a name keeps it. Its claim is a small file beside the outputs, and not in
them, since their bytes must not depend on where their source lies.
"""

import hashlib
import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from clusterreel.output.files import writing_to

CLAIMS = ".sources"


def place_of(wanted: Path, sources: Sequence[Path | str], adopts: Callable[[Path], bool]) -> Path:
    """`wanted` or, if another source has that, the same name with a number.

    `sources` are files, or the names of what is no file. `adopts` says whether an output that
    nobody has claimed is theirs.
    """
    owner = _owner(sources)
    for claim in sorted((wanted.parent / CLAIMS).glob("*")):
        with suppress(OSError):
            if claim.read_bytes() == owner + wanted.name.encode():
                return wanted.with_name(claim.name)
    return next(
        place
        for place in _numbered(wanted)
        if not os.path.lexists(_claim(place)) and (not os.path.lexists(place) or adopts(place))
    )


@contextmanager
def claimed(
    wanted: Path, sources: Sequence[Path | str], adopts: Callable[[Path], bool]
) -> Iterator[Path]:
    """Give `place_of` these, claimed before the work so that renders may run side by side."""
    content = _owner(sources) + wanted.name.encode()
    with writing_to(wanted), writing_to(_claim(wanted)):
        while True:
            claim = _claim(place := place_of(wanted, sources, adopts))
            with suppress(FileExistsError), claim.open("xb") as file:
                file.write(content)
            if claim.read_bytes() == content:
                break
    try:
        yield place
    finally:
        if not os.path.lexists(place):
            with suppress(OSError):
                claim.unlink()
                claim.parent.rmdir()
                wanted.parent.rmdir()


def _numbered(wanted: Path) -> Iterator[Path]:
    yield wanted
    yield from (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))


def _claim(place: Path) -> Path:
    return place.parent / CLAIMS / place.name


def _owner(sources: Sequence[Path | str]) -> bytes:
    """A hash of the paths from here, which survives a move of the whole folder and names none."""
    names = [_from_here(source) if isinstance(source, Path) else source for source in sources]
    return hashlib.sha256(os.fsencode("\0".join(names))).hexdigest().encode() + b" "


def _from_here(path: Path) -> str:
    with suppress(ValueError):  # on another drive
        path = Path(os.path.relpath(path))
    return os.path.normcase(f"./{path}").replace(os.sep, "/")
