"""Putting files into an output folder so that no failure loses what was there.

Files are written to a hidden staging folder, under a lock. A new folder is then renamed into
place. In an existing one, the staging folder is first renamed to mark it complete, and its files
move in one by one, the manifest last. If a kill cuts that short, the next writer finishes it.
"""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

lazy from filelock import FileLock, Timeout

from clusterreel.errors import InputError
from clusterreel.output.files import sha256_of, writing_to
from clusterreel.output.manifest import MANIFEST, Manifest, first_link, subfolders
from clusterreel.output.recipe import Recipe

INDEX = "index.json"
_STEM = ".clusterreel"
_PICTURES = (".png", ".gif", ".mp4")


class Store:
    """An output folder that this process holds the lock on. Get one from `open_store`."""

    def __init__(self, folder: Path, stem: Path, recipe: Recipe | None) -> None:
        self.folder, self.recipe = folder, recipe
        self.staging = Path(f"{stem}.partial")
        self._complete = Path(f"{stem}.complete")
        self._record = MANIFEST if recipe else INDEX

    def write(self, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            (self.staging / name).parent.mkdir(parents=True, exist_ok=True)
            (self.staging / name).write_bytes(content)

    def check(self, names: list[str]) -> None:
        """Refuse if writing these would touch a file that is not ours, or an input."""
        ours = self._earlier().files
        inputs = {item.sha256: item for item in self.recipe.inputs} if self.recipe else {}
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

    def _earlier(self) -> Manifest:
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
        manifest = Manifest.of(self.staging, self.recipe)
        self.write({self._record: manifest.to_json().encode()})
        if not self.folder.exists():
            self.staging.rename(self.folder)
            return
        self.check(list(manifest.files))
        try:
            self.staging.rename(self._complete)
            self._move_in()
        except KeyboardInterrupt, SystemExit:
            self._move_in()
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
    for subfolder in subfolders(names):
        (folder / subfolder).mkdir(parents=True, exist_ok=True)
    for name in names:
        # A file that has appeared under a new name since a kill is the user's.
        if (source / name).exists() and (name in earlier or not (folder / name).exists()):
            (source / name).replace(folder / name)
    stale = sorted(earlier.keys() - names)
    for name in stale:
        # One that was edited holds the user's work, and stays.
        if (folder / name).is_file() and sha256_of(folder / name) == earlier[name]:
            (folder / name).unlink()
    for subfolder in subfolders(stale):
        with suppress(OSError):
            (folder / subfolder).rmdir()
    (source / record).replace(folder / record)


@contextmanager
def open_store(
    folder: Path, recipe: Recipe | None, say: Callable[[str], None] = lambda note: None
) -> Iterator[Store]:
    """Lock `folder`. What the block writes under `staging` goes into it if the block succeeds."""
    folder = Path(os.path.realpath(folder)) if folder.is_symlink() else folder
    with writing_to(folder), _locked(folder, say) as stem:
        store = Store(folder, stem, recipe)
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


def publish(folder: Path, recipe: Recipe, files: Mapping[str, bytes]) -> None:
    """Write a lesson whose files were made elsewhere, as by `Lesson.to_files` on a worker."""
    with open_store(folder, recipe) as store:
        store.write(files)


def write_index(root: Path, files: Mapping[str, bytes]) -> None:
    """Write the files at the root of several lessons, unless they are there already."""
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    with suppress(InputError):
        earlier = Manifest.read(root, INDEX)
        if earlier.files == digests and not earlier.faults(root):
            return
    with open_store(root, None) as store:
        store.write(files)
