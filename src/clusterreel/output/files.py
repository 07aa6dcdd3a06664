"""Single files: their hashes, and writing one whole or not at all."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from clusterreel.errors import InputError, MachineError, OptionError


def output_path(given: object, option: str = "path") -> Path:
    """Where to write. Neither an unset variable nor a ~ that no shell expanded may litter here."""
    if not isinstance(given, str | os.PathLike) or given == "":
        raise OptionError(option, f"must name a file or a folder, not be {given!r}.")
    return Path(os.path.expanduser(given))  # noqa: PTH111 - this one leaves ~draft.mp4 as it is


def sha256_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def has_digest(path: Path, digest: str) -> bool:
    """Whether this is the file with that SHA-256, whichever line ends git has given it since."""
    return sha256_of(path) == digest or digest in _text_digests(path)


def text_sha256(path: Path) -> str:
    """The hash of a text file as it is with Unix line ends."""
    return next(iter(_text_digests(path)), None) or sha256_of(path)


def _text_digests(path: Path) -> list[str]:
    """With Unix line ends, and with Windows ones. A binary file has neither."""
    if path.suffix.lower() == ".pdf":  # may look like text, but counts its own bytes
        return []
    unix, windows = hashlib.sha256(), hashlib.sha256()
    with suppress(OSError), path.open("rb") as file:
        while block := file.read(1 << 20):
            if b"\0" in block:
                return []
            block = (block + file.readline()).replace(b"\r\n", b"\n")
            unix.update(block)
            windows.update(block.replace(b"\n", b"\r\n"))
        return [unix.hexdigest(), windows.hexdigest()]
    return []


@contextmanager
def writing_to(place: Path) -> Iterator[None]:
    """Report what the operating system refuses, and take back the empty folders made for it."""
    missing = [parent for parent in place.parents if not os.path.lexists(parent)]
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        yield
    except (NotADirectoryError, FileExistsError) as error:
        raise InputError(
            f"Cannot write {place}: a file stands where a folder is needed. Choose another place."
        ) from error
    except PermissionError as error:
        raise MachineError(
            f"Cannot write {place}: {error.strerror or error}. If another program has it open, "
            "close that; or choose another place."
        ) from error
    except OSError as error:
        raise MachineError(
            f"Cannot write {place}: {error.strerror or error}. Make room, or choose another place."
        ) from error
    finally:
        for parent in missing:
            with suppress(OSError):
                parent.rmdir()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path to write to, which takes the place of `path` if the block succeeds."""
    with writing_to(path):
        if path.exists() and not path.is_file():
            raise InputError(f"{path} exists and is not a plain file. Choose another name.")
        # Not mkdtemp: on Windows a file made in its folder stays readable by its owner alone.
        folder = path.with_name(f".clusterreel-{os.urandom(6).hex()}")
        folder.mkdir()
        try:
            yield folder / path.name
            (folder / path.name).replace(path)
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def write_file(path: Path, content: bytes) -> None:
    with replacing(path) as staged:
        staged.write_bytes(content)
