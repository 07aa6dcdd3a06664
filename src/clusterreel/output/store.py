"""Putting files into an output folder so that no failure loses what was there.

Files are written to a hidden staging folder, under a lock. A new folder is then renamed into
place. In an existing one, the staging folder is first renamed to mark it complete, and its files
move in one by one, the manifest last. If a kill cuts that short, the next writer finishes it.
If the system refuses a move, as Windows does while a player holds a file, all are taken back.
"""

import hashlib
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

lazy from filelock import FileLock, Timeout

from clusterreel.errors import InputError
from clusterreel.output.files import has_digest, sha256_of, writing_to
from clusterreel.output.manifest import MANIFEST, Manifest, first_link, subfolders
from clusterreel.output.recipe import Recipe

INDEX = "index.json"
_STEM = ".clusterreel"
_PICTURES = (".png", ".gif", ".mp4")
_ASIDE = ".replaced"
_MOST_NAMED = 5


class Store:
    """An output folder that this process holds the lock on. Get one from `open_store`."""

    def __init__(self, folder: Path, stem: Path, recipe: Recipe | None, force: bool) -> None:
        self.folder, self.recipe, self._force = folder, recipe, force
        self.kept: dict[str, str] = {}  # earlier files that stay as they are, with their hashes
        self.blurb: dict[str, str] = {}  # for the manifest
        self.staging = Path(f"{stem}.partial")
        self._complete = Path(f"{stem}.complete")
        self._record = MANIFEST if recipe else INDEX

    def write(self, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            (self.staging / name).parent.mkdir(parents=True, exist_ok=True)
            (self.staging / name).write_bytes(content)

    def check(self, names: list[str]) -> None:
        """Refuse if writing these would touch a file that is not ours, an input or an edit."""
        ours = self.earlier().files
        read = self.recipe.inputs if self.recipe else []
        inputs = {item.sha256: item for item in read if item.role != "baseline"}  # it keeps a copy
        inputs.pop(hashlib.sha256().hexdigest(), None)  # any two empty files are alike
        in_the_way = [self.folder / name for name in names if name not in ours]
        in_the_way += [p for name in names if (p := self.folder / name).is_dir()]
        in_the_way += [p for sub in subfolders(names) if not (p := self.folder / sub).is_dir()]
        taken = first_link(self.folder, names) or next(filter(os.path.lexists, in_the_way), None)
        if taken:
            raise InputError(
                f"{taken} is in the way, and clusterreel did not write it. "
                "Move it, or choose another output folder."
            )
        for path in (self.folder / name for name in ours if not name.endswith(_PICTURES)):
            if inputs and path.is_file() and (item := inputs.get(sha256_of(path))):
                raise InputError(
                    f"{path} holds this lesson's {item.role}, and would be replaced. "
                    "Choose another output folder."
                )
        if not self._force:
            _refuse_edits(self.folder, ours, names)

    def earlier(self) -> Manifest:
        if os.path.lexists(self.folder / self._record):
            return Manifest.read(self.folder, self._record)
        return Manifest(None, {}, {})

    def _begin(self) -> None:
        if self._complete.is_symlink() or self.staging.is_symlink():
            raise InputError(f"{self.staging.parent} has a link named {_STEM}*. Remove it.")
        self._move_in()
        self.check([])
        shutil.rmtree(self.staging, ignore_errors=True)
        self.staging.mkdir()

    def _commit(self) -> None:
        manifest = replace(Manifest.of(self.staging, self.recipe), blurb=self.blurb)
        staged = list(manifest.files)
        manifest = replace(manifest, files=dict(sorted((self.kept | manifest.files).items())))
        self.write({self._record: manifest.to_json().encode()})
        if not self.folder.exists():
            self.staging.rename(self.folder)
            return
        self.check(staged)
        try:
            self.staging.rename(self._complete)
            self._move_in()
        except KeyboardInterrupt, SystemExit:
            self._move_in()
            raise
        except OSError:
            with suppress(OSError):
                # With none of its files left in the folder, the next writer has nothing to finish.
                if all((self._complete / name).exists() for name in staged):
                    self._complete.rename(self.staging)
            raise

    def _move_in(self) -> None:
        """Move a complete set of staged files into the folder. Safe to repeat at any point."""
        for record in (MANIFEST, INDEX):
            if (self._complete / record).is_file():
                _replace_files(self._complete, self.folder, record)
        shutil.rmtree(self._complete, ignore_errors=True)


def _replace_files(source: Path, folder: Path, record: str) -> None:
    names = list(Manifest.read(source, record).files)
    earlier = Manifest.read(folder, record).files if (folder / record).exists() else {}
    if link := first_link(folder, names):
        raise InputError(f"{link} is a link, which could lead outside {folder}. Move it away.")
    stale = sorted(earlier.keys() - names)
    moved: list[tuple[Path, Path]] = []

    def move(origin: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        origin.replace(target)
        moved.append((origin, target))

    try:
        for name in stale:
            # One that was edited holds the user's work, and stays.
            if (folder / name).is_file() and has_digest(folder / name, earlier[name]):
                move(folder / name, source / _ASIDE / name)
        for name in filter(lambda name: (source / name).exists(), names):
            if name in earlier and (folder / name).exists():
                move(folder / name, source / _ASIDE / name)
            # A file that has appeared under a new name since a kill is the user's.
            if not (folder / name).exists():
                move(source / name, folder / name)
        (source / record).replace(folder / record)
    except OSError:
        for origin, target in reversed(moved):
            target.replace(origin)
        raise
    finally:
        for subfolder in subfolders([*stale, *names]):
            with suppress(OSError):
                (folder / subfolder).rmdir()


def _refuse_edits(folder: Path, digests: Mapping[str, str], names: Iterable[str]) -> None:
    there = (name for name in names if name in digests and (folder / name).is_file())
    if edited := [name for name in there if not has_digest(folder / name, digests[name])]:
        named = ", ".join(str(folder / name) for name in edited[:_MOST_NAMED])
        more = f" and {len(edited) - _MOST_NAMED:,} more" * (len(edited) > _MOST_NAMED)
        raise InputError(
            f"This would replace what you have edited: {named}{more}. Move your edit away, choose "
            "another output folder, or give --force (in Python, force=True) to replace it."
        )


def refuse_edits_early(folder: Path, formats: Collection[str] | None = None) -> None:
    """Refuse before the data is read, if these formats, or else an index, would replace an edit."""
    if (folder / f"{_STEM}.complete").exists():  # files are moving in, so a change is no edit
        return
    try:
        earlier = Manifest.read(folder, INDEX if formats is None else MANIFEST)
    except InputError:
        return
    # With other formats, only the film can tell which files are made again.
    if earlier.recipe is None or set(earlier.recipe.formats) <= set(formats or ()):
        _refuse_edits(folder, earlier.files, earlier.files)


@contextmanager
def open_store(
    folder: Path,
    recipe: Recipe | None,
    say: Callable[[str], None] = lambda note: None,
    force: bool = False,
) -> Iterator[Store]:
    """Lock `folder`. What the block writes under `staging` goes into it if the block succeeds.

    Only with `force` may it replace a file that the user has edited.
    """
    folder = Path(os.path.realpath(folder)) if folder.is_symlink() else folder
    with writing_to(folder), _locked(folder, say) as stem:
        store = Store(folder, stem, recipe, force)
        try:
            store._begin()
            yield store
            store._commit()
        finally:
            shutil.rmtree(store.staging, ignore_errors=True)


@contextmanager
def _locked(folder: Path, say: Callable[[str], None]) -> Iterator[Path]:
    """Hold the folder's lock, and give the path that the names of its working files start with."""

    def working_stem() -> Path:
        if folder.is_dir():
            return folder / _STEM
        if folder.exists():
            raise InputError(f"{folder} is a file, and a folder is needed. Choose another name.")
        return folder.with_name(f"{_STEM}-{folder.name}")

    while True:
        stem = working_stem()
        lock = FileLock(f"{stem}.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            say(f"Waiting for another render into {folder} to finish.")
            lock.acquire()
        try:
            if stem == working_stem():  # or else the folder appeared during the wait
                yield stem
                return
        finally:
            with suppress(OSError):
                Path(lock.lock_file).unlink()
            lock.release()


def publish(
    folder: Path,
    recipe: Recipe,
    files: Mapping[str, bytes],
    force: bool = False,
    blurb: Mapping[str, str] = frozendict(),
) -> None:
    """Write a lesson whose files were made elsewhere, as by `Lesson.to_files` on a worker."""
    with open_store(folder, recipe, force=force) as store:
        store.blurb = dict(blurb)
        store.write(files)


def write_index(root: Path, files: Mapping[str, bytes], force: bool = False) -> None:
    """Write the files at the root of several lessons, unless they are there already."""
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    with suppress(InputError):
        earlier = Manifest.read(root, INDEX)
        if earlier.files == digests and not earlier.faults(root):
            return
    with open_store(root, None, force=force) as store:
        store.write(files)
